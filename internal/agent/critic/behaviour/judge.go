package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/agent/critic/behaviour/vary"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

const (
	maxDifferences = 12
	maxPerFunction = 3
	maxAlike       = 3 // suspects kept for one sort of difference, in case some are not repeatable
	maxTries       = 6 // for a function
	shrinkRounds   = 12
	// repeats is how often a call is made again. Go's order of a small map is the same in about seven runs of eight.
	repeats = 40
)

// suspect is a difference that has been seen once.
type suspect struct {
	trial
	kind model.DifferenceKind
	in   *function
	path string
	line int
}

var (
	nullWord = lazy.Regexp(`\b(?:None|null|nil|undefined)\b`)
	// Letting these through is how Python code refuses malformed text.
	malformed = lazy.Regexp(`^(?:ValueError|KeyError|Unicode\w+Error|OverflowError|SyntaxError|error):`)
)

// kindOf classifies a trial, or returns "" if it shows nothing.
func (s *search) kindOf(t trial) model.DifferenceKind {
	d, before, after := s.lang.Dialect, t.before, t.after
	worked := before.Outcome == Returned && !before.returnedError()
	switch {
	case before.Outcome == Invalid || before.Outcome == Hung || after.Outcome == Invalid || !before.differs(d, after):
		return ""
	case before.Outcome == Crashed && t.origin == unusual: // how code fails on nonsense is no part of its behaviour
		return ""
	}
	switch meant := t.origin < unusual || s.handledNull(t); {
	case worked && meant && after.Outcome == Hung:
		return model.NewHang
	case worked && meant && after.Outcome == Crashed && (t.origin == ordinary || !malformed().MatchString(after.Error)):
		return model.NewCrash
	}
	return model.ChangedResult
}

// handledNull reports whether a call passes a null, and the old code ran a changed line that looks for one.
func (s *search) handledNull(t trial) bool {
	null := nullWord().FindString(t.call)
	return null != "" && strings.Contains(t.after.Error, null) && slices.ContainsFunc(t.before.Hits, func(h hit) bool {
		file, line := h.place()
		f, _, distance := nearest(s.change.old, h)
		return f != nil && distance == 0 && nullWord().MatchString(s.change.old[file].code[line-1])
	})
}

// locate finds the changed line that a trial came nearest to.
func (s *search) locate(t trial, kind model.DifferenceKind) suspect {
	found, least := suspect{trial: t, kind: kind, path: s.change.new[0].path}, -1
	for _, h := range t.after.Hits {
		// A new helper is a detail of the function that calls it.
		if f, line, distance := nearest(s.change.new, h); f != nil && (least < 0 || found.in.fresh && !f.fresh || distance < least && f.fresh == found.in.fresh) {
			file, _ := h.place()
			found.in, found.path, found.line, least = f, s.change.new[file].path, line, distance
		}
	}
	return found
}

// sort is alike for differences that probably have one cause.
func (s *search) sort(t trial) string {
	name := func(o observation) string { kind, _, _ := strings.Cut(o.Error, ":"); return string(o.Outcome) + kind }
	onResult := slices.ContainsFunc(t.before.unlike(s.lang.Dialect, t.after), func(f fact) bool { return strings.Contains(f[0], "result") && !isSharing(f) })
	return strings.Join([]string{name(t.before), name(t.after), s.lang.Bool(onResult), s.lang.Bool(t.before.returnedError()), s.lang.Bool(t.after.returnedError())}, " ")
}

func (s *search) suspect(t trial) {
	if kind := s.kindOf(t); kind != "" && (kind != model.ChangedResult || !s.req.FaultsOnly) && !s.callsStub(t.call) {
		s.keep(s.locate(t, kind))
	}
}

// callsStub reports whether a call is of a function that was only a stub.
func (s *search) callsStub(call string) bool {
	name := s.lang.Parse(call).Callee()
	return slices.ContainsFunc(s.change.functions(), func(f *function) bool { return f.stub && f.name == name })
}

// keep files a suspect with those of its sort that ran the same lines near the change.
func (s *search) keep(found suspect) {
	function := found.function()
	if found.origin < unusual {
		s.corpus.shown[function] = true
	}
	near := slices.DeleteFunc(slices.Clone(found.after.Hits), func(h hit) bool { weight, _ := s.corpus.weight(place{h, false}); return weight < 2 })
	slices.Sort(near)
	key := fmt.Sprint(found.kind, s.sort(found.trial), found.path, function, near)
	alike := append(s.suspects[key], found)
	slices.SortStableFunc(alike, better)
	s.suspects[key] = alike[:min(len(alike), maxAlike)]
}

// better puts first what fails a review, and then what is easiest to believe and to read.
func better(a, b suspect) int {
	plain := func(s suspect) int { return strings.Count(string(s.kind), string(model.ChangedResult)) }
	return cmp.Or(plain(a)-plain(b), int(a.origin-b.origin), len(a.call)-len(b.call))
}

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
	for range map[bool]int{true: 1, false: 2}[t.after.Outcome == Hung] {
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
