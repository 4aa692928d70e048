package discover

import (
	"path"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/run"
	"agentschool/scoring/internal/shell"
)

var (
	testTarget = lazy.Regexp(`(?m)^(?:[\w .-]+ )?(test|tests|check)(?: [\w .-]+)?\s*:(?:[^=]|$)`)
	makeFolder = lazy.Regexp(`(?m)^g?make(?:\[\d+\])?: (?:(Entering|Leaving) directory '(.*)'|.*)$`)
	banner     = lazy.Regexp(`^[-*=>#]`) // a dry run prints $(info ...) among the commands
	recursion  = lazy.Regexp(`^(?:\S*/)?g?make\b`)
)

// addMakefiles dry-runs each `make test`, and takes from it the test runners' options and the checks, such as linters.
// If no known runner covers the tests, `make test` itself becomes the test command.
func (f *finder) addMakefiles() {
	var done []string
	for _, dir := range f.holding("Makefile", "makefile", "GNUmakefile") {
		target := ""
		for _, match := range testTarget().FindAllStringSubmatch(f.text(dir, "Makefile", "makefile", "GNUmakefile"), -1) {
			if target == "" || match[1] == "test" {
				target = match[1]
			}
		}
		if _, covered := above(done, dir); target == "" || covered {
			continue
		}
		near := slices.IndexFunc(f.suites, func(s model.Suite) bool { return Within(s.Dir, dir) })
		unclaimed := false
		for _, files := range f.unclaimed() {
			unclaimed = unclaimed || slices.ContainsFunc(files, func(file string) bool { return Within(file, dir) })
		}
		if _, enclosed := above(dirsOf(f.suites), dir); enclosed && near < 0 {
			continue // such as docs/Makefile
		}
		language := f.language(dir)
		natives, rest := f.sort(dir, recipe(f.DryRun(dir, target, language), dir))
		f.replace(natives)
		if len(natives) == 0 && (near < 0 || unclaimed && f.suites[near].Dir != dir) {
			line := model.SuiteCommand{Line: "make " + target, Role: model.TestCommand}
			suite := model.Suite{Runner: Make, Dir: dir, Language: language, Commands: []model.SuiteCommand{line}}
			for _, c := range rest {
				suite.Programs = append(suite.Programs, shell.Programs(c.Line)...)
			}
			f.suites, done = append(f.suites, suite), append(done, dir)
			continue
		}
		rest = slices.DeleteFunc(rest, func(c model.SuiteCommand) bool {
			// Drop steps that probably rerun tests which were already found, such as `tox` or `npm test`.
			return recursion().MatchString(c.Line) || banner().MatchString(c.Line) || c.Role == model.TestCommand && (len(natives) == 0 || runnerOf(c.Line) != "" || packageScript().MatchString(c.Line))
		})
		for i := range rest {
			rest[i].Role = model.CheckCommand
		}
		f.addChecks(dir, language, rest)
	}
}

var packageScript = lazy.Regexp(`\b(?:npm|pnpm|yarn)\b`)

func dirsOf(suites []model.Suite) []string {
	dirs := make([]string, len(suites))
	for i, suite := range suites {
		dirs[i] = suite.Dir
	}
	return slices.Sorted(slices.Values(dirs))
}

// recipe parses the output of `make -n`, run in dir, into steps. It follows make into other folders.
func recipe(output, dir string) []shell.Step {
	var steps []shell.Step
	entered, notes := []string{""}, makeFolder().FindAllStringSubmatch(output, -1)
	for i, lines := range makeFolder().Split(output, -1) {
		for _, step := range shell.Recipe(lines) {
			step.Dir = folder(path.Join(entered[len(entered)-1], step.Dir))
			steps = append(steps, step)
		}
		if i < len(notes) && notes[i][1] == "Entering" {
			entered = append(entered, strings.TrimPrefix(strings.TrimPrefix(notes[i][2], path.Join(run.Tree, dir)), "/"))
		} else if i < len(notes) && notes[i][1] == "Leaving" && len(entered) > 1 {
			entered = entered[:len(entered)-1]
		}
	}
	return steps
}

// replace uses the project's own commands in place of the default suites of the same folder and language.
func (f *finder) replace(natives []model.Suite) {
	for i, suite := range natives {
		same := func(s model.Suite) bool { return s.Dir == suite.Dir && s.Language == suite.Language }
		if at := slices.IndexFunc(f.suites, same); at >= 0 && !slices.ContainsFunc(natives[:i], same) {
			suite.Env = append(f.suites[at].Env, suite.Env...)
			f.suites[at] = suite
		} else if !slices.ContainsFunc(f.suites, func(s model.Suite) bool {
			return same(s) && slices.Equal(s.Args, suite.Args) && slices.Equal(s.Env, suite.Env)
		}) {
			f.suites = append(f.suites, suite)
		}
	}
}
