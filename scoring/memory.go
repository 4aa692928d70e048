package scoring

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// Memory keeps the results of a tree's tests before any work, so that a later command need not run them again. Work is
// always graded by a run of its own. Results last until the day ends, because a test may depend on the date.
type Memory struct {
	Folder string
	// Build identifies the program, whose runners may change.
	Build string
	// Stamp changes whenever something that a job sees outside its tree does. It is empty if that cannot be told.
	Stamp func(ctx context.Context, toolchain string, ws model.Workspace, programs ...string) string
}

// Remembering is New with a memory.
func Remembering(exec Exec, memory Memory) *Grader { return &Grader{exec: exec, memory: memory} }

// memo is the file that holds one result. It is empty for a result that cannot be kept.
type memo string

// memo returns the place for what running some suites on a tree gives. what tells kinds of run apart.
func (m Memory) memo(ctx context.Context, suites []model.Suite, ws model.Workspace, what ...any) memo {
	if m.Folder == "" || ws.Root == "" || ws.Checkout == "" {
		return ""
	}
	for _, suite := range suites {
		stamp := m.Stamp(ctx, suite.Language, folderOf(ws, suite).ws, suite.Programs...)
		if what = append(what, suite, stamp); stamp == "" {
			return ""
		}
	}
	return memo(filepath.Join(m.Folder, time.Now().Format(time.DateOnly), model.Hash(append(what, m.Build, ws.Root, ws.Files, ws.Checkout))))
}

func (m memo) load(into any) bool {
	data, err := os.ReadFile(string(m))
	return err == nil && json.Unmarshal(data, into) == nil
}

// save also deletes other days' results. It ignores errors, since a memo only saves time.
func (m memo) save(result any) {
	data, err := json.Marshal(result)
	today := filepath.Dir(string(m))
	if m == "" || err != nil || os.MkdirAll(today, 0o700) != nil {
		return
	}
	_ = renameio.WriteFile(string(m), data, 0o600)
	days, _ := os.ReadDir(filepath.Dir(today))
	for _, day := range days {
		if day.Name() < filepath.Base(today) {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(today), day.Name()))
		}
	}
}

// keptOutcome is an outcome as it is stored.
type keptOutcome struct {
	Suite   model.Suite
	Report  run.Report
	Sandbox string
	Elapsed time.Duration
}

// runBase is warmAndRun for a tree that holds no work. Unless the outcomes were recalled, keep is not nil, and stores them.
// The caller must first rule out that a failure was chance.
func (g *Grader) runBase(ctx context.Context, suites []model.Suite, req run.Request) (outcomes []outcome, keep func()) {
	memo := g.memory.memo(ctx, suites, req.Workspace, req.Scope, req.TestTimeout)
	var kept []keptOutcome
	if memo.load(&kept) {
		for _, k := range kept {
			outcomes = append(outcomes, outcome{suite: k.Suite, report: k.Report, sandbox: k.Sandbox, elapsed: k.Elapsed})
		}
		return outcomes, nil
	}
	outcomes = g.warmAndRun(ctx, suites, req)
	return outcomes, func() {
		// What the machine lacks may be installed by the next command, in a way that the stamp misses.
		if slices.ContainsFunc(outcomes, func(o outcome) bool {
			excused, _ := excuses(req.Workspace, o)
			return o.err != nil || o.hung() || len(o.report.Broken) > 0 || len(excused) > 0 || unusable(req.Workspace, o) != ""
		}) {
			return
		}
		for _, o := range outcomes {
			kept = append(kept, keptOutcome{o.suite, o.report, o.sandbox, o.elapsed})
		}
		memo.save(kept)
	}
}
