package pullrequest

import (
	"cmp"
	"fmt"
	"strings"

	"agentschool/internal/report/words"
	"agentschool/internal/text/lazy"
	"agentschool/internal/text/plain"
	"agentschool/model"
)

// These are the escapes of GitHub's workflow commands.
var (
	escapeData     = strings.NewReplacer("%", "%25", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

// Annotations returns a review as workflow commands, one to a line, which GitHub shows beside the changed code.
func Annotations(r model.ChangeReview) []string {
	var all []string
	add := func(level, title, path string, line int, message string) {
		properties := "title=" + escapeProperty(title)
		if path != "" {
			properties += ",file=" + escapeProperty(plain.Text(path))
		}
		if path != "" && line > 0 {
			properties += fmt.Sprint(",line=", line)
		}
		all = append(all, fmt.Sprintf("::%s %s::%s", level, properties, escapeData(strings.TrimSpace(plain.Text(message)))))
	}
	for _, f := range r.Failures {
		add("error", "Seen to fail", f.Path, f.Line, f.What)
	}
	if len(r.Failures) == 0 && len(r.Objections) > 0 {
		add("error", "The change fails its review", "", 0, strings.Join(r.Objections, "\n"))
	}
	if r.Outage != "" {
		add("error", "Could not be run", "", 0, r.Outage)
	}
	for _, what := range r.Unchecked {
		add("warning", "Not checked, as time ran out", "", 0, what)
	}
	for _, d := range r.Differences {
		level := "notice"
		if len(r.Reviews.Unexplained(d.Call)) > 0 {
			level = "warning"
		}
		add(level, "Difference in behaviour", d.Path, d.Line, fmt.Sprintf("%s\nbefore: %s\nafter:  %s\n%s", d.Call, d.Before, d.After, words.Remark(d, r.Reviews)))
	}
	if r.Tests.Edited && len(r.Tests.FailWithout) == 0 {
		add("notice", "Tests", "", 0, words.ChangeTests(r.Tests)[0].Text)
	}
	for _, review := range r.Reviews {
		for _, f := range review.Findings {
			if f.Evidence == model.Quoted || f.Severity == model.Note {
				add("notice", cmp.Or(map[model.Severity]string{model.Note: "Note"}[f.Severity], "Unconfirmed finding"), f.Path, f.Line, review.Critic+": "+f.Gap)
			}
		}
	}
	return all
}

// command matches where GitHub's runner would take a line of a log as a command, in today's form or the older one.
var command = lazy.Regexp(`(?m)(^[\s\pZ]*:)(:)|(##)(\[)`)

// Log makes text safe to print in a workflow's log.
func Log(text string) string { return command().ReplaceAllString(text, "$1$3 $2$4") }
