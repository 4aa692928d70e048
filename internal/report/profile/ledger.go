// Package profile sums up what each student's attempts show, and puts that into words.
package profile

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"time"

	"agentschool/model"
	"agentschool/scoring/growth"
	"agentschool/scoring/trust"
)

const (
	// format is the ledger's version. Increase it when a ledger's fields or counting change, so that saved ledgers are rebuilt.
	format = 7
	// saveAfter is how many new attempts trigger a save. Reading that many costs about as much as saving the ledger.
	saveAfter = 500
)

// Store holds the attempts and the saved ledger. It discards the ledger when an attempt is changed or deleted.
type Store interface {
	Ledger(ctx context.Context, id int) ([]byte, error)
	PutLedger(ctx context.Context, id int, old, body []byte) error
	GradedAfter(ctx context.Context, id int64, visit func(model.Attempt)) error
}

// Ledger caches running totals of all graded attempts. Loading it is many times faster than reading every attempt.
type Ledger struct {
	Evidence *growth.Evidence
	Students map[string]*sums
}

// The ids under which the store keeps each summary of the attempts.
const (
	profileLedger = 1
	resultsLedger = 2
)

// header says how far a saved summary has read.
type header struct {
	Format int
	Last   int64 // the newest attempt in it
}

// Load returns the stored ledger, updated with the attempts that have ended since it was saved.
func Load(ctx context.Context, s Store) (*Ledger, error) {
	fresh := func() *Ledger { return &Ledger{Evidence: &growth.Evidence{}, Students: map[string]*sums{}} }
	return load(ctx, s, profileLedger, fresh, (*Ledger).add)
}

// LoadResults returns the results that the map and the advice are drawn from. They are cached like the ledger.
func LoadResults(ctx context.Context, s Store) (*trust.Results, error) {
	return load(ctx, s, resultsLedger, func() *trust.Results { return &trust.Results{} }, (*trust.Results).Add)
}

func load[T any](ctx context.Context, s Store, id int, fresh func() *T, add func(*T, model.Attempt)) (*T, error) {
	body, err := s.Ledger(ctx, id)
	if err != nil {
		return nil, err
	}
	var h header
	summary, saved := fresh(), gob.NewDecoder(bytes.NewReader(body))
	if saved.Decode(&h) != nil || h.Format != format || saved.Decode(summary) != nil {
		h, summary = header{Format: format}, fresh()
	}
	added := 0
	err = s.GradedAfter(ctx, h.Last, func(a model.Attempt) {
		add(summary, a)
		h.Last, added = a.ID, added+1
	})
	if err != nil || added < saveAfter {
		return summary, err
	}
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := errors.Join(encoder.Encode(h), encoder.Encode(summary)); err != nil {
		return nil, err
	}
	_ = s.PutLedger(ctx, id, body, data.Bytes()) // it is only a cache, so a failed save is not an error
	return summary, nil
}

func (l *Ledger) add(a model.Attempt) {
	l.Evidence.Add(a)
	if a.Purpose == model.Trial || a.Has(model.Everyday) { // everyday work is counted by piece, in a section of its own
		return
	}
	if l.Students[a.Student] == nil {
		l.Students[a.Student] = &sums{}
	}
	l.Students[a.Student].add(a)
}

// Attempted counts a student's graded attempts, trials left out.
func (l *Ledger) Attempted(student string) int {
	if s := l.Students[student]; s != nil {
		return s.All.N
	}
	return 0
}

// Record returns a student's counts. spans reports whether, judging by week, it may have attempts both before and after at.
func (l *Ledger) Record(student string, at time.Time) (all model.Tally, spans bool) {
	s := l.Students[student]
	if s == nil {
		return all, false
	}
	var before, after bool
	week := growth.WeekOf(at).Unix()
	for start := range s.Weeks {
		before, after = before || start <= week, after || start >= week
	}
	return s.All.named(""), before && after
}
