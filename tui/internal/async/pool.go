// Package async runs the dashboard's I/O in the background. Results come back
// as functions that Apply runs on the drawing goroutine, so screens need no
// locks and no message types.
package async

import (
	"context"
	"sync"
	"time"
)

// frame is how long streamed updates are gathered before they are drawn.
const frame = 33 * time.Millisecond

// Pool owns all background work.
type Pool struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	posted  chan struct{}
	ended   chan struct{}
	mu      sync.Mutex
	updates []func()
	jobs    []*Job
	// gathering, while set, notes the queries that are loaded.
	gathering *Reads
}

// NewPool returns a pool whose work ends with ctx.
func NewPool(ctx context.Context) *Pool {
	ctx, cancel := context.WithCancel(ctx)
	return &Pool{ctx: ctx, cancel: cancel, posted: make(chan struct{}, 1), ended: make(chan struct{}, 1)}
}

// Context ends when the pool closes.
func (p *Pool) Context() context.Context { return p.ctx }

// Post queues an update. It never blocks, and any goroutine may call it.
func (p *Pool) Post(update func()) {
	p.mu.Lock()
	p.updates = append(p.updates, update)
	p.mu.Unlock()
	signal(p.posted)
}

// After queues an update once some time has passed, unless the pool closes first.
func (p *Pool) After(d time.Duration, update func()) {
	p.running.Go(func() {
		select {
		case <-time.After(d):
			p.Post(update)
		case <-p.ctx.Done():
		}
	})
}

// Wait blocks until there is something to draw: at once when work ends, a
// frame after a Post, and after a second if a clock is ticking.
func (p *Pool) Wait(ticking bool) {
	var tick <-chan time.Time
	if ticking {
		tick = time.After(time.Second)
	}
	select {
	case <-p.posted:
		select {
		case <-time.After(frame):
		case <-p.ended:
		}
	case <-tick:
	case <-p.ctx.Done():
	}
}

// Apply runs the queued updates in order, and reports whether there were any.
func (p *Pool) Apply() bool {
	p.mu.Lock()
	updates := p.updates
	p.updates = nil
	p.mu.Unlock()
	for _, update := range updates {
		update()
	}
	return len(updates) > 0
}

// Close cancels all work and waits for it to end.
func (p *Pool) Close() {
	p.cancel()
	p.running.Wait()
}

// spawn runs do, then queues the update that it returns.
func (p *Pool) spawn(do func(context.Context) func()) context.CancelFunc {
	ctx, cancel := context.WithCancel(p.ctx)
	p.running.Go(func() {
		defer cancel()
		p.Post(do(ctx))
		signal(p.ended)
	})
	return cancel
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
