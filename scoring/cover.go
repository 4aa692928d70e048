package scoring

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"agentschool/internal/code/cover"
	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
)

// Cover runs the tests of ws that are in the task's scope, and returns the lines that each ran. A test that crashes or hangs
// has failed, with the lines that it ran until then. Only Go's and Python's runners give coverage.
func (g *Grader) Cover(ctx context.Context, ws model.Workspace, task model.Task) (model.Coverage, error) {
	suites := task.Checks.Suites
	if len(suites) == 0 {
		f, err := g.ready(ctx, ws, task, true)
		if err != nil {
			return nil, err
		}
		suites = f.suites
	}
	var coverage model.Coverage
	for _, suite := range lenient(suites) {
		req, home := inSuite(suite, request(ws, task, nil, 0))
		if len(task.Checks.Scope) > 0 && len(req.Scope) == 0 {
			continue
		}
		if task.Checks.Hangs {
			req.TestTimeout = quickTimeout(task.Checks)
		}
		var job model.Job
		var places cover.Places
		switch suite.Runner {
		case discover.GoTest:
			job, places = gotest.CoverJob(req, task.Checks.Slow)
		case discover.Pytest, discover.Unittest, discover.Django:
			job, places = python.Covering(runnerOf(suite).job(req), func(name string) bool { return IsTestIn(req.Workspace, name) })
		default:
			continue
		}
		job.Collect = []string{run.Dir + "/"}
		res, err := g.runJob(ctx, home, req, job)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		report, _ := runnerOf(suite).read(req, res) // the traces say enough of a run that went wrong
		for _, name := range slices.Sorted(maps.Keys(res.Files)) {
			if path.Ext(name) == ".trace" {
				trace := cover.Read(res.Files[name], func(number int) cover.Place {
					place := places(number)
					return cover.Place{Path: home.prefix() + place.Path, Lines: place.Lines}
				})
				coverage = append(coverage, judged(trace, report, req)...)
			}
		}
	}
	return coverage, nil
}

// judged adds what the report knows of each test in a trace, and gives the tests their full names.
func judged(trace cover.Trace, report run.Report, req run.Request) (coverage model.Coverage) {
	for _, test := range trace.Tests {
		if len(test.Lines) == 0 || strings.Contains(test.Name, req.Sentinels.Pass) || strings.Contains(test.Name, req.Sentinels.Fail) {
			continue
		}
		if test.Name != "" {
			result, reported := report.Tests[test.Name]
			test.Failed = result.Status == model.Failed || !reported && (test.Failed || test.Name == trace.Last)
			test.Name = req.Suite.Prefix + test.Name
		}
		coverage = append(coverage, test)
	}
	return coverage
}

// ScopeOf returns the Scope that runs the given tests, along with the others in their Go packages or Python files. It returns
// the task's own Scope if it cannot tell where one of them is.
func ScopeOf(ws model.Workspace, task model.Task, tests []string) []string {
	places := map[string]string{}
	for _, test := range tests {
		group, _, _ := strings.Cut(test, run.Separator)
		if places[group] != "" {
			continue
		}
		suite := suiteOf(task.Checks.Suites, test)
		inside, local, place := folderOf(ws, suite).inside(), strings.TrimPrefix(group, suite.Prefix), ""
		switch suite.Runner {
		case discover.GoTest:
			place = gotest.Folder(inside, local)
		case discover.Pytest, discover.Unittest:
			place = python.FileOf(inside, local)
			if module := strings.ReplaceAll(local, ".", "/") + ".py"; place == "" && suite.Runner == discover.Pytest && run.Text(inside, module) != "" {
				place = module // it holds doctests
			}
		}
		if place == "" {
			return task.Checks.Scope
		}
		places[group] = path.Join(suite.Dir, place)
	}
	return slices.Compact(slices.Sorted(maps.Values(places)))
}
