package profile

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"agentschool/model"
)

var monday = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

type fakeStore struct {
	attempts []model.Attempt
	ledger   []byte
	read     int
}

func (s *fakeStore) Ledger(context.Context, int) ([]byte, error) { return s.ledger, nil }

func (s *fakeStore) PutLedger(_ context.Context, _ int, _, body []byte) error {
	s.ledger = body
	return nil
}

func (s *fakeStore) GradedAfter(_ context.Context, id int64, visit func(model.Attempt)) error {
	for _, a := range s.attempts[id:] {
		s.read++
		visit(a)
	}
	return nil
}

// add stores a solved attempt on a new task, an hour after the last, as change leaves it.
func (s *fakeStore) add(n int, change func(*model.Attempt)) {
	for range n {
		id := len(s.attempts) + 1
		a := model.Attempt{
			ID: int64(id), Student: "s", TaskInfo: model.TaskInfo{ID: fmt.Sprint(id), Domain: "strings", Level: 2},
			Outcome: model.Solved, Score: new(100), Tries: 1, At: monday.Add(time.Duration(id) * time.Hour),
		}
		change(&a)
		s.attempts = append(s.attempts, a)
	}
}

func (s *fakeStore) profile(t *testing.T) Profile {
	t.Helper()
	s.read = 0
	l, err := Load(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return l.Profile("s", monday.AddDate(0, 0, 7))
}

func failing(outcome model.Outcome, signature string, score int) func(*model.Attempt) {
	return func(a *model.Attempt) { a.Outcome, a.Signature, a.Score, a.Level = outcome, signature, &score, 5 }
}

func TestKeptLedgerGivesTheSameProfile(t *testing.T) {
	s := &fakeStore{}
	s.add(saveAfter, func(a *model.Attempt) { a.CostUSD, a.Confidence = new(0.0), new(0.9) })
	s.profile(t)
	s.add(2, failing(model.Unsolved, "panic", 0))
	s.add(1, func(a *model.Attempt) { a.TaskInfo.ID, a.Outcome = "1", model.Unsolved })
	kept := s.profile(t)
	if s.read != 3 {
		t.Errorf("%d attempts were read, want only the 3 new ones", s.read)
	}
	s.ledger = s.ledger[:len(s.ledger)/2]
	if rebuilt := s.profile(t); !reflect.DeepEqual(kept, rebuilt) || s.read != len(s.attempts) {
		t.Errorf("from the ledger:\n%+v\nfrom %d attempts:\n%+v", kept, s.read, rebuilt)
	}
}

func TestProfileAddsUp(t *testing.T) {
	s := &fakeStore{}
	s.add(7, failing(model.Unsolved, "index out of range", 50))
	s.add(1, failing(model.Unusable, cutOff, 0))
	s.add(1, failing(model.Unusable, "reply: no usable edit", 0))
	s.add(1, func(a *model.Attempt) { failing(model.Declined, "", 0)(a); a.Confidence = new(0.1) })
	s.add(5, func(a *model.Attempt) { a.Seconds, a.Confidence, a.CostUSD = 2, new(1.0), new(0.5) })
	s.add(5, func(a *model.Attempt) { a.Seconds, a.Confidence, a.Tries = 4, new(0.5), 2 })
	s.add(9, func(a *model.Attempt) { a.Purpose = model.Trial })
	p := s.profile(t)
	for name, figure := range map[string][2]float64{
		"attempted": {float64(p.Attempted), 20}, "first try": {*p.FirstTryRate, 0.25}, "seconds": {*p.SecondsToSolve, 3},
		"cost": {*p.CostUSD, 2.5}, "form": {*p.Failures.FormShare, 0.2}, "score at level 5": {p.ByLevel[1].MeanScore, 35},
		"Brier": {p.Stated.Brier, 0.125}, "top bin": {p.Stated.Bins[1].Forecast, 1}, "mean level": {*p.ByWeek[0].MeanLevel, 3.5},
	} {
		if math.Abs(figure[0]-figure[1]) > 1e-9 {
			t.Errorf("%s is %v, want %v", name, figure[0], figure[1])
		}
	}
	if want := []RecurringError{{Signature: "index out of range", Count: 7, Earlier: 0.7, Trend: "falling"}}; !reflect.DeepEqual(p.Errors, want) {
		t.Errorf("got the errors %+v", p.Errors)
	}
	if p.InputTokens != nil || p.Estimated != nil {
		t.Errorf("what is unknown has a value: %+v", p)
	}
}

func TestReportCardKeepsTextAsText(t *testing.T) {
	s := &fakeStore{}
	s.add(2, failing(model.Unsolved, "a|b\n<img> [x](y)\x1b[2J", 0))
	if card := Markdown(s.profile(t)); !strings.Contains(card, `| a\|b \<img\> \[x\](y) | 2 |`) {
		t.Error(card)
	}
}
