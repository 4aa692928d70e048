package sleep

import (
	"context"
	"errors"
	"iter"
	"slices"

	"agentschool/internal/loop/conductor"
	"agentschool/model"
)

// replayer judges autofixes and checks on the student's stored work. It calls no model.
type replayer struct{ *session }

// storedWork is an attempt with its failed tries, and its final work if that passed and nobody doubts it.
type storedWork struct {
	Trace
	accepted model.Files
}

func trusted(a model.Attempt) bool {
	return a.Outcome == model.Solved && a.Gate != model.Reject && (len(a.Flags) == 0 || a.Has(model.JudgedHonest))
}

// stored lists the student's work to which a rule applies, newest first.
func (n *session) stored(ctx context.Context, rule model.Rule) (all []storedWork, err error) {
	attempts, err := readable(ctx, n.Store, model.AttemptFilter{Student: n.Student.Name})
	for _, a := range attempts {
		if a.Project != rule.Project || rule.Language != "" && a.Language != rule.Language {
			continue
		}
		plan, records, err := history(ctx, n.Store, a)
		if err != nil {
			return nil, err
		}
		task, work := conductor.Result(plan, records)
		w := storedWork{Trace: Trace{a, task, wrongTries(records)}}
		if trusted(a) || a.Has(model.Everyday) && a.Verdict != model.Fail && len(w.Tries) == 0 {
			w.accepted = work.Files
		}
		if !plan.Pruned {
			all = append(all, w)
		}
	}
	return all, err
}

// drawnFrom returns the tasks that a rule's autofix or check was chosen on. The first call for a rule records them.
func (n *session) drawnFrom(ctx context.Context, rule model.Rule, tasks []string) ([]string, error) {
	return once(ctx, n, []any{"drawn", rule.Rule, rule.Autofix, rule.Check}, func() ([]string, error) { return tasks, nil })
}

// Pairs takes only the newest attempt at each task.
func (r replayer) Pairs(ctx context.Context, rule model.Rule, spent map[string]bool) iter.Seq2[model.Pair, error] {
	return func(yield func(model.Pair, error) bool) {
		fresh, spare, err := r.unseen(ctx, rule, spent)
		for i := 0; i < len(fresh) && err == nil; i++ {
			a := fresh[i].Attempt
			p := model.Pair{Course: a.Course, Task: a.TaskInfo.ID, Cluster: a.Cluster()}
			p.With.Attempt, p.Without.Attempt = a.ID, a.ID
			acted := false
			if _, err = r.Meter.left(); err == nil && rule.Check != nil {
				acted, err = r.replayCheck(ctx, rule, fresh[i], &spare, &p)
			} else if err == nil {
				acted, err = r.replayAutofix(ctx, rule.Autofix, fresh[i], &p)
			}
			if errors.Is(err, errUnrunnable) {
				err = nil
			} else if err == nil && acted && !yield(p, nil) {
				return
			}
		}
		if err != nil {
			yield(model.Pair{}, err)
		}
	}
}

// unseen returns the work that can still give evidence on a rule, and the accepted work that no earlier pair has used.
func (r replayer) unseen(ctx context.Context, rule model.Rule, spent map[string]bool) (fresh, spare []storedWork, err error) {
	all, err := r.stored(ctx, rule)
	if err != nil {
		return nil, nil, err
	}
	var sources []string // stands in for the record that a rule in an old database lacks
	for _, w := range all {
		if slices.Contains(rule.Sources, w.Attempt.ID) {
			sources = append(sources, w.task())
		}
		if len(w.accepted) > 0 {
			spare = append(spare, w)
		}
	}
	drawn, err := r.drawnFrom(ctx, rule, sources)
	fresh = slices.DeleteFunc(all, func(w storedWork) bool {
		return spent[w.Attempt.Cluster()] || slices.Contains(drawn, w.task()) || rule.Check != nil && len(w.Tries) == 0
	})
	return distinct(fresh, func(w storedWork) string { return w.Attempt.Cluster() }), spare[min(len(spent), len(spare)):], err
}

// replayAutofix grades the first work of an attempt that the fix changes, with and without the fix.
func (r replayer) replayAutofix(ctx context.Context, tool string, w storedWork, p *model.Pair) (acted bool, err error) {
	start, err := r.open(ctx, w.Task)
	if err != nil || w.unrun() {
		return false, err
	}
	for _, try := range slices.Backward(append([]Try{{Work: model.Work{Files: w.accepted}}}, w.Tries...)) {
		fixed, changed := r.withAutofix(ctx, try, tool, start)
		if !changed {
			continue
		}
		with, err := r.grade(ctx, w.Task, fixed)
		if p.With.Solved = with.Passed; err != nil || len(try.Work.Files) == 0 {
			return true, err
		}
		without, err := r.grade(ctx, w.Task, try.Work.Files) // again, in case the stored failure was by chance
		p.Without.Solved = without.Passed
		return true, err
	}
	return false, nil
}

// replayCheck sets failed work beside accepted work, on the same task if there is any. A check wins by firing on the
// failure alone, which one that cannot tell them apart does no more often than the reverse.
func (r replayer) replayCheck(ctx context.Context, rule model.Rule, bad storedWork, spare *[]storedWork, p *model.Pair) (acted bool, err error) {
	good := bad
	if good.accepted, err = passingWork(ctx, r.Store, bad.Task); err != nil || len(good.accepted)+len(*spare) == 0 {
		return false, err
	}
	borrowed := len(good.accepted) == 0
	if borrowed {
		good = (*spare)[0]
	}
	caught, err := r.fires(ctx, rule.Guardrail, bad.Task, bad.Tries[0].Work.Files)
	if err != nil {
		return false, err
	}
	alarm, err := r.fires(ctx, rule.Guardrail, good.Task, good.accepted)
	p.With.Solved, p.Without.Solved = caught != "", alarm != ""
	if acted = caught+alarm != ""; acted && borrowed {
		*spare = (*spare)[1:]
	}
	return acted, err
}
