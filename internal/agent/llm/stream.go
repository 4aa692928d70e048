package llm

import (
	"context"
	"errors"
	"time"
)

// read makes one chat request and reads its response into s.
func (c *Client) read(ctx context.Context, api protocol, path string, body fields, s *stream) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tokens := make(chan struct{})
	go c.watch(ctx, cancel, tokens)

	start := time.Now()
	resp, err := c.send(ctx, path, body)
	if err == nil {
		defer resp.Body.Close()
		err = events(resp, func(event []byte) (bool, error) {
			before := s.pieces
			err := api.decode(event, s)
			if s.pieces > before {
				select {
				case tokens <- struct{}{}:
				case <-ctx.Done():
				}
			}
			return s.closed || s.cutIfOversized(), err
		})
	}
	switch {
	case errors.Is(context.Cause(ctx), errStalled):
		return failf(nil, "%s stopped answering after %s; look at its log, or choose a smaller model", c.endpoint.URL(), time.Since(start).Round(time.Second))
	case err != nil || s.finished():
		return err
	case s.repeats >= ollamaRepeats:
		s.draft(0).truncated = true
		return nil
	}
	return &apiError{message: "the stream ended before the reply did"}
}

func garbled(err error) error { return &apiError{message: "unreadable event: " + err.Error()} }

var errStalled = errors.New("stalled")

// watch cancels a request whose server stops sending; tokens receives a value for each token. Before its first token, a
// request may be waiting in the server's own queue, so progress on any other request restarts its timer.
func (c *Client) watch(ctx context.Context, cancel context.CancelCauseFunc, tokens <-chan struct{}) {
	timer := time.NewTimer(c.pool.firstToken)
	defer timer.Stop()
	for waiting := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-tokens:
			waiting = false
			c.queue.progressed()
			timer.Reset(c.pool.gap)
		case <-timer.C:
			left := c.pool.firstToken - c.queue.quietFor()
			if !waiting || left <= 0 {
				cancel(errStalled)
				return
			}
			timer.Reset(left)
		}
	}
}

func (q *queue) progressed() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.progress = time.Now()
}

func (q *queue) quietFor() time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	return time.Since(q.progress)
}
