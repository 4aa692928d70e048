package mine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"agentschool/model"
)

// writeStatement sets a task's statement, and marks the task if the statement is vague or gives the answer away.
// start is the grade of the starting tree.
func writeStatement(ws model.Workspace, task *model.Task, message, diff string, start model.Grade) {
	task.Statement = cmp.Or(message, "Make the tests pass.")
	if givesAway(message, diff) {
		task.Marks = append(task.Marks, model.GivesAway)
	}
	names := signatures(ws, *task)
	if names != "" {
		task.Statement += "\n\nThe tests use these new or changed declarations:\n\n" + names
	}
	if !vague(message, names != "") {
		return
	}
	task.Statement += "\n\nUntil this is done, the tests say:\n\n" + start.Feedback
	// The task is not vague if a failing test shows a wrong result. A build error or a missing name says too little.
	if !slices.ContainsFunc(start.Tests, showsResult) {
		task.Marks = append(task.Marks, model.Vague)
	}
}

var missingName = regexp.MustCompile(`^(AttributeError|ImportError|ModuleNotFoundError|NameError)|is not a function`)

func showsResult(t model.TestResult) bool {
	return t.Target && t.Status == model.Failed && t.Output != "" && !missingName.MatchString(t.Output)
}

var (
	trailer = regexp.MustCompile(`(?im)^[ \t]*(?:(?:[a-z]+-)+(?:by|id|to|on|url|with|bug|result): .*|cc: .*|\(cherry picked from .*|` +
		`(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?|refs?|see|link|bug):? +(?:[\w./-]*#\d+|https?://\S+)\.?)[ \t]*$`)
	blankLines = regexp.MustCompile(`\n{3,}`)
)

// withoutTrailers removes the lines of a commit message's body that name people, reviews and tickets.
func withoutTrailers(message string) string {
	subject, body, _ := strings.Cut(strings.ReplaceAll(message, "\r\n", "\n"), "\n")
	return strings.TrimSpace(blankLines.ReplaceAllString(subject+"\n"+trailer.ReplaceAllString(body, ""), "\n\n"))
}

var (
	word      = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
	token     = regexp.MustCompile(`[\pL\pN_]+|[-+*/%<>=!&|]+`)
	reference = regexp.MustCompile(`https?://\S+|#\d+`)
	// filler words say that something changed, but not what.
	filler = setOf(strings.Fields(`a an the and or of to in on for with from by at as is are be it its this that some more few when not no
		fix fixes fixed fixing bug bugs issue issues add adds added adding update updates updated updating change changes changed
		improve improved improvements refactor refactoring clean cleanup up minor small misc various wip typo tweak tweaks
		test tests testing unit code edge case cases review comments comment feedback address pr merge support use make
		prepare release version v implement implementation better handle handling properly correct feat chore`))
)

func setOf(words []string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, w := range words {
		set[w] = true
	}
	return set
}

// vague reports whether a message has too few meaningful words. Fewer are needed if the statement lists signatures.
func vague(message string, signatures bool) bool {
	words := word.FindAllString(strings.ToLower(reference.ReplaceAllString(message, "")), -1)
	telling := len(setOf(slices.DeleteFunc(words, func(w string) bool { return filler[w] })))
	return telling == 0 || telling < 3 && !signatures
}

// givesAway reports whether a commit message reveals the fix: it quotes a third of the lines that the diff adds, or names both
// the old and the new text of a small replacement.
func givesAway(message, diff string) bool {
	var added, removed []string
	said := " " + strings.Join(token.FindAllString(message, -1), " ") + " "
	lines, quoted := 0, 0
	for line := range strings.Lines(diff) {
		tokens := token.FindAllString(line[1:], -1)
		text := strings.TrimSpace(line[1:])
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "), strings.HasPrefix(text, "//"), strings.HasPrefix(text, "#"):
		case line[0] == '-':
			removed = append(removed, tokens...)
		case line[0] == '+':
			added = append(added, tokens...)
			if len(tokens) >= 3 {
				if lines++; strings.Contains(said, " "+strings.Join(tokens, " ")+" ") {
					quoted++
				}
			}
		}
	}
	// named reports whether side has tokens that other lacks, and the message contains them all.
	named := func(side, other []string) bool {
		own := slices.DeleteFunc(slices.Clone(side), func(t string) bool { return slices.Contains(other, t) })
		return len(own) > 0 && !slices.ContainsFunc(own, func(t string) bool { return !strings.Contains(said, " "+t+" ") })
	}
	return quoted > 0 && 3*quoted >= lines || lines <= 3 && named(added, removed) && named(removed, added)
}
