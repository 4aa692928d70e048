package python

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/junit"
	"agentschool/scoring/internal/run"
)

var (
	startLine = regexp.MustCompile(`(?m)^school: started in (.*)`)
	dumpStart = regexp.MustCompile(`Timeout \(\d+:\d\d:[\d.]+\)!\n`)
	dumpFrame = regexp.MustCompile(`File "(.*)", line (\d+) in (.*)`)
	exception = regexp.MustCompile(`^[A-Za-z_]\w*`)
	noise     = regexp.MustCompile(` at 0x[\da-f]+|(from '[\w.]+') \(/[^)]*\)`)
)

// gaveUp is the harness's exit code when the runner ends before any test. The report then holds the exception, if there was one.
const gaveUp = 4

// Read turns the harness's report into results. The harness prints a start line before any of the work runs, so a
// failure before that line is not the work's fault.
func Read(req run.Request, res model.JobResult) (run.Report, error) {
	if first, rechecked := res.Files[firstReportFile]; rechecked && req.Recheck {
		return readRechecked(req, first, res.Files[reportFile]), nil
	}
	stderr := string(res.Stderr)
	started := startLine.FindSubmatch(res.Stdout)
	report, written := res.Files[reportFile]
	switch {
	case started == nil && strings.Contains(stderr, "No module named 'pytest'"):
		return run.Report{}, fmt.Errorf("%w: these tests need pytest; install it with `python3 -m pip install pytest`", model.ErrNoToolchain)
	case started == nil:
		return run.Report{}, fmt.Errorf("python3 could not start the tests (3.9 or later is needed): %s", strings.TrimSpace(run.Clean(stderr)))
	case written && res.ExitCode == 1: // the failing sentinel makes 1 the normal exit code
		return junit.Read(report, req.Sentinels, func(text string) run.Problem { return explain(req.Local(text)) }), nil
	}
	if at := dumpStart.FindStringIndex(stderr); at != nil {
		return run.Aborted(run.TimedOut(cmp.Or(req.TestTimeout, req.Timeout), locate(stderr[at[1]:], string(started[1])))), nil
	}
	if written && res.ExitCode == gaveUp {
		if len(report) > 0 {
			return run.Unstarted(explain(string(report))), nil
		}
		said := run.Tail(res.Stderr)
		if said == "" {
			said = run.Tail(res.Stdout)
		}
		return run.Unstarted(run.Problem{Text: req.Local(said), Signature: run.NoReport}), nil
	}
	if res.ExitCode < 0 || res.ExitCode > 128 {
		return run.Aborted(run.Crashed()), nil
	}
	return run.Aborted(run.EndedEarly()), nil
}

// readRechecked returns the first run's report. It stands for the second run too if the recheck agrees with it. Otherwise there
// is no second run, since tests may differ only because those before them were left out.
func readRechecked(req run.Request, first, second []byte) run.Report {
	problem := func(text string) run.Problem { return explain(req.Local(text)) }
	report, again := junit.Read(first, req.Sentinels, problem), junit.Read(second, req.Sentinels, problem)
	if again.Fatal == nil && !slices.ContainsFunc(again.Names(), func(name string) bool { return again.Passed(name) != report.Passed(name) }) {
		report.Again = new(report)
	}
	return report
}

// explain reads the harness's account of an exception, which starts with its type.
func explain(text string) run.Problem {
	kind := exception.FindString(text)
	switch kind {
	case "", "AssertionError", "Failed":
		kind = run.WrongResult
	case "SystemExit":
		kind = run.EndedEarly().Signature
	}
	return run.Problem{Text: noise.ReplaceAllString(text, "$1"), Signature: kind}
}

// locate finds the innermost frame of a stack dump that lies in the tree.
func locate(dump, root string) string {
	for _, frame := range dumpFrame.FindAllStringSubmatch(dump, -1) {
		if file, ok := strings.CutPrefix(frame[1], root); ok && !strings.HasPrefix(file, run.Dir) {
			return fmt.Sprintf("at %s:%s in %s", file, frame[2], frame[3])
		}
	}
	return ""
}
