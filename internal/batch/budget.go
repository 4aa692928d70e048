package batch

import (
	"errors"
	"fmt"
	"time"

	"agentschool/model"
)

// ErrBudget marks a batch that stopped at its budget. The same request resumes it.
var ErrBudget = errors.New("the budget is spent")

// Budget bounds what one run of a batch may spend, in every role. Zero is no bound.
// Once it is spent no further task starts, and those under way finish.
type Budget struct {
	Time   time.Duration
	Tokens int
	USD    float64
}

// spending is what a run has used so far.
type spending struct {
	began       time.Time
	tokens, usd float64
}

func (s *spending) add(more model.Spending) { s.tokens, s.usd = s.tokens+more.Tokens, s.usd+more.USD }

// check returns an ErrBudget that says which bound was reached, or nil.
func (b Budget) check(s spending) error {
	var reached string
	switch {
	case b.Time > 0 && time.Since(s.began) >= b.Time:
		reached = fmt.Sprintf("%s of %s", time.Since(s.began).Round(time.Second), b.Time)
	case b.Tokens > 0 && s.tokens >= float64(b.Tokens):
		reached = fmt.Sprintf("%.0f of %d tokens", s.tokens, b.Tokens)
	case b.USD > 0 && s.usd >= b.USD:
		reached = fmt.Sprintf("$%.4f of $%g", s.usd, b.USD)
	default:
		return nil
	}
	return fmt.Errorf("%w (%s); ask again to go on from here", ErrBudget, reached)
}
