// Package tap reads the Test Anything Protocol.
package tap

import (
	"cmp"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/run"
)

var (
	point   = lazy.Regexp(`^( *)(not )?ok\b(?: \d+)?(?: -)?(?: |$)(.*?)(?:\s*# *(?:((?i:skip|todo))|time=).*)?$`)
	plan    = lazy.Regexp(`(?m)^1\.\.\d+`)
	heading = lazy.Regexp(`^( *)# (Subtest: )?(.+)$`)
	version = lazy.Regexp(`(?m)^TAP version \d+`)
)

// Add adds the tests in a program's output to a report, and says whether the output is TAP.
func Add(report run.Report, names run.Numbering, output string, explain func(text string) run.Problem) bool {
	planned := plan().MatchString(output)
	if !planned && !version().MatchString(output) {
		return false
	}
	var subtests []string
	group := "" // tape's heading, under which each assertion is a point
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		if match := heading().FindStringSubmatch(line); match != nil && match[2] != "" {
			subtests = append(subtests[:min(len(subtests), len(match[1])/4)], match[3])
		} else if match != nil && match[1] == "" {
			group = match[3]
		}
		match := point().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		title := []string{match[3]}
		if len(subtests) > 0 {
			title = slices.Concat(subtests[:min(len(subtests), len(match[1])/4)], title)
		} else if group != "" && group != match[3] && isTape(lines) {
			title = []string{group, match[3]}
		}
		result := run.Result{Status: model.Passed}
		if match[4] != "" {
			result.Status = model.Skipped
		} else if match[2] != "" {
			result = run.Result{Status: model.Failed, Problem: explain(diagnostics(lines[i+1:], len(match[1])))}
		}
		report.Tests[names.Next("tap"+run.Separator+cmp.Or(strings.Join(title, " > "), "unnamed"))] = result
	}
	if !planned {
		report.Broken[run.Whole] = explain(run.Tail([]byte(output)))
	}
	return true
}

// isTape tells tape, whose comments are headings, from runners whose comments are only what tests printed.
func isTape(lines []string) bool {
	i := slices.IndexFunc(lines[:min(len(lines), 50)], version().MatchString)
	return i >= 0 && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "# ")
}

// diagnostics returns the indented lines or comments that follow a failure.
func diagnostics(rest []string, indent int) string {
	var said []string
	for _, line := range rest[:min(len(rest), 60)] {
		text := strings.TrimSpace(line)
		if text == "..." || point().MatchString(line) || !strings.HasPrefix(line, strings.Repeat(" ", indent+1)) && !strings.HasPrefix(text, "#  ") {
			break
		}
		if text != "---" {
			said = append(said, strings.TrimPrefix(line, "#"))
		}
	}
	return strings.Join(said, "\n")
}
