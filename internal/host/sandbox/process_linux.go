package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"agentschool/internal/host/sandbox/internal/child"
)

// process is the first process in a job's namespaces. Killing it kills all of the job's processes, and waiting for it
// returns only when they are gone.
type process struct {
	cmd            *exec.Cmd
	kill           context.CancelFunc
	control        *os.File
	stdout, stderr cappedOutput
}

// startProcess returns once everything in the plan is mounted. The job does not start until run is called.
func startProcess(ctx context.Context, plan *child.Plan) (*process, error) {
	control, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(ctx)
	p := &process{
		cmd:     exec.CommandContext(ctx, "/proc/self/exe"),
		kill:    kill,
		control: control,
		stdout:  cappedOutput{stop: kill},
		stderr:  cappedOutput{stop: kill},
	}
	p.cmd.Args, p.cmd.Env, p.cmd.Dir = plan.Args(), []string{}, "/"
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.ExtraFiles = &p.stdout, &p.stderr, []*os.File{theirs}
	p.cmd.SysProcAttr = isolation(plan.AsRoot)
	if plan.Online {
		p.cmd.SysProcAttr.Cloneflags &^= unix.CLONE_NEWNET
	}
	if plan.Stdin != nil {
		p.cmd.Stdin = plan.Stdin
	}
	if plan.Stdout != nil {
		p.cmd.Stdout = plan.Stdout
	}

	err = p.cmd.Start()
	theirs.Close()
	if err == nil {
		err = p.awaitReady()
	}
	if err == nil {
		return p, nil
	}
	p.close()
	return nil, unavailable(err)
}

func isolation(asRoot bool) *syscall.SysProcAttr {
	user := jobUser
	if asRoot {
		user = 0
	}
	return &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID |
			unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getegid(), Size: 1}},
		// The first four capabilities set up the namespaces. An overlay needs the others to copy files.
		AmbientCaps: []uintptr{
			unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_RESOURCE, unix.CAP_SETPCAP,
			unix.CAP_DAC_OVERRIDE, unix.CAP_CHOWN, unix.CAP_FOWNER,
		},
		// A new session detaches the job from the user's terminal and its signals.
		Setsid: true,
	}
}

func (p *process) awaitReady() error {
	message := make([]byte, 4096)
	n, err := p.control.Read(message)
	if err != nil {
		return fmt.Errorf("its first process ended early: %w", err)
	}
	if message[0] != child.Ready {
		return errors.New(string(message[:n]))
	}
	return nil
}

// root is the path to the process's files. It works until run is called.
func (p *process) root() string { return fmt.Sprintf("/proc/%d/root", p.cmd.Process.Pid) }

// run starts the job and waits for all of its processes.
func (p *process) run() error {
	if _, err := p.control.Write([]byte{child.Ready}); err != nil {
		return unavailable(err)
	}
	if err := p.cmd.Wait(); p.cmd.ProcessState == nil {
		return fmt.Errorf("sandbox: cannot wait for the job: %w", err)
	}
	if complaint, _ := io.ReadAll(p.control); len(complaint) > 0 {
		return unavailable(errors.New(string(complaint)))
	}
	return nil
}

func (p *process) close() {
	p.kill()
	if p.cmd.ProcessState == nil {
		_ = p.cmd.Wait() // only to reap it
	}
	p.control.Close()
}
