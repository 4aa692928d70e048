package critic

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"agentschool/assets"
	"agentschool/internal/edit"
	"agentschool/internal/llm"
	"agentschool/model"
)

// maxVerdictTokens leaves room for three findings.
const maxVerdictTokens = 1024

// The schema has no references or bounds, which some servers refuse. Findings
// come first, so that a model has looked for them before it gives its word.
//
//go:embed schema.json
var verdictSchema []byte

// Chat is a model to ask.
type Chat interface {
	Chat(ctx context.Context, req llm.Request, onText func(string)) (llm.Reply, error)
}

// Ask has a model review the work, with role as its system text. Whatever goes
// wrong, the review is an abstention that says why. The caller fills in Critic
// and Family.
func Ask(ctx context.Context, chat Chat, role string, s Subject, onText func(string)) (model.Review, model.Usage) {
	diff := edit.Diff(s.Workspace, s.Work)
	prompt, err := reviewPrompt(s, diff)
	if err != nil {
		return abstain("the review prompt could not be written: " + err.Error()), model.Usage{}
	}
	req := llm.Request{
		System:    role,
		Messages:  []llm.Message{{Role: "user", Text: prompt}},
		MaxTokens: maxVerdictTokens,
		Schema:    verdictSchema,
	}
	reply, err := chat.Chat(ctx, req, onText)
	usage := reply.Usage
	review, err := judge(reply, err, s, diff)
	// Some servers refuse a schema, and some models loop or go blank under one.
	if err != nil && ctx.Err() == nil && !errors.Is(err, llm.ErrOverflow) {
		req.Schema = nil
		reply, err = chat.Chat(ctx, req, onText)
		usage = usage.Add(reply.Usage)
		review, err = judge(reply, err, s, diff)
	}
	if err != nil {
		review = abstain(err.Error())
	}
	review.Reply = reply.Text
	return review, usage
}

func reviewPrompt(s Subject, diff string) (string, error) {
	// The work cannot close a fence that is longer than any of its own.
	fence := "```"
	for strings.Contains(diff, fence) || strings.Contains(s.Summary, fence) {
		fence += fence
	}
	return assets.Prompt("review", map[string]string{
		"Statement": strings.TrimSpace(s.Task.Statement),
		"Diff":      strings.TrimRight(diff, "\n"),
		"Summary":   strings.TrimSpace(s.Summary),
		"Fence":     fence,
	})
}

// judge turns the end of one model call into a review, or says why there is none.
func judge(reply llm.Reply, callErr error, s Subject, diff string) (model.Review, error) {
	if callErr != nil {
		return model.Review{}, fmt.Errorf("the critic could not be asked: %w", callErr)
	}
	if reply.Truncated {
		return model.Review{}, errors.New("the critic's reply was cut off; if that recurs, choose another critic")
	}
	review, err := readVerdict(reply.Text)
	if err != nil {
		return model.Review{}, fmt.Errorf("the critic's reply holds no verdict: %w", err)
	}
	if review.Verdict == model.Abstain {
		review.Note = "the critic said that it could not judge"
	}
	work := workText(s, diff)
	if verdicts, _ := splitObjects(reply.Text); strings.Contains(work, squeeze(verdicts[0])) {
		return model.Review{}, errors.New("the critic only repeated a verdict that is written in the work")
	}
	for i, finding := range review.Findings {
		review.Findings[i].Evidence = model.Discarded
		// Under a schema, a small model may fill in a finding that names no gap.
		if quote := squeeze(finding.Quote); quote != "" && squeeze(finding.Gap) != "" && strings.Contains(work, quote) {
			review.Findings[i].Evidence = model.Quoted
		}
	}
	return review, nil
}

// workText is all that a finding may quote: the changed files, the lines of
// the diff with their signs, and the author's words.
func workText(s Subject, diff string) string {
	parts := []string{squeeze(diff), squeeze(s.Summary)}
	for _, file := range s.Work {
		parts = append(parts, squeeze(string(file.Data)))
	}
	return strings.Join(parts, "\n")
}

// squeeze makes every run of white space one space: models re-indent what they quote.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
