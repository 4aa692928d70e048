// Package sandbox runs code that nobody has vouched for. A job sees a throw-away
// copy of its workspace, its toolchain and the system's programs, and nothing
// else: no home folder, no network, no environment and no other process.
//
// Jobs start through a second copy of the running program. Importing this
// package arranges that, so neither main nor TestMain has anything to call.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"agentschool/internal/sandbox/internal/child"
	"agentschool/internal/sandbox/internal/toolchain"
	"agentschool/model"
)

// Tree is where every job finds its workspace, and its working folder.
const Tree = child.Tree

const (
	namespaces     = "namespaces"
	defaultTimeout = 5 * time.Minute
)

// Sandbox runs jobs. It is safe for concurrent use.
type Sandbox struct {
	cacheDir string

	mu    sync.Mutex
	views map[string]*view // by toolchain
}

// New returns a sandbox that keeps build caches under cacheDir. It does no work until used.
func New(cacheDir string) *Sandbox {
	return &Sandbox{cacheDir: cacheDir, views: map[string]*view{}}
}

// Run runs a job and returns once all its processes have ended. A command that
// fails, is missing (exit code 127) or meets a cap gives a result; an error means
// that the job could not be run or that ctx ended.
func (s *Sandbox) Run(ctx context.Context, job model.Job) (model.JobResult, error) {
	if len(job.Argv) == 0 {
		return model.JobResult{}, errors.New("sandbox: the job has no command")
	}
	if dir := job.Workspace.Dir; dir != "" && !filepath.IsLocal(dir) {
		return model.JobResult{}, fmt.Errorf("sandbox: %q is not a folder inside the tree", dir)
	}
	if job.Timeout <= 0 {
		job.Timeout = defaultTimeout
	}
	view, err := s.view(ctx, job.Toolchain)
	if err != nil {
		return model.JobResult{}, err
	}
	result, err := runInNamespaces(ctx, view, job)
	if ctx.Err() != nil {
		return model.JobResult{}, ctx.Err()
	}
	return result, err
}

// Level names the isolation that jobs get here, found by running one. Its error says how to enable it.
func (s *Sandbox) Level(ctx context.Context) (string, error) {
	result, err := s.Run(ctx, model.Job{Argv: []string{"sh", "-c", ":"}})
	if err != nil {
		return "", err
	}
	if result.ExitCode != 0 {
		return "", fmt.Errorf("the sandbox cannot run sh (exit code %d, %q); check that it is in /bin or /usr/bin", result.ExitCode, result.Stderr)
	}
	return result.Sandbox, nil
}

// Toolchain returns the version that jobs get, such as "1.26.0". When there is
// none, the error wraps model.ErrNoToolchain and says how to install it.
func (s *Sandbox) Toolchain(ctx context.Context, name string) (version string, err error) {
	view, err := s.view(ctx, name)
	if err != nil {
		return "", err
	}
	return view.tools.Version, nil
}

// Close trims the build caches that were used. Call it once the jobs have ended.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	for _, view := range s.views {
		if view.tools.Cache != nil {
			err = errors.Join(err, view.tools.Cache.Trim())
		}
	}
	return err
}

// view does not remember a failure, so a toolchain installed meanwhile is found.
func (s *Sandbox) view(ctx context.Context, name string) (*view, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.views[name] == nil {
		tools, err := toolchain.Find(ctx, name, s.cacheDir)
		if err != nil {
			return nil, err
		}
		s.views[name] = newView(tools)
	}
	return s.views[name], nil
}
