package model

import "slices"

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

// Thread says how a try's conversation is related to those of the tries before it.
type Thread string

// The values of a Thread.
const (
	NewThread       Thread = "new"
	ContinuedThread Thread = "continued"
)

// Continue returns the conversation after a try, given the one before it. It is empty if the try cannot be continued.
func (w Work) Continue(history []Turn) []Turn {
	switch w.Thread {
	case "":
		return nil
	case NewThread:
		history = nil
	}
	history = slices.Concat(history, []Turn{{Role: "user", Text: w.Prompt}}, w.Turns)
	if w.Reply == "" && w.Turns != nil {
		return history
	}
	return append(history, Turn{Role: "assistant", Text: w.Reply})
}
