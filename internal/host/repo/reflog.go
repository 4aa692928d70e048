package repo

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// headChange is one entry of HEAD's reflog.
type headChange struct {
	to string
	at int64 // Unix seconds
	// authored is set if the change made a commit, and did not just go to one.
	authored bool
}

// reflog lists the latest changes of HEAD, oldest first. It is empty if git keeps none.
func (p Project) reflog(ctx context.Context) (log []headChange) {
	lines, _ := p.list(ctx, "log", "--walk-reflogs", "-z", "--max-count=500", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	for _, line := range slices.Backward(lines) {
		commit, rest, _ := strings.Cut(line, " HEAD@{")
		seconds, subject, _ := strings.Cut(rest, "} ")
		at, _ := strconv.ParseInt(seconds, 10, 64)
		authored := strings.HasPrefix(subject, "commit") || strings.HasPrefix(subject, "cherry-pick") || strings.HasPrefix(subject, "revert")
		log = append(log, headChange{commit, at, authored})
	}
	return log
}

// HeadAt returns the commit that HEAD was on at a time, or its first commit if the working tree was made later.
func (p Project) HeadAt(ctx context.Context, at time.Time, current string) string {
	head := current
	for i, change := range p.reflog(ctx) {
		if i == 0 || change.at < at.Unix() {
			head = change.to
		}
	}
	return head
}

// move takes HEAD to work that existed already, as a checkout, pull or reset does.
type move struct{ from, to string }

// moves lists the moves since a checkpoint. Those that follow each other, such as the steps of a rebase, are joined.
func (p Project) moves(ctx context.Context, since Checkpoint, head string) (moves []move) {
	if since.Head == head {
		return nil
	}
	log, first := p.reflog(ctx), 0
	for i, change := range log {
		// The reflog counts whole seconds, so within the checkpoint's second its commit tells what came before it.
		if change.at < since.At.Unix() || change.at == since.At.Unix() && change.to == since.Head {
			first = i + 1
		}
	}
	at, moving := since.Head, false
	for _, change := range append(log[first:], headChange{to: head}) {
		switch {
		case change.to == at:
			continue
		case change.authored:
		case moving:
			moves[len(moves)-1].to = change.to
		default:
			moves = append(moves, move{at, change.to})
		}
		at, moving = change.to, !change.authored
	}
	return moves
}
