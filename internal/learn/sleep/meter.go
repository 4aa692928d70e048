package sleep

import (
	"fmt"
	"math"
	"time"

	"agentschool/internal/loop/batch"
	"agentschool/model"
)

// Meter enforces one budget across all stages of one or more sleeps.
type Meter struct {
	budget batch.Budget
	began  time.Time
	used   model.Spending
}

// NewMeter starts the clock.
func NewMeter(b batch.Budget) *Meter { return &Meter{budget: b, began: time.Now()} }

func (m *Meter) add(u model.Usage) { m.Charge(model.Output{Usage: u}.Spending()) }

// Charge counts tokens and money that were spent under another meter.
func (m *Meter) Charge(more model.Spending) {
	m.used.Tokens, m.used.USD = m.used.Tokens+more.Tokens, m.used.USD+more.USD
}

// Watch counts what the steps that pass through a sink spend.
func (m *Meter) Watch(sink model.Sink) model.Sink {
	return func(e model.Event) {
		if e.Kind == model.StepFinished {
			m.add(e.Output.Usage)
		}
		sink(e)
	}
}

// Spent returns the spending so far.
func (m *Meter) Spent() model.Spending { return m.Since(model.Spending{}) }

// Since returns the spending since an earlier reading.
func (m *Meter) Since(before model.Spending) model.Spending {
	return model.Spending{Seconds: time.Since(m.began).Seconds() - before.Seconds, Tokens: m.used.Tokens - before.Tokens, USD: m.used.USD - before.USD}
}

// Share returns a part of the rest of the budget, or a batch.ErrBudget if there is none.
func (m *Meter) Share(part float64) (batch.Budget, error) {
	b, err := m.left()
	b.Time, b.Tokens, b.USD = time.Duration(math.Ceil(part*float64(b.Time))), int(math.Ceil(part*float64(b.Tokens))), part*b.USD
	return b, err
}

// left returns the rest of the budget, or a batch.ErrBudget if there is none.
func (m *Meter) left() (batch.Budget, error) {
	b := m.budget
	var reached string
	if b.Time > 0 {
		if b.Time -= time.Since(m.began); b.Time <= 0 {
			reached = m.budget.Time.String()
		}
	}
	if b.Tokens > 0 {
		if b.Tokens -= int(m.used.Tokens); b.Tokens <= 0 {
			reached = fmt.Sprintf("%d tokens", m.budget.Tokens)
		}
	}
	if b.USD > 0 {
		if b.USD -= m.used.USD; b.USD <= 0 {
			reached = fmt.Sprintf("$%g", m.budget.USD)
		}
	}
	if reached != "" {
		return b, fmt.Errorf("%w (%s); sleep again to go on from here", batch.ErrBudget, reached)
	}
	return b, nil
}
