package async

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestStaleReplyIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, slow := NewPool(t.Context()), make(chan struct{})
		var q Query
		var got []string
		use := func(s string) { got = append(got, s) }
		Load(p, &q, func(context.Context) (string, error) { <-slow; return "old", nil }, use)
		Load(p, &q, func(context.Context) (string, error) { return "new", nil }, use)
		synctest.Wait()
		close(slow)
		p.Close()
		p.Apply()
		if !slices.Equal(got, []string{"new"}) || q.Pending {
			t.Errorf("got %v, pending %v", got, q.Pending)
		}
	})
}

// The clock in a synctest bubble is simulated, so these waits are exact.
func TestStreamIsMergedAndAnEndIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPool(t.Context())
		defer p.Close()
		waited := func() time.Duration {
			start := time.Now()
			p.Wait(true)
			p.Apply()
			return time.Since(start)
		}
		applied := 0
		for range 100 {
			p.Post(func() { applied++ })
		}
		if d := waited(); d != frame || applied != 100 {
			t.Errorf("applied %d updates after %v", applied, d)
		}
		job := p.Start("job", func(context.Context) error { return nil }, func(error) {})
		if d := waited(); d != 0 || job.Running() {
			t.Errorf("after %v the job is running: %v", d, job.Running())
		}
	})
}
