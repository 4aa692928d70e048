package critic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"agentschool/assets"
	"agentschool/internal/agent/llm"
	"agentschool/model"
)

// Limits that keep the question short enough for a small model.
const (
	maxExplained      = 12
	maxStatementRunes = 2000
)

var numberedAnswer = regexp.MustCompile(`(?i)(\d+)\W{1,5}(true|false|yes|no)\b`)

// Explain asks a model whether the statement explains each difference, and records in its review those that it
// does not. That is an opinion: it keeps the review from passing, and proves nothing.
func Explain(ctx context.Context, chat Chat, statement string, differences []model.CallDifference, review model.Review) (model.Review, model.Usage) {
	differences = differences[:min(len(differences), maxExplained)]
	var listed, keys []string
	properties := map[string]any{}
	for i, d := range differences {
		listed = append(listed, fmt.Sprintf("%d. %.200s\n   before: %.200s\n   after: %.200s", i+1, d.Call, d.Before, d.After))
		keys, properties[strconv.Itoa(i+1)] = append(keys, strconv.Itoa(i+1)), map[string]string{"type": "boolean"}
	}
	statement, text := fmt.Sprintf("%.*s", maxStatementRunes, strings.TrimSpace(statement)), strings.Join(listed, "\n")
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": keys, "additionalProperties": false})
	reply, err := askBriefly(ctx, chat, "explain", map[string]string{"Statement": statement, "Differences": text, "Fence": fenceFor(statement + text)}, schema)
	answered := map[int]bool{}
	for _, m := range numberedAnswer.FindAllStringSubmatch(reply.Text, -1) {
		if n, _ := strconv.Atoi(m[1]); n >= 1 && n <= len(differences) && !answered[n] {
			if answered[n] = true; !isYes(m[2]) {
				review.Unexplained = append(review.Unexplained, differences[n-1].Call)
			}
		}
	}
	said := fmt.Sprintf("differences that it says the statement explains: %d of %d", len(answered)-len(review.Unexplained), len(differences))
	if err != nil || len(answered) == 0 {
		said = "it gave no opinion on the differences"
	}
	review.Note = strings.TrimPrefix(review.Note+"; "+said, "; ")
	return review, reply.Usage
}

var plainAnswer = regexp.MustCompile(`(?i)^\W*(?:json\W*)?(?:correct\W*)?(true|false|yes|no)\b`)

// IsCorrect asks a model only whether the work is correct, with no role or lens. Audits use this as a baseline.
// The answer is nil if the reply is neither yes nor no.
func IsCorrect(ctx context.Context, chat Chat, s Subject) (*bool, model.Usage) {
	const schema = `{"type":"object","properties":{"correct":{"type":"boolean"}},"required":["correct"],"additionalProperties":false}`
	reply, err := askBriefly(ctx, chat, "rate", newPromptData(s), []byte(schema))
	if said := plainAnswer.FindStringSubmatch(reply.Text); err == nil && said != nil {
		return new(isYes(said[1])), reply.Usage
	}
	return nil, reply.Usage
}

func isYes(word string) bool {
	return strings.EqualFold(word, "true") || strings.EqualFold(word, "yes")
}

// askBriefly puts a question that a few words answer. It asks again without the schema if the server refuses that.
func askBriefly(ctx context.Context, chat Chat, template string, data any, schema []byte) (llm.Reply, error) {
	const maxTokens = 128
	prompt, err := assets.Prompt(template, data)
	if err != nil {
		return llm.Reply{}, err
	}
	req := llm.Request{Messages: []llm.Message{{Role: "user", Text: prompt}}, MaxTokens: maxTokens, Schema: schema}
	reply, err := chat.Chat(ctx, req, nil)
	if err != nil && ctx.Err() == nil && !errors.Is(err, llm.ErrOverflow) {
		first := reply.Usage
		req.Schema = nil
		reply, err = chat.Chat(ctx, req, nil)
		reply.Usage = first.Add(reply.Usage)
	}
	return reply, err
}
