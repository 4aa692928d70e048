package llm

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"agentschool/internal/config"
)

// Pool hands out clients and limits how many requests each server gets at once.
type Pool struct {
	http *http.Client
	// firstToken and gap are the timeouts for the first token and between tokens. On a CPU, reading a long
	// prompt can take many minutes.
	firstToken, gap time.Duration
	sleep           func(context.Context, time.Duration) error

	mu      sync.Mutex
	servers map[string]*queue
	models  map[string]*known
}

// NewPool returns a pool that is safe for concurrent use.
func NewPool() *Pool {
	return &Pool{
		http: &http.Client{
			Transport: &http.Transport{
				Proxy:               http.ProxyFromEnvironment,
				DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
				TLSHandshakeTimeout: 10 * time.Second,
				IdleConnTimeout:     30 * time.Second,
				ForceAttemptHTTP2:   true,
			},
			// A redirect would send the key and the user's code to an address that the user did not choose.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		firstToken: 15 * time.Minute,
		gap:        3 * time.Minute,
		sleep:      sleep,
		servers:    map[string]*queue{},
		models:     map[string]*known{},
	}
}

// Client returns a client for the endpoint. An invalid endpoint fails on first use.
func (p *Pool) Client(e Endpoint) *Client {
	var address string
	if u := e.Base(); u != nil {
		address = u.Host
		if config.Loopback(u.Hostname()) {
			address = ":" + u.Port()
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.servers[address] == nil {
		p.servers[address] = &queue{freed: make(chan struct{})}
	}
	name := e.Provider + " " + e.URL() + " " + e.Model
	if p.models[name] == nil {
		p.models[name] = &known{}
	}
	return &Client{endpoint: e, dialect: dialects[e.Provider], pool: p, queue: p.servers[address], known: p.models[name]}
}

func concurrency(e Endpoint) int {
	switch {
	case e.Concurrency > 0:
		return e.Concurrency
	case e.Hosted():
		return 8
	}
	return 2
}

// queue counts the running requests at one server. Each request waits according to its own endpoint's limit,
// so the order in which clients were created does not matter.
type queue struct {
	mu       sync.Mutex
	running  int
	freed    chan struct{}
	progress time.Time // when the server last wrote to any request
}

func (q *queue) enter(ctx context.Context, limit int) error {
	for {
		q.mu.Lock()
		if q.running < limit {
			q.running++
			q.mu.Unlock()
			return nil
		}
		freed := q.freed
		q.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (q *queue) leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running--
	close(q.freed)
	q.freed = make(chan struct{})
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
