package behaviour

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/internal/agent/critic/behaviour/vary"
	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

const (
	maxUnits = 6
	// concludeTime is kept before a deadline, to confirm what was found.
	concludeTime = time.Second
)

// Compare runs the same calls on two versions. An error means that the sandbox failed or ctx was cancelled. What a
// deadline cuts is listed as unchecked.
func Compare(ctx context.Context, exec scoring.Exec, req Request) (Report, error) {
	var report Report
	deadline, limited := ctx.Deadline()
	units := unitsOf(slices.DeleteFunc(slices.Clone(req.Paths), func(file string) bool {
		return !Supports(file) || textOf(req.New, file) == "" || SameCode(req.Old, req.New, file)
	}))
	for i, paths := range units {
		names := strings.Join(paths, ", ")
		if i >= maxUnits {
			report.Skipped = append(report.Skipped, fmt.Sprintf("%s: only %d packages are compared", names, maxUnits))
			continue
		}
		s := newSearch(ctx, exec, req, paths, &report)
		s.seconds /= float64(min(len(units), 3))
		before := report.Calls + report.Examples
		err := s.run(ctx)
		_, _ = s.old.stop(), s.new.stop()
		why, broken := errors.AsType[unloadable](err)
		switch {
		case limited && time.Until(deadline) < concludeTime:
			report.Unchecked = append(report.Unchecked, "the behaviour of "+names)
		case ctx.Err() != nil:
			return report, ctx.Err()
		case broken:
			report.Skipped = append(report.Skipped, names+": "+string(why))
		case errors.Is(err, model.ErrNoToolchain):
			report.Skipped = append(report.Skipped, names+": "+err.Error())
		case err != nil:
			return report, fmt.Errorf("calling %s: %w", names, err)
		case report.Calls+report.Examples == before:
			report.Skipped = append(report.Skipped, names+": no call was found that reaches the changed code; "+
				"a test of it, or an example such as f(2) == 4, would give one to vary")
		}
	}
	return report, nil
}

// unitsOf groups files by the worker that serves them.
func unitsOf(paths []string) [][]string {
	var units [][]string
	for _, file := range paths {
		if at := slices.IndexFunc(units, func(unit []string) bool { return unitOf(unit[0]) == unitOf(file) }); at >= 0 {
			units[at] = append(units[at], file)
		} else {
			units = append(units, []string{file})
		}
	}
	return units
}

func newSearch(ctx context.Context, exec scoring.Exec, req Request, paths []string, report *Report) *search {
	c, lang := readChange(req, paths), languageOf(paths[0])
	s := &search{
		req: req, lang: lang, change: c, mutator: vary.New(lang.Dialect, c.changedText, c.nearbyText), report: report,
		seconds: searchSeconds, vary: isolates(ctx, exec),
		tried: map[string]bool{}, suspects: map[string][]suspect{},
	}
	s.corpus = &corpus{change: c, random: s.mutator, reaching: map[place][]*trial{}, seen: map[place]int{}, paths: map[uint64]bool{}, shown: map[string]bool{}}
	if !s.vary {
		report.Skipped = append(report.Skipped, "calls were not varied, since code runs unconfined here and a made-up argument could name one of your files")
	}
	said, compared := req.Statement, c.wide
	for i, v := range c.new {
		for _, f := range v.functions {
			if f.name != "" && !lang.isPrivate(f.name) {
				s.mutator.Targets = append(s.mutator.Targets, f.name)
			}
			if compared = compared || !f.fresh; f.stub {
				said += "\n" + source.Prose(v.path, strings.Join(c.old[i].lines, "\n"))
			}
		}
	}
	if req.Unfinished {
		s.mutator.Bounds = StatedBounds(said)
	}
	o := orderFor(c.new)
	o.Tests, o.Record = c.tests(req.New), true
	s.new = newWorker(exec, req.New, o)
	// Code that is all new has nothing to be compared with, unless it took the place of something.
	if compared || slices.ContainsFunc(c.old, func(v *version) bool {
		return slices.ContainsFunc(v.functions, func(f *function) bool { return !req.Unfinished || !isStub(v.code, f.Span) })
	}) {
		s.old = newWorker(exec, req.Old, orderFor(c.old))
		s.old.order.Tests = o.Tests
	}
	return s
}

// isolates reports whether exec keeps a job away from the user's files.
func isolates(ctx context.Context, exec scoring.Exec) bool {
	box, ok := exec.(interface {
		Level(context.Context) (string, error)
	})
	if !ok {
		return true
	}
	level, _ := box.Level(ctx) // the first job reports the error
	return level != "none"
}
