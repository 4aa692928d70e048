package student

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"agentschool/internal/text/plain"
	"agentschool/model"
)

// transcript is what an agent printed.
type transcript struct {
	output    string // the tail of stdout and stderr
	lastLines string
	// summary is the agent's final message, if it marked one. answer is summary, or else all of stdout.
	answer, summary string
	// reported is an error that the agent reported in its JSON output.
	reported string
	usage    model.Usage
}

// message has the fields that matter in the JSON of Claude Code, Codex, opencode and Gemini.
type message struct {
	Type, Subtype, Role, Result, Response, Content, Severity string
	// Message is an error's text, or one of Claude Code's replies.
	Message json.RawMessage
	IsError bool `json:"is_error"`
	Status  int  `json:"api_error_status"`
	Item    struct{ Type, Text string }
	Part    struct {
		Text   string
		Cost   float64
		Tokens *struct {
			Input, Output, Reasoning int
			Cache                    struct{ Read, Write int }
		}
	}
	Error json.RawMessage

	Cost       *float64 `json:"total_cost_usd"`
	Usage      tokens
	ModelUsage map[string]struct{ InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int }
	Stats      struct {
		Models map[string]struct {
			Input  int `json:"input_tokens"`
			Total  int `json:"total_tokens"`
			Tokens struct{ Prompt, Total int }
		}
	}
}

type tokens struct {
	Input   *int `json:"input_tokens"`
	Output  *int `json:"output_tokens"`
	Read    *int `json:"cache_read_input_tokens"`
	Written *int `json:"cache_creation_input_tokens"`
}

func (u tokens) usage() model.Usage {
	return model.Usage{InputTokens: u.Input, OutputTokens: u.Output}.Add(model.Usage{InputTokens: u.Read}).Add(model.Usage{InputTokens: u.Written})
}

// usage returns the totals in a message. Input includes cached tokens, and output includes reasoning.
func (m message) usage() (total model.Usage) {
	count := func(input, output int) { total = total.Add(model.Usage{InputTokens: &input, OutputTokens: &output}) }
	for _, u := range m.ModelUsage { // unlike Usage, this includes Claude Code's subagents
		count(u.InputTokens+u.CacheReadInputTokens+u.CacheCreationInputTokens, u.OutputTokens)
	}
	for _, u := range m.Stats.Models {
		input := u.Input + u.Tokens.Prompt
		count(input, max(u.Total+u.Tokens.Total-input, 0))
	}
	if u := m.Part.Tokens; u != nil {
		count(u.Input+u.Cache.Read+u.Cache.Write, u.Output+u.Reasoning)
	}
	if total.InputTokens == nil {
		total = m.Usage.usage()
	}
	if total.CostUSD = m.Cost; m.Part.Cost > 0 { // opencode reports 0 for a model whose price it does not know
		total.CostUSD = &m.Part.Cost
	}
	return total
}

// failure returns the error in a message, with its HTTP status if it has one.
func (m message) failure() string {
	var text string
	var e struct {
		Name, Message string
		Code          int
		Data          struct {
			Message    string
			StatusCode int
		}
	}
	_ = json.Unmarshal(m.Error, &e) // it may be missing, or a string
	switch {
	case m.IsError:
		text = cmp.Or(m.Result, m.Subtype, "it gave no reason")
	case m.Type == "tool_result" || m.Severity == "warning":
	case m.Type == "error" && json.Unmarshal(m.Message, &text) == nil:
	default:
		text = cmp.Or(e.Message, e.Data.Message, e.Name)
	}
	if status := cmp.Or(m.Status, e.Data.StatusCode, e.Code); text != "" && status >= 400 && statusIn(text) == 0 {
		text += fmt.Sprintf(" (status %d)", status)
	}
	return text
}

const (
	keptOutput = 64 << 10
	keptLines  = 8
	keptOfLine = 400
)

func readTranscript(result model.JobResult) transcript {
	stdout, stderr := string(result.Stdout), string(result.Stderr)
	t := transcript{
		output:    tail(stdout) + tail(stderr),
		lastLines: strings.Join(append(lastLines(stdout), lastLines(stderr)...), "\n"),
	}
	replies := map[string]model.Usage{}
	for _, m := range messages(stdout) {
		t.add(m)
		var reply struct {
			ID    string
			Usage tokens
		}
		if m.Type == "assistant" && json.Unmarshal(m.Message, &reply) == nil {
			replies[reply.ID] = reply.Usage.usage()
		}
	}
	if t.usage.InputTokens == nil { // Claude Code was stopped before it printed its totals
		for _, u := range replies {
			t.usage = t.usage.Add(u)
		}
	}
	if result.ExitCode != 0 {
		for _, m := range messages(stderr) {
			t.reported = cmp.Or(t.reported, m.failure())
		}
	}
	t.answer = cmp.Or(t.summary, stdout)
	return t
}

var jsonStart = regexp.MustCompile(`(?m)^(?:\{|\[\s*\{)`)

// messages decodes output that ends in JSON, which may be cut off. JSON followed by other text is only a quotation, and is ignored.
func messages(output string) (all []message) {
	start := jsonStart.FindStringIndex(output)
	if start == nil {
		return nil
	}
	for decoder := json.NewDecoder(strings.NewReader(output[start[0]:])); decoder.More(); {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return nil
		}
		if raw[0] != '[' {
			raw = json.RawMessage("[" + string(raw) + "]")
		}
		var list []message
		_ = json.Unmarshal(raw, &list) // ignore fields that have an unexpected type
		all = append(all, list...)
	}
	return all
}

func (t *transcript) add(m message) {
	if m.Type == "result" { // its totals include those of any earlier result
		t.usage = model.Usage{}
	}
	if m.Type != "system" {
		t.usage = t.usage.Add(m.usage())
	}
	switch failure := m.failure(); {
	case failure != "":
		t.reported = failure
	case m.Type == "turn.completed" || m.Type == "step_start" || m.Item.Type != "" && m.Item.Type != "error": // it recovered
		t.reported = ""
	}
	switch {
	case m.IsError:
	case m.Item.Type == "agent_message" || m.Type == "text":
		t.summary = cmp.Or(m.Item.Text, m.Part.Text)
	case m.Type == "message" && m.Role == "assistant": // Gemini prints a reply in pieces
		t.summary += m.Content
	case m.Type == "tool_result":
		t.summary = ""
	default:
		t.summary = cmp.Or(m.Result, m.Response, t.summary)
	}
}

func tail(text string) string {
	return strings.ToValidUTF8(text[max(0, len(text)-keptOutput):], "")
}

func lastLines(text string) []string {
	var lines []string
	for line := range strings.Lines(tail(text)) {
		if line = strings.TrimSpace(plain.Line(line)); line != "" {
			lines = append(lines, clipLine(line))
		}
	}
	return lines[max(0, len(lines)-keptLines):]
}

func clipLine(line string) string { return strings.ToValidUTF8(line[:min(len(line), keptOfLine)], "") }
