package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"agentschool/model"
)

// turns returns the conversation in a form that every provider and chat template accepts. Calls stay as calls only
// if they came through the API and tools are on offer; other results become a user's message. Roles alternate, and
// no turn is empty.
func (r Request) turns() (out []Message) {
	say := func(text string) {
		switch last := len(out) - 1; {
		case last >= 0 && out[last].Role == "user":
			out[last].Text += "\n\n" + text
			return
		case last >= 0 && out[last].Calls != nil: // Mistral's templates refuse a user's message after a result
			out = append(out, Message{Role: "assistant", Text: silence})
		}
		out = append(out, Message{Role: "user", Text: text})
	}
	for _, m := range r.Messages {
		switch {
		case m.Role != "assistant":
			say(m.Text)
		case len(m.Calls) > 0 && m.Calls[0].ID != "" && r.Tools != nil:
			out = append(out, m)
		default:
			said := Message{Role: m.Role, Text: m.Text}
			for _, call := range m.Calls {
				if call.ID != "" {
					said.Text += fmt.Sprintf("\n{\"name\": %q, \"arguments\": %s}", call.Name, arguments(call))
				}
			}
			if strings.TrimSpace(said.Text) == "" {
				said.Text = silence
			} else if said.Text == m.Text {
				said.Reasoning = m.Reasoning
			}
			out = append(out, said)
			for _, call := range m.Calls {
				say(strings.TrimSpace("Result of "+call.Name+" "+call.Subject) + ":\n" + call.Result)
			}
		}
	}
	return out
}

const silence = "(no reply)"

func systemMessage(r Request) []fields {
	if r.System == "" {
		return nil
	}
	return []fields{{"role": "system", "content": r.System}}
}

// arguments returns a call's arguments as a JSON object. A server refuses a conversation that holds anything else.
func arguments(call model.ToolCall) json.RawMessage {
	if text := strings.TrimSpace(call.Arguments); strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return json.RawMessage("{}")
}

// argumentText reads arguments that came as a string of JSON or, from some servers, as the object itself.
func argumentText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// carried is the content of Message.Reasoning. Providers refuse to continue after a tool call, or lose their
// reasoning, unless they get these back unchanged.
type carried struct {
	Text       string                     `json:"text,omitempty"`
	Blocks     []fields                   `json:"blocks,omitempty"`
	Signatures map[string]json.RawMessage `json:"signatures,omitempty"` // by call
}

func (c carried) String() string {
	data, _ := json.Marshal(c) // it was read from JSON
	return strings.TrimPrefix(string(data), "{}")
}

func readCarried(m Message) (c carried) {
	_ = json.Unmarshal([]byte(m.Reasoning), &c) // most turns have none
	return c
}

func (b fields) extend(name, text string) {
	if text != "" {
		before, _ := b[name].(string)
		b[name] = before + text
	}
}

// sampling returns only the options that were set, because some models refuse them.
func sampling(e Endpoint, r Request) fields {
	f := fields{}
	if t := cmp.Or(r.Temperature, e.Temperature); t != nil {
		f["temperature"] = *t
	}
	if seed := cmp.Or(r.Seed, e.Seed); seed != nil {
		f["seed"] = *seed
	}
	if stop := r.serverStops(); len(stop) > 0 {
		f["stop"] = stop
	}
	return f
}

// serverStops are the stop sequences to send. OpenAI takes four, and a server would also stop in the middle of reasoning.
func (r Request) serverStops() []string {
	if r.reasons {
		return nil
	}
	return r.Stop[:min(len(r.Stop), 4)]
}
