package history

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
)

type claudeRow struct {
	UUID, SessionID, Cwd, Operation, RowSource string
	IsMeta, IsSidechain, IsCompactSummary      bool
	Content                                    content
	Message                                    struct {
		ID, Model string
		Content   content
		Usage     *struct {
			Input   int `json:"input_tokens"`
			Output  int `json:"output_tokens"`
			Read    int `json:"cache_read_input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
		}
	}
	Attachment struct {
		Type   string
		Prompt content
	}
	ToolUseResult         struct{ OriginalFile string }
	CostUSD, TotalCostUSD float64
}

type tokens struct{ input, output int }

type claudeReader struct {
	*Conversation
	// replies holds the tokens counted for each reply, whose every block is a row that repeats them.
	replies map[string]tokens
	seen    map[string]bool
	// queue holds what the user typed while the agent worked. taken is what has left it, which a row before the agent's next may repeat.
	queue   []queued
	taken   []string
	stopped bool
	// cost is the last running total, and costed how many turns it covers in full.
	cost   float64
	costed int
}

type queued struct{ at, text string }

func (c *claudeReader) read(r *row) {
	if r.UUID != "" && c.seen[r.UUID] {
		return
	}
	c.seen[r.UUID] = true
	c.agent, c.id = cmp.Or(c.agent, "claude"), cmp.Or(r.SessionID, c.id)
	switch r.Type {
	case "assistant":
		c.assistant(r)
	case "user":
		c.user(r)
	case "queue-operation":
		c.queueOperation(r)
	case "attachment":
		if r.Attachment.Type == "queued_command" && !r.IsSidechain {
			c.sent(r, r.Attachment.Prompt.text())
		}
	case "cost-state":
		c.shareCost(r.TotalCostUSD)
	}
}

func (c *claudeReader) assistant(r *row) {
	m := r.Message
	if !r.IsSidechain {
		c.taken = nil
		c.useModel(m.Model)
	}
	if u := m.Usage; u != nil {
		id := cmp.Or(m.ID, r.UUID)
		before := c.replies[id]
		now := tokens{max(u.Input+u.Read+u.Written, before.input), max(u.Output, before.output)}
		c.replies[id] = now
		c.spend(now.input-before.input, now.output-before.output)
	}
	if t := c.step(); r.CostUSD > 0 {
		t.Usage = t.Add(model.Usage{CostUSD: &r.CostUSD})
	}
	for _, b := range m.Content {
		if b.Type == "text" && !r.IsSidechain {
			c.say(b.Text)
		} else if b.Type == "tool_use" {
			c.begin(b.ID, claudeCall(b))
		}
	}
}

func claudeCall(b block) (started call) {
	type replacement struct {
		Old string `json:"old_string"`
		New string `json:"new_string"`
	}
	var in struct {
		replacement
		Command, Content string
		Path             string `json:"file_path"`
		Notebook         string `json:"notebook_path"`
		Edits            []replacement
	}
	_ = json.Unmarshal(b.Input, &in) // a model may write any arguments
	switch b.Name {
	case "Bash":
		started.command = in.Command
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		for _, e := range append(in.Edits, in.replacement) {
			started.edits = append(started.edits, edit{cmp.Or(in.Path, in.Notebook), e.Old, cmp.Or(e.New, in.Content)})
		}
	}
	return started
}

var (
	rejection = lazy.Regexp(`(?s)^(?:The user doesn't want to (?:proceed|take)|Permission (?:for|to) .{0,200}? (?:was|has been) denied)(?:.*?the user said:(.*))?`)
	// injected matches what Claude Code adds to the user's messages.
	injected = lazy.Regexp(`(?s)<(?:system-reminder|task-notification|ide_\w+|local-command-\w+|bash-(?:input|stdout|stderr)|user-prompt-submit-hook)>.*?` +
		`</(?:system-reminder|task-notification|ide_\w+|local-command-\w+|bash-(?:input|stdout|stderr)|user-prompt-submit-hook)>`)
	slashCommand = lazy.Regexp(`(?s)<command-name>(.*?)</command-name>(?:.*<command-args>(.*)</command-args>)?`)
	bareCommand  = lazy.Regexp(`^/[\w:-]+(?: |$)`)
	interruption = lazy.Regexp(`^\[Request interrupted by user[^\]]*\]`)
)

func (c *claudeReader) user(r *row) {
	for _, b := range r.Message.Content {
		if b.Type != "tool_result" {
			continue
		}
		output := b.Content.text()
		if m := rejection().FindStringSubmatch(output); m != nil && b.IsError {
			delete(c.calls, b.ToolUseID)
			if c.stopped = true; !r.IsSidechain {
				c.prompt(r.UUID+b.ToolUseID, m[1])
			}
			continue
		}
		if edits := c.calls[b.ToolUseID].edits; len(edits) == 1 && edits[0].old == "" {
			edits[0].old = r.ToolUseResult.OriginalFile
		}
		if strings.HasPrefix(output, "Command running in background") || strings.HasPrefix(output, "<tool_use_error>") {
			delete(c.calls, b.ToolUseID)
		}
		c.end(b.ToolUseID, output, b.IsError)
	}
	if r.IsMeta || r.IsSidechain || r.IsCompactSummary || r.RowSource == "hook" {
		return
	}
	text := r.Message.Content.text()
	if text == "" && slices.ContainsFunc(r.Message.Content, func(b block) bool { return b.Type == "image" }) {
		text = "[image]"
	}
	c.sent(r, text)
}

// sent handles a row that holds the user's text, unless that text was already taken from the queue.
func (c *claudeReader) sent(r *row, text string) {
	if text = strings.TrimSpace(text); slices.Contains(c.taken, text) || text == strings.Join(c.taken, "\n") {
		return
	}
	c.queue = slices.DeleteFunc(c.queue, func(q queued) bool { return strings.Contains("\n"+text+"\n", "\n"+q.text+"\n") })
	c.prompt(cmp.Or(r.UUID, c.id+r.Timestamp), text)
}

func (c *claudeReader) prompt(id, text string) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "<task-notification>") || strings.HasPrefix(text, "Stop hook feedback:") {
		return
	}
	if strings.HasPrefix(text, "<") || strings.HasSuffix(text, "</system-reminder>") {
		text = strings.TrimSpace(injected().ReplaceAllString(text, ""))
	}
	if mark := interruption().FindString(text); mark != "" {
		text, c.stopped = strings.TrimSpace(text[len(mark):]), true
	}
	if strings.HasPrefix(text, "<command-") {
		if m := slashCommand().FindStringSubmatch(text); m != nil {
			text = strings.TrimSpace(m[1] + " " + m[2])
		}
	}
	if text != "" {
		c.ask(id, text, c.stopped)
		c.stopped = false
	}
}

// queueOperation follows messages typed during a turn. One that waits for the next turn gets a row of its own. One that is
// removed was given to the agent at once, and in many versions is recorded nowhere else.
func (c *claudeReader) queueOperation(r *row) {
	text := strings.TrimSpace(r.Content.text())
	switch r.Operation {
	case "enqueue":
		c.queue = append(c.queue, queued{r.Timestamp, text})
	case "popAll": // taken back for editing
		c.queue = nil
	case "remove":
		// The row may not say which. Notifications and slash commands are then passed over, as the agent does.
		i := slices.IndexFunc(c.queue, func(q queued) bool {
			return q.text != "" && (q.text == text || text == "" && !strings.HasPrefix(q.text, "<task-") && !bareCommand().MatchString(q.text))
		})
		if i >= 0 {
			q := c.queue[i]
			c.queue, c.taken = slices.Delete(c.queue, i, i+1), append(c.taken, q.text)
			c.prompt(q.at, q.text)
		}
	}
}

// shareCost divides what a running total has grown by among the turns since the last total, by their tokens.
func (c *claudeReader) shareCost(total float64) {
	if total < c.cost { // a resumed conversation may count from zero
		c.cost = 0
	}
	if total <= c.cost || len(c.turns) == 0 {
		return
	}
	turns := c.turns[min(c.costed, len(c.turns)-1):]
	weight := func(t *turn) float64 { return float64(*cmp.Or(t.InputTokens, new(0))) + 1e-9 }
	var sum float64
	for _, t := range turns {
		sum += weight(t)
	}
	for _, t := range turns {
		t.Usage = t.Add(model.Usage{CostUSD: new((total - c.cost) * (weight(t) / sum))})
	}
	c.cost, c.costed = total, len(c.turns)
}
