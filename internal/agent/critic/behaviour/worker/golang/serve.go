//go:build go1.21 && unix

// Package probe is the worker for Go. It is never linked into school: its source is copied into the module under review,
// and linked into one package's test binary. It must therefore build with Go 1.21 and the standard library alone.
package probe

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec" //nolint:depguard // this code runs inside the sandbox
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// finished is the exit code of a child that ended by itself, which the code under test is unlikely to use.
	finished = 77
	// patience is how many times its CPU limit a call may wait.
	patience = 8
	maxBytes = 1 << 30
)

type request struct {
	Calls       []string
	Record      bool
	Each, Total float64
}

type reply map[string]any

var (
	replies *json.Encoder
	sending sync.Mutex
)

func send(r reply) {
	sending.Lock()
	defer sending.Unlock()
	_ = replies.Encode(r) // if the reader has gone, the job is about to end
}

// Main serves requests, each in a new copy of the program. It returns only in a copy that is to run the tests.
func Main(p Package) {
	register(p)
	if os.Getenv("SCHOOL_CHILD") == "" {
		supervise(p.Tests)
		syscall.Exit(0)
	}
	_ = os.Unsetenv("SCHOOL_CHILD")
	var req request
	_ = json.NewDecoder(os.Stdin).Decode(&req) // an empty request does nothing
	replies = json.NewEncoder(os.NewFile(3, "replies"))
	syscall.CloseOnExec(3)
	debug.SetMaxStack(32 << 20)
	if req.Record {
		guess()
		record(req.Total)
		return
	}
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: maxBytes, Max: maxBytes}) // the sandbox has a limit too
	serve(req)
	syscall.Exit(finished)
}

func supervise(tests bool) {
	replies = json.NewEncoder(os.Stdout)
	send(reply{"ready": true, "root": root, "tests": tests})
	for requests := bufio.NewReader(os.Stdin); ; {
		line, err := requests.ReadBytes('\n')
		if err != nil {
			return
		}
		var complaints head
		child := exec.Command(os.Args[0], "-test.parallel=1")
		child.Env, child.ExtraFiles = append(os.Environ(), "SCHOOL_CHILD=1", "GOMAXPROCS=2"), []*os.File{os.Stdout}
		child.Stdin, child.Stderr, child.WaitDelay = bytes.NewReader(line), &complaints, time.Second
		began := time.Now()
		if _ = child.Run(); child.ProcessState == nil {
			return
		}
		state, died := child.ProcessState, "refused"
		switch text := string(complaints); {
		case state.ExitCode() == finished:
			died = ""
		case strings.Contains(text, "out of memory"), strings.Contains(text, "cannot allocate memory"):
			died = "hung"
		case strings.Contains(text, "fatal error: "), strings.Contains(text, "panic: "):
			died = "crashed"
		}
		_, _ = os.Stdout.WriteString("\n")                                                                                       // a process that was killed may have left half a line
		send(reply{"end": true, "died": died, "cpu": max(state.UserTime()+state.SystemTime(), time.Since(began)/100).Seconds()}) // waiting costs a little too
	}
}

// head keeps the start of a stream.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	if len(*h) < 1<<20 {
		*h = append(*h, p...)
	}
	return len(p), nil
}

func cpu() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for an unknown target
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// serve makes the calls. A goroutine cannot be stopped, so a call that hangs ends the process.
func serve(req request) {
	began := time.Now()
	tick := time.NewTicker(20 * time.Millisecond)
	defer tick.Stop()
	for _, text := range req.Calls {
		done, start, used := make(chan reply, 1), time.Now(), cpu()
		clear(Hits[:len(sites)])
		go func(text string) { done <- call(text) }(text)
		var seen reply
		for seen == nil {
			select {
			case seen = <-done:
			case <-tick.C:
				if cpu()-used > req.Each || time.Since(start).Seconds() > max(patience*req.Each, 2) {
					seen = reply{"outcome": "hung"}
				}
			}
		}
		var hits []int
		for i, site := range sites {
			if Hits[i] {
				hits = append(hits, site)
			}
		}
		seen["hits"] = hits
		if send(seen); seen["outcome"] == "hung" || used > req.Total || time.Since(began) > patience*time.Second {
			return
		}
	}
}
