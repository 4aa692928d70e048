package llm

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxTries = 5
	// A server that says it is loading a model will answer eventually, but may take minutes.
	maxLoadingTries = 15
	maxBackoff      = 16 * time.Second
	maxRetryAfter   = 2 * time.Minute
)

// retry calls do until it succeeds or fails with an error that is not transient.
func (c *Client) retry(ctx context.Context, do func() error) error {
	for try := 1; ; try++ {
		err := do()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		f, ok := errors.AsType[*apiError](err)
		if !ok {
			return err
		}
		limit := maxTries
		if f.mentions("loading model") && f.status == http.StatusServiceUnavailable {
			limit = maxLoadingTries
		}
		if !f.transient() || try >= limit || f.retryAfter > maxRetryAfter {
			return c.explain(f, try)
		}
		backoff := min(time.Second<<(try-1), maxBackoff)
		if err := c.pool.sleep(ctx, max(f.retryAfter, backoff-rand.N(backoff/4))); err != nil {
			return err
		}
	}
}

func retryAfter(h http.Header) time.Duration {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}

// fields is a request body.
type fields map[string]any

// refusals are the statuses that reject a request's body. Local servers return 500 for a JSON schema that they cannot use.
var refusals = []int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError}

// adapt changes the request body to avoid the last failure, and reports whether it changed anything. Every
// change removes a field or halves the cap, so a caller that retries until false always terminates.
func (b fields) adapt(s *stream, err error) bool {
	if s.loopsOnWhitespace() && b.dropSchema() {
		return true
	}
	f, ok := errors.AsType[*apiError](err)
	if !ok || !slices.Contains(refusals, f.status) {
		return false
	}
	if f.capTooHigh() {
		return b.halveCap()
	}
	if f.overflow() {
		return false
	}
	if limit, ok := b["max_tokens"]; ok && f.mentions("max_completion_tokens") {
		b["max_completion_tokens"] = limit
		return b.drop("max_tokens")
	}
	for _, name := range []string{"temperature", "seed", "stream_options", "stop", "include"} {
		if f.mentions(name) && b.drop(name) {
			return true
		}
	}
	return f.mentions("format", "schema", "grammar", "output_config", "structured") && b.dropSchema()
}

func (b fields) dropSchema() bool {
	return b.drop("format", "response_format", "output_config", "text")
}

func (b fields) halveCap() bool {
	const least = 128
	for _, name := range []string{"max_tokens", "max_completion_tokens", "max_output_tokens"} {
		if limit, _ := b[name].(int); limit/2 >= least {
			b[name] = limit / 2
			return true
		}
	}
	return false
}

func (b fields) drop(names ...string) bool {
	before := len(b)
	for _, name := range names {
		delete(b, name)
	}
	return len(b) < before
}

func (s *stream) loopsOnWhitespace() bool {
	text := s.draft(0).text.String()
	return len(text)-len(strings.TrimRight(text, " \t\r\n")) >= ollamaRepeats && !json.Valid([]byte(text))
}
