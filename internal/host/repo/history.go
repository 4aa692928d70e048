package repo

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"

	"agentschool/model"
)

// ErrNoCommits reports that a repository has no history yet.
var ErrNoCommits = errors.New("this repository has no commits yet")

// Revision is a commit. Its Parent is empty for the first one, and at the edge of a shallow clone.
type Revision struct{ Hash, Parent string }

// History lists the commits that lead to HEAD and touch the project's Dir, newest first, without merges.
func (p Project) History(ctx context.Context) ([]Revision, error) {
	head, err := p.Git(ctx, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	if len(head) == 0 {
		return nil, ErrNoCommits
	}
	out, err := p.Git(ctx, append([]string{"log", "--no-merges", "--no-show-signature", "--no-follow", "--format=%H %P", "HEAD"}, p.pathspec()...)...)
	var history []Revision
	for line := range strings.Lines(string(out)) {
		hash, parent, _ := strings.Cut(strings.TrimSpace(line), " ")
		history = append(history, Revision{hash, parent})
	}
	return history, err
}

func (p Project) pathspec() []string {
	if p.Dir == "" {
		return []string{"--"}
	}
	return []string{"--", ":(literal)" + p.Dir}
}

// Shallow reports whether the clone lacks the older part of its history.
func (p Project) Shallow(ctx context.Context) (bool, error) {
	out, err := p.Git(ctx, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(string(out)) == "true", err
}

// Message returns a commit's message.
func (p Project) Message(ctx context.Context, r Revision) (string, error) {
	out, err := p.Git(ctx, "log", "--max-count=1", "--no-show-signature", "--encoding=UTF-8", "--format=%B", r.Hash, "--")
	return strings.ToValidUTF8(string(out), "?"), err
}

// Churn counts, for each commit by its hash, the lines that it adds and removes in each file under the project's Dir.
func (p Project) Churn(ctx context.Context, commits []Revision) (map[string]map[string]int, error) {
	var in, out strings.Builder
	for _, r := range commits {
		in.WriteString(r.Hash + "\n")
	}
	args := append([]string{"diff-tree", "--stdin", "-r", "-z", "--numstat", "--no-renames"}, p.pathspec()...)
	if err := p.git(ctx, strings.NewReader(in.String()), &out, args...); err != nil {
		return nil, err
	}
	all, churn := map[string]map[string]int{}, map[string]int{}
	for line := range strings.SplitSeq(out.String(), "\x00") {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) < 3 { // the hash of the next commit
			churn = map[string]int{}
			all[line] = churn
			continue
		}
		added, _ := strconv.Atoi(fields[0]) // git prints "-" for a binary file, which counts as 0
		removed, _ := strconv.Atoi(fields[1])
		churn[fields[2]] = added + removed
	}
	return all, nil
}

// Patch returns a commit's changes under the project's Dir as a unified diff.
func (p Project) Patch(ctx context.Context, r Revision) ([]byte, error) {
	return p.Git(ctx, append([]string{"diff-tree", "-r", "-p", "--no-renames", r.Parent, r.Hash}, p.pathspec()...)...)
}

// Between returns the changed files that turn one stored tree into another. It ignores links.
func (t *Trees) Between(from, to model.Tree) (model.Files, error) {
	old, err := t.Entries(from.Base)
	if err != nil {
		return nil, err
	}
	entries, err := t.Entries(to.Base)
	if err != nil {
		return nil, err
	}
	layer := model.Files{}
	for _, e := range subtract(old, entries) {
		if !e.Link {
			layer[e.Path] = model.File{Deleted: true}
		}
	}
	for _, e := range subtract(entries, old) {
		if e.Link {
			delete(layer, e.Path)
			continue
		}
		data, err := os.ReadFile(t.object(e))
		if err != nil {
			return nil, err
		}
		layer[e.Path] = model.File{Data: data, Exec: e.Exec}
	}
	return layer, nil
}
