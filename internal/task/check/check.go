// Package check runs the checks that sleep has learned, on a change.
package check

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"agentschool/internal/code/source"
	"agentschool/internal/text/plain"
	"agentschool/model"
	"agentschool/scoring"
)

// Fires says where a rule's check finds fault with some work, or returns "". Only what the work adds is held against it.
func Fires(ctx context.Context, sandbox scoring.Exec, rule model.Guardrail, start model.Workspace, work model.Files) (string, error) {
	if rule.Check.Command == "" {
		return matches(rule, start, work)
	}
	if len(Code(rule.Language, work)) == 0 {
		return "", nil
	}
	failure, err := run(ctx, sandbox, rule, start.With(work))
	if failure == "" || err != nil {
		return "", err
	}
	if before, err := run(ctx, sandbox, rule, start); before != "" || err != nil {
		return "", err
	}
	return failure, nil
}

// Code returns the files that a check for a language reads: its source files, without tests. No language means all.
func Code(language string, files model.Files) model.Files {
	return files.Only(func(path string) bool {
		return source.Is(path) && !scoring.IsTest(path) && (language == "" || scoring.Language([]string{path}) == language)
	})
}

// Line is a line of code, numbered from 1.
type Line struct {
	Path, Text string
	Number     int
}

// Added returns the lines of code that work adds, without comments. A line that only moved within its file is not added.
func Added(language string, start model.Workspace, work model.Files) (added []Line) {
	for _, path := range Code(language, work).Paths() {
		old, _ := start.Read(path) // a new file has no old lines
		had := map[string]int{}
		for line := range strings.Lines(string(old.Data)) {
			had[strings.TrimSpace(line)]++
		}
		comment := source.LineComment(path)
		for i, line := range strings.Split(string(work[path].Data), "\n") {
			line = strings.TrimSpace(line)
			if had[line]--; had[line] < 0 && line != "" && (comment == "" || !strings.HasPrefix(line, comment)) {
				added = append(added, Line{path, line, i + 1})
			}
		}
	}
	return added
}

func matches(rule model.Guardrail, start model.Workspace, work model.Files) (string, error) {
	pattern, err := regexp.Compile(rule.Check.Pattern)
	if err != nil {
		return "", err
	}
	for _, line := range Added(rule.Language, start, work) {
		if pattern.MatchString(line.Text) {
			return fmt.Sprintf("%s:%d has %.200s", line.Path, line.Number, plain.Line(line.Text)), nil
		}
	}
	return "", nil
}

func run(ctx context.Context, sandbox scoring.Exec, rule model.Guardrail, ws model.Workspace) (failure string, err error) {
	r, err := sandbox.Run(ctx, model.Job{Workspace: ws, Toolchain: rule.Language, Argv: []string{"sh", "-c", rule.Check.Command}, Timeout: time.Minute})
	if err != nil || r.ExitCode == 0 || r.Limit != "" { // a command that was cut short has found nothing
		return "", err
	}
	return strings.TrimSpace(fmt.Sprintf("`%s` fails: %.600s", rule.Check.Command, plain.Text(string(r.Stdout)+string(r.Stderr)))), nil
}
