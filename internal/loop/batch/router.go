package batch

import (
	"context"
	"hash/crc32"
	"time"

	"agentschool/model"
	"agentschool/scoring/growth"
	"agentschool/store"
)

// claimHistory is how many of a student's past confidence claims are used to calibrate its next claim.
const claimHistory = 200

// Router decides whether a student tries a task or passes it up its ladder, and stores each decision.
type Router struct {
	Store *store.Store
	// Chance estimates from past results how likely a student is to solve a task.
	Chance func(ctx context.Context, student string, task model.TaskInfo) (float64, error)
	// BreakEven, if set, returns the chance below which a try would not pay, or nil if that is unknown. advised is set if
	// the plan's ladder is the advised one, which may well start with a student that seldom succeeds.
	BreakEven func(ctx context.Context, plan model.Plan) (chance *float64, advised bool, err error)
	Now       func() time.Time
	Rand      func() float64
}

// Route estimates the student's chance of solving the task. If the chance is too low, it escalates without a try.
func (r Router) Route(ctx context.Context, plan model.Plan, asked model.Output) (route model.Route, err error) {
	if route.Record, err = r.Chance(ctx, plan.Student.Name, plan.Task.TaskInfo); err != nil {
		return route, err
	}
	route.Estimate = route.Record
	if asked.Claim != nil && asked.Claim.Confidence != nil {
		past, err := r.forecasts(ctx, plan.Student.Name)
		if err != nil {
			return route, err
		}
		route.Confidence = asked.Claim.Confidence
		route.Estimate = growth.Calibrated(route.Record, *route.Confidence, past)
	}
	threshold := plan.Routing.Threshold
	if r.BreakEven != nil && len(plan.Ladder) > 0 {
		chance, advised, err := r.BreakEven(ctx, plan)
		if err != nil {
			return route, err
		}
		if chance != nil && (advised || *chance > threshold) {
			route.BreakEven, threshold = chance, *chance
		}
	}
	return r.Store.PutRoute(ctx, plan, asked.Spending(), r.Now(), func(paidToday int) model.Route {
		switch {
		case len(plan.Ladder) == 0 || route.Estimate >= threshold:
		case capped(plan, paidToday):
			route.Capped = true
		case r.Rand() < plan.Routing.Explore:
			route.Explored = true
		default:
			route.To, route.Reason = plan.Ladder[0].Student.Name, model.Unlikely
		}
		return route
	})
}

func (r Router) forecasts(ctx context.Context, student string) ([]growth.Forecast, error) {
	tried, err := r.Store.TriedRoutes(ctx, student, claimHistory)
	past := make([]growth.Forecast, len(tried))
	for i, t := range tried {
		past[i] = growth.Forecast(t)
	}
	return past, err
}

// SkipsAsk reports whether to save the call that asks for a student's confidence, because its answers have predicted
// nothing. About one task in ten still asks, in case that changes.
func (r Router) SkipsAsk(ctx context.Context, plan model.Plan) (bool, error) {
	if plan.Routing == nil || !plan.Student.Prompted() || crc32.ChecksumIEEE([]byte(plan.Task.ID))%10 == 0 {
		return false, nil
	}
	past, err := r.forecasts(ctx, plan.Student.Name)
	return growth.Unskilled(past), err
}

// Escalate sends a task to the next student, or to the user's queue if there is none or the daily cap is reached.
func (r Router) Escalate(ctx context.Context, plan model.Plan, route model.Route) (model.Route, error) {
	return r.Store.PutRoute(ctx, plan, model.Spending{}, r.Now(), func(paidToday int) model.Route {
		route.To, route.Capped = model.Queue, capped(plan, paidToday)
		if len(plan.Ladder) > 0 && !route.Capped {
			route.To = plan.Ladder[0].Student.Name
		}
		return route
	})
}

func capped(plan model.Plan, paidToday int) bool {
	return len(plan.Ladder) > 0 && plan.Ladder[0].Student.Paid && paidToday >= plan.Routing.DailyCap
}
