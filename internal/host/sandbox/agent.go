package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"agentschool/internal/host/sandbox/internal/child"
	"agentschool/internal/host/sandbox/internal/scratch"
	"agentschool/model"
)

// PromptFile is where an agent finds its prompt.
const PromptFile = child.Home + "/prompt.md"

// AgentVariable is set for every agent that we run, so that our Stop hook can leave it alone.
const AgentVariable = "SCHOOL_STUDENT"

// ErrNoAgent marks an agent that cannot start until the user changes something.
var ErrNoAgent = errors.New("cannot start the agent")

// Agent is a command-line coding agent. Unlike a job, it can reach the network, its own program and its login files.
// Its paths may start with "~/".
type Agent struct {
	Argv []string
	// Env holds NAME, to pass on the user's value, or NAME=value.
	Env []string
	// Read names more files and folders that it may read, where they exist.
	Read []string
	// Login names files in the home folder that it may read and renew.
	Login []string
	// LoginFields names the top-level fields that it may read, for JSON files in the home folder.
	LoginFields map[string][]string
	// Folders maps a variable to the folders that it replaces when the user sets it, for the files listed in Movable.
	Folders map[string][]string
	Movable []string
	// PromptOnStdin gives it the prompt on standard input, which is otherwise empty.
	PromptOnStdin bool
	// Private names folders that stay hidden, even inside a folder that it may read.
	Private    []string
	Timeout    time.Duration
	Unconfined bool
}

// AgentJob is one run of an agent, in the top folder of a copy of a workspace.
type AgentJob struct {
	Workspace model.Workspace
	Toolchain string
	Prompt    string
	// Writable holds patterns of the paths that the agent may change; nil allows all. At a level that can mount, other
	// paths are read-only.
	Writable []string
	// OnLine, if set, gets the output as it is written, never from two goroutines at once.
	OnLine func(string)
}

// AgentLevel returns the isolation level that an agent gets on this machine, or why it cannot be isolated.
func (s *Sandbox) AgentLevel(ctx context.Context, a Agent) (string, error) {
	if a.Unconfined {
		return none, nil
	}
	level, err := s.Level(ctx)
	if level == landlock || level == seatbelt {
		err = fmt.Errorf("the sandbox level here is %s, at which no job has a network; `school doctor` says whether a stronger level can be had. "+
			"With `unconfined: true` on this student in config.yaml, %s", level, UnconfinedAgent)
	}
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrNoAgent, err)
	}
	return level, nil
}

// UnconfinedAgent is the warning for an agent that runs at the isolation level "none".
const UnconfinedAgent = "it still works in a copy, but can read and change all that you can: your checkout, your keys, the database and the hidden tests"

// RunAgent runs an agent until all its processes have ended. It returns the agent's changes, even if the agent failed
// or hit a limit. If the error is ErrTooLarge, the result is still valid.
func (s *Sandbox) RunAgent(ctx context.Context, a Agent, job AgentJob) (model.JobResult, model.Files, error) {
	level, err := s.AgentLevel(ctx, a)
	if err != nil {
		return model.JobResult{}, nil, err
	}
	folder, err := scratch.Take()
	if err != nil {
		return model.JobResult{}, nil, noRoom(err)
	}
	defer folder.Release()
	v, argv, err := s.agentView(ctx, a, job, folder.Path)
	if err != nil {
		return model.JobResult{}, nil, fmt.Errorf("%w: %w", ErrNoAgent, err)
	}
	for _, place := range writablePlaces {
		if err := os.MkdirAll(folder.Path+place, 0o755); err != nil {
			return model.JobResult{}, nil, noRoom(err)
		}
	}
	work, err := NewCopy(ctx, folder.Path+Tree, job.Workspace)
	if err == nil && len(v.tools.Layers) > 0 {
		err = scratch.Copy(folder.Path+Tree, v.tools.Layers)
	}
	if err != nil {
		return model.JobResult{}, nil, err
	}
	keys := a.keys()
	result, err := s.supervise(ctx, level, folder, v, a, argv, job)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return model.JobResult{}, nil, err
	}
	maps.Copy(keys, a.keys()) // the agent may have renewed its login token
	result.Stdout, result.Stderr = []byte(keys.Hide(string(result.Stdout))), []byte(keys.Hide(string(result.Stderr)))
	changes, err := work.Changes(ctx)
	if err := keys.Refuse(changes); err != nil {
		return result, nil, err
	}
	return result, changes, err
}

// supervise runs the agent in its folder, passes on its output and keeps its login up to date.
func (s *Sandbox) supervise(ctx context.Context, level string, folder *scratch.Folder, v *view, a Agent, argv []string, job AgentJob) (model.JobResult, error) {
	lines := &lines{keys: a.keys(), pass: job.OnLine}
	var env []string
	if level == none { // a login may be in the system's keychain, which is found through the home folder
		env, a.Login = []string{"HOME=" + os.Getenv("HOME"), "USER=" + os.Getenv("USER")}, nil
		a.Env = append(slices.Collect(maps.Keys(a.Folders)), a.Env...)
	}
	input := os.DevNull
	if a.PromptOnStdin {
		input = PromptFile
	}
	home, err := openHome(folder.Path+child.Home, a, job.Prompt)
	if err != nil {
		return model.JobResult{}, fmt.Errorf("%w: %w", ErrNoAgent, err)
	}
	plan, err := v.plan(model.Job{Argv: slices.Concat(withSettings, []string{input}, argv), Env: append(env, AgentVariable+"=1")})
	if err != nil {
		return model.JobResult{}, err
	}
	plan.TreeLayers, plan.Disk, plan.Online = nil, folder.Path, true
	plan.ReadOnly = readOnlyPaths(folder.Path+Tree, job.Workspace.Paths(), job.Writable)
	limits := s.caps
	limits.memory *= 4 // the agent, and the compilers that it starts

	stop := home.keepLogin()
	result, err := startAgent(ctx, level, folder, v, plan, lines.watchers(), limits, cmp.Or(a.Timeout, defaultTimeout))
	err = errors.Join(err, stop())
	lines.flush()
	result.Sandbox = level
	return result, err
}

func startAgent(ctx context.Context, level string, folder *scratch.Folder, v *view, plan *child.Plan, watch watchers, limits caps, timeout time.Duration) (model.JobResult, error) {
	if level == namespaces {
		return agentInNamespaces(ctx, v, plan, watch, limits, folder.Size, timeout)
	}
	if err := v.addLinksAndFiles(folder.Path); err != nil {
		return model.JobResult{}, unavailable(err)
	}
	var c command
	var err error
	if level == none {
		c, err = movedCommand(level, folder.Path, v, plan, plan.Shared)
	} else if c, err = bubblewrapCommand(folder.Path, plan, plan.Shared); err == nil {
		c.argv = slices.Insert(c.argv, slices.Index(c.argv, "--unshare-all")+1, "--share-net")
		named := slices.Index(c.argv, "--hostname")
		c.argv = slices.Delete(c.argv, named, named+2) // see asUser
	}
	if err != nil {
		return model.JobResult{}, err
	}
	c.watch = watch
	return c.run(ctx, limits, folder.Size, timeout)
}
