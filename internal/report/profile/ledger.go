// Package profile sums up what each student's attempts show, and puts that into words.
package profile

import (
	"bytes"
	"context"
	"encoding/gob"
	"time"

	"agentschool/model"
	"agentschool/scoring/growth"
)

const (
	// format is the ledger's version. Increase it when a ledger's fields or counting change, so that saved ledgers are rebuilt.
	format = 4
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
	Format   int
	Last     int64 // the newest attempt in it
	Evidence *growth.Evidence
	Students map[string]*sums
}

// Load returns the stored ledger, updated with the attempts that have ended since it was saved.
func Load(ctx context.Context, s Store) (*Ledger, error) {
	body, err := s.Ledger(ctx, 1)
	if err != nil {
		return nil, err
	}
	l := &Ledger{}
	if gob.NewDecoder(bytes.NewReader(body)).Decode(l) != nil || l.Format != format {
		l = &Ledger{Format: format, Evidence: &growth.Evidence{}, Students: map[string]*sums{}}
	}
	added := 0
	err = s.GradedAfter(ctx, l.Last, func(a model.Attempt) {
		l.add(a)
		added++
	})
	if err != nil || added < saveAfter {
		return l, err
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(l); err != nil {
		return nil, err
	}
	_ = s.PutLedger(ctx, 1, body, data.Bytes()) // the ledger is only a cache, so a failed save is not an error
	return l, nil
}

func (l *Ledger) add(a model.Attempt) {
	l.Last = a.ID
	l.Evidence.Add(a)
	if a.Purpose == model.Trial {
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
