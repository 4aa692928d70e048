package async

import (
	"context"
	"runtime/debug"
)

// Query is a read that may be asked again before it is answered. Only the
// latest reply is delivered.
type Query struct {
	// Pending is true until the latest reply has come, and Err is its failure.
	Pending bool
	Err     error

	asked  int
	cancel context.CancelFunc
}

// Load runs read in the background and, unless it fails or q is loaded again
// first, hands its value to use as an update.
func Load[T any](p *Pool, q *Query, read func(context.Context) (T, error), use func(T)) {
	if q.cancel != nil {
		q.cancel()
	}
	if p.gathering != nil {
		*p.gathering = append(*p.gathering, q)
	}
	q.asked++
	q.Pending = true
	asked := q.asked
	q.cancel = p.spawn(func(ctx context.Context) func() {
		value, err := read(ctx)
		return func() {
			if asked != q.asked {
				return
			}
			if q.Pending, q.Err = false, err; err == nil {
				use(value)
			}
		}
	})
}

// Turns lets costly reads, which cannot be stopped midway, run one at a time.
// Those that are cancelled while they wait never start, so a held key piles up no work.
type Turns chan struct{}

// NewTurns returns an empty queue.
func NewTurns() Turns { return make(Turns, 1) }

// InTurn returns a read that waits for its turn.
func InTurn[T any](t Turns, read func(context.Context) (T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (none T, _ error) {
		select {
		case t <- struct{}{}:
			defer func() {
				go func() { // the result need not wait for this, but the next read must
					debug.FreeOSMemory()
					<-t
				}()
			}()
			// Such a read loads tens of megabytes, most of them garbage at once. At the default pace the heap would double,
			// and the next one would come on top of it.
			defer debug.SetGCPercent(debug.SetGCPercent(25))
			return read(ctx)
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
}

// Drop cancels the read, so that no reply is delivered.
func (q *Query) Drop() {
	if q.cancel != nil {
		q.cancel()
	}
	*q = Query{asked: q.asked + 1}
}
