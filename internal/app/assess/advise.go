package assess

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/agent/roster"
	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/config"
	"agentschool/internal/report/card"
	"agentschool/model"
	"agentschool/scoring/trust"
)

// ErrTooFew reports that there are too few results to advise from.
var ErrTooFew = errors.New("too few results to advise from")

// AdviceRequest asks which students to use. Zero values are the defaults.
type AdviceRequest struct {
	// Course selects the results, as for Map.
	Course string
	// Students limits the choice to these.
	Students []string
	// FalsePass is the share of wrong answers that the tests accept. If nil, it is measured.
	FalsePass *float64
}

// Advise finds the cheapest ladder that solves as much as the best student. It changes nothing, and calls no server.
func (svc *TrustService) Advise(ctx context.Context, req AdviceRequest) (card.Advice, error) {
	if f := req.FalsePass; f != nil && !(*f >= 0 && *f <= 1) {
		return card.Advice{}, core.Usagef("the share of wrong answers that pass must be from 0 to 100%%")
	}
	for _, student := range req.Students {
		if err := svc.StudentSvc.CheckStudent(ctx, student); err != nil {
			return card.Advice{}, err
		}
	}
	v, err := svc.view(ctx, req.Course)
	if err != nil {
		return card.Advice{}, err
	}
	if req.Course == "" && !v.HasCourseWork(v.scope) {
		v.coverAll() // students seldom share a live task, so the first one must not hide the results that led to the ladder
	}
	// A person and the baseline cannot pass a task on, and the baseline's results on planted bugs mean little.
	students := slices.DeleteFunc(v.students, func(name string) bool {
		return config.BuiltIn(name) || name == model.User || len(req.Students) > 0 && !slices.Contains(req.Students, name)
	})
	a := card.Advice{Covers: v.covers}
	if req.FalsePass != nil {
		a.FalsePass = *req.FalsePass
	} else if a.Checker, err = svc.checker(ctx, v); err != nil {
		return a, err
	} else {
		a.FalsePass = a.Checker.FalsePass()
	}
	if a.Advice = v.Advise(v.scope, students, svc.free, a.FalsePass); len(a.Ladder) == 0 {
		return card.Advice{}, fmt.Errorf("%w: it takes %d tasks that the models share, and they share %d in %s; `school assess` gathers more",
			ErrTooFew, trust.FewestShared, a.Tasks, v.covers)
	}
	s := svc.Settings()
	a.InForce, a.Unknown = s.Student == a.Ladder[0], []string{}
	for i, name := range a.Ladder {
		if _, err := s.Roster.Student(name); err != nil {
			a.Unknown = append(a.Unknown, name)
		}
		next := ""
		if i+1 < len(a.Ladder) {
			next = a.Ladder[i+1]
		}
		a.InForce = a.InForce && s.Students[name].EscalateTo == next
	}
	return a, nil
}

// checker gathers the evidence on how often the tests accept a wrong answer. Imported results add none.
func (svc *TrustService) checker(ctx context.Context, v view) (*trust.Checker, error) {
	var c trust.Checker
	var errs [3]error
	c.Hidden.Events, c.Hidden.Of, errs[0] = svc.Store.HiddenCatches(ctx, v.scope.Course, v.scope.Project)
	c.Review.Events, c.Review.Of, errs[1] = svc.Store.ReviewCatches(ctx, v.scope.Course, v.scope.Project)
	if project := v.ProjectOf(v.scope); project != "" {
		var planted courses.Catches
		planted, errs[2] = svc.CourseSvc.PlantedCatches(ctx, project)
		c.Planted = trust.Count{Events: planted.Missed, Of: planted.Caught + planted.Missed}
	}
	return &c, errors.Join(errs[:]...)
}

// ApplyAdvice makes the ladder's first student the default in config.yaml, and has each student escalate to the next.
func (svc *TrustService) ApplyAdvice(ctx context.Context, a *card.Advice) error {
	if a.Against.SolveRate == 0 {
		return errors.New("no student solved anything, so the config is unchanged; assess a stronger student")
	}
	workers := svc.Settings().Roster
	critics, err := workers.Critics(nil)
	if err != nil {
		return err
	}
	for _, name := range a.Ladder {
		student, err := workers.Student(name)
		if err != nil {
			return fmt.Errorf("%s has results, but is not a student that can be run here, so the config is unchanged; "+
				"add it under `students` in config.yaml, or choose among other students", name)
		}
		if err := roster.CheckFamilies(student, critics); err != nil {
			return fmt.Errorf("the config is unchanged: %w", err)
		}
	}
	if err := config.SaveLadder(svc.Places.ConfigFile(), a.Ladder); err != nil {
		return err
	}
	a.Applied = true
	promise := core.AppliedAdvice{
		Promise:   model.Promise{Ladder: a.Ladder, Against: a.Against.Student, InSeconds: a.Measure == trust.Seconds, Saving: a.Saving.Value, At: time.Now()},
		SolveRate: a.Against.SolveRate, Cost: *cmp.Or(a.Against.CostUSD, new(0.0)),
	}
	if promise.InSeconds {
		promise.Cost = *a.Against.Seconds
	}
	return errors.Join(svc.Reload(), svc.Store.SetSettingJSON(ctx, core.AdviceKey, promise))
}
