package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"agentschool/internal/sandbox/internal/child"
	"agentschool/model"
)

func runInNamespaces(ctx context.Context, v *view, job model.Job) (model.JobResult, error) {
	began := time.Now()
	plan, err := v.plan(job)
	if err != nil {
		return model.JobResult{}, err
	}
	plan.Dir = job.Workspace.Dir
	p, err := startProcess(ctx, plan)
	if err != nil {
		return model.JobResult{}, err
	}
	defer p.close()

	// These handles keep their file systems readable after the namespaces are gone.
	tree, err := os.OpenRoot(p.root() + child.Staged + Tree)
	if err != nil {
		return model.JobResult{}, unavailable(err)
	}
	defer tree.Close()
	cacheChanges, err := os.OpenRoot(p.root() + child.CacheChanges)
	if err != nil {
		return model.JobResult{}, unavailable(err)
	}
	defer cacheChanges.Close()

	if err := v.furnish(p.root() + child.Staged); err != nil {
		return model.JobResult{}, fmt.Errorf("sandbox: cannot set up the toolchain: %w", err)
	}
	if err := lay(tree, job.Workspace.Files, v.tools.Compiled); err != nil {
		if errors.Is(err, syscall.EOVERFLOW) {
			err = fmt.Errorf("%w; the files in %s must belong to you and to your primary group", err, job.Workspace.Root)
		}
		return model.JobResult{}, fmt.Errorf("sandbox: cannot write the workspace: %w", err)
	}
	if err := makeRoom(tree, plan.InTree); err != nil {
		return model.JobResult{}, fmt.Errorf("sandbox: cannot add the project's dependencies: %w", err)
	}
	result, err := p.run(job.Timeout)
	if err != nil {
		return model.JobResult{}, err
	}
	collect(tree, job.Collect, &result)

	if cache := v.tools.Cache; cache != nil {
		// A job that was killed may have left entries half written.
		if job.Trusted && result.Limit == "" && ctx.Err() == nil {
			err = cache.Keep(cacheChanges.FS())
		} else {
			cache.Refresh(cacheChanges.FS())
		}
	}
	result.Sandbox, result.Elapsed = namespaces, time.Since(began)
	return result, err
}
