package student

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"agentschool/assets"
	"agentschool/internal/agent/llm"
	"agentschool/model"
)

const (
	claimSchema  = `{"type":"object","properties":{"can_solve":{"type":"boolean"},"confidence":{"type":"integer"}},"required":["can_solve","confidence"],"additionalProperties":false}`
	claimTokens  = 256
	declineOffer = "If you cannot do it, reply only with DECLINE: and the reason."
)

var (
	statedConfidence = regexp.MustCompile(`(?i)confidence[^\w.-]*(\d*\.?\d+)`)
	statedNo         = regexp.MustCompile(`(?i)can_solve\W*(?:false|no)\b`)
	declining        = regexp.MustCompile(`^\W*(?:DECLINED?\b|DISPUTE\b|(?i:declined?\s*(?::|\W*$)))[\s:*.-]*(.*)`)
)

// Claim asks the student whether it can solve a task. If the reply is unusable, Confidence is nil.
func (c Chat) Claim(ctx context.Context, task model.Task) (model.Claim, model.Usage, error) {
	prompt, err := assets.Prompt("ask", strings.TrimSpace(task.Statement))
	if err != nil {
		return model.Claim{}, model.Usage{}, err
	}
	reply, err := c.Model.Chat(ctx, llm.Request{
		System: c.Role, Messages: []llm.Message{{Role: "user", Text: prompt}}, MaxTokens: claimTokens, Schema: []byte(claimSchema),
	}, nil)
	if !errors.Is(err, llm.ErrSetup) {
		err = nil
	}
	return model.Claim{Confidence: readConfidence(reply.Text), Reply: reply.Text}, reply.Usage, err
}

// readConfidence accepts a percentage or a fraction. An answer of "no" always gives a low chance, whatever number follows.
func readConfidence(reply string) *float64 {
	no := statedNo.MatchString(reply) || declining.MatchString(reply)
	said := statedConfidence.FindStringSubmatch(reply)
	if said == nil {
		if no {
			return new(0.0)
		}
		return nil
	}
	confidence, err := strconv.ParseFloat(said[1], 64)
	if err != nil || confidence > 100 {
		return nil
	}
	if confidence > 1 {
		confidence /= 100
	}
	if no {
		confidence = min(confidence, 1-confidence)
	}
	return &confidence
}

func decline(w model.Work, reply string) (_ model.Work, ok bool) {
	said := declining.FindStringSubmatch(reply)
	if said == nil || strings.Contains(reply, "```") {
		return w, false
	}
	w.Declined, w.Refusal = true, cmp.Or(said[1], "it gave no reason")
	return w, true
}

// withLadder adds to a prompt what earlier students learned, and the option to decline.
func withLadder(prompt string, e model.Envelope) string {
	if e.Learned != "" && e.Feedback == "" {
		prompt = codeBlock("", e.Learned) + "\n\n" + prompt
	}
	if e.MayDecline {
		prompt = strings.TrimRight(prompt, "\n") + "\n" + declineOffer
	}
	return prompt
}

var disputing = regexp.MustCompile(`(?m)^\W*DISPUTE\b[\s:*.-]*(\S.*)`)

// withDisputeOffer tells the student that it need not obey a test that a model wrote.
func withDisputeOffer(prompt string, e model.Envelope) string {
	if !e.Task.Checks.ModelWritten {
		return prompt
	}
	return strings.TrimRight(prompt, "\n") + "\nA model wrote " + e.Task.Checks.TestFile +
		". If that test contradicts the task, follow the task, and add a line with DISPUTE: and the reason."
}

// noteDispute records a dispute found in the student's reply. Declining because of the test also counts as a dispute.
func noteDispute(w model.Work, e model.Envelope, said string) model.Work {
	switch m := disputing.FindStringSubmatch(said); {
	case !e.Task.Checks.ModelWritten:
	case m != nil:
		if w.Dispute = strings.TrimSpace(m[1]); w.Refusal != "" {
			w.Declined, w.Refusal = true, w.Dispute
		}
	case w.Declined && strings.Contains(strings.ToLower(w.Refusal), "test"):
		w.Dispute = w.Refusal
	}
	return w
}
