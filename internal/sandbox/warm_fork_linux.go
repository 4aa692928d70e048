package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"agentschool/internal/sandbox/internal/procs"
	"agentschool/model"
)

// fork is process 1 of a warm job's namespaces. Killing it kills them all.
type fork struct {
	control        *net.UnixConn
	process        *os.Process
	pipes          []*os.File
	stdout, stderr cappedOutput
}

// run runs one job in a fork. The job's files and text go to the fork alone.
func (s *interpreter) run(ctx context.Context, job model.Job, request []byte, limits caps) (model.JobResult, error) {
	f := new(fork)
	defer f.close()
	if err := f.start(ctx, s.requests); err != nil {
		return model.JobResult{}, fmt.Errorf("%w: %w", errInterpreter, err)
	}
	// These handles keep the tree readable after the namespaces are gone.
	root := fmt.Sprintf("/proc/%d/root", f.process.Pid)
	tree, err := os.OpenRoot(root + Tree)
	if err != nil {
		return model.JobResult{}, fmt.Errorf("%w: %w", errInterpreter, err)
	}
	defer tree.Close()
	scratch, err := tree.Open(".")
	if err != nil {
		return model.JobResult{}, fmt.Errorf("%w: %w", errInterpreter, err)
	}
	defer scratch.Close()
	if err := lay(tree, job.Workspace.Files, ""); err != nil {
		return model.JobResult{}, fmt.Errorf("sandbox: cannot write the workspace: %w", err)
	}

	ctx, kill := context.WithCancel(ctx)
	defer kill()
	defer context.AfterFunc(ctx, func() { _ = f.process.Kill() })()
	met := limits.watch(gauges{
		processes: func() []procs.Process { return procs.In(os.DirFS(root + "/proc")) },
		disk:      func() int64 { return inUse(scratch) },
	}, job.Timeout, kill)
	code, ended := f.run(request, kill)
	result := model.JobResult{Stdout: f.stdout.data, Stderr: f.stderr.data, ExitCode: code, Limit: met()}
	switch {
	case f.stdout.exceeded || f.stderr.exceeded:
		result.Limit = model.OutputLimit
	case ended && result.Limit == model.TimeLimit:
		result.Limit = "" // it ended by itself as time ran out
	case !ended && result.Limit == "":
		return model.JobResult{}, errInterpreter
	}
	collect(tree, job.Collect, &result)
	return result, nil
}

// start returns once the fork has its namespaces and no privileges.
func (f *fork) start(ctx context.Context, requests *net.UnixConn) error {
	if err := f.ask(requests); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, warmPatience)
	defer cancel()
	defer context.AfterFunc(ctx, func() { f.control.Close() })()
	sender := make([]byte, unix.CmsgSpace(unix.SizeofUcred))
	_, n, _, _, err := f.control.ReadMsgUnix(make([]byte, 1), sender)
	if err != nil {
		return err
	}
	messages, err := unix.ParseSocketControlMessage(sender[:n])
	if err != nil || len(messages) != 1 {
		return errors.New("the fork ended early")
	}
	credentials, err := unix.ParseUnixCredentials(&messages[0])
	if err != nil || credentials.Pid <= 0 {
		return errors.New("the fork has no process id")
	}
	f.process, err = os.FindProcess(int(credentials.Pid))
	return err
}

// ask sends the interpreter the descriptors of a new fork.
func (f *fork) ask(requests *net.UnixConn) error {
	control, theirs, err := messagePair()
	if err != nil {
		return err
	}
	defer theirs.Close()
	f.control = control
	descriptors := []int{int(theirs.Fd())}
	for range 2 {
		r, w, err := os.Pipe()
		if err != nil {
			return err
		}
		defer w.Close()
		f.pipes, descriptors = append(f.pipes, r), append(descriptors, int(w.Fd()))
	}
	_, _, err = requests.WriteMsgUnix([]byte{0}, unix.UnixRights(descriptors...), nil)
	return err
}

// run starts the job and waits for all of its processes. ended is false if they were killed.
func (f *fork) run(request []byte, kill func()) (exitCode int, ended bool) {
	const killed = 128 + int(syscall.SIGKILL)
	if _, err := f.control.Write(request); err != nil {
		return killed, false
	}
	var reading sync.WaitGroup
	defer reading.Wait()
	for i, output := range []*cappedOutput{&f.stdout, &f.stderr} {
		output.stop = kill
		// The wrapper hides WriteTo, which would take a far larger buffer for every job.
		reading.Go(func() { _, _ = io.CopyBuffer(output, struct{ io.Reader }{f.pipes[i]}, make([]byte, 4096)) })
	}
	code := make([]byte, 1)
	if _, err := f.control.Read(code); err != nil {
		return killed, false
	}
	return int(code[0]), true
}

// close also ends a fork that is still waiting for its job.
func (f *fork) close() {
	if f.control != nil {
		f.control.Close()
	}
	if f.process != nil {
		_ = f.process.Release()
	}
	for _, pipe := range f.pipes {
		pipe.Close()
	}
}
