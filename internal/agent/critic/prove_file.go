package critic

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

var (
	// A test that reads the source could tell the work from the reference by its text alone.
	looksAtCode = regexp.MustCompile(`__file__|__code__|__doc__|\b(inspect|dis|linecache|subprocess|child_process|hasattr|ioutil)\b|` +
		`\bopen\(|\.read_(text|bytes)\(|\bos\.(ReadFile|ReadDir|Open|Stat|DirFS|stat|listdir|system|popen)|` +
		`"(os/exec|go/\w+|embed)"|runtime\.(Caller|FuncForPC)|readFile|include_(str|bytes)!|\bfs::`)
	// An unconditional failure at the top level of a test's body.
	failsByItself = regexp.MustCompile(`(?m)^(\t| {2}| {4})?(raise\b|throw\b|panic!?\(|assert (False|0)\s*(,|$)|pytest\.fail\(|t\.(Fatal|Error|Fail))|` +
		`^ {8}self\.fail\(|\*testing\.T\) \{ *(t\.(Fatal|Error|Fail)|panic\()`)
	ownMistake  = regexp.MustCompile(`NameError|ReferenceError|ImportError|ModuleNotFoundError|SyntaxError`)
	crash       = regexp.MustCompile(`(?m)^\s*(?:panic:|[\w.]*[a-z](?:Error|Exception)\b)`)
	packageLine = regexp.MustCompile(`(?m)^package \w+`)
)

// proveTest runs a finding's test file on the work, and then its failing tests on the reference, or else the starting tree.
func (p prover) proveTest(ctx context.Context, f *model.Finding) {
	subject := p.subjectOf(f)
	why := ""
	switch {
	case subject == "":
		why = "calls nothing that the project declares"
	case looksAtCode.MatchString(f.Proof):
		why = "reads files or looks at the code instead of running it"
	case failsByItself.MatchString(f.Proof):
		why = "fails whatever the work does"
	}
	if why != "" {
		p.settle(f, observation{unrunnable, "its test was not run, as it " + why}, unrunnable)
		return
	}
	file, tree := p.withProof(subject, f.Proof)
	// As in grading, ignore the work's changes to tests and test config.
	work := p.work.Only(func(name string) bool { return !scoring.IsTest(name) })
	task := model.Task{Checks: model.Checks{Scope: []string{file}}}
	task.Language = scoring.Language([]string{subject})
	survey, err := p.grader.Survey(ctx, tree.With(work), task, 0)
	onWork, failing := observeSurvey(survey, err)
	other := untried
	if onWork.status.fails() {
		task.Checks.Runner, task.Checks.All.Targets = survey.Runner, failing
		// Use Grade, which unlike Survey leaves nothing of the reference solution in the build cache.
		if grade, err := p.grader.Grade(ctx, tree, task, p.task.Solution, 0); err == nil && grade.Passed {
			other = passed
		} else if err == nil {
			other = failed
		}
	}
	if other != untried && !p.hasReference() && (p.callsStub(subject, f.Proof) || other == failed && p.callsNewCode(subject, f.Proof)) {
		other = unrunnable
	}
	p.settle(f, onWork, other)
}

// observeSurvey summarises a test run on the work, and returns the names of the tests that failed.
func observeSurvey(survey scoring.Survey, err error) (observation, []string) {
	if errors.Is(err, scoring.ErrNoTests) {
		return observation{unrunnable, "its test file holds no test that the runner finds"}, nil
	}
	if err != nil {
		return observation{untried, "its test could not be run: " + err.Error()}, nil
	}
	var failing []string
	status := differs
	for _, test := range survey.Tests {
		// A suite that did not build is listed too, but its name has no "::".
		if test.Status == model.Failed && strings.Contains(test.Name, "::") && !ownMistake.MatchString(test.Output) {
			failing = append(failing, test.Name)
			if crash.MatchString(strings.ReplaceAll(test.Output, "AssertionError", "")) {
				status = failed
			}
		}
	}
	switch {
	case len(failing) > 0:
		return observation{status, "its test was run by " + survey.Runner + ", and fails on the work"}, failing
	case survey.Failure != "":
		return observation{unrunnable, "its test does not build, load or run to its end"}, nil
	}
	return observation{passed, "its test was run by " + survey.Runner + ", and passes on the work"}, nil
}

// subjectOf returns a file whose code a finding's test uses, a changed one if it can, or "".
func (p prover) subjectOf(f *model.Finding) string {
	after := p.start.With(p.work)
	kinds := map[string]bool{}
	for file := range p.work {
		kinds[path.Ext(file)] = true
	}
	others := slices.DeleteFunc(after.Paths(), func(file string) bool { return !kinds[path.Ext(file)] })
	for _, file := range slices.Concat([]string{f.Path}, p.work.Paths(), others[:min(len(others), maxCallerSearch)]) {
		if source.Is(file) && !scoring.IsTest(file) && len(usedNames(after, file, f.Proof)) > 0 {
			return file
		}
	}
	return ""
}

// usedNames lists the names that file declares and that test calls without declaring them itself.
func usedNames(tree model.Workspace, file, test string) []string {
	called := map[string]bool{}
	for _, call := range calledName.FindAllStringSubmatch(source.Code(file, test), -1) {
		called[call[1]] = true
	}
	for _, own := range source.Parse(file, test).Symbols {
		delete(called, own.Name)
	}
	var names []string
	for _, symbol := range source.Parse(file, textOf(tree, file)).Symbols {
		if called[symbol.Name] {
			names = append(names, symbol.Name)
		}
	}
	return names
}

// callsNewCode reports whether a test calls something in a file that the work added to it.
func (p prover) callsNewCode(file, test string) bool {
	return len(usedNames(p.start, file, test)) < len(usedNames(p.start.With(p.work), file, test))
}

func (p prover) callsStub(file, test string) bool {
	return slices.ContainsFunc(usedNames(p.start, file, test), func(name string) bool {
		return isStub(p.start, nil, &model.Finding{Path: file, Call: name + "()"})
	})
}

// withProof adds a test for the source file named subject to the starting tree, where the test runner will find it.
func (p prover) withProof(subject, test string) (file string, tree model.Workspace) {
	dir, ext := path.Dir(subject), path.Ext(subject)
	layer := model.Files{}
	switch ext {
	case ".go":
		file = path.Join(dir, "school_proof_test.go")
		// Remove the package's other tests, whose names could clash with the new test's.
		for _, other := range p.start.Paths() {
			if path.Dir(other) == dir && strings.HasSuffix(other, "_test.go") {
				layer[other] = model.File{Deleted: true}
			}
		}
		if want := packageLine.FindString(textOf(p.start.With(p.work), subject)); packageLine.FindString(test) != want+"_test" {
			test = want + "\n" + packageLine.ReplaceAllString(test, "")
		}
	case ".py":
		file = path.Join(dir, "test_school_proof.py")
	case ".rs":
		crate, _, _ := strings.Cut("/"+subject, "/src/")
		file = path.Join(cmp.Or(strings.TrimPrefix(crate, "/"), "."), "tests", "school_proof.rs")
	case ".java":
		file = path.Join(source.JavaTestFolder(subject), "SchoolProofTest.java")
		test = source.FitJavaTest(file, test, textOf(p.start.With(p.work), subject))
	default:
		file = path.Join(dir, "school_proof.test"+ext)
	}
	layer[file] = model.File{Data: []byte(test + "\n")}
	return file, p.start.With(layer)
}
