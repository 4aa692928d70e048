package plant

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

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

// baselineFor runs the tests of a scope. The result is cached.
func (p *Planter) baselineFor(ctx context.Context, scope []string, timeout time.Duration) (*baseline, error) {
	once, _ := p.baselines.LoadOrStore(strings.Join(scope, "\x00")+timeout.String(), sync.OnceValues(func() (*baseline, error) {
		task := p.newTask()
		task.Checks.Scope = scope
		checks, err := p.Grader.Green(ctx, p.Workspace, task, timeout)
		if task.Checks = checks; err != nil || !scoring.ScreensQuickly(task, checks.All.Guards[0]) {
			return &baseline{checks: checks}, err
		}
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
	results map[string]screened
	err     error
}

// screened is what screening showed of a bug.
type screened struct {
	flaw scoring.Flaw
	// failed is a test that fails with the bug, and passes without it even when no other test has run. It is empty if the
	// tests depend on their order, so that only whole runs can be trusted.
	failed string
}

// Batches start small, so that the first tasks come soon, and double up to largestBatch.
const (
	firstBatch   = 16
	largestBatch = 128
)

// Expect says which bugs Task will be asked for next, so that many can be screened at once.
func (p *Planter) Expect(bugs []Bug) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = slices.Clone(bugs)
}

// screen runs a bug's covering tests, together with those of the expected bugs that share its baseline.
func (p *Planter) screen(ctx context.Context, base *baseline, bug Bug) (screened, error) {
	p.mu.Lock()
	if p.batches == nil {
		p.batches = map[string]*batch{}
	}
	b := p.batches[bug.id]
	if b == nil {
		b = &batch{bugs: []Bug{bug}}
		size := min(max(len(p.batches), firstBatch), largestBatch)
		p.batches[bug.id] = b
		for i, other := range p.expected[slices.Index(p.expected, bug)+1:] {
			// Go's compiler uses every core. For Python, the next bug starts a second batch that can run beside this one.
			ours := p.Language == model.Go && path.Dir(bug.file) == path.Dir(other.file) || p.Language != model.Go && i%2 == 1 && sameScope(base, bug, other)
			if ours && len(b.bugs) < size && p.batches[other.id] == nil && len(base.covering(other)) > 0 {
				b.bugs, p.batches[other.id] = append(b.bugs, other), b
			}
		}
	}
	p.mu.Unlock()
	b.once.Do(func() { b.results, b.err = p.screenAll(ctx, base, b.bugs) })
	return b.results[bug.id], b.err
}

// sameScope reports whether two bugs are known to share a baseline.
func sameScope(base *baseline, a, b Bug) bool {
	return a.file == b.file || len(base.checks.Scope) == 0
}

func (p *Planter) screenAll(ctx context.Context, base *baseline, bugs []Bug) (map[string]screened, error) {
	task := p.newTask()
	task.Checks = base.checks
	variants := make([]scoring.Variant, len(bugs))
	for i, b := range bugs {
		variants[i] = scoring.Variant{Path: b.file, Start: b.edit.Start, End: b.edit.End, New: b.edit.New, Stages: [][]string{base.covering(b)}}
	}
	results, err := p.Grader.Screen(ctx, p.Workspace, task, variants)
	if err != nil {
		return nil, err
	}
	var failed []string
	var controls []scoring.Variant
	for i, r := range results {
		if r.Failed != "" && !r.TimedOut && !slices.Contains(failed, r.Failed) {
			unchanged := scoring.Variant{Path: variants[i].Path, Start: variants[i].Start, End: variants[i].Start, Stages: [][]string{{r.Failed}}}
			failed, controls = append(failed, r.Failed), append(controls, unchanged)
		}
	}
	alone, err := p.Grader.Screen(ctx, p.Workspace, task, controls)
	if err != nil {
		return nil, err
	}
	found := map[string]screened{}
	for i, r := range results {
		switch control := slices.Index(failed, r.Failed); {
		case r.Broken:
			found[bugs[i].id] = screened{flaw: scoring.Unbuilt}
		case r.TimedOut:
			found[bugs[i].id] = screened{flaw: scoring.Endless}
		case r.Passed > 0:
			found[bugs[i].id] = screened{flaw: scoring.Missed}
		case control >= 0 && alone[control].Passed > 0:
			found[bugs[i].id] = screened{failed: r.Failed}
		}
	}
	return found, nil
}
