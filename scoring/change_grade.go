package scoring

import (
	"context"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// grade judges the run with the whole change by the other runs.
func (c *changeRuns) grade(ctx context.Context) (model.Grade, model.Checks, error) {
	judged, unrun := c.usable()
	checks := model.Checks{OwnTests: true, Unrun: unrun}
	for _, o := range judged {
		checks.Suites, checks.Elapsed = append(checks.Suites, o.suite), max(checks.Elapsed, o.elapsed)
	}
	now, tests := merge(judged), &model.ChangeTests{}
	c.compareTests(now, tests)
	if checks.Runner = runnerNames(checks.Suites); checks.Runner == "" {
		checks.Runner = model.NoRunner
		if len(unrun) > 0 && len(tests.Failures) == 0 {
			return model.Grade{}, checks, unrunError(unrun)
		}
		return model.Grade{Passed: true, Change: tests}, checks, nil
	}
	checks.All = c.expected(judged, tests.Removed)
	checks.Visible = checks.All
	tests.FailWithout, tests.FailAnyway = checks.All.Targets, checks.All.Ignored
	tests.Edited = len(c.Code) > 0 && slices.ContainsFunc(c.Tests.Paths(), c.addsTo)
	report, reconciled := reconcile(now, checks)
	reconciled.Visible = reconciled.All
	grade := judge(report, reconciled)
	grade.Sandbox, grade.Change = judged[0].sandbox, tests
	if grade.Passed {
		if len(unrun) > 0 && len(tests.Failures) == 0 {
			return grade, checks, unrunError(unrun)
		}
		return grade, checks, nil
	}
	c.task.Checks = checks
	if err := c.blameless(ctx, c.ws, c.task, judged, grade, firstTimeout); err != nil {
		return model.Grade{}, checks, err
	}
	if hint := missingDependency(c.ws, report); hint != "" {
		grade.Feedback = clip(hint+"\n"+grade.Feedback, feedbackLimit)
	}
	tests.Failures = append(c.failures(judged, report, grade, checks.All.Ignored), tests.Failures...)
	return grade, checks, c.refuseFlaky(ctx, report, grade, checks)
}

// addsTo reports whether the change gives a test file a line that it did not have.
func (c *changeRuns) addsTo(name string) bool {
	had := set(strings.Split(run.Text(c.ws, name), "\n"))
	return isTestFile(name) && slices.ContainsFunc(strings.Split(string(c.Tests[name].Data), "\n"), func(line string) bool { return line != "" && !had[line] })
}

// usable returns the runs of the whole change that count, and the suites of the changed code that show nothing.
// A suite that no longer starts or ends counts if it did before.
func (c *changeRuns) usable() (judged []outcome, unrun []model.SkippedSuite) {
	unrun = slices.Clone(c.changed.unrun)
	for _, o := range c.now {
		if o.err != nil && testFileOf(c.ws.With(c.files()), o.suite) == "" && testFileOf(c.ws, o.suite) != "" {
			continue // the change deletes the suite's last test file, which is a removal and no fault of this machine
		}
		why := whyUnrun(c.ws.With(c.files()), o)
		earlier, known := outcomeOf(c.old, o.suite)
		switch {
		case o.err != nil || !known:
		case whyUnrun(c.ws, earlier) == "" && len(earlier.report.Names()) > 0:
			why = neverGreen(earlier, o)
		case len(o.report.Names()) == 0 && why == "":
			why = whyUnrun(c.ws, earlier)
		}
		if why != "" {
			unrun = append(unrun, model.SkippedSuite{Suite: o.suite, Why: why})
		}
		if (why == "" || unusable(c.ws.With(c.files()), o) == "") && (len(o.report.Names()) > 0 || o.report.Fatal != nil || c.hadTests(o.suite)) {
			judged = append(judged, o)
		}
	}
	if len(judged) == 0 {
		return nil, unrun
	}
	return judged, found{unrun: unrun}.keep(c.changed.owning(c.files().Paths())).unrun
}

// hadTests reports whether some of the change's tests in a suite pass on the old code.
func (c *changeRuns) hadTests(suite model.Suite) bool {
	o, _ := outcomeOf(c.without, suite)
	return len(passing(o.report)) > 0
}

// whyUnrun says what keeps all or some of a suite's tests from running here, if anything does.
func whyUnrun(ws model.Workspace, o outcome) string {
	why := unusable(ws, o)
	if why == "" {
		_, why = excuses(ws, o)
	}
	return why
}

func outcomeOf(outcomes []outcome, suite model.Suite) (outcome, bool) {
	if i := slices.IndexFunc(outcomes, func(o outcome) bool { return sameSuite(o.suite, suite) }); i >= 0 {
		return outcomes[i], true
	}
	return outcome{}, false
}

// neverGreen describes a suite that fails as a whole with and without a change, and so shows nothing about it.
func neverGreen(before, after outcome) string {
	failed := slices.DeleteFunc(before.report.Failed(), isCheck)
	if len(failed) == 0 || slices.ContainsFunc(slices.DeleteFunc(before.report.Names(), isCheck), func(name string) bool {
		_, ended := before.report.Tests[name]
		return ended && !isCommand(name) || before.report.Passed(name) || after.report.Result(name).Status != model.Failed
	}) {
		return ""
	}
	return "it fails with and without the change:\n" + judge(before.report, model.Checks{All: model.Expected{Guards: failed}}).Feedback
}

// expected sorts the tests. A target fails without the change's code, and a test that failed before the change is
// ignored if it still fails. The rest are guards, with those that the change's code keeps from running.
func (c *changeRuns) expected(judged []outcome, removed []string) (want model.Expected) {
	now := merge(judged)
	names := now.Names()
	old, without := merge(c.old).Align(names, nil), merge(c.without).Align(names, set(names))
	stale := merge(c.stale).Align(names, nil)
	var excused []string
	for _, o := range judged {
		environmental, _ := excuses(c.ws, o)
		excused = append(excused, environmental...)
	}
	isExcused, isRemoved := set(excused), set(removed)
	for _, name := range names {
		failedBefore := old.Result(name).Status == model.Failed || inBroken(old, name)
		switch status := now.Result(name).Status; {
		case status == model.Failed && (failedBefore || isExcused[name] && !old.Passed(name) && without.Result(name).Status == model.Failed && !isCheck(name)):
			want.Ignored = append(want.Ignored, name)
		// A test that fails in every run of part of the suite, on old code and new, may need the other tests.
		case status == model.Passed && without.Result(name).Status == model.Failed && !isCheck(name) && (!failedBefore || stale.Result(name).Status != model.Failed):
			want.Targets = append(want.Targets, name)
		case status == model.Passed && inBroken(without, name):
		case status == model.Passed || status == model.Failed:
			want.Guards = append(want.Guards, name)
		}
	}
	for _, name := range without.Names() {
		_, broken := without.Broken[name]
		switch status := now.Result(name).Status; {
		case broken && status == model.Passed:
			want.Targets = append(want.Targets, name)
		case without.Passed(name) && !isRemoved[name] && (status == model.Missing || status == model.Skipped):
			want.Guards = append(want.Guards, name)
		}
	}
	return want
}

// inBroken reports whether a test has no result because its suite did not build or load.
func inBroken(report run.Report, name string) bool {
	if _, ended := report.Tests[name]; ended || isCheck(name) {
		return false
	}
	for suite := range report.Broken {
		if _, whole := report.Wholes[suite]; whole || run.Within(name, suite) {
			return true
		}
	}
	return false
}

// refuseFlaky runs the tests again if only a few guards failed, and returns an error if they then pass.
func (c *changeRuns) refuseFlaky(ctx context.Context, first run.Report, grade model.Grade, checks model.Checks) error {
	broken := perhapsFlaky(grade)
	if len(broken) == 0 || len(faults(first, checks.All.Ignored)) > 0 {
		return nil
	}
	again := merge(c.runOn(ctx, c.files(), found{suites: checks.Suites}, nil)).Align(broken, nil)
	if slices.ContainsFunc(broken, func(name string) bool { return !again.Passed(name) }) {
		return nil
	}
	return flakyError(broken, grade)
}
