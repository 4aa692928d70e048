package behaviour

import (
	"context"
	"path"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

// example is a call that the statement or the documentation gives.
type example struct {
	Case
	// demanded is set if the work was asked to meet it, and not if it only documents code that was there before.
	demanded bool
}

var (
	lineBreak = lazy.Regexp(`\s*\n\s*`)
	printing  = lazy.Regexp(`^(?:[pP]rint(?:ln|f)?|log|assert\w*|expect|require)$`)
)

// examples gathers the statement's examples, and those in the changed files' comments and the README beside them.
func (s *search) examples() []example {
	const most = 200
	var all []example
	add := func(text string, demanded func(name string) bool, only bool) {
		for _, c := range Examples(text) {
			name := s.lang.Parse(c.Call).Callee()
			if c.Call = lineBreak().ReplaceAllString(c.Call, " "); printing().MatchString(name) {
				continue // the call inside it is an example too
			}
			if is := demanded(name); (is || !only) && !slices.ContainsFunc(all, func(e example) bool { return e.Case == c }) {
				all = append(all, example{c, is})
			}
		}
	}
	isFresh := func(name string) bool {
		return slices.ContainsFunc(s.change.functions(), func(f *function) bool { return f.fresh && f.name == name })
	}
	add(s.req.Statement, func(string) bool { return true }, false)
	for i, v := range s.change.new {
		// A stub's comment specifies the work, even if the work drops it.
		add(source.Prose(v.path, strings.Join(s.change.old[i].lines, "\n")), isFresh, true)
		add(source.Prose(v.path, strings.Join(v.lines, "\n")), isFresh, false)
		for _, readme := range []string{path.Join(path.Dir(v.path), "README.md"), "README.md", "readme.md", "README.rst"} {
			add(textOf(s.req.New, readme), func(string) bool { return false }, false)
		}
	}
	return all[:min(len(all), most)]
}

// tryExamples makes the examples' calls, and returns those that ran a changed function.
func (s *search) tryExamples(ctx context.Context) ([]trial, error) {
	examples := s.examples()
	var trials []trial
	for _, e := range examples {
		trials = append(trials, trial{call: e.Call})
	}
	near, err := s.try(ctx, trials, callSeconds, 3*callSeconds, true)
	if err != nil {
		return nil, err
	}
	// Prose names arguments loosely, but in order.
	var retried []trial
	for i, e := range examples {
		if inOrder := withoutKeywords(s.lang.Parse(e.Call)); inOrder != e.Call && !slices.ContainsFunc(near, func(t trial) bool { return t.call == e.Call }) && s.req.Unfinished {
			examples[i].Call, retried = inOrder, append(retried, trial{call: inOrder})
		}
	}
	more, err := s.try(ctx, retried, callSeconds, 3*callSeconds, true)
	near = append(near, more...)
	for _, e := range examples {
		if at := slices.IndexFunc(near, func(t trial) bool { return t.call == e.Call }); at >= 0 && e.Expect != "" {
			s.check(e, near[at])
		}
	}
	return near, err
}

func withoutKeywords(s script.Script) string {
	call, ok := s.Call()
	if !ok {
		return s.Text
	}
	var values []string
	for _, arg := range call.Args.Kids {
		key, value := arg.Entry()
		if values = append(values, value.Text); key == "" {
			return s.Text
		}
	}
	return s.Replace(call.Args, "("+strings.Join(values, ", ")+")")
}

// check holds the new version to an example. One that the old version got wrong too counts only if it was demanded.
func (s *search) check(e example, t trial) {
	result := resultOf(s.lang.Dialect, e.Case, t.after)
	if result.Expect == "" {
		return
	}
	s.report.Examples++
	s.report.Calls--
	switch held, _ := t.before.meets(s.lang.Dialect, e.Expect); {
	case result.Outcome == Returned:
	case held && !s.callsStub(t.call):
		s.keep(s.locate(t, model.BrokenExample))
	case e.demanded:
		s.fault(result, t)
	}
}

// findFaults reports the edge cases on which a new function crashes or hangs.
func (s *search) findFaults(ctx context.Context, edges []trial, garbled map[string]bool) error {
	const maxHangs = 2 // for a function, since the first may be on input that the task does not cover
	hangs := map[string]int{}
	for _, t := range edges {
		value := strings.Join(t.after.values(), ", ")
		met, known := t.after.meets(s.lang.Dialect, value)
		if same, _ := t.before.meets(s.lang.Dialect, value); met && known && !same {
			s.report.Edges = append(s.report.Edges, Case{Path: s.locate(t, "").path, Call: t.call, Expect: value})
		}
		if t.after.Outcome != Crashed && t.after.Outcome != Hung || t.before.Outcome != Invalid && !s.callsStub(t.call) {
			continue
		}
		name := s.lang.Parse(t.call).Callee()
		// A validator has to answer for malformed text too.
		if garbled[t.call] && malformed().MatchString(t.after.Error) && !strings.Contains(strings.ToLower(name), "valid") {
			continue
		}
		if t.after.Outcome == Hung {
			if hangs[name]++; hangs[name] > maxHangs {
				continue
			}
			again, err := s.new.call(ctx, []string{t.call}, callSeconds, callSeconds)
			if err != nil || len(again) == 0 {
				return err
			}
			t.after = again[0]
		}
		if t.after.Outcome == Crashed || t.after.Outcome == Hung {
			s.fault(resultOf(s.lang.Dialect, Case{Call: t.call}, t.after), t)
		}
	}
	return nil
}

func (s *search) fault(r Result, t trial) {
	name := s.lang.Parse(t.call).Callee()
	found := s.locate(t, "")
	r.Path, r.Line = found.path, found.line
	for _, v := range s.change.new {
		if at := slices.IndexFunc(v.functions, func(f *function) bool { return f.name == name }); at >= 0 {
			r.Path, r.Line = v.path, v.functions[at].focus[0]
		}
	}
	if o := t.after; o.File >= 0 && o.File < len(s.change.new) && o.Line > 0 && o.Line <= len(s.change.new[o.File].lines) {
		v := s.change.new[o.File]
		r.Path, r.Line, r.Code = v.path, o.Line, strings.TrimSpace(v.lines[o.Line-1])
	}
	s.report.Faults = append(s.report.Faults, r)
}
