// Package pullrequest writes the review of a change for a pull request: as Markdown, and as GitHub annotations.
// Text from code, tests and models is never read as markup or as a command.
package pullrequest

import (
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/report/words"
	"agentschool/internal/text/plain"
	"agentschool/model"
)

// maxMarkdown keeps a review within the 65,536 characters of a GitHub comment.
const maxMarkdown = 60_000

// Markdown returns a review as a comment or a job summary.
func Markdown(r model.ChangeReview) string {
	blocks := []string{"## School review", "**" + words.ChangeVerdict(r).Text + "**"}
	add := func(title string, body ...string) {
		if body = slices.DeleteFunc(body, func(block string) bool { return block == "" }); len(body) > 0 {
			blocks = slices.Concat(blocks, []string{"### " + title}, body)
		}
	}
	var failures []string
	for _, f := range r.Failures {
		if f.Kind == model.FailedTest { // the other commands need the database of the machine that ran the review
			f.What += "\n\n$ " + f.Command
		}
		failures = append(failures, fenced(f.What))
	}
	add("Seen to fail", failures...)
	if len(r.Failures) == 0 {
		add("Objections", fenced(strings.Join(r.Objections, "\n")))
	}
	add("Could not be run", fenced(r.Outage))
	add("Not checked, as time ran out", list(r.Unchecked))
	add("Differences in behaviour", table(r))
	add("Tests", fenced(text(words.ChangeTests(r.Tests))))
	add("Removed tests", list(r.RemovedTests))
	add("Invariants", fenced(text(words.Invariants(r.Invariants))))
	add("Flags", list(r.Flags))
	var reviews []string
	for _, review := range r.Reviews {
		review.Differences, review.Unexplained, review.Unchecked = nil, nil, nil
		section := words.Review(review, words.Detail{})
		reviews = append(reviews, fenced(section.Title+"\n"+text(section.Lines)))
	}
	add("Critics", reviews...)
	var out strings.Builder
	for _, block := range blocks {
		if out.Len()+len(block) > maxMarkdown {
			block = "_Left out for length._"
		}
		out.WriteString(block + "\n\n")
	}
	return strings.TrimSpace(out.String())
}

func table(r model.ChangeReview) string {
	if len(r.Differences) == 0 {
		return ""
	}
	rows := []string{"| Call | Before | After | Where | Remark |", "|---|---|---|---|---|"}
	calls := 0
	for _, d := range r.Differences {
		where, number := d.Path, ""
		if d.Kind != model.ChangedExpectation { // as for keep-test
			calls++
			number = fmt.Sprint(calls, ". ")
		}
		if d.Line > 0 {
			where += fmt.Sprint(":", d.Line)
		}
		cells := []string{number + code(d.Call), code(d.Before), code(d.After), code(where), code(words.Remark(d, r.Reviews))}
		rows = append(rows, "| "+strings.Join(cells, " | ")+" |")
	}
	return strings.Join(rows, "\n")
}

func list(items []string) string {
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+code(item))
	}
	return strings.Join(lines, "\n")
}

func text(lines []words.Line) string {
	var out strings.Builder
	for _, l := range lines {
		if l.Kind == words.Note {
			out.WriteString("  ")
		}
		out.WriteString(strings.TrimSpace(l.Label+" "+l.Text) + "\n")
	}
	return out.String()
}

// code sets one line of text as code, in which GitHub makes no link or mention. It writes every sign as a character
// reference, because backticks cannot hold both a table's bar and a backslash before it.
func code(text string) string {
	var out strings.Builder
	for _, r := range plain.Text(text) {
		switch {
		case r == '\n':
			out.WriteString("<br>")
		case strings.ContainsRune("&<>|\\`*_[]~$@#:!", r):
			fmt.Fprintf(&out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return "<code>" + out.String() + "</code>"
}

// fenced sets text as a block of code, with a fence longer than any in it.
func fenced(text string) string {
	if text = strings.TrimSpace(plain.Text(text)); text == "" {
		return ""
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + "\n" + fence
}
