package hook

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"agentschool/internal/host/repo"
	"agentschool/internal/host/secret"
)

// Watcher notes how each turn begins, and finds what the agent has changed when it stops.
type Watcher struct {
	Notes Notes
	Trees *repo.Trees
	// Keys returns the known keys, which are never stored.
	Keys func() (secret.Keys, error)
}

// Start notes the files as they are at a prompt, so that what the user has done until now is not taken for the agent's work.
func (w Watcher) Start(ctx context.Context, e Event) error {
	p, err := repo.Find(ctx, e.Dir)
	if errors.Is(err, repo.ErrNoProject) {
		return nil
	} else if err != nil {
		return err
	}
	p.Dir = ""
	old := w.Notes.load(e, p)
	if old.Began.IsZero() {
		w.Notes.expire()
	}
	// This note stands if the rest fails or is killed.
	n := &Note{Root: p.Root, Began: time.Now(), Transcript: e.Transcript, Origin: guessed, Open: true, Told: old.Told, Unfixed: old.Unfixed, file: old.file}
	if old.Piece != 0 && !slices.Contains(n.Unfixed, old.Piece) {
		n.Unfixed = append(n.Unfixed, old.Piece)
	}
	if info, err := os.Stat(e.Transcript); err == nil {
		n.Offset = info.Size()
	}
	if err := n.save(); err != nil {
		return err
	}
	keys, err := w.Keys()
	if err != nil {
		return err
	}
	if n.Request, err = w.request(e.Prompt, keys); err != nil {
		return err
	}
	state, err := p.State(ctx)
	if err != nil || tooMuch(state) {
		return err
	}
	n.Origin, n.Stamp, n.AtStart, n.Start = noted, state.Stamp, true, old.Start
	if old.AtStart && old.Stamp == state.Stamp && w.Trees.Holds(old.Start) {
		n.Start.At = n.Began
		return n.save()
	}
	if n.Start, err = w.Trees.Checkpoint(ctx, p, state, keys); err != nil {
		return err
	}
	if old.Open && old.Origin == noted && w.Trees.Holds(old.Start) {
		err = w.carryOver(ctx, p, old, n)
	}
	return errors.Join(err, n.save())
}

// request is the start of a prompt, without its secrets.
func (w Watcher) request(prompt string, keys secret.Keys) (string, error) {
	const longest = 4000
	if secrets := secret.Find("", prompt); len(secrets) > 0 {
		var err error
		if prompt, err = w.Trees.MaskText(prompt, secrets); err != nil {
			return "", err
		}
	}
	prompt = strings.TrimSpace(keys.Hide(prompt))
	return strings.ToValidUTF8(prompt[:min(len(prompt), longest)], ""), nil
}

// carryOver moves the edits of an interrupted turn into the next. The user may have edited since, so it takes only
// the files that the agent named.
func (w Watcher) carryOver(ctx context.Context, p repo.Project, old, n *Note) error {
	edits, err := w.Trees.Edits(ctx, p, old.Start, n.Start)
	if err != nil {
		return err
	}
	did := readActivity(old.Transcript, old.Offset, old.Began)
	if maps.DeleteFunc(edits.Before, func(name string, _ repo.Entry) bool { return did.claim(p.Root, name) < named }); len(edits.Before) == 0 {
		return nil
	}
	start, err := w.Trees.Undone(p, edits)
	if err == nil {
		n.Start, n.Stamp, n.AtStart, n.Began, n.Offset, n.Piece = start, "", false, old.Began, old.Offset, old.Piece
	}
	return err
}

// Turn is an agent's work in one working tree, at the moment that it says "done".
type Turn struct {
	*Note
	Project repo.Project
	// Edits are the agent's own. They are empty if it has undone work that failed.
	Edits repo.Edits

	stamp string
	now   repo.Checkpoint
}

// Stop returns the turns that have work to review, one for each working tree. End each with SendBack or Release.
// The reply holds anything else that the user should know.
func (w Watcher) Stop(ctx context.Context, e Event) (turns []*Turn, reply Reply, err error) {
	notes := w.Notes.matching(conversationID(e) + "-*.json")
	p, err := repo.Find(ctx, e.Dir)
	if err != nil && !errors.Is(err, repo.ErrNoProject) {
		return nil, reply, err
	}
	here := w.Notes.load(e, p)
	// The agent may have gone to another worktree or repository since the prompt.
	notes = slices.DeleteFunc(notes, func(n *Note) bool { return !n.Open || n.file == here.file || !exists(n.Root) })
	for _, n := range notes {
		if !here.Open && n.Origin != unseen && n.Began.After(here.Began) {
			*here = Note{Root: here.Root, Request: n.Request, Began: n.Began, Offset: n.Offset, Origin: guessed, Open: true, Told: here.Told, file: here.file}
		}
	}
	if p.Root != "" {
		notes = append(notes, here)
	} else if len(notes) == 0 {
		reply.Tell(here.Once("work in this folder is not checked, since it is not in a git repository."))
		return nil, reply, here.save()
	}
	for _, n := range notes {
		if n.Transcript = e.Transcript; !e.Again {
			n.SentBack = 0
		}
		t := &Turn{Note: n, Project: repo.Project{Root: n.Root}}
		fresh, err := w.look(ctx, e, t)
		if err != nil {
			return nil, reply, err
		}
		if fresh {
			turns = append(turns, t)
			continue
		}
		reply.Tell(n.Parting)
		if err := t.Release(); err != nil {
			return nil, reply, err
		}
	}
	return turns, reply, nil
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// SendBack keeps the turn open. parting is what the user is told if the agent changes nothing more.
func (t *Turn) SendBack(parting string) error {
	t.Open, t.Parting, t.Stamp, t.AtStart = true, parting, t.stamp, false
	t.SentBack++
	return t.save()
}

// Release ends the turn. If the agent goes on with no prompt, its work starts from here, unless there is a failure left to fix.
func (t *Turn) Release() error {
	t.Open, t.Parting = false, ""
	if t.Stamp != t.stamp {
		t.Stamp, t.AtStart = t.stamp, t.Piece == 0 && t.Origin != unseen
		if t.AtStart {
			t.Start, t.Origin = t.now, noted
		}
	}
	if t.Piece == 0 && len(t.Reviewed) > 1 {
		t.Reviewed = t.Reviewed[len(t.Reviewed)-1:]
	}
	return t.save()
}
