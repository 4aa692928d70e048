package hook

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentschool/internal/host/repo"
	"agentschool/internal/host/repo/repotest"
	"agentschool/internal/host/secret"
)

type files = map[string]string

// talk is one conversation in a repository.
type talk struct {
	repotest.Repo
	t     *testing.T
	w     Watcher
	event Event
}

func newTalk(t *testing.T) *talk {
	t.Parallel()
	r, data := repotest.New(t), t.TempDir()
	r.Commit("start", files{"a": "1", "b": "1", "sub/c": "1"})
	w := Watcher{NotesIn(data), repo.NewTrees(data, data), func() (secret.Keys, error) { return secret.Keys{}, nil }}
	return (&talk{Repo: r, t: t, w: w}).another("first")
}

func (c *talk) another(session string) *talk {
	event := Event{Agent: "claude", Session: session, Dir: c.Root, Transcript: filepath.Join(c.t.TempDir(), "t.jsonl"), LastMessage: "done"}
	return &talk{c.Repo, c.t, c.w, event}
}

func (c *talk) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *talk) prompt() { c.check(c.w.Start(c.t.Context(), c.event)) }

func (c *talk) log(row string) {
	file, err := os.OpenFile(c.event.Transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	c.check(err)
	defer file.Close()
	_, err = file.WriteString(row + "\n")
	c.check(err)
}

func (c *talk) call(tool string, input files) {
	text, _ := json.Marshal(input)
	c.log(`{"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "` + tool + `", "input": ` + string(text) + `}]}}`)
}

func (c *talk) edit(name string) {
	c.call("Write", files{"file_path": filepath.Join(c.Root, name)})
	c.Write(files{name: "by " + c.event.Session})
}

func (c *talk) done() {
	c.log(`{"type": "assistant", "message": {"content": [{"type": "text", "text": "done"}]}}`)
}

// stop checks which files are taken for the agent's work, and returns their content without that work.
func (c *talk) stop(want ...string) (before files) {
	c.t.Helper()
	turns, _, err := c.w.Stop(c.t.Context(), c.event)
	c.check(err)
	before = files{}
	for _, turn := range turns {
		from, to, err := c.w.Trees.Sides(turn.Project, turn.Edits)
		c.check(err)
		undo, err := c.w.Trees.Between(to, from)
		c.check(err)
		for name, file := range undo {
			before[name] = string(file.Data)
		}
		c.check(turn.Release())
	}
	if got := slices.Sorted(maps.Keys(before)); !slices.Equal(got, want) {
		c.t.Errorf("the agent's files are %q, want %q", got, want)
	}
	return before
}

func TestTheUsersEditsBeforeAndBetweenTurnsAreNotTheAgents(t *testing.T) {
	c := newTalk(t)
	c.Write(files{"a": "the user's", "new file": "the user's"})
	c.prompt()
	c.stop()
	c.prompt()
	c.Write(files{"a": "the agent's", "node_modules/x": "installed"})
	c.check(os.Remove(filepath.Join(c.Root, "b")))
	if before := c.stop("a", "b"); before["a"] != "the user's" {
		t.Errorf("a was %q", before["a"])
	}
	c.stop()
	c.Write(files{"sub/c": "the user's"})
	c.event.Dir = filepath.Join(c.Root, "sub")
	c.prompt()
	c.Write(files{"z": "the agent's"})
	c.stop("z")
}

func TestWithNoPromptSeenAllUncommittedWorkCountsOnce(t *testing.T) {
	c := newTalk(t)
	c.stop()
	c.Write(files{"a": "2"})
	c.stop("a")
	c.Write(files{"a": "2"})
	c.stop()
	c.Write(files{"b": "2"})
	c.stop("a", "b")
}

func TestCommitsAreTheAgentsAndOtherBranchesAreNot(t *testing.T) {
	c := newTalk(t)
	c.Git("switch", "-qc", "theirs")
	c.Commit("theirs", files{"b": "theirs", "theirs": "1"})
	c.Git("switch", "-q", "main")
	c.Write(files{"mine": "the user's"})

	c.prompt()
	c.Commit("work", files{"a": "2"})
	c.Git("commit", "-q", "--amend", "-m", "better")
	c.stop("a")

	c.prompt()
	c.Commit("more", files{"a": "3"})
	c.Git("rebase", "-q", "theirs")
	c.stop("a")

	c.prompt()
	c.Git("switch", "-q", "--detach", "theirs~")
	c.Write(files{"b": "the agent's"})
	if before := c.stop("b"); before["b"] != "1" {
		t.Errorf("b was %q", before["b"])
	}
}

func TestARepositoryWithNoCommit(t *testing.T) {
	c := newTalk(t)
	c.Repo = repotest.New(t)
	c.event.Dir = c.Root
	c.Write(files{"a": "the user's"})
	c.prompt()
	c.Commit("first", files{"b": "1"})
	c.stop("b")
}

func TestTwoConversationsInOneTree(t *testing.T) {
	first := newTalk(t)
	second := first.another("second")
	first.prompt()
	second.prompt()
	first.call("Bash", files{"command": "make generate && cat b"})
	first.Write(files{"generated": "1"})
	first.edit("a")
	second.log(`{"type": "response_item", "payload": {"type": "custom_tool_call", "name": "apply_patch", "input": "*** Update File: b\n+2"}}`)
	second.Write(files{"b": "2"})
	second.log(`{"type": "response_item", "payload": {"type": "message", "role": "assistant", "content": [{"text": "done"}]}}`)
	first.done()
	second.stop("b")
	first.stop("a", "generated")
}

func TestTheUsersEditDuringATurn(t *testing.T) {
	c := newTalk(t)
	c.prompt()
	c.call("Read", files{"file_path": "b"})
	c.edit("a")
	c.Write(files{"b": "the user's"})
	c.done()
	c.stop("a")

	c.prompt()
	c.log(`{"type": "a row of a new format"}`)
	c.Write(files{"b": "whose, nothing says"})
	c.stop("b")
}

func TestAFileWrittenWhileNoCommandRanIsNotTheAgents(t *testing.T) {
	c := newTalk(t)
	minute := func(n int) time.Time { return time.Now().Add(time.Duration(n) * time.Minute) }
	row := func(n int, rest string) {
		c.log(`{"timestamp": "` + minute(n).Format(time.RFC3339) + `", ` + rest + `}`)
	}
	c.prompt()
	row(1, `"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "x", "name": "Bash", "input": {"command": "make"}}]}`)
	row(3, `"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "x", "content": "ok"}]}`)
	row(5, `"type": "response_item", "payload": {"type": "function_call", "call_id": "y", "name": "exec_command", "arguments": "make"}`)
	row(7, `"type": "response_item", "payload": {"type": "function_call_output", "call_id": "y", "output": "ok"}`)
	row(9, `"type": "response_item", "payload": {"type": "function_call", "call_id": "z", "name": "exec_command", "arguments": "make"}`)
	row(9, `"type": "response_item", "payload": {"type": "function_call_output", "call_id": "z", "output": "Process running with session ID 1"}`)
	for name, n := range map[string]int{"moved": -5, "m2": 2, "m4": 4, "m6": 6, "m8": 8, "m10": 10} {
		c.Write(files{name: "1"})
		c.check(os.Chtimes(filepath.Join(c.Root, name), minute(n), minute(n)))
	}
	c.done()
	c.stop("m10", "m2", "m6", "moved")
}

func TestAnInterruptedTurnIsReviewedWithTheNext(t *testing.T) {
	c := newTalk(t)
	c.prompt()
	c.edit("a")
	c.Write(files{"b": "the user's"})
	c.prompt()
	c.prompt()
	c.done()
	c.stop("a")
}

func TestAnAgentThatMovesToAWorktree(t *testing.T) {
	c := newTalk(t)
	c.prompt()
	c.Write(files{"a": "2"})
	other := filepath.Join(t.TempDir(), "other")
	c.Git("worktree", "add", "-q", other)
	c.Root, c.event.Dir = other, other
	c.Commit("work", files{"b": "2"})
	c.stop("a", "b")
}

func TestAHugeUncommittedFolderIsNotCopied(t *testing.T) {
	c := newTalk(t)
	for name := range strings.SplitSeq("abcdefghijklmnopq", "") {
		c.Write(files{"data/" + name: ""})
		c.check(os.Truncate(filepath.Join(c.Root, "data", name), 64<<20))
	}
	c.prompt()
	turns, reply, err := c.w.Stop(t.Context(), c.event)
	if len(turns) > 0 || err != nil || !strings.Contains(reply.Message, ".gitignore") || exists(filepath.Join(string(c.w.Notes), "../trees")) {
		t.Errorf("got %v, %+v, %v", turns, reply, err)
	}
}

func TestNoSecretIsStored(t *testing.T) {
	c := newTalk(t)
	token := "ghp_" + "x7Kq2mV9pL4nR8sT1wY6zB3cD5fG0hJaE2uI"
	c.Write(files{"a": "token = '" + token + "'", ".env": "KEY=" + token})
	c.event.Prompt = "use " + token
	c.prompt()
	c.check(filepath.WalkDir(filepath.Dir(string(c.w.Notes)), func(file string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), token) {
			t.Errorf("%s holds the secret", file)
		}
		return err
	}))
}
