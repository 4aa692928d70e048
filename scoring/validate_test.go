package scoring_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

type execFunc func(context.Context, model.Job) (model.JobResult, error)

func (f execFunc) Run(ctx context.Context, job model.Job) (model.JobResult, error) {
	return f(ctx, job)
}

func pyTests(bodies ...string) texts {
	text := "import os, unittest, calc\nclass T(unittest.TestCase):\n"
	for i, body := range bodies {
		text += "    def test_" + string(rune('a'+i)) + "(self): assert " + body + "\n"
	}
	return texts{"test_calc.py": text}
}

func TestInvalidTasksSayWhy(t *testing.T) {
	t.Parallel()
	needPython(t)
	grader := scoring.New(sandboxtest.New(t))
	tree, solution := texts{"calc.py": "n = 1"}, texts{"calc.py": "n = 2"}
	for why, task := range map[string]model.Task{
		"no tests were found":           newTask(tree, nil, solution),
		"no test fails before the work": newTask(tree, pyTests("calc.n > 0"), solution),
		"does not pass:\nT.test_b":      newTask(tree, pyTests("calc.n == 2", "calc.n == 3"), solution),
		"does not pass:\nSyntaxError":   newTask(tree, pyTests("calc.n == 2"), texts{"calc.py": "n ="}),
		"did not run to their end":      newTask(tree, pyTests("calc.n == 2"), texts{"calc.py": "import os; os._exit(0)"}),
	} {
		if _, err := grader.Validate(t.Context(), open(task), task, 0); !errors.Is(err, scoring.ErrInvalidTask) || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want an invalid task with %q", err, why)
		}
	}
}

func TestARepositoryMayHaveTestsThatAlwaysFail(t *testing.T) {
	t.Parallel()
	needPython(t)
	grader := scoring.New(sandboxtest.New(t))
	task := newTask(texts{"calc.py": "n = 1", "test_optional.py": "import absent"}, pyTests("calc.n == 2", "False"), texts{"calc.py": "n = 2"})
	ws := model.Workspace{Root: t.TempDir(), Files: task.Tree.Files}
	var err error
	if task.Checks, err = grader.Validate(t.Context(), ws, task, 0); err != nil || len(task.Checks.All.Ignored) != 2 {
		t.Fatalf("got %+v, %v", task.Checks, err)
	}
	if grade, err := grader.Grade(t.Context(), ws, task, task.Solution, 0); err != nil || !grade.Passed {
		t.Errorf("the reference got %+v, %v", grade, err)
	}
	task.Hidden = model.TextFiles(pyTests("calc.n == 2", "calc.n == 1"))
	if _, err := grader.Validate(t.Context(), ws, task, 0); !errors.Is(err, scoring.ErrInvalidTask) {
		t.Errorf("a reference that breaks a test gave %v", err)
	}
}

func TestFlakyTestsAreDropped(t *testing.T) {
	t.Parallel()
	needPython(t)
	box, jobs := sandboxtest.New(t), 0
	grader := scoring.New(execFunc(func(ctx context.Context, job model.Job) (model.JobResult, error) {
		if jobs++; jobs == 3 {
			job.Env = append(job.Env, "UNLUCKY=1")
		}
		return box.Run(ctx, job)
	}))
	task := newTask(texts{"calc.py": "n = 1"}, pyTests("calc.n == 2", "'UNLUCKY' not in os.environ"), texts{"calc.py": "n = 2"})
	checks, err := grader.Validate(t.Context(), open(task), task, 0)
	if err != nil || !slices.Equal(checks.Flaky, []string{"test_calc::T.test_b"}) || len(checks.All.Targets) != 1 || len(checks.All.Guards) != 0 || jobs != 4 {
		t.Errorf("got %+v, %v after %d jobs", checks, err, jobs)
	}
}

func TestOnlyACompileWithoutSecretsIsTrusted(t *testing.T) {
	var jobs []model.Job
	grader := scoring.New(execFunc(func(_ context.Context, job model.Job) (model.JobResult, error) {
		jobs = append(jobs, job)
		return model.JobResult{}, nil
	}))
	task := goTask()
	for range 2 {
		if _, err := grader.Validate(t.Context(), open(task), task, 0); !errors.Is(err, scoring.ErrInvalidTask) {
			t.Errorf("runs without output gave %v", err)
		}
	}
	jobs, again := jobs[:len(jobs)/2], jobs[len(jobs)/2+1]
	warm := jobs[0]
	if !warm.Trusted || !slices.Contains(warm.Argv, "-exec=true") || slices.Contains(warm.Workspace.Paths(), "edges_test.go") {
		t.Errorf("the first job is %v on %v", warm.Argv, warm.Workspace.Paths())
	}
	if slices.ContainsFunc(jobs[1:], func(job model.Job) bool { return job.Trusted }) {
		t.Error("a job that runs tests is trusted")
	}
	if !slices.EqualFunc(jobs[1].Workspace.Paths(), again.Workspace.Paths(), func(a, b string) bool {
		return string(jobs[1].Workspace.Files[a].Data) == string(again.Workspace.Files[b].Data)
	}) || slices.Equal(jobs[1].Env, again.Env) {
		t.Error("sentinels must change between runs, and their source must not")
	}
}

func TestWarmingCompilesAndRunsNothing(t *testing.T) {
	t.Parallel()
	box, stop := sandboxtest.New(t), errors.New("stop")
	var warm model.JobResult
	grader := scoring.New(execFunc(func(ctx context.Context, job model.Job) (_ model.JobResult, err error) {
		warm, err = box.Run(ctx, job)
		return warm, errors.Join(err, stop)
	}))
	task := goTask() // its visible tests fail if they run
	_, err := grader.Validate(t.Context(), open(task), task, 0)
	if !errors.Is(err, stop) || warm.ExitCode != 0 || strings.Count(string(warm.Stdout), "ok ") != 2 {
		t.Errorf("got %v, exit %d:\n%s%s", err, warm.ExitCode, warm.Stdout, warm.Stderr)
	}
}

func TestOurFaultsAreErrors(t *testing.T) {
	task := hiddenOnlyTask()
	for name, exec := range map[string]execFunc{
		"no python": func(context.Context, model.Job) (model.JobResult, error) {
			return model.JobResult{}, model.ErrNoToolchain
		},
		"no pytest": func(context.Context, model.Job) (model.JobResult, error) {
			return model.JobResult{ExitCode: 1, Stderr: []byte("ModuleNotFoundError: No module named 'pytest'")}, nil
		},
	} {
		if _, err := scoring.New(exec).Validate(t.Context(), open(task), task, 0); !errors.Is(err, model.ErrNoToolchain) || errors.Is(err, scoring.ErrInvalidTask) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := scoring.New(nil).Grade(t.Context(), open(task), task, nil, 0); err == nil {
		t.Error("a task that was never validated got a grade")
	}
}

func TestOnceARunHasEndedNoTestOfAMinedCommitMayHangForLong(t *testing.T) {
	t.Parallel()
	needPython(t)
	task := newTask(texts{"m.py": "N = 1\n"},
		texts{"test_m.py": "import unittest, m\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(m.N, 2)\n"}, texts{"m.py": "N = 2\n"})
	box, limited := sandboxtest.New(t), false
	grader := scoring.New(execFunc(func(ctx context.Context, job model.Job) (model.JobResult, error) {
		limited = slices.Contains(job.Env, "SCHOOL_TEST_SECONDS=10")
		return box.Run(ctx, job)
	}))
	for _, want := range []bool{false, true} {
		if _, _, err := grader.Confirm(t.Context(), open(task), task, 30*time.Second); err != nil || limited != want {
			t.Errorf("limited: %t, want %t; %v", limited, want, err)
		}
	}
}
