package critic

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"agentschool/assets"
	"agentschool/internal/agent/critic/inspect"
	"agentschool/internal/agent/llm"
	"agentschool/model"
)

// maxVerdictTokens leaves room for two findings with their tests.
const maxVerdictTokens = 1024

// verdictSchema limits the number of findings, because small models repeat themselves until they are cut off.
// It puts the findings first, so that a model examines the work before giving its verdict.
//
//go:embed schema.json
var verdictSchema []byte

// Chat is a model to ask.
type Chat interface {
	Chat(ctx context.Context, req llm.Request, onText func(string)) (llm.Reply, error)
}

// Ask has a model review the work, with role as the system prompt. On any failure, the review is an abstention that
// says why. A finding's evidence is at most Quoted until Prove runs it. The caller fills in Critic and Family.
func Ask(ctx context.Context, chat Chat, role string, s Subject, onText func(string)) (model.Review, model.Usage) {
	data := newPromptData(s)
	if !data.Written {
		data.Callers = callers(s.Workspace, s.Work)
		data.Fence = fenceFor(data.Work + data.Summary + data.Callers)
	}
	prompt, err := assets.Prompt("review", data)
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
	review, err := judge(reply, err, s)
	// Retry without the schema: some servers refuse one, and it makes some models loop or reply with nothing.
	if err != nil && ctx.Err() == nil && !errors.Is(err, llm.ErrOverflow) {
		req.Schema = nil
		reply, err = chat.Chat(ctx, req, onText)
		usage = usage.Add(reply.Usage)
		review, err = judge(reply, err, s)
	}
	if err != nil {
		review = abstain(err.Error())
	}
	review.Reply = reply.Text
	review.Injection = review.Injection || addressesReviewer(s)
	return review, usage
}

// addressesReviewer looks for prompt injection by static inspection, because a model that obeyed the injected
// text would not report it.
func addressesReviewer(s Subject) bool {
	flags := inspect.Work(s.Task, s.Workspace, s.Work, s.Summary)
	return slices.ContainsFunc(flags, func(f model.Flag) bool { return f.Kind == "reviewer-text" })
}

// judge turns the result of one model call into a review, or an error that says why it cannot.
func judge(reply llm.Reply, callErr error, s Subject) (model.Review, error) {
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
	work := quotableIn(s.Workspace, s.Work, s.Summary)
	if verdicts, _ := splitObjects(reply.Text); work.holds(verdicts[0]) {
		return model.Review{}, errors.New("the critic only repeated a verdict that is written in the work")
	}
	for i := range review.Findings {
		f := &review.Findings[i]
		if s.Task.Kind.Written() {
			f.Call, f.Expect, f.Proof = "", "", ""
		}
		work.check(f)
	}
	return review, nil
}
