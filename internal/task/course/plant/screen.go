package plant

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

const notRun scoring.Flaw = "no test runs its line"

// baseline is what the tests of one scope do without any bug.
type baseline struct {
	checks model.Checks
	// tests lists the passing tests that run each line, by file. It is nil if the runner cannot screen bugs.
	tests map[string]map[int][]string
}

// covering returns the passing tests that a bug can affect.
func (b *baseline) covering(bug Bug) []string {
	tests := b.tests[bug.file][bug.edit.Line]
	if slices.Contains(tests, "") { // start-up code runs before every test
		return b.checks.All.Guards
	}
	return tests
}

// screens reports whether screening can show what a bug does. It swaps code in after start-up.
func (b *baseline) screens(bug Bug) bool {
	tests := b.tests[bug.file][bug.edit.Line]
	return len(tests) > 0 && !slices.Contains(tests, "")
}

// Every scope needs several runs of its own. So in a Python project with few files, every task runs all the tests if that is
// quick, or if the scopes mostly hold the same tests anyway.
const (
	fewFiles   = 1000
	quickSuite = 10 * time.Second
)

func (p *Planter) baselineOf(ctx context.Context, b Bug) (*baseline, error) {
	p.choose.Do(func() {
		if p.Language != model.Python || p.Command != "" || len(p.Workspace.Listing) > fewFiles {
			return
		}
		timeout := quickSuite
		if p.scopesOverlap() {
			timeout = 0
		}
		if whole, err := p.baselineFor(ctx, nil, timeout); err == nil && whole.tests != nil {
			p.whole = whole
		}
	})
	if p.whole != nil {
		return p.whole, nil
	}
	return p.baselineFor(ctx, p.scope(b), 0)
}

// scopesOverlap reports whether the expected bugs' scopes would, between them, run each test file more than twice.
func (p *Planter) scopesOverlap() bool {
	p.mu.Lock()
	expected := p.expected
	p.mu.Unlock()
	scopes, files, runs := map[string]bool{}, map[string]bool{}, 0
	for _, b := range expected {
		if scope := p.scope(b); !scopes[strings.Join(scope, "\x00")] {
			scopes[strings.Join(scope, "\x00")], runs = true, runs+len(scope)
			for _, file := range scope {
				files[file] = true
			}
		}
	}
	return runs > 2*len(files)
}

// baselineFor runs the tests of a scope. The result is cached.
func (p *Planter) baselineFor(ctx context.Context, scope []string, timeout time.Duration) (*baseline, error) {
	once, _ := p.baselines.LoadOrStore(strings.Join(scope, "\x00")+timeout.String(), sync.OnceValues(func() (*baseline, error) {
		task := p.newTask()
		task.Checks.Scope = scope
		checks, err := p.Grader.Green(ctx, p.Workspace, task, timeout)
		if task.Checks = checks; err != nil || !scoring.ScreensQuickly(task, checks.All.Guards[0]) {
			return &baseline{checks: checks}, err
		}
		task.Checks.Elapsed *= 4 // tracing slows the tests, so allow them more time
		coverage, err := p.Grader.Cover(ctx, p.Workspace, task)
		return &baseline{checks, byLine(coverage, checks.All.Guards)}, err
	}))
	return once.(func() (*baseline, error))()
}

// byLine turns coverage inside out. It returns nil if tracing broke the tests, since lines would then seem not to run.
func byLine(coverage model.Coverage, guards []string) map[string]map[int][]string {
	passes := map[string]bool{"": true}
	for _, test := range guards {
		passes[test] = true
	}
	tests, traced, broken := map[string]map[int][]string{}, 0, 0
	for _, test := range coverage {
		if !passes[test.Name] {
			continue
		}
		if traced++; test.Failed {
			broken++
		}
		for file, lines := range test.Lines {
			if tests[file] == nil {
				tests[file] = map[int][]string{}
			}
			for _, line := range lines {
				tests[file][line] = append(tests[file][line], test.Name)
			}
		}
	}
	if traced <= 1 && len(guards) > 1 || traced == 0 || 10*broken > traced {
		return nil
	}
	return tests
}

// batch is bugs that are screened in one job.
type batch struct {
	once    sync.Once
	bugs    []Bug
	results map[string]scoring.Caught
	err     error
}

// batchSize balances the cost of starting a job against the bugs that are screened and then not needed.
const batchSize = 24

// Expect says which bugs Task will be asked for next, so that many can be screened at once.
func (p *Planter) Expect(bugs []Bug) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = slices.Clone(bugs)
}

// screen runs a bug's covering tests, together with those of the expected bugs that share its baseline.
func (p *Planter) screen(ctx context.Context, base *baseline, bug Bug) (scoring.Caught, error) {
	p.mu.Lock()
	if p.batches == nil {
		p.batches = map[string]*batch{}
	}
	b := p.batches[bug.id]
	if b == nil {
		b = &batch{bugs: []Bug{bug}}
		p.batches[bug.id] = b
		for i, other := range p.expected[slices.Index(p.expected, bug)+1:] {
			// Every other bug is left for a second batch, which can run beside this one.
			if i%2 == 1 && len(b.bugs) < batchSize && p.batches[other.id] == nil && sameBaseline(base, bug, other) && base.screens(other) {
				b.bugs, p.batches[other.id] = append(b.bugs, other), b
			}
		}
	}
	p.mu.Unlock()
	b.once.Do(func() { b.results, b.err = p.screenAll(ctx, base, b.bugs) })
	return b.results[bug.id], b.err
}

// sameBaseline reports whether two bugs are known to have the same baseline.
func sameBaseline(base *baseline, a, b Bug) bool {
	return a.file == b.file || len(base.checks.Scope) == 0 || path.Ext(a.file) == ".go" && path.Dir(a.file) == path.Dir(b.file)
}

func (p *Planter) screenAll(ctx context.Context, base *baseline, bugs []Bug) (map[string]scoring.Caught, error) {
	task := p.newTask()
	task.Checks = base.checks
	variants := make([]scoring.Variant, len(bugs))
	for i, b := range bugs {
		variants[i] = scoring.Variant{Path: b.file, Start: b.edit.Start, End: b.edit.End, New: b.edit.New, Stages: [][]string{base.covering(b)}}
	}
	results, err := p.Grader.CatchEach(ctx, p.Workspace, task, variants)
	found := map[string]scoring.Caught{}
	for i, result := range results {
		found[bugs[i].id] = result
	}
	return found, err
}

var qualifier = regexp.MustCompile(`(?:^|[^\w.])([a-z]\w*)\.[A-Z]`)

// mayNotBuild reports whether a Go bug may break the build in a way that screening misses, because the original code stays
// beside it there. It may leave an import unused, or a function without a return.
func (p *Planter) mayNotBuild(bug Bug, task model.Task) bool {
	if p.Language != model.Go {
		return false
	}
	before, after := string(task.Solution[bug.file].Data), source.Code(bug.file, string(task.Tree.Files[bug.file].Data))
	for _, match := range qualifier.FindAllStringSubmatch(before[bug.edit.Start:bug.edit.End], -1) {
		if !regexp.MustCompile(`(?:^|[^\w.])` + match[1] + `\.`).MatchString(after) {
			return true
		}
	}
	// One file has type errors by itself, but only a rise in their number matters.
	alone := func(files model.Files) int {
		return source.GoTypeErrors(model.Workspace{Files: files}, path.Dir(bug.file))
	}
	return alone(task.Tree.Files) > alone(task.Solution)
}
