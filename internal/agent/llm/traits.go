package llm

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// Traits is what is known of a model and its server. Numbers that the server does not tell are zero.
type Traits struct {
	Parameters int64
	Window     int // in tokens
	// AtOnce is the number of candidates that one request can give, reading the prompt once.
	AtOnce     int
	Fills      bool // it takes a Request with Fill
	CallsTools bool // it takes a Request with Tools
	Reasons    bool
	// ReadSpeed and WriteSpeed are tokens a second for one reply, by the server's timings of this process's requests.
	ReadSpeed, WriteSpeed float64
}

// maxAtOnce is the number of candidates asked of a server that states no limit.
const maxAtOnce = 16

// Traits asks the server about the model the first time, which generates at most one token, and adds what
// replies have shown since.
func (c *Client) Traits(ctx context.Context) Traits {
	c.known.asking.Lock()
	defer c.known.asking.Unlock()
	if !c.known.get().asked && validate(c.endpoint) == nil {
		limited, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		t := c.dialect.traits(limited, c)
		c.known.update(func(k *facts) {
			t.Reasons = t.Reasons || k.Reasons
			k.Traits, k.asked = t, ctx.Err() == nil
		})
	}
	k := c.known.get()
	k.Window = cmp.Or(c.endpoint.ContextWindow(), k.Window)
	k.ReadSpeed, k.WriteSpeed = k.reading.speed(), k.writing.speed()
	return k.Traits
}

// known holds the facts about one model on one server, for all its clients.
type known struct {
	asking, mu sync.Mutex
	facts      facts
}

type facts struct {
	Traits
	asked            bool
	responses        bool // the model is served only through OpenAI's Responses
	reading, writing pace
}

func (k *known) get() facts {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.facts
}

func (k *known) update(change func(*facts)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change(&k.facts)
}

func (k *known) learn(s *stream) {
	reasoned := s.reply(s.draft(0)).reasoned && s.req.Fill == nil
	k.update(func(f *facts) {
		f.Reasons = f.Reasons || reasoned
		f.reading.add(s.reading)
		if s.req.choices <= 1 { // candidates share the processor
			f.writing.add(s.writing)
		}
	})
}

type pace struct {
	tokens int
	took   time.Duration
}

func (p *pace) add(q pace) {
	if q.took > 0 {
		p.tokens, p.took = p.tokens+q.tokens, p.took+q.took
	}
}

func (p pace) speed() float64 {
	if p.took <= 0 {
		return 0
	}
	return float64(p.tokens) / p.took.Seconds()
}

type llamaTimings struct {
	Read    int     `json:"prompt_n"` // without those found in the cache
	Reading float64 `json:"prompt_ms"`
	Wrote   int     `json:"predicted_n"`
	Writing float64 `json:"predicted_ms"`
}

func (t *llamaTimings) addTo(s *stream) {
	const ms = float64(time.Millisecond)
	if t != nil {
		s.reading, s.writing = pace{t.Read, time.Duration(t.Reading * ms)}, pace{t.Wrote, time.Duration(t.Writing * ms)}
	}
}
