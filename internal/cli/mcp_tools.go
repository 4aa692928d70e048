package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentschool/internal/app"
	"agentschool/internal/app/runs"
	"agentschool/internal/report/words"
	"agentschool/internal/text/plain"
	"agentschool/model"
)

type reviewInput struct {
	Statement     string `json:"statement,omitempty" jsonschema:"what the change is for"`
	SameBehaviour bool   `json:"same_behaviour,omitempty" jsonschema:"fail on any difference in behaviour, as for a refactoring"`
	located
}

func reviewTool(ctx context.Context, a *app.App, in reviewInput, sink model.Sink) (string, error) {
	r, err := a.ReviewWork(ctx, in.Statement, in.SameBehaviour, sink)
	if errors.Is(err, runs.ErrNoChange) {
		return "There is no uncommitted work to review.", nil
	} else if err != nil {
		return "", err
	}
	parts := []string{strings.TrimSpace(words.ChangeVerdict(model.ChangeReview(r)).Text + " " + r.Outage)}
	for _, s := range words.Change(model.ChangeReview(r)) {
		parts = append(parts, sectionText(s))
	}
	return plain.Text(strings.Join(parts, "\n\n")), nil
}

type recallInput struct {
	Task string `json:"task" jsonschema:"the task in a sentence, with the files and functions that it touches"`
	located
}

func recallTool(ctx context.Context, a *app.App, in recallInput, _ model.Sink) (string, error) {
	r, err := a.Recall(ctx, in.Task)
	var parts []string
	for _, rule := range r.Rules {
		standing := "Rule"
		if rule.State != model.Active {
			standing = "Rule that has not yet been tested"
		}
		parts = append(parts, fmt.Sprintf("%s, from the mistakes of %s: %s", standing, rule.Student, rule.Text))
	}
	for _, p := range r.Caught {
		parts = append(parts, fmt.Sprintf("Past mistake of %s on %s (%s), when asked %.200q:\n%s",
			p.Student, p.At.Format(time.DateOnly), p.Outcome, p.Request, words.Failures(p.Caught)))
	}
	for _, e := range r.Episodes {
		parts = append(parts, fmt.Sprintf("Earlier try by %s on %s:\n%s", e.Student, e.At.Format(time.DateOnly), indent(e.Text)))
	}
	return plain.Text(cmp.Or(strings.Join(parts, "\n\n"), "No rule or past mistake is recorded for this task.")), err
}

func mapTool(ctx context.Context, a *app.App, _ located, _ model.Sink) (string, error) {
	m, err := a.Map(ctx, "")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	(&cli{out: &output{stdout: &text, stderr: &text}}).showMap(m)
	return text.String(), nil
}

type delegateInput struct {
	Task  string   `json:"task" jsonschema:"what to change and why; the model sees the code, but not your conversation"`
	Tests []string `json:"tests,omitempty" jsonschema:"the names of failing tests that the work must make pass; by default all that fail"`
	located
}

func delegateTool(ctx context.Context, a *app.App, in delegateInput, sink model.Sink) (string, error) {
	d, err := a.Delegate(ctx, in.Task, in.Tests, sink)
	if err != nil {
		return "", err
	}
	done := d.Attempt
	text := fmt.Sprintf("%s took the task, having solved %d of %d %s.\nAttempt %d: %s\n%s", done.Student,
		d.Record.Solved, d.Record.Attempted, d.Record.Work, done.ID, words.Decision(done, words.Uncounted).Text, done.Feedback)
	if done.Has(model.ModelWritten) {
		text += "\nIt was graded by a test that a model wrote, so read the patch."
	}
	if text = plain.Text(strings.Join(append([]string{strings.TrimSpace(text)}, done.Flags...), "\n")); d.Patch == "" {
		return text, nil
	}
	if done.Gate == model.Suggest {
		text += fmt.Sprintf("\nThe patch is not applied. Apply it yourself, or run `school apply %d`.", done.ID)
	}
	return text + "\n\n" + d.Patch, nil // stripping control characters would break a patch to a file with CRLF
}
