package shell

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/exams"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
)

// advisedKeys words the next steps that a key takes, and advisedCommands names those that the palette has.
var (
	advisedKeys = map[model.AdviceKind]string{
		model.UndoApply: "Press u to take it out again.", model.ApplyAll: "Press a to apply all of it.", model.RunLiveTask: "Press n for a new task.",
	}
	advisedCommands = map[model.AdviceKind]string{
		model.ReadPlan: "plan", model.ResumePlan: "plan", model.AuditPlan: "plan", model.AddInvariant: "invariant add", model.RemoveInvariant: "invariant",
		model.RemoveImport: "results imports", model.ImportCourse: "course import", model.PlantBugs: "course mutate",
		model.TrustProject: "trust", model.RunSetup: "setup", model.RunDoctor: "doctor",
	}
)

// Explain words an error with its next step.
func (s *Shell) Explain(err error) string { return s.Advise(err.Error(), core.AdviceOf(err)) }

var commandLine = regexp.MustCompile("`school ([^`]+)`")

// winningBar matches how a trial's summary states the evidence that it needs, which reads like a count of wins.
var winningBar = regexp.MustCompile(`, where (\d+) wins`)

// Advise adds a next step to a text, and words each command line in it that the dashboard has another way to do.
func (s *Shell) Advise(text string, advice model.Advice) string {
	text = commandLine.ReplaceAllStringFunc(winningBar.ReplaceAllString(text, " of the $1 needed"), func(quoted string) string {
		return cmp.Or(s.way(commandLine.FindStringSubmatch(quoted)[1]), quoted)
	})
	step := advisedKeys[advice.Kind]
	if way := s.way(advisedCommands[advice.Kind]); way != "" {
		step = "See " + way + "."
	}
	if step == "" {
		return text
	}
	return strings.TrimSuffix(text, ".") + ". " + step
}

// way names the command that a command line begins with, and the key that leads to it. It is empty if there is none.
func (s *Shell) way(line string) string {
	var best Command
	for _, c := range s.Commands {
		if strings.HasPrefix(line+" ", c.ID+" ") && len(c.ID) > len(best.ID) {
			best = c
		}
	}
	k := cmp.Or(best.Key, keys.Commands)
	if best.Tests {
		k = keys.Test
	}
	return look.If(best.ID != "", fmt.Sprintf("“%s” (press %s)", best.Name, k.Label()))
}

// Compared gives each measure of a comparison on a line, and then its advice.
func Compared(c model.Comparison) string {
	var lines []string
	for _, r := range exams.ComparisonRows(c) {
		lines = append(lines, fmt.Sprintf("%s: %s against %s on %s (%s, probably %s)", r.Measure, r.Mean, r.Against, words.Count(r.N, "task"), r.Verdict, r.Interval))
	}
	return strings.TrimSpace(strings.Join(append(lines, c.Advice), "\n"))
}
