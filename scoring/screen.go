package scoring

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
)

// Variant is one small edit to screen.
type Variant = run.Variant

// Screened is how a Variant did.
type Screened = run.Screened

// Screen runs each variant's tests until one fails, and returns the results in the same order. It is a quick filter: only
// Grade can say that work passes. task.Checks must name the suites, and each variant needs a test in its first stage.
//
// In Go and Python, the edits inside functions share one job, and take milliseconds each. Any other edit gets a job of its own.
func (g *Grader) Screen(ctx context.Context, ws model.Workspace, task model.Task, variants []Variant) ([]Screened, error) {
	s := screening{grader: g, ws: ws, task: task, variants: variants, results: make([]Screened, len(variants))}
	groups := map[string][]int{}
	for id, v := range variants {
		suite := suiteOf(task.Checks.Suites, v.Stages[0][0])
		key := suite.Name()
		if suite.Runner == discover.GoTest {
			key, _, _ = strings.Cut(v.Stages[0][0], run.Separator) // a test binary holds one package
		}
		groups[key] = append(groups[key], id)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		if err := s.together(ctx, groups[key]); err != nil {
			return nil, err
		}
	}
	return s.results, nil
}

// ScreensQuickly reports whether Screen can run many variants of a test's code in one job.
func ScreensQuickly(task model.Task, test string) bool {
	suite := suiteOf(task.Checks.Suites, test)
	return suite.Runner == discover.GoTest || suite.Runner == discover.Pytest || suite.Runner == discover.Unittest
}

// suiteOf finds a test's suite, by the prefix of its name.
func suiteOf(suites []model.Suite, test string) (found model.Suite) {
	for _, suite := range lenient(suites) {
		if test == suite.Name() {
			return suite
		}
		isGo := suite.Runner == discover.GoTest
		// Suites in different languages may both have no prefix. Only a Go package has a slash before the separator.
		group, _, _ := strings.Cut(test, run.Separator)
		likelier := len(suite.Prefix) > len(found.Prefix) || len(suite.Prefix) == len(found.Prefix) && isGo && strings.Contains(group, "/")
		if strings.HasPrefix(test, suite.Prefix) && (found.Runner == "" || likelier) {
			found = suite
		}
	}
	return found
}

// screening is one call of Screen.
type screening struct {
	grader   *Grader
	ws       model.Workspace
	task     model.Task
	variants []Variant
	results  []Screened
}

// together screens variants in as few jobs as it can. Another job is needed after some fail to build, or after one
// exceeds a limit of the sandbox.
func (s *screening) together(ctx context.Context, ids []int) error {
	for len(ids) > 0 && ScreensQuickly(s.task, s.variants[ids[0]].Stages[0][0]) {
		left, alone, err := s.job(ctx, s.ws, ids, false)
		for _, id := range alone {
			err = cmp.Or(err, s.alone(ctx, id))
		}
		if err != nil {
			return err
		}
		if len(left) == len(ids) {
			break // the tree itself may not build
		}
		ids = left
	}
	for _, id := range ids {
		if err := s.alone(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// alone screens one variant by writing it into the tree.
func (s *screening) alone(ctx context.Context, id int) error {
	v := s.variants[id]
	file, err := s.ws.Read(v.Path)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	file.Data = slices.Concat(file.Data[:v.Start], []byte(v.New), file.Data[v.End:])
	ws := s.ws.With(model.Files{v.Path: file})
	if ScreensQuickly(s.task, v.Stages[0][0]) {
		s.results[id] = Screened{Broken: true} // unless the driver says otherwise
		_, _, err = s.job(ctx, ws, []int{id}, true)
		return err
	}
	report, err := s.grader.run(ctx, lenient(s.task.Checks.Suites), request(ws, s.task, nil, quickTimeout(s.task.Checks)))
	for _, stage := range v.Stages {
		if i := slices.IndexFunc(stage, func(test string) bool { return !report.Passed(test) }); i >= 0 {
			result := report.Result(stage[i])
			s.results[id].Failed, s.results[id].Output = stage[i], result.Problem.Text
			s.results[id].TimedOut = report.Fatal != nil && report.Fatal.Signature == run.Timeout
			s.results[id].Broken = result.Status == model.Missing && report.Fatal == nil
			break
		}
		s.results[id].Passed++
	}
	return err
}

// job runs one job. It returns the variants that it did not get to, and those that need a job of their own.
func (s *screening) job(ctx context.Context, ws model.Workspace, ids []int, applied bool) (left, alone []int, err error) {
	suite := suiteOf(s.task.Checks.Suites, s.variants[ids[0]].Stages[0][0])
	whole := request(ws, s.task, nil, 0)
	whole.Scope = ScopeOf(ws, s.task, s.tests(ids))
	req, home := inSuite(suite, whole)
	if s.task.Checks.Hangs {
		req.Timeout, req.TestTimeout = quickTimeout(s.task.Checks), 0
	}
	if s.variants[ids[0]].Every {
		req.EveryWithin = max(s.task.Checks.Elapsed*3/2, time.Millisecond)
	}
	pending := map[int]Variant{}
	for _, id := range ids {
		v := s.variants[id]
		if v.Path, _ = strings.CutPrefix(v.Path, home.prefix()); suite.Prefix != "" {
			v.Stages = withoutPrefix(v.Stages, suite.Prefix)
		}
		pending[id] = v
	}
	var job model.Job
	if suite.Runner == discover.GoTest {
		job, alone = gotest.ScreenJob(req, pending, applied)
	} else {
		job, alone = python.Screening(runnerOf(suite).job(req), req, pending, applied)
	}
	if maps.DeleteFunc(pending, func(id int, _ Variant) bool { return slices.Contains(alone, id) }); len(pending) == 0 {
		return nil, alone, nil
	}
	res, err := s.grader.runJob(ctx, home, req, job)
	verdicts, started := run.Verdicts(res)
	for id, why := range gotest.Unbuilt(res) {
		verdicts = append(verdicts, run.Verdict{ID: id, Screened: Screened{Broken: true, Output: why}})
	}
	for _, v := range verdicts {
		if _, ok := pending[v.ID]; !ok {
			continue
		}
		if delete(pending, v.ID); v.Failed != "" {
			v.Failed = suite.Prefix + v.Failed
		}
		if s.results[v.ID] = v.Screened; v.Alone {
			alone = append(alone, v.ID)
		}
	}
	if left = slices.Sorted(maps.Keys(pending)); started && len(left) > 0 { // the next variant ended the job
		s.results[left[0]], left = Screened{Output: run.Stopped(res.Limit, req.Timeout).Text}, left[1:]
	}
	return left, alone, cmp.Or(err, ctx.Err())
}

// tests lists the tests that some variants run. Variants mostly share their stages, so each stage is read once.
func (s *screening) tests(ids []int) (tests []string) {
	seen := map[*string]bool{}
	for _, id := range ids {
		for _, stage := range s.variants[id].Stages {
			if len(stage) > 0 && !seen[&stage[0]] {
				tests, seen[&stage[0]] = append(tests, stage...), true
			}
		}
	}
	return tests
}

func withoutPrefix(stages [][]string, prefix string) [][]string {
	local := make([][]string, len(stages))
	for i, stage := range stages {
		for _, test := range stage {
			local[i] = append(local[i], strings.TrimPrefix(test, prefix))
		}
	}
	return local
}
