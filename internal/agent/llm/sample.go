package llm

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"agentschool/model"
)

// Sample asks for n replies to one request, and passes each to a callback as it ends. The callback runs on the
// caller's goroutine while the rest are being written, and stops them by returning false. The usage of all is
// returned, and the replies have none. Set req.Temperature, or the replies may all be the same.
func (c *Client) Sample(ctx context.Context, req Request, n int, each func(Reply) (more bool)) (usage model.Usage, err error) {
	wanted, stop := context.WithCancel(ctx)
	defer stop()
	req.MaxTokens = cmp.Or(req.MaxTokens, c.endpoint.MaxTokens)
	s := sampler{Client: c, req: req, n: n, replies: make(chan Reply, max(n, 0))}
	go func() {
		defer close(s.replies)
		err = s.run(wanted)
	}()
	for reply := range s.replies {
		if wanted.Err() == nil && !each(reply) {
			stop()
		}
	}
	if wanted.Err() != nil {
		err = ctx.Err()
	}
	return s.usage, err
}

type sampler struct {
	*Client
	req     Request
	n       int
	replies chan Reply // has room for all, so a slow callback never holds up the stream

	mu    sync.Mutex
	sent  int
	usage model.Usage
}

func (s *sampler) run(ctx context.Context) error {
	for s.sent < s.n {
		size := min(s.n-s.sent, s.Traits(ctx).AtOnce)
		if size <= 1 {
			break
		}
		if err := s.together(ctx, size); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency(s.endpoint))
	for i := s.sent; i < s.n && ctx.Err() == nil; i++ {
		group.Go(func() error {
			reply, err := s.chat(ctx, s.numbered(i), nil)
			if s.spend(reply.Usage); err == nil {
				s.deliver(reply)
			}
			return err
		})
	}
	return group.Wait()
}

// together asks for several replies in one request. If the server refuses or ignores that, it is not asked again.
func (s *sampler) together(ctx context.Context, size int) error {
	if err := s.admit(ctx, s.req); err != nil {
		return err
	}
	defer s.queue.leave()
	req := s.withCap(s.numbered(s.sent))
	req.choices = size
	got := 0
	first, err := s.converse(ctx, req, nil, func(r Reply) {
		got++
		if r.reasoned {
			s.known.update(func(k *facts) { k.Reasons = true })
		}
		// A reply that ran out of room for its reasoning is asked for again, with more.
		if !r.Truncated || !r.reasoned || s.withCap(s.req).MaxTokens <= req.MaxTokens {
			s.deliver(r)
		}
	})
	s.spend(first.Usage)
	if ctx.Err() != nil || errors.Is(err, ErrSetup) || errors.Is(err, ErrOverflow) || errors.Is(err, ErrNoTools) {
		return cmp.Or(ctx.Err(), err)
	}
	if got < size {
		s.known.update(func(k *facts) { k.AtOnce = 1 })
	}
	return nil
}

// numbered returns the request for the i-th reply. With one seed, all would be the same.
func (s *sampler) numbered(i int) Request {
	req := s.req
	if seed := cmp.Or(req.Seed, s.endpoint.Seed); seed != nil {
		req.Seed = new(*seed + i)
	}
	return req
}

func (s *sampler) deliver(r Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sent < s.n { // a retried request repeats replies
		s.sent, r.Usage = s.sent+1, model.Usage{}
		s.replies <- r
	}
}

func (s *sampler) spend(u model.Usage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage = s.usage.Add(u)
}
