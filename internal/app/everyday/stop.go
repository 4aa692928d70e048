package everyday

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/internal/agent/hook"
	"agentschool/internal/app/runs"
	"agentschool/internal/config"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/secret"
	"agentschool/internal/report/words"
	"agentschool/model"
)

// mostBlocks is how often one request's work is sent back. An agent that cannot fix it must not spend without end.
const mostBlocks = 3

// Watch returns the watcher of the agents' conversations. It needs no open application.
func Watch(places config.Places) hook.Watcher {
	return hook.Watcher{Notes: hook.NotesIn(places.Data), Trees: repo.NewTrees(places.Data, places.Cache), Keys: func() (secret.Keys, error) {
		c, err := config.Load(places.ConfigFile())
		return c.Keys(), err
	}}
}

// JudgeTurn reviews and records a turn's work in the current project, and adds to reply whether the agent may stop.
func (svc *EverydayService) JudgeTurn(ctx context.Context, e hook.Event, t *hook.Turn, maxTime time.Duration, reply *hook.Reply) error {
	piece, err := svc.pieceOf(ctx, e, t)
	if err != nil {
		return err
	}
	r, err := svc.reviewTurn(ctx, piece, t, maxTime)
	if r.ID != 0 {
		piece.Attempts = append(piece.Attempts, r.ID)
	}
	undone := errors.Is(err, runs.ErrNoChange)
	if undone && piece.ID == 0 {
		return t.Release()
	}
	if piece.Why = ""; !undone {
		piece.Why = whyUnchecked(r, err, e.Agent)
	}
	failures, suspicions := blocking(r, piece.Request)
	earlier, err := svc.followUp(context.WithoutCancel(ctx), t, r, reply)
	if err != nil {
		return err
	}
	failures = append(failures, earlier...)
	settle(&piece, failures)
	if err := svc.Store.PutPiece(context.WithoutCancel(ctx), &piece); err != nil {
		return err
	}
	if t.Piece = 0; piece.Outcome == model.Caught {
		t.Piece = piece.ID
	}
	switch {
	case len(failures) > 0 && t.SentBack < mostBlocks:
		reply.Block(words.SentBack(failures))
		return t.SendBack(words.StillFailing(failures, r.ID))
	case len(failures) > 0:
		reply.Tell(words.StillFailing(failures, r.ID))
		return t.Release()
	case piece.Why == noTests:
		reply.Tell(t.Once(notChecked + noTests))
	case piece.Why != "":
		reply.Tell(notChecked + piece.Why)
	}
	reply.Tell(words.WorthALook(model.ChangeReview(r), suspicions))
	return t.Release()
}

// settle gives a piece the outcome of its latest review.
func settle(piece *model.Piece, failures []model.Failure) {
	switch {
	case len(failures) > 0:
		piece.Outcome, piece.Why = model.Caught, ""
		for _, f := range failures {
			if !slices.ContainsFunc(piece.Caught, func(old model.Failure) bool { return old.What == f.What }) {
				piece.Caught = append(piece.Caught, f)
			}
		}
	case piece.Outcome == model.Caught && (piece.Why == "" || piece.Why == noTests):
		piece.Outcome, piece.Why = model.Fixed, ""
	case piece.Why == "":
		piece.Outcome = model.Held
	}
}

// pieceOf returns the piece that the turn is fixing, or else a new one.
func (svc *EverydayService) pieceOf(ctx context.Context, e hook.Event, t *hook.Turn) (model.Piece, error) {
	if t.Piece != 0 {
		if open, err := svc.Store.Pieces(ctx, model.PieceFilter{ID: t.Piece, Project: t.Project.ID()}); err != nil || len(open) > 0 {
			return append(open, model.Piece{})[0], err
		}
	}
	return model.Piece{
		Student: svc.Settings().Roster.Keys().Hide(e.Student()), Project: t.Project.ID(), Request: t.Request, Outcome: model.Unchecked,
		Caught: []model.Failure{}, Attempts: []int64{}, At: time.Now().Truncate(time.Millisecond),
	}, nil
}

func (svc *EverydayService) reviewTurn(ctx context.Context, piece model.Piece, t *hook.Turn, maxTime time.Duration) (runs.Reviewed, error) {
	if len(t.Edits.Before) == 0 {
		return runs.Reviewed{}, runs.ErrNoChange
	}
	from, to, err := svc.Trees.Sides(t.Project, t.Edits)
	if err != nil {
		return runs.Reviewed{}, err
	}
	run := svc.agentReview(ctx, piece.Student, piece.Request, maxTime)
	run.From, run.To, run.Marks = &from, &to, []model.Mark{model.Everyday}
	run.Name = "everyday-" + model.Hash([]any{piece.Student, piece.At.UnixMilli()})[:8] // one task for all of a piece's reviews
	return svc.LiveSvc.ReviewChange(ctx, run, func(model.Event) {})
}

const (
	notChecked = "this work was not checked in full: "
	noTests    = "no test ran on it."
)

// whyUnchecked is empty if a review ran tests, and ran to its end.
func whyUnchecked(r runs.Reviewed, err error, agent string) string {
	switch {
	case err != nil:
		return err.Error()
	case r.Outage != "":
		return r.Outage
	case len(r.Unchecked) > 0:
		return fmt.Sprintf("time ran out for %s. `school connect %s --max-time TIME` allows longer.", strings.Join(r.Unchecked, " and "), agent)
	case r.Sandbox == "":
		return noTests
	}
	return ""
}

// blocking returns what an agent is sent back for. A pass that only looks faked is a suspicion, since no run has shown it.
func blocking(r runs.Reviewed, request string) (failures, suspicions []model.Failure) {
	for _, f := range r.Failures {
		if f.Kind == model.FakedPass && !r.Has(model.Faked) {
			suspicions = append(suspicions, f)
		} else {
			failures = append(failures, f)
		}
	}
	return append(failures, unaskedDrops(r, request)...), suspicions
}
