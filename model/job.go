package model

import (
	"errors"
	"os"
	"time"
)

// The toolchains that a job may ask for. The names match TaskInfo.Language.
const (
	Go         = "go"
	Python     = "python"
	JavaScript = "javascript" // TypeScript too
	Rust       = "rust"
	Java       = "java"
)

// Languages lists the toolchains.
func Languages() []string { return []string{Go, Python, Rust, JavaScript, Java} }

// ErrNoToolchain marks work that cannot run because its toolchain is not installed.
var ErrNoToolchain = errors.New("toolchain missing")

// Job is one command to run in the sandbox, on a throw-away view of a workspace. It starts in Workspace.Dir.
type Job struct {
	Workspace Workspace
	// Toolchain is one of Languages, or empty. The job gets the toolchain on its PATH, and its caches.
	Toolchain string
	// Programs lists other programs that the job runs by name. Any that are not on the user's PATH are skipped.
	Programs []string
	Argv     []string
	Env      []string      // KEY=value, added to the sandbox's minimal environment
	Timeout  time.Duration // five minutes when zero
	// Collect names the files to return after the job, relative to the tree's root. A name that ends in a
	// slash means every file in that folder.
	Collect []string
	// Verbose raises the output limit, for running a real project's whole test suite.
	Verbose bool
	// Trusted jobs may keep what they add to build caches. Only a command that
	// runs none of the workspace's code, such as a compile, may be trusted.
	Trusted bool
	// HideReleased hides installed copies of the project, which may hold the solution, from a model's own command.
	HideReleased bool
	// Warm marks a Python job that may be forked from a warm interpreter.
	Warm bool
	// Stdin and Stdout, if set, are pipes through which the caller talks to the job while it runs. The caller closes them.
	Stdin, Stdout *os.File
}

// Limit names the resource limit that ended a job.
type Limit string

// The resource limits of a job.
const (
	TimeLimit    Limit = "time"
	OutputLimit  Limit = "output"
	MemoryLimit  Limit = "memory"
	ProcessLimit Limit = "processes"
	DiskLimit    Limit = "disk"
)

// JobResult is the output and exit status of a job.
type JobResult struct {
	Stdout, Stderr []byte
	ExitCode       int
	Limit          Limit             // empty when the job ended by itself
	Files          map[string][]byte // the files named in Job.Collect that exist
	Sandbox        string            // the isolation level that was used
	Elapsed        time.Duration
}
