package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentschool/internal/repo"
	"agentschool/model"
	"agentschool/scoring"
)

func (a *App) diagnoseSandbox(ctx context.Context) []Diagnosis {
	held := a.sandbox.Report(ctx)
	level := diagnose("sandbox", held.Level, held.Err, Fail)
	if len(held.Stronger) > 0 {
		level.Status, level.Fix = Warn, strings.Join(held.Stronger, "\n")
	}
	report := []Diagnosis{level}
	for _, g := range held.Guarantees {
		d := Diagnosis{Name: "sandbox " + g.Name, Status: OK, Detail: g.Detail}
		if !g.Holds {
			d.Status = Warn
		}
		report = append(report, d)
	}
	for _, name := range []string{model.Go, model.Python, model.JavaScript, model.Rust} {
		version, err := a.sandbox.Toolchain(ctx, name)
		report = append(report, diagnose("toolchain "+name, version, err, Warn))
	}
	return report
}

// suiteTimeout bounds a run of a project's whole suite, of whose length nothing is known yet.
const suiteTimeout = 10 * time.Minute

// CompareSuite runs the project's tests in the sandbox and, on a copy, outside
// it, and names those that end differently. The second run is as unguarded as
// running the tests by hand, so it happens only when the user asks.
func (a *App) CompareSuite(ctx context.Context) Diagnosis {
	const name = "project's tests"
	p, err := a.snapshot(ctx)
	if err != nil {
		return diagnose(name, "", err, Fail)
	}
	task := model.Task{Command: p.settings.Test}
	inside, err := a.grader.Survey(ctx, p.workspace, task, suiteTimeout)
	if errors.Is(err, scoring.ErrNoTests) {
		return diagnose(name, "", err, Warn)
	} else if err != nil {
		return diagnose(name, "", err, Fail)
	}
	if task.Command != "" {
		return Diagnosis{name, Warn, "in the sandbox, " + describeSurvey(inside), "a repository's own test command is never run outside the sandbox; run it by hand to compare"}
	}
	outside, err := scoring.New(a.sandbox.Unconfined()).Survey(ctx, p.workspace, task, suiteTimeout)
	if err != nil {
		return diagnose(name, "", err, Fail)
	}
	d := Diagnosis{Name: name, Status: OK, Detail: fmt.Sprintf("in the sandbox, %s; outside it, %s", describeSurvey(inside), describeSurvey(outside))}
	if differing := differ(inside.Tests, outside.Tests); len(differing) > 0 {
		d.Status = Warn
		d.Fix = "these end differently, so they are flaky or need the network, your home folder or a variable: " + strings.Join(differing, ", ")
	} else if inside.Failure != "" {
		d.Status, d.Fix = Warn, "the same tests fail in both:\n"+inside.Failure
	}
	return d
}

// diagnoseProject says whether CompareSuite has anything to compare.
func diagnoseProject(ctx context.Context) Diagnosis {
	p, err := repo.Find(ctx, ".")
	if errors.Is(err, repo.ErrNoProject) {
		return Diagnosis{Name: "project", Status: OK, Detail: "none here; the starter and imported courses work anywhere"}
	}
	return diagnose("project", p.Root+"; `school doctor --suite` compares its tests inside and outside the sandbox", err, Warn)
}

func describeSurvey(s scoring.Survey) string {
	passed := 0
	for _, t := range s.Tests {
		if t.Status == model.Passed {
			passed++
		}
	}
	return fmt.Sprintf("%d of %d pass under %s in %.1f s", passed, len(s.Tests), s.Runner, s.Elapsed.Seconds())
}

func differ(inside, outside []model.TestResult) []string {
	passesOutside := map[string]bool{}
	for _, t := range outside {
		passesOutside[t.Name] = t.Status == model.Passed
	}
	var names []string
	for _, t := range inside {
		if passesOutside[t.Name] != (t.Status == model.Passed) {
			names = append(names, t.Name)
		}
	}
	return names
}
