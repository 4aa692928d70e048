// Package sandbox runs untrusted code. A job sees a temporary copy of its workspace, its toolchain and the system's
// programs. It has no home folder, network or environment of the user's, and sees no other process. Where the system
// offers only a weaker level, Report says what still holds.
//
// Jobs start through a second copy of the running program. Importing this package arranges that, so neither main nor
// TestMain has anything to call.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"agentschool/internal/host/sandbox/internal/child"
	"agentschool/internal/host/sandbox/internal/toolchain"
	"agentschool/model"
)

// Tree is where every job finds its workspace. At a level that cannot mount it
// there, the path is translated in the job's arguments, environment and output.
const Tree = child.Tree

const defaultTimeout = 5 * time.Minute

// Sandbox runs jobs. It is safe for concurrent use.
type Sandbox struct {
	cacheDir string
	caps     caps
	warm     warmPool

	choosing      sync.Mutex
	forced, level string
	refusals      []string // why each stronger level failed

	mu    sync.Mutex
	views map[string]*view // by toolchain and checkout
}

// New returns a sandbox that keeps build caches under cacheDir. It does no work until used.
func New(cacheDir string) *Sandbox {
	return &Sandbox{cacheDir: cacheDir, caps: defaultCaps, views: map[string]*view{}}
}

// Run runs a job and returns once all its processes have ended. A command that fails, is missing (exit code 127) or
// hits a cap still gives a result. An error means that the job could not be run or that ctx ended.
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
	view, err := s.view(ctx, job.Toolchain, job.Workspace, job.Programs...)
	if err != nil {
		return model.JobResult{}, err
	}
	if job.HideReleased {
		view = newView(view.tools)
		view.hideReleased(job.Workspace, nil)
	}
	level, err := s.Level(ctx)
	if err != nil {
		return model.JobResult{}, err
	}
	began := time.Now()
	result, err := s.runAt(ctx, level, view, job)
	if ctx.Err() != nil {
		return model.JobResult{}, ctx.Err()
	}
	result.Sandbox, result.Elapsed = level, time.Since(began)
	return result, err
}

func (s *Sandbox) runAt(ctx context.Context, level string, v *view, job model.Job) (model.JobResult, error) {
	if level == namespaces && job.Warm {
		if result, ok, err := s.warm.run(ctx, v, job, s.caps.of(job)); ok || err != nil {
			return result, err
		}
	}
	job.Env = append([]string{"PWD=" + filepath.Join(Tree, job.Workspace.Dir)}, job.Env...)
	plan, err := v.plan(job)
	if err != nil {
		return model.JobResult{}, err
	}
	// Tests often skip themselves when run as root, so the job is root exactly when it would be in the user's checkout.
	plan.Dir, plan.AsRoot = job.Workspace.Dir, job.Workspace.Checkout != "" && os.Geteuid() == 0
	plan.Stdin, plan.Stdout = job.Stdin, job.Stdout
	if level == namespaces {
		return runInNamespaces(ctx, v, plan, job, s.caps.of(job))
	}
	return runOnCopy(ctx, level, v, plan, job, s.caps.of(job))
}

// Toolchain returns the version that jobs get, such as "1.26.0". When there is
// none, the error wraps model.ErrNoToolchain and says how to install it.
func (s *Sandbox) Toolchain(ctx context.Context, name string) (version string, err error) {
	view, err := s.view(ctx, name, model.Workspace{})
	if err != nil {
		return "", err
	}
	return view.tools.Version, nil
}

// Close ends the warm interpreters and trims the build caches that were used. Call it once the jobs have ended.
func (s *Sandbox) Close() error {
	s.warm.close()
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

// view returns the cached view for a toolchain. Failures are not cached, so a toolchain installed later is found.
func (s *Sandbox) view(ctx context.Context, name string, ws model.Workspace, wanted ...string) (*view, error) {
	key := fmt.Sprint(toolchain.Key(name, ws), wanted)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.views[key] == nil {
		tools, err := toolchain.Find(ctx, name, s.cacheDir, ws)
		if err != nil {
			return nil, err
		}
		programs{tools, s.cacheDir, name}.addWanted(ctx, wanted, ws)
		if err := tools.AddInputs(ctx, s.cacheDir, ws); err != nil {
			return nil, err
		}
		s.views[key] = newView(tools)
	}
	return s.views[key], nil
}
