package scoring

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"agentschool/internal/code/mutate"
	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// mostBugs limits the bugs planted to grade new tests, since some runners need a whole run for each.
const mostBugs = 20

// gradeNewTests grades work that adds tests. They must pass, keep the existing tests, and catch at least half of the bugs
// planted in the code that they are for. The score is the share caught; some planted bugs change nothing that a test could see.
func (w goalWork) gradeNewTests(ctx context.Context) (model.Grade, error) {
	if len(w.tests) == 0 {
		return refused(model.Grade{}, "no new test", "The work adds no test. Only files of tests count for this task; edits to other files are dropped."), nil
	}
	for _, name := range w.tests.Paths() {
		e := testEdit{name, run.Text(w.ws, name), string(w.tests[name].Data)}
		if lost := missingFrom(values(name, e.after), values(name, e.before), ""); len(lost) > 0 {
			return refused(model.Grade{}, WeakenedTests, fmt.Sprintf("The edit to %s drops %s. Keep the existing tests as they are.", name, lost[0])), nil
		}
	}
	after := w.ws.With(w.tests)
	f := w.grader.find(ctx, after, w.task)
	for _, suite := range f.keep(f.owning(w.tests.Paths())).suites {
		if !slices.ContainsFunc(w.task.Checks.Suites, func(known model.Suite) bool { return sameSuite(known, suite) }) {
			w.task.Checks.Suites = append(slices.Clip(w.task.Checks.Suites), suite)
		}
	}
	outcomes := w.grader.runEach(ctx, w.task.Checks.Suites, request(after, w.task, nil, w.timeout))
	var sandbox string
	for _, o := range outcomes {
		if sandbox = o.sandbox; o.err != nil {
			return model.Grade{}, o.err
		}
	}
	report, checks := w.withNewTests(merge(outcomes))
	grade := judge(report, checks)
	switch grade.Sandbox = sandbox; {
	case !grade.Passed:
		grade.Score = 0
		return grade, nil
	case len(checks.All.Targets) == 0:
		return refused(grade, "no new test", "The test runner finds no new test in "+strings.Join(w.tests.Paths(), ", ")+"."), nil
	}
	w.task.Checks = checks
	return w.plantFor(ctx, grade)
}

// withNewTests returns checks whose targets are the tests that the work adds or extends.
func (w goalWork) withNewTests(report run.Report) (run.Report, model.Checks) {
	checks, want := w.task.Checks, w.task.Checks.All
	names := slices.Concat(want.Guards, want.Ignored, checks.Flaky)
	report = report.Align(names, nil)
	var extended []subject
	for name, file := range w.tests {
		for _, d := range changedFunctions(name, run.Text(w.ws, name), string(file.Data)) {
			extended = append(extended, subject{name, d})
		}
	}
	known, guards := set(names), set(want.Guards)
	for _, test := range report.Names() {
		grew := guards[test] && slices.ContainsFunc(extended, func(s subject) bool { return isDefinedBy(test, s.file, s.Definition) })
		if _, ran := report.Tests[test]; ran && (!known[test] || grew) && !isCheck(test) && report.Result(test).Status != model.Skipped {
			want.Targets = append(want.Targets, test)
		}
	}
	isTarget := set(want.Targets)
	want.Guards = slices.DeleteFunc(slices.Clone(want.Guards), func(test string) bool { return isTarget[test] })
	checks.All, checks.Visible = want, want
	return report, checks
}

// plantFor scores passing tests by the planted bugs that they catch.
func (w goalWork) plantFor(ctx context.Context, grade model.Grade) (model.Grade, error) {
	after, targets := w.ws.With(w.tests), w.task.Checks.All.Targets
	bugs := bugsIn(w.ws, w.subjects(), targets)
	// Tests that fail after a harmless edit read the source or are flaky, and would seem to catch every bug.
	harmless := model.Files{}
	for _, bug := range bugs {
		harmless[bug.Path] = model.File{Data: []byte(run.Text(w.ws, bug.Path) + "\n" + source.LineComment(bug.Path) + " unchanged\n")}
	}
	w.task.Checks.Suites, w.task.Checks.Scope = lenient(w.task.Checks.Suites), Affected(after, w.tests.Paths())
	control, err := w.run(ctx, w.tests.With(harmless))
	if err != nil {
		return grade, err
	}
	if i := slices.IndexFunc(targets, func(test string) bool { return !control.Passed(test) }); i >= 0 {
		return refused(grade, "unsteady test", targets[i]+" fails when only a comment is added to the code. Test what the code does, with the same result in every run."), nil
	}
	results, err := w.grader.Screen(ctx, after, w.task, bugs)
	if err != nil {
		return grade, err
	}
	caught, missed := 0, []string{}
	for i, result := range results {
		switch {
		case result.Broken:
		case result.Passed == 0:
			caught++
		default:
			missed = append(missed, describeBug(w.ws, bugs[i]))
		}
	}
	planted := caught + len(missed)
	if planted == 0 {
		grade.Unproven, grade.Feedback = true, "The new tests pass, but no bug could be planted in the code that they are for. Name its function or file in the task."
		return grade, nil
	}
	grade.Score, grade.Passed = 100*caught/planted, 2*caught >= planted
	grade.Feedback = fmt.Sprintf("The new tests catch %d of %d planted bugs.", caught, planted)
	if len(missed) > 0 {
		grade.Feedback += " They still pass when:\n" + strings.Join(missed[:min(len(missed), failuresShown)], "\n")
	}
	if !grade.Passed {
		grade.Signature = "tests miss bugs"
	}
	return grade, nil
}

// subject is a function, with its file.
type subject struct {
	file string
	source.Definition
}

var beforeSubject = lazy.Regexp(`(?is)^.*?\b(?:tests?|coverage)\b(?: cases?)?`)

// subjects lists the functions that the statement names, or else those of the files that it names. If it names neither, they
// are the functions that the new tests mention.
func (w goalWork) subjects() []subject {
	said := set(word().FindAllString(beforeSubject().ReplaceAllString(w.task.Statement, ""), -1))
	tested := map[string]bool{}
	for name, file := range w.tests {
		old := set(word().FindAllString(run.Text(w.ws, name), -1))
		for _, used := range word().FindAllString(string(file.Data), -1) {
			tested[used] = tested[used] || !old[used] || said[used]
		}
	}
	language := Language(w.tests.Paths())
	var all []subject
	for _, file := range w.ws.Paths() {
		if Language([]string{file}) == language && !decidesTests(w.ws, w.task, file) && !sample().MatchString(file) {
			for _, d := range functionsOf(file, source.WithoutRustTests(file, run.Text(w.ws, file))) {
				all = append(all, subject{file, d})
			}
		}
	}
	ownerNamed := func(s subject) bool {
		return slices.ContainsFunc(s.Owners, func(owner string) bool { return said[owner] })
	}
	fileNamed := func(s subject) bool { return said[strings.TrimSuffix(path.Base(s.file), path.Ext(s.file))] }
	for _, meant := range []func(subject) bool{
		func(s subject) bool { return said[s.Name] && ownerNamed(s) },
		func(s subject) bool { return said[s.Name] && fileNamed(s) },
		func(s subject) bool { return said[s.Name] && tested[s.Name] },
		func(s subject) bool { return said[s.Name] },
		ownerNamed,
		fileNamed,
		func(s subject) bool { return tested[s.Name] },
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(s subject) bool { return !meant(s) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

var (
	returned = lazy.Regexp(`(?m)^[ \t]+return ([^\n;]*[^\s;{(\[,\\]);?[ \t\r]*$`)
	// nothing is the value that stands for no result, in languages where any function may return it.
	nothing = map[string]string{model.Python: "None", model.JavaScript: "undefined"}
)

// bugsIn returns bugs to run the tests against. Every line of the subjects gets one before any gets a second.
func bugsIn(ws model.Workspace, subjects []subject, tests []string) []Variant {
	var bugs []Variant
	edits, turns, turnOf := map[string][]mutate.Edit{}, map[string]int{}, map[string]int{}
	key := func(v Variant) string { return fmt.Sprint(v.Path, v.Start, v.New) }
	for _, s := range subjects {
		if edits[s.file] == nil {
			text := run.Text(ws, s.file)
			edits[s.file] = mutate.Find(s.file, text)
			for _, at := range returned().FindAllStringSubmatchIndex(source.Code(s.file, text), -1) {
				if none := nothing[Language([]string{s.file})]; none != "" && none != text[at[2]:at[3]] {
					edits[s.file] = append(edits[s.file], mutate.Edit{Start: at[2], End: at[3], New: none, Line: 1 + strings.Count(text[:at[2]], "\n")})
				}
			}
		}
		for _, e := range edits[s.file] {
			if s.From <= e.Line && e.Line <= s.To {
				bug, line := Variant{Path: s.file, Start: e.Start, End: e.End, New: e.New, Stages: [][]string{tests}}, fmt.Sprint(s.file, e.Line)
				bugs, turnOf[key(bug)] = append(bugs, bug), turns[line]
				turns[line]++
			}
		}
	}
	slices.SortFunc(bugs, func(a, b Variant) int {
		return cmp.Or(turnOf[key(a)]-turnOf[key(b)], cmp.Compare(model.Hash(key(a)), model.Hash(key(b))))
	})
	return bugs[:min(len(bugs), mostBugs)]
}

func describeBug(ws model.Workspace, bug Variant) string {
	text := run.Text(ws, bug.Path)
	from := strings.LastIndexByte(text[:bug.Start], '\n') + 1
	rest, _, _ := strings.Cut(text[bug.End:], "\n")
	change := "is dropped"
	if line := strings.TrimSpace(text[from:bug.Start] + bug.New + rest); line != "" {
		change = "becomes `" + shorten(line) + "`"
	}
	return fmt.Sprintf("line %d of %s %s", 1+strings.Count(text[:from], "\n"), bug.Path, change)
}
