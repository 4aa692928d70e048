package model

import (
	"context"
	"strings"
	"sync"
)

// HintMark stands between a statement and the user's hints, in what a student is given.
const HintMark = "\n\nHint: "

// HintBox holds what the user says while a student works, until a try takes it. It is safe for concurrent use.
type HintBox struct {
	mu   sync.Mutex
	text string
}

// Add appends a hint.
func (b *HintBox) Add(hint string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = strings.TrimSpace(b.text + "\n" + hint)
}

// String returns the hints that are waiting.
func (b *HintBox) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text
}

// Take returns the hints that are waiting, and empties the box.
func (b *HintBox) Take() (hints string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	hints, b.text = b.text, ""
	return hints
}

type hintBoxKey struct{}

// WithHintBox makes each try that runs under the context take the hints in b.
func WithHintBox(ctx context.Context, b *HintBox) context.Context {
	return context.WithValue(ctx, hintBoxKey{}, b)
}

// TakeHints empties the context's box, if it has one.
func TakeHints(ctx context.Context) string {
	if b, ok := ctx.Value(hintBoxKey{}).(*HintBox); ok {
		return b.Take()
	}
	return ""
}

// Hints returns the hint that a plan began with, followed by those that its tries took.
func (p Plan) Hints(records []Record) string {
	hints := p.Hint
	for _, r := range records {
		if r.Output.Hint != "" {
			hints = strings.TrimSpace(hints + "\n" + r.Output.Hint)
		}
	}
	return hints
}
