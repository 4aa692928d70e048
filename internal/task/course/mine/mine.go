// Package mine turns commits that change code and tests into tasks.
package mine

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentschool/internal/code/edit"
	"agentschool/internal/code/source"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/secret"
	"agentschool/internal/task/classify"
	"agentschool/model"
	"agentschool/scoring"
)

// The reasons for rejecting a commit without running any test.
const (
	noTestsFlaw scoring.Flaw = "it changes no tests"
	noCodeFlaw  scoring.Flaw = "it changes no code"
	tooLarge    scoring.Flaw = "it changes too much for one task"
)

// Size limits for a commit. A larger change is a rewrite or a reformatting, which a commit message cannot specify.
const (
	maxLines = 800
	maxFiles = 25
)

// runTimeout limits one run of the affected tests, whose duration is not yet known.
const runTimeout = 2 * time.Minute

// Miner makes tasks from one project's commits. It is safe for concurrent use.
type Miner struct {
	Project repo.Project
	Trees   *repo.Trees
	Grader  *scoring.Grader
	// Tree and Today are the current working tree. Command is the project's own test command, if any.
	Tree    model.Tree
	Today   model.Workspace
	Command string
	// Statements holds, by commit, what to say in place of its message.
	Statements map[string]string
}

// Task turns a commit that passed Screen into a validated task with no course, which starts from the commit's parent.
// If the commit is unsuitable, the error wraps a scoring.Flaw.
func (m Miner) Task(ctx context.Context, r repo.Revision) (model.Task, error) {
	task, err := m.draft(ctx, r)
	if err != nil {
		return task, err
	}
	return m.finish(ctx, r, task, nil)
}

// finish validates a draft and describes it. tests names test files to run besides the hidden ones.
func (m Miner) finish(ctx context.Context, r repo.Revision, task model.Task, tests []string) (model.Task, error) {
	ws, err := m.Trees.Open(ctx, task.Tree)
	if err != nil {
		return task, err
	}
	code := task.Solution.Only(source.Is)
	task.Language = scoring.Language(code.Paths())
	if m.Command == "" {
		task.Checks.Scope = scope(ws, task, tests)
	}
	var start model.Grade
	if task.Checks, start, err = m.Grader.Confirm(ctx, ws, task, runTimeout); err != nil {
		return task, err
	}
	message, err := m.Project.Message(ctx, r)
	if err != nil {
		return task, err
	}
	message = cmp.Or(m.Statements[r.Hash], withoutTrailers(message))
	diff := edit.Diff(ws, code)
	task.Domain, task.Level = classify.Change(message, diff)
	writeStatement(ws, &task, message, diff, start)
	if task.Split = task.HashedSplit(); task.Split == model.ExamSplit && len(task.Marks) > 0 {
		task.Split = model.PracticeSplit
	}
	return task, nil
}

// Screen rejects a commit by the names and sizes of its changed files, without running anything.
func (m Miner) Screen(churn map[string]int) error {
	tests, files, lines := false, 0, 0
	for name, n := range churn {
		switch {
		case m.isTest(name):
			tests = tests || holdsCases(name)
		case source.Is(name):
			files, lines = files+1, lines+n
			tests = tests || path.Ext(name) == ".rs" // a Rust source file may contain tests
		}
	}
	switch {
	case files == 0:
		return noCodeFlaw
	case !tests:
		return noTestsFlaw
	case files > maxFiles || lines > maxLines:
		return tooLarge
	}
	return nil
}

func (m Miner) isTest(name string) bool {
	return scoring.IsTest(name) || scoring.IsTest(strings.TrimPrefix(name, m.Project.Dir+"/"))
}

// holdsCases tells tests and their data from runner config.
func holdsCases(name string) bool {
	return source.Is(name) || strings.Contains(name, "testdata/") || strings.Contains(name, "tests/")
}

// ID returns the id of a commit's task.
func ID(r repo.Revision) string {
	const length = 10
	return r.Hash[:length]
}

func (m Miner) newTask(r repo.Revision) model.Task {
	return model.Task{TaskInfo: model.TaskInfo{ID: ID(r), Kind: model.Code}, Command: m.Command, Hidden: model.Files{}, Solution: model.Files{}}
}

// draft builds a task that starts from the commit's parent. It splits the commit's changes into hidden tests
// and the reference solution.
func (m Miner) draft(ctx context.Context, r repo.Revision) (task model.Task, err error) {
	task = m.newTask(r)
	if task.Tree, err = m.Trees.Commit(ctx, m.Project, r.Parent); err != nil {
		return task, err
	}
	after, err := m.Trees.Commit(ctx, m.Project, r.Hash)
	if err != nil {
		return task, err
	}
	changes, err := m.Trees.Between(task.Tree, after)
	if err != nil {
		return task, err
	}
	for name, file := range changes {
		if m.isTest(name) || path.Ext(name) == ".rs" && strings.Contains(string(file.Data), "#[test]") {
			task.Hidden[name] = file
		}
		if !m.isTest(name) && !secret.Path(name) && path.Ext(name) != ".md" && path.Ext(name) != ".rst" {
			task.Solution[name] = file
		}
	}
	if len(task.Hidden) == 0 {
		return task, noTestsFlaw
	}
	entries, err := m.Trees.Entries(task.Tree.Base)
	if !slices.ContainsFunc(entries, func(e repo.Entry) bool { return path.Base(e.Path) == "go.mod" }) {
		task.Tree.Files = m.borrowedModule()
	}
	return task, err
}

var majorVersion = regexp.MustCompile(`(?m)^(module \S+)/v\d+\b`)

// borrowedModule returns the current go.mod and go.sum, for a commit that predates Go modules. It drops the
// module path's version suffix, which such a commit's imports lack.
func (m Miner) borrowedModule() model.Files {
	var files model.Files
	for _, name := range []string{"go.mod", "go.sum"} {
		name = path.Join(m.Project.Dir, name)
		if file, err := m.Today.Read(name); err == nil {
			files = files.With(model.Files{name: {Data: majorVersion.ReplaceAll(file.Data, []byte("$1"))}})
		}
	}
	return files
}

// scope limits test runs to the tests that the commit changes and the tests nearest to its code.
func scope(ws model.Workspace, task model.Task, tests []string) []string {
	changes := task.Solution.With(task.Hidden)
	after := ws.With(changes)
	maps.DeleteFunc(changes, func(name string, file model.File) bool {
		return file.Deleted || !holdsCases(name)
	})
	return scoring.Affected(after, append(changes.Paths(), tests...))
}
