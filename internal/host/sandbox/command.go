package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"agentschool/internal/host/sandbox/internal/procs"
	"agentschool/internal/host/sandbox/internal/warden"
	"agentschool/model"
)

// wardenGrace is how long the warden gets to end a job before we kill the warden.
const wardenGrace = 5 * time.Second

// command is a job as the warden starts it.
type command struct {
	argv  []string
	dir   string
	rules *warden.Rules // nil unless Landlock confines it
	watch watchers
	// stdin and stdout are as in model.Job.
	stdin, stdout *os.File
}

// withEnv sets a job's environment from inside the sandbox, so that a setting
// such as LD_PRELOAD cannot act on the program that confines it.
func withEnv(env, argv []string) []string {
	return slices.Concat([]string{"/usr/bin/env", "-i", "--"}, env, argv)
}

func (c command) run(ctx context.Context, limits caps, disk func() int64, timeout time.Duration) (model.JobResult, error) {
	program, err := warden.Program()
	if err != nil {
		return model.JobResult{}, unavailable(err)
	}
	control, theirs, err := socketPair()
	if err != nil {
		return model.JobResult{}, err
	}
	defer control.Close()
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	stdout, stderr := cappedOutput{most: limits.output, stop: kill, watch: c.watch.stdout}, cappedOutput{most: limits.output, stop: kill, watch: c.watch.stderr}

	cmd := exec.CommandContext(ctx, program)
	cmd.Args, cmd.Env, cmd.Dir = append([]string{warden.Name}, c.argv...), []string{}, c.dir
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = &stdout, &stderr, []*os.File{theirs}
	if c.stdin != nil {
		cmd.Stdin = c.stdin
	}
	if c.stdout != nil {
		cmd.Stdout = c.stdout
	}
	// A new session detaches the job from the user's terminal and its signals.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Shutdown(int(control.Fd()), syscall.SHUT_WR) }
	cmd.WaitDelay = wardenGrace
	err = cmd.Start()
	theirs.Close()
	if err != nil {
		return model.JobResult{}, unavailable(err)
	}

	leader := cmd.Process.Pid
	met := limits.watch(meters{func() []procs.Process { return procs.Under(procs.All(), leader) }, disk}, timeout, kill)
	sendErr := json.NewEncoder(control).Encode(c.rules)
	err = cmd.Wait()
	// Kill what remains of the process group, in case the job killed the warden or the warden cannot adopt orphans.
	_ = syscall.Kill(-leader, syscall.SIGKILL)
	limit := met()
	if cmd.ProcessState == nil {
		return model.JobResult{}, fmt.Errorf("sandbox: cannot wait for the job: %w", err)
	}
	if complaint, _ := io.ReadAll(control); len(complaint) > 0 && limit == "" {
		return model.JobResult{}, unavailable(errors.Join(errors.New(string(complaint)), sendErr))
	}
	return outcome(cmd.ProcessState, &stdout, &stderr, limit), nil
}

// socketPair returns two connected ends that no other child inherits.
func socketPair() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("sandbox: cannot open a socket: %w", err)
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return os.NewFile(uintptr(ends[0]), "control"), os.NewFile(uintptr(ends[1]), "control"), nil
}

// outcome describes a job whose first process has ended.
func outcome(state *os.ProcessState, stdout, stderr *cappedOutput, limit model.Limit) model.JobResult {
	const killed = 128 + int(syscall.SIGKILL)
	result := model.JobResult{Stdout: stdout.data, Stderr: stderr.data, ExitCode: state.ExitCode(), Limit: limit}
	if !state.Exited() {
		result.ExitCode = killed
	}
	switch {
	case stdout.exceeded || stderr.exceeded:
		result.Limit = model.OutputLimit
	case limit == model.TimeLimit && state.Success():
		result.Limit = "" // the job finished by itself just as time ran out
	}
	return result
}

func unavailable(cause error) error {
	if errors.Is(cause, syscall.E2BIG) {
		return fmt.Errorf("sandbox: %w; put long arguments in a file", syscall.E2BIG)
	}
	return fmt.Errorf("cannot start the sandbox: %w", cause)
}
