package scoring

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/run"
)

func isTestFile(name string) bool { return holdsTests(name) || gotest.HoldsTests(name) }

// compareTests finds the tests that the change removes, and those whose expectations it changes.
func (c *changeRuns) compareTests(now run.Report, tests *model.ChangeTests) {
	if c.stale == nil || now.Fatal != nil {
		return
	}
	old := merge(c.old)
	passed, without := passing(old), merge(c.without)
	// A test that still passes with the change's tests on the old code was lost to the change's code, and stays a guard.
	tests.Removed = slices.DeleteFunc(lost(passed, now), func(name string) bool { return without.Passed(name) && !hasInlineTests(c.ws, c.Code) })
	// A name that differs between the two runs of the old tests is random, so its absence shows nothing.
	again := merge(c.stale)
	paired := again.Align(passed, set(passed))
	tests.Removed = slices.DeleteFunc(tests.Removed, func(name string) bool { return again.Result(name).Status == model.Missing && paired.Passed(name) })
	isRemoved, stale := set(tests.Removed), again.Align(passed, nil)
	// A new test in the same file replaces a removed one only if it shows the new behaviour, by failing on the old code.
	rewritten := slices.DeleteFunc(passing(now), func(name string) bool {
		_, existed := old.Tests[name]
		return existed || without.Passed(name) && !hasInlineTests(c.ws, c.Code)
	})
	aligned := now.Align(passed, nil)
	for _, name := range passed {
		result := stale.Result(name)
		if result.Status != model.Failed || isCheck(name) || c.lacksGoneCode(result.Problem.Text) ||
			slices.ContainsFunc(stale.Failed(), func(part string) bool { return isPart(part, name) }) {
			continue
		}
		heir := slices.IndexFunc(rewritten, func(other string) bool { return groupOf(other) == groupOf(name) })
		switch {
		case isRemoved[name] && heir < 0:
			tests.Failures = append(tests.Failures, c.removal(name, result.Problem))
		case isRemoved[name]:
			rewritten = slices.Delete(rewritten, heir, heir+1)
			fallthrough
		case aligned.Passed(name):
			if e := c.expectation(name, result.Problem); !slices.ContainsFunc(tests.Expectations, func(other model.Expectation) bool {
				return other.Before == e.Before && other.After == e.After
			}) {
				tests.Expectations = append(tests.Expectations, e)
			}
		}
	}
	if len(tests.Removed) > 0 && !c.explainsRemoval(old, now) {
		for _, name := range slices.DeleteFunc(slices.Clone(tests.Removed), func(name string) bool { return !stale.Passed(name) }) {
			f := model.Failure{Kind: model.RemovedTest, What: "The change deletes or skips " + name + ", which passed, and keeps the code that it tests. Restore it."}
			f.Path, _ = locate(c.ws, c.files().Paths(), name)
			f.Command = commandFor(c.ws, c.stale, name)
			tests.Dropped = append(tests.Dropped, f)
		}
	}
}

// explainsRemoval reports whether the change adds a test, as a rename does, or removes code that tests may have been for.
func (c *changeRuns) explainsRemoval(old, now run.Report) bool {
	without := merge(c.without)
	isNew := func(name string) bool {
		// The old run may have left out the tests that are far from the change. So did the run without its code.
		_, near := without.Tests[name]
		return !isCheck(name) && !old.Passed(name) && (c.scope == nil || near || inBroken(without, name) || without.Fatal != nil)
	}
	return slices.ContainsFunc(passing(now), isNew) ||
		slices.ContainsFunc(c.Code.Paths(), func(file string) bool {
			return c.Code[file].Deleted ||
				slices.ContainsFunc(source.Parse(file, run.Text(c.ws, file)).Symbols, func(s source.Symbol) bool { return s.Name != "" && c.isGone(s.Name) })
		})
}

func groupOf(test string) string {
	suite, _, _ := strings.Cut(test, run.Separator)
	return suite
}

func (c *changeRuns) removal(test string, problem run.Problem) model.Failure {
	f := model.Failure{Kind: model.RemovedTest, What: "The change deletes or skips " + test + ", which fails on its code:\n" + clip(shorten(problem.Text), failureLimit)}
	f.Command = commandFor(c.ws, c.stale, test)
	if f.Path, _ = locate(c.ws, c.files().Paths(), test); f.Path != "" {
		f.What += "\nRestore it in " + f.Path + " before you run it."
	}
	return f
}

// lost returns the tests in passed that the later run skipped or does not have. It leaves out tests in a suite that
// failed to load.
func lost(passed []string, later run.Report) []string {
	later = later.Align(passed, nil)
	return slices.DeleteFunc(slices.Clone(passed), func(name string) bool {
		status := later.Result(name).Status
		return status == model.Passed || status == model.Failed || isCheck(name) || inBroken(later, name)
	})
}

// withOldTests returns the change's code without its edits to tests. The files and functions that it removes are put
// back, so that their tests pass, and do not keep the other tests in the same file or package from loading.
func (c *changeRuns) withOldTests() model.Files {
	code := c.codeWithOldTests()
	layer := code.Only(func(name string) bool { return !code[name].Deleted || c.declaredElsewhere(name) })
	for name, file := range layer {
		old := run.Text(c.ws, name)
		if file.Deleted || !slices.Contains([]string{".go", ".py"}, path.Ext(name)) {
			continue
		}
		lines := strings.SplitAfter(old, "\n")
		for _, s := range source.Parse(name, old).Symbols {
			if s.Kind == source.Function && len(s.Within) == 0 && c.isGone(s.Name) {
				file.Data = slices.Concat(file.Data, []byte("\n"+strings.Join(lines[s.From-1:min(s.To, len(lines))], "")))
			}
		}
		layer[name] = file
	}
	return layer
}

// declaredElsewhere reports whether some of a deleted file's code has moved to another file.
func (c *changeRuns) declaredElsewhere(file string) bool {
	return slices.ContainsFunc(source.Parse(file, run.Text(c.ws, file)).Symbols, func(s source.Symbol) bool { return s.Name != "" && !c.isGone(s.Name) })
}

// isGone reports whether the changed code had a name, and no longer has.
func (c *changeRuns) isGone(name string) bool {
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	had := false
	for file, now := range c.Code {
		if word.MatchString(source.Code(file, string(now.Data))) {
			return false
		}
		had = had || word.MatchString(run.Text(c.ws, file)) || now.Deleted && word.MatchString(file)
	}
	return had
}

// undefinedName matches the name in an error about code that does not exist.
var undefinedName = lazy.Regexp(`(?:name|attribute|keyword argument|[Mm]odule named|export named) '(?:[\w.]*\.)?(\w+)'|(\w+)\)? is not (?:defined|a function|a constructor)|` +
	`Cannot find module '[^']*?([\w-]+)(?:\.\w+)?'`)

// lacksGoneCode reports whether a test failed because it uses code that the change removes.
func (c *changeRuns) lacksGoneCode(problem string) bool {
	return slices.ContainsFunc(undefinedName().FindAllStringSubmatch(problem, -1), func(m []string) bool { return c.isGone(strings.Join(m[1:], "")) })
}

// expectation shows the lines that the change replaces in a test. If it replaces none there, they are the first that it
// replaces in the test's file, such as rows of a table.
func (c *changeRuns) expectation(test string, problem run.Problem) model.Expectation {
	e := model.Expectation{Test: test, Before: "passes", After: "its old version fails: " + clip(shorten(problem.Text), failureLimit)}
	file, line := locate(c.ws, c.files().Paths(), test)
	if file == "" {
		return e
	}
	old, now := run.Text(c.ws, file), string(c.files()[file].Data)
	edits := slices.DeleteFunc(udiff.Lines(old, now), func(edit udiff.Edit) bool { return edit.Start == edit.End || edit.New == "" })
	if e.Path = file; len(edits) == 0 {
		return e
	}
	edit := edits[max(0, slices.IndexFunc(edits, func(edit udiff.Edit) bool { return strings.Count(old[:edit.End], "\n") >= line }))]
	squeezed := func(text string) string { return clip(strings.Join(strings.Fields(text), " "), lineLimit) }
	e.Before, e.After = squeezed(old[edit.Start:edit.End]), squeezed(edit.New)
	head, _, _ := strings.Cut(now, edit.New)
	e.Line = 1 + strings.Count(head, "\n")
	return e
}

// locate finds where among the files a test is written, by its function's name or the end of its title.
func locate(ws model.Workspace, files []string, test string) (file string, line int) {
	suite, title, _ := strings.Cut(test, run.Separator)
	if i := strings.IndexAny(title, "[/"); i > 0 && !strings.Contains(title[:i], " ") {
		title = title[:i]
	}
	words := strings.FieldsFunc(title, func(r rune) bool { return r == ' ' || !strings.Contains(title, " ") && (r == '.' || r == ':') })
	named := func(file string) int {
		return strings.Count(suite, strings.TrimSuffix(path.Base(file), path.Ext(file)))
	}
	files = slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return cmp.Compare(named(b), named(a)) })
	for i := range words {
		wanted := regexp.MustCompile(`(?:\b(?:def|func|fn|void) |["'\x60])` + regexp.QuoteMeta(strings.Join(words[i:], " ")) + `["'\x60(]`)
		for _, file := range files {
			text := run.Text(ws, file)
			if found := wanted.FindStringIndex(text); found != nil {
				return file, 1 + strings.Count(text[:found[0]], "\n")
			}
		}
	}
	return "", 0
}
