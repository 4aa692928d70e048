// Package toolchain finds the user's compilers and interpreters, and says what
// a sandbox needs in order to run them.
package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"agentschool/internal/host/sandbox/internal/child"
	"agentschool/model"
)

// Toolchain is what one language needs inside a sandbox.
type Toolchain struct {
	Version  string
	Shared   []string          // host paths to show read-only, where they exist
	Packages []string          // the folders among them with installed code that a user may edit
	Links    map[string]string // links to make, by their path in the sandbox
	Files    map[string]string // files to make, by their path in the sandbox
	Path     []string          // folders to put first on PATH
	Env      []string
	// Compiled names a folder of build output, such as __pycache__, that is stale once a file beside it changes.
	Compiled string
	Cache    Cache // nil when the language has none
	// Layers are host folders to mount under the tree. They hold the dependencies and generated code that git ignores.
	Layers []string
	// Inputs are more layers, for tests only. A coding agent does not get them, because it can reach the network.
	Inputs []string
	inTree []entry
}

// Cache is a build cache. A job's changes to it are discarded unless Keep is called.
type Cache interface {
	// Layers returns the host folders that a job's cache starts from, topmost first.
	Layers() ([]string, error)
	// Keep stores what a trusted job wrote.
	Keep(changes fs.FS) error
	// Refresh records which entries a job used.
	Refresh(changes fs.FS)
	// Trim deletes what no job has used for days.
	Trim() error
}

// Key returns a cache key: jobs with the same key can share one result of Find.
func Key(name string, ws model.Workspace) string {
	if ws.Checkout == "" {
		return fmt.Sprint(name, ws.Root != "")
	}
	return strings.Join([]string{name, ws.Checkout, ws.Dir, digest(ws.Ignored), digest(ws.Shared)}, "\x00")
}

// Find locates a toolchain as the user's shell would, and the dependencies that
// are installed for the workspace's checkout. What it caches goes under cacheDir.
func Find(ctx context.Context, name, cacheDir string, ws model.Workspace) (*Toolchain, error) {
	p := newProject(ws)
	tools, err := find(ctx, name, cacheDir, p)
	if err != nil {
		return nil, err
	}
	if tools.Links == nil {
		tools.Links = map[string]string{}
	}
	if tools.Files == nil {
		tools.Files = map[string]string{}
	}
	p.redirect(tools)
	tools.Layers, err = writeLayer(filepath.Join(cacheDir, "layers"), append(tools.inTree, p.products()...))
	return tools, err
}

// AddInputs adds what a project's tests need beyond its tree: the ignored files that its code refers to, the folders
// that the user has shared, and a git repository.
func (t *Toolchain) AddInputs(ctx context.Context, cacheDir string, ws model.Workspace) (err error) {
	if ws.Root == "" {
		return nil
	}
	p := newProject(ws)
	inputs := p.inputs(ctx)
	for _, shared := range ws.Shared {
		relative, err := filepath.Rel(p.top, shared)
		if err == nil && filepath.IsLocal(relative) {
			inputs = append(inputs, p.files(relative)...)
			continue
		}
		t.Shared = append(t.Shared, shared)
		// The job's tree is not at the checkout's path, so add a symlink to keep relative paths such as ../lib working.
		if place := filepath.Join(child.Tree, relative); err == nil && place != shared {
			t.Links[place] = shared
		}
	}
	if t.Inputs, err = writeLayer(filepath.Join(cacheDir, "layers"), inputs); err != nil {
		return err
	}
	t.Path = append([]string{filepath.Join(child.Tree, gitFolder)}, t.Path...)
	return t.addRepository(ctx, cacheDir)
}

func find(ctx context.Context, name, cacheDir string, p project) (*Toolchain, error) {
	switch name {
	case "":
		return &Toolchain{}, nil
	case model.Go:
		return findGo(ctx, cacheDir, p)
	case model.Python:
		return findPython(ctx, p)
	case model.JavaScript:
		return findNode(ctx, p)
	case model.Rust:
		return findRust(ctx, cacheDir, p)
	case model.Java:
		return findJava(ctx, p)
	}
	return nil, fmt.Errorf("%w: %q is not supported; use one of %q", model.ErrNoToolchain, name, model.Languages())
}

// ask runs a program of the user's and decodes the JSON that it prints.
func ask(ctx context.Context, answer any, program string, args ...string) error {
	out, err := output(exec.CommandContext(ctx, program, args...))
	if err != nil {
		return err
	}
	return json.Unmarshal(out, answer)
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		reason, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		return nil, fmt.Errorf("%s failed (%w): %s", cmd.Args[0], err, reason)
	}
	return out, err
}

func missing(ctx context.Context, cause error, hint string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w; %s", model.ErrNoToolchain, cause, hint)
}
