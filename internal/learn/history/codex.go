package history

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
)

// codexPayload is a row's payload, or the item inside one. Versions record the same event in different rows.
type codexPayload struct {
	Type, ID, Cwd, Model, Name, Status, Arguments, Input string
	Role                                                 string
	Source                                               struct{ Subagent any }
	TurnID                                               string `json:"turn_id"`
	CallID                                               string `json:"call_id"`
	Message, Content, Output                             content
	Item                                                 *codexPayload
	Command                                              any
	AggregatedOutput                                     string `json:"aggregated_output"`
	ExitCode                                             *int   `json:"exit_code"`
	Changes                                              map[string]struct {
		Content string
		Diff    string `json:"unified_diff"`
	}
	Info struct {
		Total *struct {
			Input  int `json:"input_tokens"`
			Output int `json:"output_tokens"`
		} `json:"total_token_usage"`
	}
}

type codexReader struct {
	*Conversation
	subagent, stopped bool
	spent             tokens
	// asked is the last prompt and askedIn the type of its row, until the agent answers.
	asked, askedIn string
	ended          map[string]bool
}

var exitCode = lazy.Regexp(`(?m)^(?:Process exited with code|Exit code:) (-?\d+)|"exit_code": ?(-?\d+)`)

func (c *codexReader) read(kind string, p *codexPayload) {
	if p.Item != nil && p.Type == "item_completed" {
		p.Item.TurnID, p = p.TurnID, p.Item
	}
	id := cmp.Or(p.CallID, p.ID)
	switch cmp.Or(p.Type, kind) {
	case "session_meta":
		c.agent, c.id, c.subagent = "codex", p.ID, c.subagent || p.Source.Subagent != nil
	case "turn_context":
		c.useModel(p.Model)
	case "user_message", "UserMessage":
		c.prompt(p)
	case "turn_aborted":
		c.stopped = true
	case "agent_message", "AgentMessage", "message":
		if p.Role == "assistant" || kind == "event_msg" {
			c.say(cmp.Or(p.Message.text(), p.Content.text()))
			c.asked = ""
		}
	case "token_count":
		if total := p.Info.Total; total != nil {
			if total.Input < c.spent.input || total.Output < c.spent.output { // a resumed conversation may count from zero
				c.spent = tokens{}
			}
			c.spend(total.Input-c.spent.input, total.Output-c.spent.output)
			c.spent = tokens{total.Input, total.Output}
		}
	case "function_call", "custom_tool_call":
		var args struct{ Cmd, Command any }
		_ = json.Unmarshal([]byte(p.Arguments), &args) // a model may write any arguments
		command := cmp.Or(commandLine(args.Cmd), commandLine(args.Command))
		c.begin(id, call{command, patchEdits(cmp.Or(p.Input, command))})
	case "function_call_output", "custom_tool_call_output":
		output := p.Output.text()
		var wrapped struct{ Output string }
		_ = json.Unmarshal([]byte(output), &wrapped) // only older versions write JSON here
		if m := exitCode().FindStringSubmatch(output); m != nil || strings.HasPrefix(output, "Success.") {
			c.endOnce(id, cmp.Or(wrapped.Output, output), m != nil && m[1]+m[2] != "0")
		}
	case "CommandExecution", "exec_command_end":
		if p.ExitCode != nil && p.Status != "declined" {
			c.calls[id] = call{command: commandLine(p.Command)}
			c.endOnce(id, p.AggregatedOutput, *p.ExitCode != 0)
		}
	case "FileChange", "patch_apply_end":
		var changed call
		for _, name := range slices.Sorted(maps.Keys(p.Changes)) {
			changed.edits = append(changed.edits, edit{path: name, new: p.Changes[name].Content + addedLines(p.Changes[name].Diff)})
		}
		c.calls[id] = changed
		c.end(id, "", p.Status == "failed" || p.Status == "declined")
	}
}

func (c *codexReader) endOnce(id, output string, failed bool) {
	if id == "" || !c.ended[id] {
		c.ended[id] = true
		c.end(id, output, failed)
	}
}

func (c *codexReader) prompt(p *codexPayload) {
	text := cmp.Or(p.Message.text(), p.Content.text(), "[image]")
	if _, typed, ok := strings.Cut(text, "## My request for Codex:"); ok { // an editor puts its open files first
		text = typed
	}
	text = strings.TrimSpace(text)
	repeated := text == c.asked && p.Type != c.askedIn
	if c.subagent || repeated || strings.HasPrefix(text, "<hook_prompt") || strings.HasPrefix(text, "<environment_context>") {
		return
	}
	c.agent, c.asked, c.askedIn = "codex", text, p.Type
	c.ask(cmp.Or(p.TurnID, c.id), text, c.stopped)
	c.stopped = false
}

// commandLine returns a command that is given as text, or as arguments that may start a shell.
func commandLine(command any) string {
	args, _ := command.([]any)
	words := make([]string, len(args))
	for i, arg := range args {
		words[i], _ = arg.(string)
	}
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") && strings.HasSuffix(words[0], "sh") {
		return words[2]
	}
	text, _ := command.(string)
	return text + strings.Join(words, " ")
}

var patchedFile = lazy.Regexp(`(?m)^\*\*\* (?:Add|Update|Delete) File: (.*)$`)

func patchEdits(patch string) (edits []edit) {
	bodies := patchedFile().Split(patch, -1)
	for i, m := range patchedFile().FindAllStringSubmatch(patch, -1) {
		edits = append(edits, edit{path: strings.TrimSpace(m[1]), new: addedLines(bodies[i+1])})
	}
	return edits
}

func addedLines(diff string) string {
	var added strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] == '+' && !strings.HasPrefix(line, "+++ ") {
			added.WriteString(line[1:])
		}
	}
	return added.String()
}
