package core

import (
	"cmp"
	"context"
	"slices"

	"agentschool/internal/agent/roster"
	"agentschool/internal/loop/batch"
	"agentschool/model"
)

// RunOptions choose a run's student, critics and limits. Zero values are the defaults.
type RunOptions struct {
	Student  string
	Critics  []string
	NoReview bool
	Lens     string // for model critics; empty lets each task choose
	Tries    int
	PlanInvariants
	Jobs   int          `json:"-"` // not part of the batch's key, so a resumed run may change it
	Budget batch.Budget `json:"-"`
	// ResumeKey is the key of the queued batch that this run must continue, if any.
	ResumeKey string `json:"-"`
}

// PlanInvariants are the invariants and the reconciler that apply to one run's plans alone.
type PlanInvariants struct {
	Invariants []model.Invariant `json:",omitempty"`
	Reconciler model.Reconciler  `json:",omitzero"`
}

// Saved returns the request that an unfinished batch stores, so that status.QueueService can resume it. kind
// is Course, Live, Exam or Ablation. dir, if set, is the only folder in which the batch can be resumed.
func (o RunOptions) Saved(kind string, run any, student model.Worker, dir string) map[string]any {
	return map[string]any{kind: run, "Student": student.Name, "Jobs": o.Jobs, "Budget": o.Budget, "Dir": dir}
}

// JobsFor is how many plans run at once. A person works on one at a time.
func (s *Settings) JobsFor(options RunOptions, plan model.Plan) int {
	if plan.Student.Kind == model.Human {
		return 1
	}
	return cmp.Or(options.Jobs, s.DefaultJobs())
}

// NewPlan chooses the student and the critics. It refuses a critic of the student's
// family before any call, and then checks that each server answers.
func (s *Settings) NewPlan(ctx context.Context, options RunOptions, sink model.Sink) (plan model.Plan, err error) {
	plan = s.PlanDefaults()
	plan.Limits.Tries, plan.Guidance.Lens.Name = cmp.Or(options.Tries, s.Tries), options.Lens
	if plan.Student, err = s.Roster.Student(options.Student); err != nil {
		return plan, Usage(err)
	}
	if plan.Student.Kind == model.Baseline {
		plan.Limits.Tries = 1 // the baseline's search is deterministic, so a second try would be the same
		Notify(sink, "baseline is not a model: it is a fixed search over small edits, the yardstick for models.")
	}
	if options.NoReview && len(options.Critics) > 0 {
		return plan, Usagef("no review and a critic contradict each other; leave one out")
	}
	if !options.NoReview {
		if plan.Critics, err = s.Roster.Critics(options.Critics); err != nil {
			return plan, Usage(err)
		}
	}
	ladder, err := s.Roster.Ladder(plan.Student)
	if err != nil {
		return plan, err
	}
	for _, student := range ladder {
		if err := roster.CheckFamilies(student, plan.Critics); err != nil {
			return plan, err
		}
	}
	if plan.Student, err = s.Roster.Reach(ctx, plan.Student); err != nil {
		return plan, err
	}
	if plan.Student, err = s.withTactic(ctx, plan.Student); err != nil {
		return plan, err
	}
	if err := s.ReachCritics(ctx, plan.Critics); err != nil {
		return plan, err
	}
	for _, w := range append([]model.Worker{plan.Student}, plan.Critics...) {
		if weaker := s.Roster.IsolationWarning(ctx, w); weaker != "" {
			Notify(sink, "%s.", weaker)
		}
	}
	return plan, CheckFamilies(plan.Student, plan.Critics, sink)
}

// PlanDefaults returns a practice plan with the config's limits and gate policy.
func (s *Settings) PlanDefaults() model.Plan {
	return model.Plan{
		Action: model.Fix, Purpose: model.Practice, Locate: true, Limits: model.Limits{Tries: 1, Steps: s.Steps, Context: s.Context},
		Policy: model.Policy{MinConfidence: s.Gate.MinConfidence, Auto: s.Gate.Auto, Weights: s.Weights},
	}
}

// ReachCritics checks that each critic responds, and fills in its set-up hash, under which its audit result
// is stored. The hash includes the server's address, since two servers may use one name for different models.
func (s *Settings) ReachCritics(ctx context.Context, critics []model.Worker) (err error) {
	for i := range critics {
		if critics[i], err = s.Roster.Reach(ctx, critics[i]); err != nil {
			return err
		}
		if server := s.Students[critics[i].Name].BaseURL; server != "" {
			critics[i].Setup = model.Hash([]string{critics[i].Setup, server})
		}
	}
	return nil
}

// CheckFamilies refuses a critic of the student's model family, and warns where a family is unknown.
func CheckFamilies(student model.Worker, critics []model.Worker, sink model.Sink) error {
	for _, critic := range critics {
		if warning := roster.UnknownFamily(student, critic); warning != "" {
			Notify(sink, "%s.", warning)
		}
	}
	return roster.CheckFamilies(student, critics)
}

// AddLadder adds the students that a task can escalate to, after checking that each answers.
func (s *Settings) AddLadder(ctx context.Context, plan *model.Plan, sink model.Sink) error {
	ladder, err := s.Roster.Ladder(plan.Student)
	if err != nil {
		return err
	}
	plan.Routing = new(s.Escalation)
	for _, student := range ladder[1:] {
		if student, err = s.Roster.Reach(ctx, student); err != nil {
			return err
		}
		if student, err = s.withTactic(ctx, student); err != nil {
			return err
		}
		if err := CheckFamilies(student, plan.Critics, sink); err != nil {
			return err
		}
		plan.Ladder = append(plan.Ladder, model.Rung{Student: student})
	}
	return nil
}

// CheckBudget refuses a budget in money if the cost of any model that the plans may call is unknown.
func (s *Settings) CheckBudget(b batch.Budget, sink model.Sink, plans ...model.Plan) error {
	if b.USD == 0 {
		return nil
	}
	var workers []model.Worker
	for _, plan := range plans {
		workers = append(append(workers, plan.Student, plan.Aim.Teacher), plan.Critics...)
		for _, rung := range plan.Ladder {
			workers = append(workers, rung.Student)
		}
	}
	if err := s.Roster.CheckPrices(workers); err != nil {
		return Usage(err)
	}
	var free []string
	for _, w := range workers {
		if w.Kind == model.Chat && !s.Roster.Priced(w) && !slices.Contains(free, w.Name) {
			free = append(free, w.Name)
			Notify(sink, "%s runs on this machine and has no `price` in config.yaml, so it counts as free.", w.Name)
		}
	}
	return nil
}
