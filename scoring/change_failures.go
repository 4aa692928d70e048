package scoring

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/run"
	"agentschool/scoring/internal/shell"
)

const maxFailures = 10

var errorPlace = lazy.Regexp(`(?m)^(?:at )?([^\s:]+):(\d+):`)

// failures lists what failed in a grade, each with the command that shows it.
func (c *changeRuns) failures(judged []outcome, report run.Report, grade model.Grade, ignored []string) []model.Failure {
	tree := c.ws.With(c.files())
	broke := faults(report, ignored)
	var found []model.Failure
	for _, problem := range broke {
		i := slices.IndexFunc(judged, func(o outcome) bool { return slices.Contains(faults(o.report, ignored), problem) })
		suite := judged[max(i, 0)].suite
		f := model.Failure{Kind: model.FailedTest, What: clip(shorten(problem.Text), feedbackLimit), Command: inFolder(suite, "")}
		if at := errorPlace().FindStringSubmatch(problem.Text); at != nil && run.Text(tree, path.Join(suite.Dir, at[1])) != "" {
			f.Path = path.Join(suite.Dir, at[1])
			f.Line, _ = strconv.Atoi(at[2]) // it is digits
		}
		found = append(found, f)
	}
	var files []string
	for _, test := range grade.Tests {
		problem := report.Result(test.Name).Problem
		if test.Status == model.Passed || len(found) >= maxFailures || len(broke) > 0 && (problem.Text == "" || slices.Contains(broke, problem)) ||
			!hasWords(problem) && slices.ContainsFunc(report.Failed(), func(part string) bool { return isPart(part, test.Name) }) {
			continue
		}
		if files == nil {
			files = slices.DeleteFunc(tree.Paths(), func(name string) bool { return !isTestFile(name) })
		}
		f := model.Failure{Kind: model.FailedTest, What: failure(test, problem).Text, Command: commandFor(tree, judged, test.Name)}
		f.Path, f.Line = locate(tree, files, test.Name)
		found = append(found, f)
	}
	return found
}

// commandFor returns the command that runs one test or, if its runner has no plain way to name it, its suite.
func commandFor(ws model.Workspace, outcomes []outcome, test string) string {
	suite := outcomes[max(0, slices.IndexFunc(outcomes, func(o outcome) bool { return o.report.Result(test).Status != model.Missing }))].suite
	group, name, _ := strings.Cut(strings.TrimPrefix(test, suite.Prefix), run.Separator)
	function := name[:strings.IndexAny(name+"[", "[/")]
	if isCheck(test) || isCommand(test) || function == "" || len(suite.Commands) > 0 {
		return inFolder(suite, "")
	}
	var words []string
	switch suite.Runner {
	case discover.GoTest:
		options := slices.DeleteFunc(slices.Clone(suite.Args), func(arg string) bool { return strings.HasPrefix(arg, "./") })
		words = slices.Concat([]string{"go", "test"}, options, []string{"-run", "^" + regexp.QuoteMeta(function) + "$", group})
	case discover.Pytest:
		// The group is the module's dotted path, and then any classes.
		paths, parts := folderOf(ws, suite).inside().Paths(), strings.Split(group, ".")
		for i := range parts {
			if file := strings.Join(parts[:i+1], "/") + ".py"; slices.Contains(paths, file) && strings.HasPrefix(function, "test") {
				words = []string{"python3", "-m", "pytest", strings.Join(slices.Concat([]string{file}, parts[i+1:], []string{function}), "::")}
			}
		}
	case discover.Unittest:
		if len(suite.Args) == 0 && strings.Contains(function, ".") {
			words = []string{"python3", "-m", "unittest", group + "." + function}
		}
	}
	if words == nil {
		return inFolder(suite, "")
	}
	return inFolder(suite, shell.Join(slices.Concat(suite.Env, words)))
}

// inFolder returns a command that runs in a suite's folder. The default is the suite's own command.
func inFolder(suite model.Suite, command string) string {
	if command = cmp.Or(command, CommandOf(suite)); suite.Dir != "" {
		return "cd " + shell.Quote(suite.Dir) + " && " + command
	}
	return command
}
