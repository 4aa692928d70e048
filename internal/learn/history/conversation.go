package history

import (
	"cmp"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"time"

	"agentschool/model"
)

// Conversation is one transcript, with its secrets removed.
type Conversation struct {
	Reader
	// Unreadable counts the lines that were not JSON, such as one that is still being written.
	Unreadable int

	turns                    []*turn
	agent, id, model, folder string
	now                      time.Time
	// last is what the agent last said or tried.
	last    string
	calls   map[string]call
	repeats map[string]int
}

type turn struct {
	model.HistoryEpisode
	// written holds a hash of each line that the agent wrote, by file.
	written map[string]map[uint32]bool
}

// call is a tool call that waits for its result.
type call struct {
	command string
	edits   []edit
}

type edit struct{ path, old, new string }

// Limits on the text that is kept, in bytes.
const (
	longestRequest = 64 << 10
	longestReply   = 1000
	longestCommand = 300
)

// Episodes returns one episode for each of the user's requests.
func (c *Conversation) Episodes() []model.HistoryEpisode {
	episodes := make([]model.HistoryEpisode, len(c.turns))
	for i, t := range c.turns {
		episodes[i] = t.HistoryEpisode
		episodes[i].Reply = c.clean(t.Reply, longestReply)
	}
	return episodes
}

// ask starts a turn. id need only be unique together with the text. stopped says that the user had just stopped the agent.
func (c *Conversation) ask(id, text string, stopped bool) {
	key := model.Hash([]string{c.agent, id, text})
	c.repeats[key]++
	t := &turn{written: map[string]map[uint32]bool{}, HistoryEpisode: model.HistoryEpisode{
		Key: model.Hash([]any{key, c.repeats[key]}), Conversation: c.clean(c.id, longestCommand), Agent: c.agent, Model: c.model, At: c.now,
		Request: c.clean(text, longestRequest), Correction: c.last != "" && isCorrection(text, stopped),
		Before: c.clean(c.last, longestReply), Edits: []string{}, Tests: []model.HistoryTestRun{},
	}}
	c.turns = append(c.turns, t)
}

// step returns the present turn, and counts a row of the agent's in it. Work before the first request is dropped.
func (c *Conversation) step() *turn {
	if len(c.turns) == 0 {
		return &turn{written: map[string]map[uint32]bool{}}
	}
	t := c.turns[len(c.turns)-1]
	t.Steps++
	t.Model = c.model
	return t
}

func (c *Conversation) useModel(name string) {
	if name != "" && name != c.model && !strings.HasPrefix(name, "<") { // Claude Code files its own errors under <synthetic>
		c.model = c.clean(name, longestCommand)
	}
}

func (c *Conversation) say(text string) {
	if text = strings.TrimSpace(text); text != "" {
		c.step().Reply, c.last = text, text
	}
}

func (c *Conversation) spend(input, output int) {
	t := c.step()
	t.Usage = t.Add(model.Usage{InputTokens: new(max(input, 0)), OutputTokens: new(max(output, 0))})
}

func (c *Conversation) begin(id string, started call) {
	c.calls[id] = started
	switch {
	case len(started.edits) > 0:
		c.last = "Edit " + c.relative(started.edits[0].path) + ":\n" + started.edits[0].new
	case started.command != "":
		c.last = "Run: " + started.command
	}
}

// end records the result of a call, once.
func (c *Conversation) end(id, output string, failed bool) {
	ended, t := c.calls[id], c.step()
	delete(c.calls, id)
	if command, hidden := testCommand(ended.command); command != "" {
		run := model.HistoryTestRun{Command: c.clean(command, longestCommand), Result: testResult(output, failed, hidden)}
		if run.Result == "failed" {
			run.Output = c.clean(whyFailed(output), longestReply)
		}
		t.Tests = append(t.Tests, run)
	}
	for _, e := range ended.edits {
		if name := c.clean(c.relative(e.path), longestCommand); !failed && name != "" {
			t.record(name, e)
		}
	}
}

func (t *turn) record(name string, e edit) {
	if !slices.Contains(t.Edits, name) {
		t.Edits, t.written[name] = append(t.Edits, name), map[uint32]bool{}
	}
	old := lineHashes(e.old)
	for hash := range lineHashes(e.new) {
		if !old[hash] {
			t.written[name][hash] = true
		}
	}
}

// lineHashes ignores spacing, which a formatter may change, and lines so short that any code has them.
func lineHashes(text string) map[uint32]bool {
	const shortest = 6
	hashes := map[uint32]bool{}
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), ""); len(line) >= shortest {
			hashes[crc32.ChecksumIEEE([]byte(line))] = true
		}
	}
	return hashes
}

// relative names a file from the top of the project or, for a transcript from elsewhere, from the conversation's folder.
func (c *Conversation) relative(name string) string {
	if !path.IsAbs(name) && name != "" {
		name = path.Join(c.folder, name)
	}
	return strings.TrimPrefix(name, cmp.Or(rootOf(name, c.Roots), c.folder)+"/")
}

// rootOf returns the innermost root that holds a path, or "".
func rootOf(name string, roots []string) (found string) {
	for _, root := range roots {
		if strings.HasPrefix(name+"/", root+"/") && len(root) > len(found) {
			found = root
		}
	}
	return found
}
