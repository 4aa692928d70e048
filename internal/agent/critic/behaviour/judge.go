package behaviour

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	worked := before.Outcome == Returned && !before.returnedError() && !before.IgnoredError && !after.IgnoredError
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
	alike := append(slices.Clip(s.suspects[key]), found)
	slices.SortStableFunc(alike, better)
	s.suspects[key] = alike[:min(len(alike), maxAlike)]
}

// better puts first what fails a review, and then what is easiest to believe and to read.
func better(a, b suspect) int {
	plain := func(s suspect) int { return strings.Count(string(s.kind), string(model.ChangedResult)) }
	return cmp.Or(plain(a)-plain(b), int(a.origin-b.origin), len(a.call)-len(b.call))
}
