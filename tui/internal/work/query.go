package work

import "context"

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
