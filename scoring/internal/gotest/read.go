package gotest

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

type event struct {
	Action, Package, Test, Output string
	ImportPath, FailedBuild       string
	Elapsed                       float64
}

var download = regexp.MustCompile(`(?m)^go: downloading (\S+) (\S+)`)

var statuses = map[string]model.TestStatus{"pass": model.Passed, "fail": model.Failed, "skip": model.Skipped}

// progress reports whether an event only says that a test began or paused, or repeats its result. Most events do.
func progress(line []byte) bool {
	return slices.ContainsFunc([]string{`"Action":"run"`, `"Action":"pause"`, `"Action":"cont"`, `"Output":"=== `, `"Output":"--- PASS`}, func(mark string) bool {
		return bytes.Contains(line, []byte(mark))
	})
}

// Read turns the events of a Job into results. A subtest is a test of its own.
func Read(req run.Request, res model.JobResult) (run.Report, error) {
	first, second, twice := bytes.Cut(append([]byte("\n"), res.Stdout...), []byte("\n"+again+"\n"))
	report := read(req, first, res.Stderr)
	if twice {
		report.Again = new(read(req, second, res.Stderr))
	}
	return report, nil
}

func read(req run.Request, stdout, stderr []byte) run.Report {
	packages, builds := map[string][]event{}, map[string][]string{}
	for line := range bytes.Lines(stdout) {
		var e event
		switch {
		case progress(line):
		case json.Unmarshal(line, &e) != nil: // a line truncated by the output limit
		case e.Action == "build-output":
			builds[e.ImportPath] = append(builds[e.ImportPath], e.Output)
		case e.Package != "":
			packages[e.Package] = append(packages[e.Package], e)
		}
	}
	if len(packages) == 0 {
		return run.Unstarted(run.Problem{Text: req.Local(run.Tail(stderr)), Signature: run.NoReport})
	}
	report := run.NewReport()
	for name, events := range packages {
		switch last := events[len(events)-1]; {
		case last.FailedBuild != "":
			output := strings.Join(builds[last.FailedBuild], "")
			// For a missing module, Go's error blames the read-only cache. Replace it with one that names the module.
			for _, module := range download.FindAllStringSubmatch(string(stderr), -1) {
				if strings.HasPrefix(last.FailedBuild+"/", module[1]+"/") {
					output = "go: " + module[1] + "@" + module[2] + " is not in the module cache"
				}
			}
			report.Broken[name] = buildProblem(req.Workspace, output)
		case last.Action == "skip" && last.Test == "": // it has no test files
		default:
			readPackage(req, name, events, report)
		}
	}
	return report
}

func readPackage(req run.Request, pkg string, events []event, report run.Report) {
	var output, own strings.Builder
	ends, logs := run.NewReport(), map[string][]event{}
	summary := false // the test binary's own last line
	for _, e := range events {
		output.WriteString(e.Output)
		if status, ended := statuses[e.Action]; e.Test == "" {
			summary = summary || e.Output == "FAIL\n" || e.Output == "PASS\n"
			own.WriteString(e.Output)
		} else if ended {
			ends.Add(e.Test, run.Result{Status: status, Slow: e.Elapsed >= 0.25 && !strings.Contains(e.Test, "/")})
		} else {
			logs[e.Test] = append(logs[e.Test], e)
		}
	}
	passed := events[len(events)-1].Action == "pass"
	if passed && len(ends.Tests) == 0 && declinesToRun(req.Workspace, pkg) {
		return
	}
	proper := summary && (req.Bare || ends.Passed(sentinelTest+"/"+req.Sentinels.Pass) &&
		ends.Tests[sentinelTest+"/"+req.Sentinels.Fail].Status == model.Skipped)
	tests, failed := map[string]run.Result{}, false
	for name, result := range ends.Tests {
		if strings.HasPrefix(name, sentinelTest) {
			continue
		}
		if failed = failed || result.Status == model.Failed; result.Status == model.Failed && result.Problem.Text == "" {
			result.Problem = testProblem(logs[name])
		}
		tests[pkg+run.Separator+name] = result
	}
	switch {
	case !proper:
		problem, explained := crashProblem(req, output.String())
		if !explained {
			// Go reports a test as passed if the process exits during it, so no pass is trusted without the sentinels.
			maps.DeleteFunc(tests, func(_ string, r run.Result) bool { return r.Status == model.Passed })
			if len(ends.Tests) == 0 && !passed && problem == run.EndedEarly() { // such as a TestMain that found no database
				problem.Text += "\n" + req.Local(run.Tail([]byte(verdictLine.ReplaceAllString(own.String(), ""))))
			}
		}
		report.Broken[pkg] = problem
	case !passed && !failed:
		said := strings.TrimSpace(verdictLine.ReplaceAllString(own.String(), ""))
		report.Broken[pkg] = run.Problem{Text: "Every test passed, and then the package failed:\n" + req.Local(said), Signature: "failed after its tests"}
	}
	maps.Copy(report.Tests, tests)
}

var verdictLine = regexp.MustCompile(`(?m)^(?:PASS|FAIL|exit status)\b.*\n`)

// declinesToRun reports whether a package has a TestMain, which may choose to run no test.
func declinesToRun(ws model.Workspace, pkg string) bool {
	dir := Folder(ws, pkg)
	return slices.ContainsFunc(ws.Paths(), func(file string) bool {
		return path.Dir(file) == dir && HoldsTests(file) && strings.Contains(run.Text(ws, file), "func TestMain(")
	})
}
