package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"agentschool/internal/host/sandbox/internal/child"
	"agentschool/internal/host/sandbox/internal/scratch"
	"agentschool/model"
)

// writablePlaces are the folders that a job may write to. They have the same relative paths under a scratch folder.
var writablePlaces = []string{"/tmp", "/var/tmp", "/dev/shm", child.Home, Tree, child.Cache}

// runOnCopy runs a job at any level but namespaces. A scratch folder serves as the job's root: bubblewrap mounts it as
// /, and the other levels run the job inside it.
func runOnCopy(ctx context.Context, level string, v *view, plan *child.Plan, job model.Job, limits caps) (model.JobResult, error) {
	folder, err := scratch.Take()
	if err != nil {
		return model.JobResult{}, noRoom(err)
	}
	defer folder.Release()
	root := folder.Path
	readable, err := fill(root, v, plan, job.Toolchain)
	if err != nil {
		return model.JobResult{}, noRoom(err)
	}
	// Open these now, because the job could replace either with a link.
	tree, err := os.OpenRoot(root + Tree)
	if err != nil {
		return model.JobResult{}, noRoom(err)
	}
	defer tree.Close()
	cacheChanges, err := os.OpenRoot(root + child.Cache)
	if err != nil {
		return model.JobResult{}, noRoom(err)
	}
	defer cacheChanges.Close()

	if err := v.populate(root, tree, job); err != nil {
		return model.JobResult{}, err
	}
	var command command
	if level == bubblewrap {
		command, err = bubblewrapCommand(root, plan, readable)
	} else {
		command, err = movedCommand(level, root, v, plan, readable)
	}
	if err != nil {
		return model.JobResult{}, err
	}
	command.stdin, command.stdout = plan.Stdin, plan.Stdout
	result, err := command.run(ctx, limits, folder.Size, job.Timeout)
	if err != nil {
		return model.JobResult{}, err
	}
	result, err = v.saveResults(ctx, tree, cacheChanges, job, result)

	// Translate paths in the output back, so that callers see the same paths at every level.
	restore := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(root+ownFolder), []byte(ownFolder)) }
	result.Stdout, result.Stderr = restore(result.Stdout), restore(result.Stderr)
	for name, data := range result.Files {
		result.Files[name] = restore(data)
	}
	return result, err
}

// fill gives root the job's folders, tree and build cache, and returns the host paths that it may read.
func fill(root string, v *view, plan *child.Plan, toolchain string) (readable []string, err error) {
	for _, place := range writablePlaces {
		if err := os.MkdirAll(root+place, 0o755); err != nil {
			return nil, err
		}
	}
	if err := scratch.Copy(root+Tree, plan.TreeLayers); err != nil {
		return nil, err
	}
	if toolchain != model.Go {
		return plan.Shared, scratch.Copy(root+child.Cache, plan.CacheLayers)
	}
	caches, err := shareGoCache(root, plan, v.tools.Version)
	return slices.Concat(plan.Shared, caches), err
}

func noRoom(cause error) error {
	return fmt.Errorf("sandbox: cannot copy the workspace: %w; free some space, or set TMPDIR to a folder that you can write to", cause)
}
