package testgaps

import (
	"context"
	"path"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring"
)

// coverChange returns the coverage of the work. Tracing is slow, so the other tests are traced only if those near the targets
// leave a changed line unrun.
func coverChange(ctx context.Context, grader *scoring.Grader, req Request, changed lines) (model.Coverage, error) {
	after, near := req.Workspace.With(req.Work), req.Task
	near.Checks.Scope = scoring.ScopeOf(after, req.Task, req.Task.Checks.Visible.Targets)
	if len(req.Task.Checks.Visible.Targets) > 0 && len(near.Checks.Scope) > 0 && !slices.Equal(near.Checks.Scope, req.Task.Checks.Scope) {
		coverage, err := grader.Cover(ctx, after, near)
		ran, complete := linesRun(coverage, req, changed), true
		for file, numbers := range changed {
			complete = complete && ran[file] != nil && !slices.ContainsFunc(numbers, func(n int) bool { hit, isCode := ran[file][n]; return isCode && !hit })
		}
		if err != nil || complete {
			return coverage, err
		}
	}
	req.Task.Checks.Slow = nil
	return grader.Cover(ctx, after, req.Task)
}

// linesRun returns whether the tests ran each line of code in the changed Go and Python files. A file has no entry if no
// test in its language gave coverage.
func linesRun(coverage model.Coverage, req Request, changed lines) map[string]map[int]bool {
	measured := map[string]bool{}
	for _, test := range coverage {
		for file := range test.Lines {
			measured[path.Ext(file)] = true
		}
	}
	ran := map[string]map[int]bool{}
	for file := range changed {
		if !measured[path.Ext(file)] {
			continue
		}
		ran[file] = map[int]bool{}
		for _, line := range statements(file, string(req.Work[file].Data)) {
			ran[file][line] = slices.ContainsFunc(coverage, func(test model.TestCover) bool { return slices.Contains(test.Lines[file], line) })
		}
	}
	return ran
}

// noStatement matches the lines of a function that run nothing themselves, once comments and literals are masked.
var noStatement = lazy.Regexp(`^\s*(?:$|@|\W*$|[rbf]?["']|(?:async def|def|global|nonlocal|case|default|else|try|finally)\b|\} else \{|func .*[{(,]\s*$)`)

// statements lists the lines in a file's functions on which a statement begins.
func statements(file, text string) (found []int) {
	code := strings.Split(source.Code(file, text), "\n")
	for _, s := range source.Parse(file, text).Symbols {
		open := 0 // round and square brackets
		for n := s.From; n <= min(s.To, len(code)) && s.Kind == source.Function; n++ {
			line := code[n-1]
			if open == 0 && !noStatement().MatchString(line) {
				found = append(found, n)
			}
			open += strings.Count(line, "(") + strings.Count(line, "[") - strings.Count(line, ")") - strings.Count(line, "]")
			if path.Ext(file) == ".py" {
				open += strings.Count(line, "{") - strings.Count(line, "}")
			}
		}
	}
	return found
}
