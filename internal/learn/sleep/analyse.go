package sleep

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"agentschool/model"
	"agentschool/store"
)

// Occurrence is one cause of failure in one attempt.
type Occurrence struct {
	*Trace
	Cause
}

// analysis is the stored result of analysing an attempt. An analysis that found no cause is repeated only by
// a different janitor model.
type analysis struct {
	Cause *Cause `json:"cause"`
	By    string `json:"by"`
}

func analysisKey(t *Trace) string { return model.Hash([]any{"analysis", t.Attempt.ID}) }

// JanitorsCause returns the cause that a janitor found for a failure, if any, and whether one has analysed it.
func JanitorsCause(ctx context.Context, st *store.Store, t *Trace) (cause *Cause, analysed bool, err error) {
	var known analysis
	analysed, err = st.SleepStep(ctx, analysisKey(t), &known)
	return known.Cause, analysed, err
}

// triage sorts the traces by whether their cause is known without asking a model.
type triage struct {
	occurrences []Occurrence
	// open lists the failures with no known cause. due lists those that the janitor will analyse in this sleep.
	open, due []*Trace
}

func (s *Sleeper) triage(ctx context.Context, traces []Trace) (tr triage, err error) {
	prevalence := map[string]int{}
	for i := range traces {
		t := &traces[i]
		causes := Stated(*t)
		for _, c := range causes {
			tr.occurrences = append(tr.occurrences, Occurrence{t, c})
		}
		if t.Attempt.Outcome == model.Solved || len(causes) > 0 && causes[0].Try == 0 {
			continue
		}
		var known analysis
		found, err := s.Store.SleepStep(ctx, analysisKey(t), &known)
		if err != nil {
			return tr, err
		}
		if known.Cause != nil {
			tr.occurrences = append(tr.occurrences, Occurrence{t, *known.Cause})
			continue
		}
		tr.open = append(tr.open, t)
		if s.Janitor != nil && len(t.Tries[0].Work.Files) > 0 && (!found || known.By != s.Janitor.Worker.Setup) {
			tr.due = append(tr.due, t)
			prevalence[t.Attempt.Signature]++
		}
	}
	// Take the most common errors first, and only one attempt for each task and its siblings.
	slices.SortFunc(tr.due, func(a, b *Trace) int {
		return cmp.Or(prevalence[b.Attempt.Signature]-prevalence[a.Attempt.Signature], cmp.Compare(b.Attempt.ID, a.Attempt.ID))
	})
	tr.due = distinct(tr.due, (*Trace).task)
	tr.due = tr.due[:min(len(tr.due), s.Analyses)]
	return tr, nil
}

// task returns a key that is shared by attempts on a task and on its siblings.
func (t *Trace) task() string {
	return cmp.Or(t.Attempt.Siblings, t.Attempt.Course+"/"+t.Attempt.TaskInfo.ID)
}

// distinct keeps the first of the items that share a key.
func distinct[T any](items []T, key func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		repeat := seen[key(item)]
		seen[key(item)] = true
		return repeat
	})
}

func (n *session) analyse(ctx context.Context, traces []Trace) ([]Occurrence, error) {
	tr, err := n.triage(ctx, traces)
	if err != nil {
		return nil, err
	}
	n.progress(model.Analysing, 0, len(tr.due), "")
	for i, t := range tr.due {
		n.progress(model.Analysing, i, len(tr.due), t.Attempt.TaskInfo.ID)
		cause, err := n.findCause(ctx, t)
		if errors.Is(err, errNoAnswer) {
			break
		}
		if err == nil {
			err = n.Store.PutSleepStep(ctx, analysisKey(t), analysis{cause, n.Janitor.Worker.Setup})
		}
		if err != nil {
			return nil, err
		}
		if cause != nil {
			tr.occurrences = append(tr.occurrences, Occurrence{t, *cause})
			tr.open = slices.DeleteFunc(tr.open, func(open *Trace) bool { return open == t })
		}
	}
	return append(tr.occurrences, causeless(tr.open)...), nil
}

// causeless files each unexplained practice failure under missesExample, if its work runs but fails a visible test.
func causeless(open []*Trace) (occurrences []Occurrence) {
	for _, t := range open {
		if t.Attempt.Purpose == model.Practice && t.Tries[0].failsShownTest() {
			occurrences = append(occurrences, Occurrence{t, Cause{Mistake: missesExample.name, Basis: model.Stated, Signature: wrongResult}})
		}
	}
	return occurrences
}

// findCause returns nil if the janitor could not establish a cause.
func (n *session) findCause(ctx context.Context, t *Trace) (*Cause, error) {
	if t.unrun() {
		return n.cite(ctx, t)
	}
	cause, err := n.proveCause(ctx, t)
	if errors.Is(err, errUnrunnable) {
		return n.cite(ctx, t)
	}
	return cause, err
}
