package everyday

import (
	"context"
	"slices"
	"strings"

	"agentschool/internal/agent/hook"
	"agentschool/internal/app/runs"
	"agentschool/internal/loop/conductor"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/scoring"
)

// followUp looks at the tests that earlier turns left failing. They failed before this turn's work too, so its review
// ignores them. The user has seen them and may want them so: they fail this turn only if its prompt asks for them to pass.
func (svc *EverydayService) followUp(ctx context.Context, t *hook.Turn, r runs.Reviewed, reply *hook.Reply) (failures []model.Failure, err error) {
	if r.ID == 0 || len(t.Unfixed) == 0 {
		return nil, nil
	}
	passed, _, err := svc.results(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	var unfixed []int64
	for _, id := range t.Unfixed {
		pieces, err := svc.Store.Pieces(ctx, model.PieceFilter{ID: id, Project: t.Project.ID()})
		if err != nil {
			return nil, err
		}
		if len(pieces) == 0 || pieces[0].Outcome != model.Caught || len(pieces[0].Attempts) == 0 {
			continue
		}
		failure, open, err := svc.followPiece(ctx, pieces[0], t, r, passed, reply)
		if err != nil {
			return nil, err
		}
		if failures = append(failures, failure...); open {
			unfixed = append(unfixed, id)
		}
	}
	t.Unfixed = unfixed
	return failures, nil
}

// followPiece returns the failure, if any, that an earlier piece's tests are for this turn. open is set if some of them may still fail.
func (svc *EverydayService) followPiece(
	ctx context.Context, piece model.Piece, t *hook.Turn, r runs.Reviewed, passed []string, reply *hook.Reply,
) (failure []model.Failure, open bool, err error) {
	last := piece.Attempts[len(piece.Attempts)-1]
	_, broke, err := svc.results(ctx, last)
	if err != nil || len(broke) == 0 {
		return nil, false, err
	}
	// report fails the turn if it was asked to make the tests pass, and otherwise tells the user.
	report := func(kind model.FailureKind, text string) []model.Failure {
		if !asksToPass(t.Request) {
			reply.Tell(text)
			return nil
		}
		i := slices.IndexFunc(piece.Caught, func(f model.Failure) bool { return f.Kind == kind })
		if i < 0 {
			return []model.Failure{{Kind: kind, What: text}}
		}
		return []model.Failure{{Kind: kind, What: text, Command: piece.Caught[i].Command}}
	}
	rest := without(broke, slices.Concat(passed, r.Tests.FailWithout))
	absent := without(rest, r.Tests.FailAnyway)
	switch {
	case len(absent) < len(rest):
		return report(model.FailedTest, words.LeftFailing(without(rest, absent), last)), true, nil
	case len(rest) == 0:
		byAgent := len(without(broke, r.Tests.FailWithout)) < len(broke)
		if !byAgent || slices.ContainsFunc(piece.Caught, func(f model.Failure) bool { return f.Kind != model.FailedTest }) {
			return nil, false, nil
		}
		piece.Outcome, piece.Attempts = model.Fixed, append(piece.Attempts, r.ID)
		return nil, false, svc.Store.PutPiece(ctx, &piece)
	case r.Outage == "" && len(r.Unchecked) == 0 &&
		slices.ContainsFunc(piece.Caught, func(f model.Failure) bool {
			_, edited := t.Edits.Before[f.Path]
			return edited && scoring.IsTest(f.Path)
		}):
		failure = report(model.RemovedTest, words.LeftOut(absent, last))
		return failure, len(failure) > 0, nil
	}
	return nil, true, nil
}

// results returns the expected tests that passed in a review, and those that did not.
func (svc *EverydayService) results(ctx context.Context, attempt int64) (passed, failed []string, err error) {
	t, plan, err := svc.RecordSvc.TranscriptAndPlan(ctx, attempt)
	if err != nil {
		return nil, nil, err
	}
	if grade := conductor.Case(plan, t.Records).Grade; grade != nil {
		for _, test := range grade.Tests {
			if test.Status == model.Passed {
				passed = append(passed, test.Name)
			} else {
				failed = append(failed, test.Name)
			}
		}
	}
	return passed, failed, nil
}

// without leaves out the tests that are listed, by their own name or by that of their suite.
func without(tests, listed []string) []string {
	isListed := map[string]bool{}
	for _, name := range listed {
		isListed[name] = true
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test string) bool {
		suite, _, _ := strings.Cut(test, "::")
		return isListed[test] || isListed[suite]
	})
}
