// Package testgaps finds what a task's visible tests miss in a piece of work: changed lines that they never
// run, and mutants that they do not catch.
package testgaps

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

const maxUnrun = 5

var errFails = errors.New("the visible tests do not pass, so coverage and mutants were skipped")

// Request names the work to check.
type Request struct {
	Task      model.Task      // without hidden tests or the reference solution
	Workspace model.Workspace // the starting tree
	Work      model.Files
	Paths     []string  // the work's files to look at
	Deadline  time.Time // all runs end by this time
}

// Report is what the tests showed.
type Report struct {
	Notes []model.Finding
	// Exercised is set when the tests pass and were seen to depend on a changed line.
	Exercised bool
	// Said describes what was run, and what was cut short or skipped.
	Said []string
}

// lines maps a path to ascending line numbers, counted from 1.
type lines map[string][]int

// Find traces the visible tests on the work and then, if they pass, runs them on mutants of the work. It returns an error
// only if ctx ended; other failures are described in the report.
func Find(ctx context.Context, exec scoring.Exec, req Request) (Report, error) {
	changed := changedLines(req)
	switch visible := req.Task.Checks.Visible; {
	case len(changed) == 0, req.Task.Checks.OwnTests && !req.Task.Checks.Gaps:
		return Report{}, nil
	case req.Task.Checks.OwnTests: // the first run finds the tests
	case len(visible.Targets)+len(visible.Guards)+len(req.Work.Only(scoring.IsTest)) == 0:
		return Report{Said: []string{"no visible target or guard can be run over the changed lines"}}, nil
	case req.Task.Checks.Elapsed >= time.Until(req.Deadline):
		return Report{Said: []string{"coverage and mutants were cut: the tests take longer than the time left"}}, nil
	}
	timed, cancel := context.WithDeadline(ctx, req.Deadline)
	defer cancel()
	var report Report
	err := report.fill(timed, exec, req, changed)
	switch {
	case ctx.Err() != nil:
		return Report{}, ctx.Err()
	case errors.Is(err, errFails):
		report = Report{Said: []string{err.Error()}}
	case err != nil && timed.Err() != nil:
		report.Said = append(report.Said, "coverage and mutants were cut: time ran out in the first run of the tests")
	case err != nil:
		report.Said = append(report.Said, fmt.Sprintf("the tests could not be run: %.200s", err))
	}
	return report, nil
}

func (r *Report) fill(ctx context.Context, exec scoring.Exec, req Request, changed lines) error {
	grader := scoring.New(uncached{exec})
	// A mutant that fails the whole suite is caught only if the work passes it. That run waits until a mutant needs it.
	whole := sync.OnceValues(func() (took time.Duration, err error) {
		began, passed := time.Now(), false
		if req, passed, err = firstRun(ctx, grader, req); err == nil && !passed {
			err = errFails
		}
		return time.Since(began), err
	})
	if len(req.Task.Checks.Visible.Targets) == 0 || len(req.Work.Only(scoring.IsTest)) > 0 {
		if _, err := whole(); err != nil {
			return err
		}
	}
	coverage, err := coverChange(ctx, grader, req, changed)
	if err != nil {
		return err
	}
	if want := req.Task.Checks.Visible; slices.ContainsFunc(coverage, func(test model.TestCover) bool {
		return test.Failed && (slices.Contains(want.Targets, test.Name) || slices.Contains(want.Guards, test.Name))
	}) {
		if _, err := whole(); err != nil { // tracing may have been the cause
			return err
		}
	}
	measured, ran, unrun := linesRun(coverage, req, changed), 0, 0
	for _, path := range slices.Sorted(maps.Keys(measured)) {
		seen := measured[path]
		code := slices.DeleteFunc(slices.Clone(changed[path]), func(n int) bool { _, isCode := seen[n]; return !isCode })
		r.Notes = append(r.Notes, unrunNotes(path, string(req.Work[path].Data), code, seen)...)
		// Do not mutate lines that never ran: the tests cannot catch such a mutant, and a note already reports those lines.
		missed := len(changed[path])
		changed[path] = slices.DeleteFunc(changed[path], func(n int) bool { hit, isCode := seen[n]; return isCode && !hit })
		missed -= len(changed[path])
		ran, unrun = ran+len(code)-missed, unrun+missed
	}
	r.Notes = r.Notes[:min(len(r.Notes), maxUnrun)]
	if r.Exercised = ran > 0; ran+unrun > 0 {
		r.Said = append(r.Said, fmt.Sprintf("changed lines that the visible tests run: %d of %d", ran, ran+unrun))
	}
	return r.tryMutants(ctx, grader, req, choose(req.Work, changed), coverage, whole)
}

// uncached skips the jobs that only fill the shared build cache, which must not contain the work.
type uncached struct{ scoring.Exec }

func (u uncached) Run(ctx context.Context, job model.Job) (model.JobResult, error) {
	if job.Trusted {
		return model.JobResult{}, nil
	}
	return u.Exec.Run(ctx, job)
}

// firstRun runs the visible tests on the work. Grading ignores tests that the work adds, so if there are any,
// the returned request includes them in its checks.
func firstRun(ctx context.Context, grader *scoring.Grader, req Request) (_ Request, passed bool, _ error) {
	tests := req.Work.Only(scoring.IsTest)
	if len(tests) == 0 && !req.Task.Checks.OwnTests {
		grade, err := grader.Grade(ctx, req.Workspace, req.Task, req.Work, 0)
		return req, grade.Passed, err
	}
	seen, err := grader.Aim(ctx, req.Workspace.With(req.Work), req.Task, nil)
	ignored := req.Task.Checks.Visible.Ignored
	passed = len(seen.All.Guards) > 0 && !slices.ContainsFunc(seen.All.Targets, func(name string) bool { return !slices.Contains(ignored, name) })
	want := model.Expected{Guards: seen.All.Guards, Ignored: ignored}
	req.Workspace = req.Workspace.With(tests)
	req.Task.Checks = model.Checks{Runner: seen.Runner, Suites: seen.Suites, Scope: req.Task.Checks.Scope, All: want, Visible: want}
	return req, passed, err
}

// unrunNotes gives one note for each stretch of changed code that never ran.
func unrunNotes(path, text string, code []int, ran map[int]bool) []model.Finding {
	var notes []model.Finding
	for i := 0; i < len(code); i++ {
		first := code[i]
		if ran[first] {
			continue
		}
		// A gap of one line is usually a blank or a closing bracket.
		for i+1 < len(code) && !ran[code[i+1]] && code[i+1]-code[i] <= 2 && !ran[code[i]+1] {
			i++
		}
		place := fmt.Sprintf("line %d", first)
		if code[i] > first {
			place = fmt.Sprintf("lines %d-%d", first, code[i])
		}
		notes = append(notes, note(path, text, first, fmt.Sprintf("No visible test runs %s of %s", place, path), "Add a test that reaches this code."))
	}
	return notes
}

func note(path, text string, line int, gap, suggestion string) model.Finding {
	return model.Finding{
		Severity: model.Note, Evidence: model.Reproduced, Path: path, Line: line,
		Quote: lineOf(text, line), Gap: gap, Suggestion: suggestion,
	}
}

func lineOf(text string, line int) string {
	return fmt.Sprintf("%.200s", strings.TrimSpace(strings.Split(text, "\n")[line-1]))
}

// changedLines lists the lines that the work added or rewrote, except lines with only brackets and comments.
func changedLines(req Request) lines {
	changed := lines{}
	for _, path := range req.Paths {
		// An unreadable file is treated as new.
		old, _ := req.Workspace.Read(path)
		before, after := string(old.Data), string(req.Work[path].Data)
		if !source.Is(path) || source.Parse(path, after).Generated {
			continue
		}
		code := strings.Split(source.Code(path, after), "\n")
		before, after = strings.ReplaceAll(before, "\r\n", "\n"), strings.ReplaceAll(after, "\r\n", "\n")
		line, offset := 0, 0
		for _, edit := range udiff.Lines(before, after) {
			line += strings.Count(before[offset:edit.Start], "\n")
			offset = edit.End
			for range strings.Lines(edit.New) {
				if line < len(code) && strings.Trim(code[line], " \t\r(){}[],;") != "" {
					changed[path] = append(changed[path], line+1)
				}
				line++
			}
		}
	}
	return changed
}
