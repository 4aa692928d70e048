// Package backend speaks MCP to the optional servers behind memory: Serena, CocoIndex Code and Engram.
//
// A server only ever points: at lines of the task's tree, or at episodes in our own store.
// No text of its own reaches a student.
package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"agentschool/model"
)

// The names of the back ends, as in config.yaml.
const (
	Serena    = "serena"
	CocoIndex = "cocoindex"
	Engram    = "engram"
)

// Settings say how to run a back end.
type Settings struct {
	// Command is the program, with any arguments that come before ours.
	Command []string `yaml:"command"`
	// Env holds NAME, to pass on the user's value, or NAME=value.
	Env []string `yaml:"env"`
	// Timeout bounds one question, with the start and the indexing that it causes.
	Timeout time.Duration `yaml:"timeout"`
}

const (
	defaultTimeout = 2 * time.Minute
	// idleLife is how long an unused server is kept, as one may hold a gigabyte.
	idleLife = 10 * time.Minute
)

// ErrOff is the answer of a back end whose failure has been reported already.
var ErrOff = errors.New("the back end is off")

// kind is what differs from one server to the next.
type kind struct {
	program string
	// needs holds the tools that we call, with the arguments that they must take.
	needs map[string][]string
	// prepare readies a place and says what to run there.
	prepare func(place) (launch, error)
	// find is nil for a server that does not search code.
	find func(ctx context.Context, s *session, ws model.Workspace, query string) ([]Hit, error)
}

var kinds = map[string]kind{Serena: serena, CocoIndex: cocoIndex, Engram: engram}

// Names lists the back ends.
func Names() []string { return []string{Serena, CocoIndex, Engram} }

// Backend is one server, started on first use. It answers one question at a time.
type Backend struct {
	Name string
	kind
	settings Settings
	dir      string

	// turn is held while the fields below it are used.
	turn    chan struct{}
	session *session
	idle    *time.Timer
	off     bool
}

// New returns the back end with one of Names, which keeps its files under cache.
func New(name string, settings Settings, cache string) *Backend {
	b := &Backend{Name: name, kind: kinds[name], settings: settings, dir: filepath.Join(cache, "backends", name), turn: make(chan struct{}, 1)}
	b.settings.Timeout = cmp.Or(settings.Timeout, defaultTimeout)
	if len(settings.Command) == 0 {
		b.settings.Command = []string{b.program}
	}
	return b
}

// Hit is a run of lines that a server found.
type Hit struct {
	Path string
	model.Span
}

// Find returns the places in a project's tree that match a text, the best first.
func (b *Backend) Find(ctx context.Context, project string, ws model.Workspace, query string) (hits []Hit, err error) {
	err = b.ask(ctx, project, ws, func(ctx context.Context, s *session) (err error) {
		hits, err = b.find(ctx, s, ws, query)
		return err
	})
	return hits, err
}

// ask puts a question to the server of a project. Its first failure is returned, and ErrOff after that.
func (b *Backend) ask(ctx context.Context, project string, ws model.Workspace, question func(context.Context, *session) error) error {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if b.off {
		return ErrOff
	}
	bounded, cancel := context.WithTimeout(ctx, b.settings.Timeout)
	defer cancel()
	err := b.ready(bounded, project, ws)
	if err == nil {
		err = question(bounded, b.session)
	}
	if err == nil {
		b.rest()
		return nil
	}
	if bounded.Err() != nil {
		err = fmt.Errorf("no answer within its timeout of %s", b.settings.Timeout)
	}
	if b.session != nil {
		err = fmt.Errorf("%w (its log is %s)", err, b.session.logFile())
	}
	b.stop() // even if the user cancelled, or it would go on reading a copy that the next question changes
	if b.off = ctx.Err() == nil; !b.off {
		return ctx.Err()
	}
	return err
}

// ready leaves a server running on a copy of ws.
func (b *Backend) ready(ctx context.Context, project string, ws model.Workspace) error {
	if b.session != nil && b.session.project != project {
		b.stop()
	}
	if b.session == nil {
		p, err := claim(b.dir, project)
		if err != nil {
			return err
		}
		b.session = &session{place: p}
	}
	if err := b.session.mirror(ctx, ws); err != nil || b.session.client != nil {
		return err
	}
	return b.session.start(ctx, b.kind, b.settings)
}

func (b *Backend) rest() {
	if b.idle != nil {
		b.idle.Stop()
	}
	b.idle = time.AfterFunc(idleLife, b.Close)
}

func (b *Backend) stop() {
	if b.idle != nil {
		b.idle.Stop()
	}
	if b.session != nil {
		b.session.close()
		b.session = nil
	}
}

// Close ends the server and all that it started. A later question starts it again.
func (b *Backend) Close() {
	b.turn <- struct{}{}
	defer func() { <-b.turn }()
	b.stop()
}

// Check starts the server on a tree and puts one question to it. It returns the name and version that the server gives.
func (b *Backend) Check(ctx context.Context, project string, ws model.Workspace) (server string, err error) {
	err = b.ask(ctx, project, ws, func(ctx context.Context, s *session) (err error) {
		if server = s.describe(); b.find == nil {
			_, err = recall(ctx, s, "", "school")
		} else {
			_, err = b.find(ctx, s, ws, "`main`")
		}
		return err
	})
	return server, err
}
