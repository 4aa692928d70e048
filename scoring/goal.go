package scoring

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"agentschool/internal/code/source"
	"agentschool/internal/code/workkind"
	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/run"
)

// FinalForGoal is Final, with the further checks that a live task's goal calls for. It sets Unproven if nothing shows that
// passing work did the task.
func (g *Grader) FinalForGoal(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	w := goalWork{grader: g, ws: ws, task: task, timeout: timeout}
	graded := Graded(ws, task, work)
	w.tests = graded.Only(func(name string) bool { return MayEditTest(ws, task, name) })
	w.code = graded.Only(func(name string) bool { _, isTest := w.tests[name]; return !isTest })
	grade, err := w.grade(ctx)
	grade.EditedTests = slices.DeleteFunc(w.tests.Paths(), func(name string) bool { _, err := ws.Read(name); return err != nil })
	return grade, err
}

func (w goalWork) grade(ctx context.Context) (model.Grade, error) {
	task := w.task
	if task.Checks.Goal == model.AddTests {
		return w.gradeNewTests(ctx)
	}
	grade, err := w.grader.Final(ctx, w.ws, task, w.code.With(w.tests), w.timeout)
	if err == nil && grade.Passed && len(w.tests) > 0 {
		grade, err = w.checkUpdates(ctx, grade)
	}
	grade.Unproven = len(task.Checks.All.Targets) == 0
	if err == nil && grade.Passed && grade.Unproven && task.Checks.Goal.KeepsBehaviour() {
		return w.checkRefactoring(ctx, grade)
	}
	return grade, err
}

// goalWork is the graded part of some work, divided into its code and the tests that its goal lets it edit.
type goalWork struct {
	grader      *Grader
	ws          model.Workspace
	task        model.Task
	code, tests model.Files
	timeout     time.Duration
}

// run runs the task's suites with files laid over the starting tree.
func (w goalWork) run(ctx context.Context, files model.Files) (run.Report, error) {
	report, err := w.grader.run(ctx, w.task.Checks.Suites, request(w.ws.With(files), w.task, nil, w.timeout))
	return report.Align(slices.Concat(w.task.Checks.All.Targets, w.task.Checks.All.Guards), nil), err
}

// refused turns a passing grade into a failure.
func refused(grade model.Grade, signature, why string) model.Grade {
	grade.Passed, grade.Score, grade.Signature, grade.Feedback = false, 0, signature, why
	return grade
}

// mayEdit reports whether an edit is graded.
func mayEdit(ws model.Workspace, task model.Task, name string, file model.File) bool {
	if decidesTests(ws, task, name) {
		return !file.Deleted && MayEditTest(ws, task, name)
	}
	return task.Checks.Goal != model.AddTests
}

// withRenames takes work whose inline tests were restored, and puts back the edits to them that only follow a rename.
func withRenames(task model.Task, work, restored model.Files) model.Files {
	if task.Checks.Goal != model.Rename || workkind.ProtectsTests(task.Statement) {
		return restored
	}
	for name, file := range work {
		if shape(name, string(file.Data), task.Statement) == shape(name, string(restored[name].Data), task.Statement) {
			restored[name] = file
		}
	}
	return restored
}

// MayEditTest reports whether a task's goal lets the work edit a file of tests. No goal opens runner config or the target
// that was written for the task, and only AddTests may add files.
func MayEditTest(ws model.Workspace, task model.Task, name string) bool {
	goal := task.Checks.Goal
	if goal == "" || name == task.Checks.TestFile || !decidesTests(ws, task, name) || discover.Within(name, run.Dir) {
		return false
	}
	holdsCases := gotest.HoldsTests(name) || holdsTests(name) || path.Ext(name) == ".rs" && path.Base(path.Dir(name)) == "tests"
	_, err := ws.Read(name)
	if goal == model.AddTests {
		return holdsCases || err != nil && strings.Contains("/"+name, "/testdata/")
	}
	return holdsCases && err == nil && !workkind.ProtectsTests(task.Statement)
}

// checkRefactoring decides whether passing guards prove a change that has no target. They do if they run the changed code.
func (w goalWork) checkRefactoring(ctx context.Context, grade model.Grade) (model.Grade, error) {
	changed := w.code.Only(func(name string) bool {
		return source.Is(name) && !slices.Equal(codeTokens(name, run.Text(w.ws, name)), codeTokens(name, string(w.code[name].Data)))
	})
	if len(changed) == 0 {
		grade.Feedback = "No code changed, so the tests show nothing about this work."
		return grade, nil
	}
	after := w.ws.With(w.code).With(w.tests)
	coverage, err := w.grader.Cover(ctx, after, w.task)
	if err != nil {
		return grade, err
	}
	unrun := map[string]bool{}
	for name, file := range changed {
		for _, d := range changedFunctions(name, run.Text(w.ws, name), string(file.Data)) {
			if len(coverage) > 0 && !runs(coverage, name, d) {
				unrun[d.Name] = true
			}
		}
	}
	if len(coverage) == 0 { // this runner gives no coverage, so see whether the tests miss the files at all
		for name := range changed {
			changed[name] = model.File{}
		}
		report, err := w.run(ctx, w.code.With(w.tests).With(changed))
		if err != nil {
			return grade, err
		}
		if !slices.ContainsFunc(w.task.Checks.All.Guards, func(test string) bool { return !isCheck(test) && !report.Passed(test) }) {
			unrun[strings.Join(changed.Paths(), ", ")] = true
		}
	}
	if len(unrun) > 0 {
		grade.Feedback = "No test runs " + strings.Join(slices.Sorted(maps.Keys(unrun)), ", ") + ", so nothing shows that its behaviour is kept. Add tests for it first."
		return grade, nil
	}
	grade.Unproven = false
	grade.Feedback = cmp.Or(grade.Feedback, "The tests run the changed code, and still pass. They cannot show that this is the change you asked for, so read the diff.")
	return grade, nil
}

// runs reports whether any test ran a line of a function's body.
func runs(coverage model.Coverage, file string, d source.Definition) bool {
	return slices.ContainsFunc(coverage, func(test model.TestCover) bool {
		return test.Name != "" && slices.ContainsFunc(test.Lines[file], func(line int) bool { return d.From <= line && line <= d.To })
	})
}

// functionsOf lists a file's outermost functions and methods.
func functionsOf(file, text string) []source.Definition {
	return slices.DeleteFunc(source.Definitions(file, text), func(d source.Definition) bool { return d.Kind != source.Function || d.Local })
}

// changedFunctions lists the functions of a file's new text whose code is not in its old text.
func changedFunctions(file, before, after string) []source.Definition {
	old := " " + strings.Join(codeTokens(file, before), " ") + " "
	lines := strings.Split(after, "\n")
	return slices.DeleteFunc(functionsOf(file, after), func(d source.Definition) bool {
		return strings.Contains(old, " "+strings.Join(codeTokens(file, strings.Join(lines[d.From-1:d.To], "\n")), " ")+" ")
	})
}
