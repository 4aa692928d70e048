package sandbox

import (
	"context"
	"errors"
	"sync"

	"agentschool/model"
)

const (
	maxInterpreters = 4
	// After so many failures in a row, a kind of job takes the ordinary path for good.
	maxWarmFailures = 3
)

// errInterpreter marks a fault of the warm interpreter's, which the ordinary path would not have.
var errInterpreter = errors.New("the warm interpreter failed")

// warmPool holds the warm interpreters. Its zero value is ready, and it is safe for concurrent use.
type warmPool struct {
	mu    sync.Mutex
	slots map[string]*warmSlot // by the hash of what their jobs share
}

type warmSlot struct {
	server   *interpreter // nil when none is running
	failures int
}

// run runs a job in a fork of a warm interpreter, at the namespaces level. When
// ok is false the job has left no trace, and the caller takes the ordinary path.
func (p *warmPool) run(ctx context.Context, v *view, job model.Job, limits caps) (result model.JobResult, ok bool, err error) {
	shared, request, ok := splitWarm(v, job)
	if !ok {
		return model.JobResult{}, false, nil
	}
	slot, server := p.acquire(ctx, v, shared)
	if server == nil || shadows(job, shared, server.modules) {
		return model.JobResult{}, false, nil
	}
	result, err = server.run(ctx, job, request, limits)
	broken := errors.Is(err, errInterpreter) && ctx.Err() == nil

	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case slot.server != server: // another job has found it broken
	case broken:
		server.kill()
		slot.server = nil
		slot.failures++
	default:
		slot.failures = 0
	}
	if broken {
		return model.JobResult{}, false, nil
	}
	return result, true, err
}

// acquire returns the interpreter for a kind of job, started if need be, or nil.
func (p *warmPool) acquire(ctx context.Context, v *view, shared model.Job) (*warmSlot, *interpreter) {
	key := model.Hash(shared)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.slots == nil {
		p.slots = map[string]*warmSlot{}
	}
	slot := p.slots[key]
	if slot == nil {
		if len(p.slots) == maxInterpreters {
			return nil, nil
		}
		slot = new(warmSlot)
		p.slots[key] = slot
	}
	if slot.server == nil && slot.failures < maxWarmFailures {
		var err error
		if slot.server, err = startInterpreter(ctx, v, shared); err != nil && ctx.Err() == nil {
			slot.failures++
		}
	}
	return slot, slot.server
}

// close ends the interpreters.
func (p *warmPool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, slot := range p.slots {
		if slot.server != nil {
			slot.server.stop()
		}
	}
	p.slots = nil
}
