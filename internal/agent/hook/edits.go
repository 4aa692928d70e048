package hook

import (
	"context"
	"maps"
	"slices"
	"strings"

	"agentschool/internal/host/repo"
)

// tooMuch reports whether the uncommitted files are too many to copy, as when a whole home folder is in a repository.
func tooMuch(s repo.State) bool { return len(s.Dirty) > 20_000 || s.Bytes > 1<<30 }

// look finds a turn's edits, and reports whether they need a review.
func (w Watcher) look(ctx context.Context, e Event, t *Turn) (fresh bool, err error) {
	state, err := t.Project.State(ctx)
	if t.stamp = state.Stamp; err != nil || t.stamp == t.Stamp {
		return false, err
	}
	if tooMuch(state) {
		t.Stamp, t.AtStart = t.stamp, false
		t.Parting = t.Once("work in " + t.Root + " is not checked, since over 20,000 files or 1 GB there are uncommitted. Commit them, or add them to .gitignore.")
		return false, nil
	}
	if !w.Trees.Holds(t.Start) {
		t.Origin, t.Start = guessed, repo.Checkpoint{}
	}
	switch {
	case t.Origin == unseen && t.Piece == 0: // with a failure to fix, the start stays, or a commit would pass for the fix
		if t.Start = (repo.Checkpoint{Head: state.Head}); len(state.Dirty) == 0 {
			return false, nil
		}
	case t.Origin == guessed:
		t.Start = repo.Checkpoint{At: t.Began, Head: t.Project.HeadAt(ctx, t.Began, state.Head)}
	}
	keys, err := w.Keys()
	if err != nil {
		return false, err
	}
	if t.now, err = w.Trees.Checkpoint(ctx, t.Project, state, keys); err != nil {
		return false, err
	}
	if t.Origin == unseen && t.Piece == 0 {
		t.Start.At = t.now.At
	}
	if t.Edits, err = w.Trees.Edits(ctx, t.Project, t.Start, t.now); err != nil {
		return false, err
	}
	if t.Origin != unseen && len(t.Edits.Before) > 0 {
		w.keepOwn(e, t)
	}
	hash := t.Edits.Hash()
	if len(t.Edits.Before) == 0 && t.Piece == 0 {
		t.Reviewed = nil
		return false, nil
	}
	if slices.Contains(t.Reviewed, hash) {
		return false, nil
	}
	t.Reviewed = append(t.Reviewed, hash)
	return true, nil
}

// keepOwn drops the edits that the user or another conversation made during the turn, as far as transcripts show.
func (w Watcher) keepOwn(e Event, t *Turn) {
	own, least := readActivity(t.Transcript, t.Offset, t.Began), could
	if said := strings.TrimSpace(own.said); said == "" || !strings.HasSuffix(strings.TrimSpace(e.LastMessage), said) {
		least = couldNot // calls may be missing
	} else if t.Origin == guessed {
		least = named
	}
	var others []activity
	for _, n := range w.Notes.overlapping(t.Note) {
		if n.Began.After(t.Began) {
			n.Offset = 0 // its earlier turns may overlap too
		}
		if n.Transcript != t.Transcript {
			others = append(others, readActivity(n.Transcript, n.Offset, t.Began))
		}
	}
	maps.DeleteFunc(t.Edits.Before, func(name string, _ repo.Entry) bool {
		ours := own.claim(t.Root, name)
		return ours < least || slices.ContainsFunc(others, func(other activity) bool { return other.claim(t.Root, name) > max(ours, could) })
	})
}
