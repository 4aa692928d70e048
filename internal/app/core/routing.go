package core

import (
	"cmp"
	"context"
	"slices"

	"agentschool/internal/report/profile"
	"agentschool/model"
)

// AdviceKey is the store's setting that holds the AppliedAdvice.
const AdviceKey = "advice"

// AppliedAdvice is the advice that was last written to the config.
type AppliedAdvice struct {
	model.Promise
	// SolveRate and Cost are the best student's figures for one task. Cost is in seconds if InSeconds is set.
	SolveRate, Cost float64
}

// recentAttempts is how many of a student's latest attempts give its usual cost.
const recentAttempts = 50

// BreakEven returns the chance below which a student's try costs more for each solved task than passing the task up.
// It is nil if the costs are unknown. advised is set if the rest of the plan's ladder is that of the applied advice.
func (svc *StudentService) BreakEven(ctx context.Context, plan model.Plan) (chance *float64, advised bool, err error) {
	names := []string{plan.Student.Name}
	for _, rung := range plan.Ladder {
		names = append(names, rung.Student.Name)
	}
	var advice AppliedAdvice
	if err := svc.Store.SettingJSON(ctx, AdviceKey, &advice); err != nil {
		return nil, false, err
	}
	if at := slices.Index(advice.Ladder, names[0]); at >= 0 && slices.Equal(advice.Ladder[at:], names) && advice.Cost > 0 {
		// The advice may count on every rung to reach the best student's solve rate, so that student sets the bar.
		seconds, usd, err := svc.Store.MeanExpense(ctx, names[0], "", recentAttempts)
		if advice.InSeconds {
			usd = seconds
		}
		return new(*cmp.Or(usd, new(0.0)) * advice.SolveRate / advice.Cost), true, err
	}
	chance, err = svc.breakEven(ctx, plan)
	return chance, false, err
}

// breakEven weighs a student against the rest of a ladder that the user wrote: in money, or in time if all are free.
func (svc *StudentService) breakEven(ctx context.Context, plan model.Plan) (*float64, error) {
	const fewestAttempts, shortestSeconds = 10, 1
	ledger, err := profile.Load(ctx, svc.Store)
	if err != nil {
		return nil, err
	}
	var spent [2]model.Spending // by the student, and by the rest
	fit, unsolved := ledger.Evidence.Fit(), 1.0
	for i, rung := range append([]model.Rung{{Student: plan.Student}}, plan.Ladder...) {
		seconds, usd, err := svc.Store.MeanExpense(ctx, rung.Student.Name, "", recentAttempts)
		if err != nil || ledger.Attempted(rung.Student.Name) < fewestAttempts || rung.Student.Paid && usd == nil {
			return nil, err
		}
		side := &spent[min(i, 1)]
		side.Seconds, side.USD = side.Seconds+unsolved**cmp.Or(seconds, new(0.0)), side.USD+unsolved**cmp.Or(usd, new(0.0))
		if i > 0 {
			unsolved *= 1 - fit.Estimates(rung.Student.Name).Chance(plan.Task.TaskInfo)
		}
	}
	switch own, rest := spent[0], spent[1]; {
	case rest.USD > 0:
		return new(own.USD * (1 - unsolved) / rest.USD), nil
	case own.USD == 0 && rest.Seconds >= shortestSeconds:
		return new(own.Seconds * (1 - unsolved) / rest.Seconds), nil
	}
	return nil, nil
}

// Promise returns the saving that the applied advice promised, with the saving made since. It is nil unless the advice was
// a ladder, and the config still holds that ladder.
func (svc *StudentService) Promise(ctx context.Context) (*model.Promise, error) {
	var advice AppliedAdvice
	if err := svc.Store.SettingJSON(ctx, AdviceKey, &advice); err != nil || len(advice.Ladder) < 2 {
		return nil, err
	}
	for i, next := range advice.Ladder[1:] {
		if svc.Settings().Students[advice.Ladder[i]].EscalateTo != next {
			return nil, nil
		}
	}
	p := advice.Promise
	tasks, spent, err := svc.Store.LadderSpending(ctx, p.Ladder[0], p.At)
	if err != nil || tasks == 0 {
		return &p, err
	}
	// Live tasks may be larger or smaller than the course's, so prefer the best student's own cost on them.
	seconds, alone, err := svc.Store.MeanExpense(ctx, p.Against, model.LiveCourse, recentAttempts)
	if p.InSeconds {
		alone, spent.USD = seconds, spent.Seconds
	}
	p.Tasks, p.Made = tasks, new(1-spent.USD/float64(tasks)/cmp.Or(*cmp.Or(alone, new(0.0)), advice.Cost))
	return &p, err
}
