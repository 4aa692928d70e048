package behaviour

import (
	"context"
	"maps"
	"slices"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/agent/critic/behaviour/vary"
	"agentschool/model"
)

// conclude confirms and shrinks the best suspects, and reports one for each sort, a few for each function.
func (s *search) conclude(ctx context.Context) error {
	var queue [][]suspect
	for _, key := range slices.Sorted(maps.Keys(s.suspects)) {
		queue = append(queue, s.suspects[key])
	}
	slices.SortStableFunc(queue, func(a, b []suspect) int { return better(a[0], b[0]) })
	if len(queue) > 0 && s.lang.Dialect == script.Python {
		// Its requests share one process's addresses and hash seed, so only a new process can show that a result depends on them.
		_, _ = s.old.stop(), s.new.stop()
	}
	tries, hangs := map[*function]int{}, 0
	for _, alike := range queue {
		for _, found := range alike {
			if found.after.Outcome == Hung {
				hangs++
			}
			if tries[found.in] == maxTries || !s.hasRoom(found) || found.after.Outcome == Hung && hangs > maxAlike {
				break
			}
			tries[found.in]++
			t, repeatable, err := s.settle(ctx, found)
			if err != nil {
				return err
			}
			if repeatable {
				s.show(s.locate(t, found.kind))
				break
			}
		}
	}
	return nil
}

func (found suspect) function() string {
	if found.in == nil {
		return ""
	}
	return found.in.label()
}

// hasRoom reports whether a suspect is worth showing beside those of its function that are shown already.
func (s *search) hasRoom(found suspect) bool {
	const long = 120
	same := slices.DeleteFunc(slices.Clone(s.report.Differences), func(d model.CallDifference) bool { return d.Path != found.path || d.Function != found.function() })
	if len(same) > 0 && (found.origin == unusual || found.before.Outcome == Crashed || len(found.call) > long || found.after.Outcome == Hung && same[0].Kind == found.kind) {
		return false
	}
	return len(same) < maxPerFunction && len(s.report.Differences) < maxDifferences
}

func (s *search) show(found suspect) {
	d := model.CallDifference{
		Call: s.lang.Renumber(found.call), Before: found.before.describe(s.lang.Dialect, found.after), After: found.after.describe(s.lang.Dialect, found.before),
		Kind: found.kind, Function: found.function(), Path: found.path, Line: found.line,
	}
	if d.Before != d.After && !slices.ContainsFunc(s.report.Differences, func(shown model.CallDifference) bool {
		return shown.Call == d.Call || shown.Function == d.Function && shown.Before == d.Before && shown.After == d.After
	}) {
		s.report.Differences = append(s.report.Differences, d)
	}
}

// settle returns the shortest form of a suspect that is repeatable.
func (s *search) settle(ctx context.Context, found suspect) (t trial, ok bool, err error) {
	if ok, err = s.confirm(ctx, found.trial); !ok || found.kind == model.BrokenExample || found.after.Outcome == Hung {
		return found.trial, ok, err
	}
	short, err := s.shrink(ctx, found.trial)
	if err != nil || short.call == found.call {
		return found.trial, true, err
	}
	if ok, err = s.confirm(ctx, short); ok {
		return short, true, err
	}
	return found.trial, true, err
}

// confirm makes a call again in freshly loaded code, many times over. The old version must always do as it did. The new
// one must do so at first, and never do as the old one: it may have begun to keep state between calls.
func (s *search) confirm(ctx context.Context, t trial) (bool, error) {
	d := s.lang.Dialect
	for range either(t.after.Outcome == Hung, 1, 2) {
		again, err := s.both(ctx, slices.Repeat([]trial{t}, repeats/2), callSeconds, quickSeconds)
		if err != nil || len(again) == 0 || again[0].after.differs(d, t.after) {
			return false, err
		}
		if slices.ContainsFunc(again, func(a trial) bool { return a.before.differs(d, t.before) || !a.after.differs(d, a.before) }) {
			return false, nil
		}
	}
	return true, nil
}

func (s *search) shrink(ctx context.Context, t trial) (trial, error) {
	const maxForms = 80
	kind, sort := s.kindOf(t), s.sort(t)
	for range shrinkRounds {
		var forms []trial
		for _, call := range vary.Shorter(s.lang.Parse(t.call)) {
			forms = append(forms, trial{call: call, origin: t.origin})
		}
		forms, err := s.both(ctx, forms[:min(len(forms), maxForms)], quickSeconds, quickSeconds)
		at := slices.IndexFunc(forms, func(form trial) bool { return s.kindOf(form) == kind && s.sort(form) == sort })
		if err != nil || at < 0 {
			return t, err
		}
		t = forms[at]
	}
	return t, nil
}
