package async

import (
	"context"
	"slices"
	"time"
)

// Watch reads a number every so often, and queues an update when it has changed. Until then nothing is drawn.
func (p *Pool) Watch(every time.Duration, read func(context.Context) (int64, error), changed func()) {
	p.running.Go(func() {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		seen, _ := read(p.ctx) // after a failure, the first number that is read counts as a change
		for {
			select {
			case <-p.ctx.Done():
				return
			case <-ticker.C:
				if now, err := read(p.ctx); err == nil && now != seen {
					seen = now
					p.Post(changed)
				}
			}
		}
	})
}

// Reads is a set of queries.
type Reads []*Query

// Gather returns the queries that load starts.
func (p *Pool) Gather(load func()) (reads Reads) {
	p.gathering = &reads
	defer func() { p.gathering = nil }()
	load()
	return reads
}

// Pending reports whether any has yet to be answered.
func (r Reads) Pending() bool {
	return slices.ContainsFunc(r, func(q *Query) bool { return q.Pending })
}
