package records

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"agentschool/internal/host/repo"
	"agentschool/model"
)

// Conversation is all the work on one task: its first attempt, and every retry, escalation, regrade and step that followed.
type Conversation struct {
	// ID is that of the first plan, or zero for an imported result.
	ID        int64
	Statement string
	// Review is set if the work was made elsewhere and only reviewed here.
	Review bool
	Turns  []Turn
}

// Turn is one attempt of a conversation.
type Turn struct {
	Attempt model.Attempt
	// Said is the hint that the user added just before this attempt.
	Said string
	// Part names the phase or step of a longer plan that the attempt carries out.
	Part    string
	Records []model.Record
	// Applied is set while the work is in the user's files, and Dropped once they have discarded or undone it.
	Applied, Dropped bool
}

// Conversation returns the conversation that an attempt belongs to.
func (svc *RecordService) Conversation(ctx context.Context, attempt int64) (Conversation, error) {
	t, plan, err := svc.TranscriptAndPlan(ctx, attempt)
	if err != nil || t.Attempt.Plan == 0 {
		return Conversation{Turns: []Turn{{Attempt: t.Attempt}}}, err
	}
	c, err := svc.conversationOf(ctx, plan)
	if err != nil {
		return c, err
	}
	related, err := svc.Store.RelatedAttempts(ctx, c.ID, t.Attempt.TaskInfo)
	if err != nil {
		return c, err
	}
	hints := "" // each plan holds all the hints so far
	for _, a := range related {
		if plan, err = svc.Store.Plan(ctx, a.Plan); err != nil {
			return c, err
		}
		if own, err := svc.conversationOf(ctx, plan); err != nil {
			return c, err
		} else if own.ID != c.ID {
			continue
		}
		if t, err = svc.Transcript(ctx, a.ID); err != nil {
			return c, err
		}
		turn, err := svc.turnOf(ctx, a)
		if err != nil {
			return c, err
		}
		turn.Records, turn.Part, turn.Said = t.Records, plan.Slot, strings.TrimSpace(strings.TrimPrefix(plan.Hint, hints))
		c.Turns, hints = append(c.Turns, turn), t.Hint
	}
	return c, nil
}

// Conversations lists the current project's latest live conversations, newest first. Each has only its last turn, without records.
func (svc *RecordService) Conversations(ctx context.Context) (all []Conversation, _ error) {
	const mostAttempts = 100
	project, err := svc.ProjectSvc.FindProject(ctx)
	if errors.Is(err, repo.ErrNoProject) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	attempts, err := svc.Store.LiveAttempts(ctx, project.ID(), mostAttempts)
	if err != nil {
		return nil, err
	}
	listed := map[int64]bool{}
	for _, a := range attempts {
		plan, err := svc.Store.Plan(ctx, a.Plan)
		if err != nil {
			return nil, err
		}
		c, err := svc.conversationOf(ctx, plan)
		if err != nil {
			return nil, err
		}
		if listed[c.ID] {
			continue
		}
		turn, err := svc.turnOf(ctx, a)
		if err != nil {
			return nil, err
		}
		c.Turns = []Turn{turn}
		all, listed[c.ID] = append(all, c), true
	}
	return all, nil
}

// conversationOf follows a plan back to the first of its conversation, which it returns without turns.
func (svc *RecordService) conversationOf(ctx context.Context, plan model.Plan) (_ Conversation, err error) {
	for {
		earlier := cmp.Or(plan.Parent, plan.Origin)
		if plan.Regrades != nil {
			earlier = plan.Regrades.Plan
		} else if plan.Retries != 0 {
			retried, err := svc.Store.Attempt(ctx, plan.Retries)
			if err != nil {
				return Conversation{}, err
			}
			earlier = retried.Plan
		}
		if earlier == 0 || earlier >= plan.ID {
			return Conversation{ID: plan.ID, Statement: plan.Task.Statement, Review: plan.Action == model.ReviewAction}, nil
		}
		if plan, err = svc.Store.Plan(ctx, earlier); err != nil {
			return Conversation{}, err
		}
	}
}

func (svc *RecordService) turnOf(ctx context.Context, a model.Attempt) (Turn, error) {
	decided, applied, err := svc.Store.PatchDecision(ctx, a.ID)
	return Turn{Attempt: a, Applied: applied, Dropped: decided && !applied}, err
}

// RestorePatch makes work that was discarded wait for the user's decision again. Applied work is left as it is.
func (svc *RecordService) RestorePatch(ctx context.Context, attempt int64) error {
	if _, applied, err := svc.Store.PatchDecision(ctx, attempt); err != nil || applied {
		return err
	}
	return svc.Store.ReopenPatch(ctx, attempt)
}
