package words

import (
	"strings"

	"agentschool/internal/text/plain"
	"agentschool/model"
)

// ToolCall describes a model's use of a tool on one line, such as "read wrap.go".
func ToolCall(call model.ToolCall) Line {
	line := Line{Tone: Faint, Text: plain.Line(strings.TrimSpace(call.Name + " " + call.Subject))}
	if first, _, _ := strings.Cut(call.Result, "\n"); call.Failed {
		line.Tone, line.Text = Warn, line.Text+": "+plain.Line(first)
	}
	return line
}

func toolCalls(calls []model.ToolCall, d Detail) (l lines) {
	for _, call := range calls {
		line := ToolCall(call)
		l.item(line.Tone, "tool", line.Text)
		if d.Replies {
			l.quote("Arguments", call.Arguments)
			l.quote("Result", call.Result)
		}
	}
	return l
}
