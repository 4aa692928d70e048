package records

import (
	"context"
	"slices"

	"agentschool/internal/app/core"
	"agentschool/model"
	"agentschool/store"
)

// Escalations is the log of escalations, with its totals.
type Escalations struct {
	Log     []model.Escalation     `json:"-"`
	Waiting int                    `json:"waiting"`
	Weeks   []model.EscalationRate `json:"weeks"`
	Ladders []model.LadderCost     `json:"ladders"`
}

// Escalations reads the log, the rate by week and what each ladder has cost.
func (svc *RecordService) Escalations(ctx context.Context, f store.EscalationFilter) (e Escalations, err error) {
	if f.Student != "" {
		if err := svc.StudentSvc.CheckStudent(ctx, f.Student); err != nil {
			return e, err
		}
	}
	if e.Log, err = svc.Store.Escalations(ctx, f); err != nil {
		return e, err
	}
	waiting, err := svc.Store.Escalations(ctx, store.EscalationFilter{Student: f.Student, Waiting: true})
	if err != nil {
		return e, err
	}
	e.Waiting = len(waiting)
	if e.Weeks, err = svc.Store.EscalationRates(ctx, f.Student); err != nil {
		return e, err
	}
	if e.Ladders, err = svc.Store.LadderCosts(ctx, f.Student); err != nil {
		return e, err
	}
	p, err := svc.StudentSvc.Promise(ctx)
	if p == nil || f.Student != "" && f.Student != p.Ladder[0] {
		return e, err
	}
	advised := model.LadderCost{Student: p.Ladder[0], Top: p.Ladder[len(p.Ladder)-1]}
	i := slices.IndexFunc(e.Ladders, func(c model.LadderCost) bool { return c.Student == advised.Student && c.Top == advised.Top })
	if i < 0 {
		i, e.Ladders = len(e.Ladders), append(e.Ladders, advised)
	}
	e.Ladders[i].Promised = p
	return e, err
}

// WaitingEscalation returns an escalation that is in the user's queue.
func (svc *RecordService) WaitingEscalation(ctx context.Context, id int64) (model.Escalation, error) {
	found, err := svc.Store.Escalations(ctx, store.EscalationFilter{ID: id, Waiting: true})
	if err == nil && (len(found) == 0 || id == 0) {
		err = core.WithAdvice(core.Usagef("escalation %d is not in your queue", id), model.ListAll, "escalation")
	}
	if err != nil {
		return model.Escalation{}, err
	}
	return found[0], nil
}

// Dismiss takes a task out of the user's queue.
func (svc *RecordService) Dismiss(ctx context.Context, id int64) (model.Escalation, error) {
	e, err := svc.WaitingEscalation(ctx, id)
	if err != nil {
		return e, err
	}
	e.Result = model.Dismissed
	return e, svc.Store.CloseEscalation(ctx, id, e.Result)
}

// CloseEscalationOf closes the escalation that waits on an attempt, if one does.
func (svc *RecordService) CloseEscalationOf(ctx context.Context, attempt int64, how model.Outcome) error {
	waiting, err := svc.Store.Escalations(ctx, store.EscalationFilter{Waiting: true})
	for _, e := range waiting {
		if e.Attempt == attempt {
			return svc.Store.CloseEscalation(ctx, e.ID, how)
		}
	}
	return err
}
