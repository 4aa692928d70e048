// Package toolchain finds the user's compilers and interpreters, and says what
// a sandbox needs in order to run them.
package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"agentschool/model"
)

// Toolchain is what one language needs inside a sandbox.
type Toolchain struct {
	Version string
	Shared  []string          // host paths to show read-only, where they exist
	Links   map[string]string // links to make, by their path in the sandbox
	Files   map[string]string // files to make, by their path in the sandbox
	Path    []string          // folders that lead PATH
	Env     []string
	// Compiled names a folder of build products that is stale once a file beside it changes.
	Compiled string
	Cache    *Cache // nil when the language has none
}

// Find locates a toolchain as the user's shell would from the current folder.
// What it caches goes under cacheDir.
func Find(ctx context.Context, name, cacheDir string) (*Toolchain, error) {
	switch name {
	case "":
		return &Toolchain{}, nil
	case model.Go:
		return findGo(ctx, cacheDir)
	case model.Python:
		return findPython(ctx)
	}
	return nil, fmt.Errorf("%w: %q is not supported; use %q or %q", model.ErrNoToolchain, name, model.Go, model.Python)
}

// ask runs a program of the user's and decodes the JSON that it prints.
func ask(ctx context.Context, answer any, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		reason, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		return fmt.Errorf("%s failed (%w): %s", program, err, reason)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(out, answer)
}

func missing(ctx context.Context, cause error, hint string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w; %s", model.ErrNoToolchain, cause, hint)
}
