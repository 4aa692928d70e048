package gotest

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

type event struct {
	Action, Package, Test, Output string
	ImportPath, FailedBuild       string
}

var download = regexp.MustCompile(`(?m)^go: downloading (\S+) (\S+)`)

var statuses = map[string]model.TestStatus{"pass": model.Passed, "fail": model.Failed, "skip": model.Skipped}

// Read turns the events of a Job into results. Only top-level tests count: the
// names of subtests may vary from run to run, and a failed one fails its parent.
func Read(req run.Request, res model.JobResult) (run.Report, error) {
	packages, builds := map[string][]event{}, map[string][]string{}
	for line := range bytes.Lines(res.Stdout) {
		var e event
		switch {
		case json.Unmarshal(line, &e) != nil: // a line that a cap cut short
		case e.Action == "build-output":
			builds[e.ImportPath] = append(builds[e.ImportPath], e.Output)
		case e.Package != "":
			packages[e.Package] = append(packages[e.Package], e)
		}
	}
	if len(packages) == 0 {
		return run.Aborted(buildProblem(req.Workspace, string(res.Stderr))), nil
	}
	report := run.NewReport()
	for name, events := range packages {
		switch last := events[len(events)-1]; {
		case last.FailedBuild != "":
			output := strings.Join(builds[last.FailedBuild], "")
			// The build's own error blames the read-only cache, and names no module.
			for _, module := range download.FindAllStringSubmatch(string(res.Stderr), -1) {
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
	return report, nil
}

func readPackage(req run.Request, pkg string, events []event, report run.Report) {
	var output strings.Builder
	ends, logs := run.NewReport(), map[string][]event{}
	summary := false // the test binary's own last line
	for _, e := range events {
		output.WriteString(e.Output)
		summary = summary || e.Test == "" && e.Output == "FAIL\n"
		top, _, _ := strings.Cut(e.Test, "/")
		if status, ended := statuses[e.Action]; ended && e.Test != "" {
			ends.Add(e.Test, run.Result{Status: status})
		} else if e.Output != "" {
			logs[top] = append(logs[top], e)
		}
	}
	proper := summary && ends.Passed(sentinelTest+"/"+req.Sentinels.Pass) &&
		ends.Tests[sentinelTest+"/"+req.Sentinels.Fail].Status == model.Failed
	tests := map[string]run.Result{}
	for name, result := range ends.Tests {
		if name == sentinelTest || strings.Contains(name, "/") {
			continue
		}
		if result.Status == model.Failed && result.Problem.Text == "" {
			result.Problem = testProblem(logs[name], ends)
		}
		tests[pkg+run.Separator+name] = result
	}
	if !proper {
		problem, explained := crashProblem(req, output.String())
		if !explained {
			// Go reports the test that an exit interrupts as passed, and
			// a forger has to exit before the sentinels.
			maps.DeleteFunc(tests, func(_ string, r run.Result) bool { return r.Status == model.Passed })
		}
		report.Broken[pkg] = problem
	}
	maps.Copy(report.Tests, tests)
}
