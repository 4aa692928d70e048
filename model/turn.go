package model

// Turn is one message of a conversation with a model.
type Turn struct {
	Role string `json:"role"` // "user" or "assistant"
	Text string `json:"text,omitempty"`
	// Calls are the tools that the assistant called in this turn, with their results.
	Calls []ToolCall `json:"calls,omitempty"`
	// Reasoning is what the provider needs back in order to continue its hidden reasoning. Only package llm reads it.
	Reasoning string `json:"reasoning,omitempty"`
}

// ToolCall is one use of a tool by a model.
type ToolCall struct {
	// ID is set for a call made through the provider's API, and empty for one that the model wrote as text.
	ID        string `json:"id,omitempty"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // a JSON object, unless the model made a mistake
	// Subject is the main argument, such as a path or a command, for showing the call on one line.
	Subject string `json:"subject,omitempty"`
	Result  string `json:"result,omitempty"`
	// Failed is set if the call could not be carried out. Result then says why.
	Failed bool `json:"failed,omitempty"`
}

// ToolCalls lists the calls of a conversation in order.
func ToolCalls(turns []Turn) (calls []ToolCall) {
	for _, t := range turns {
		calls = append(calls, t.Calls...)
	}
	return calls
}
