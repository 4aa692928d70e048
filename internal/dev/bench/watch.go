package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// watched is what Linux's /proc showed of a run of school. It is zero on other systems.
type watched struct {
	// own is the seconds in which nothing but school and git was running: no compiler and no test.
	own float64
	// peakMB is its own peak memory. The figure from wait would include its child processes.
	peakMB float64
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+)`)

// watch runs cmd, and looks at its processes every so often.
func watch(cmd *exec.Cmd, every time.Duration) (w watched, err error) {
	last := time.Now()
	if err := cmd.Start(); err != nil {
		return w, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for pid := strconv.Itoa(cmd.Process.Pid); ; {
		select {
		case err := <-done:
			w.own += time.Since(last).Seconds()
			return w, err
		case now := <-time.After(every):
			status, _ := os.ReadFile("/proc/" + pid + "/status") // it may have just ended
			if match := highWaterMark.FindSubmatch(status); match != nil {
				kilobytes, _ := strconv.Atoi(string(match[1]))
				w.peakMB = float64(kilobytes) / 1024
			}
			if !runsOthers(pid, cmd.Path) {
				w.own += now.Sub(last).Seconds()
			}
			last = now
		}
	}
}

// runsOthers reports whether a process or a descendant of it is a program other than school and git.
func runsOthers(pid, school string) bool {
	if program, err := os.Readlink("/proc/" + pid + "/exe"); err == nil && filepath.Base(program) != filepath.Base(school) && filepath.Base(program) != "git" {
		return true
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%s/task/*/children", pid)) // the pattern is valid
	for _, list := range lists {
		children, _ := os.ReadFile(list) // the thread may have just ended
		for child := range strings.FieldsSeq(string(children)) {
			if runsOthers(child, school) {
				return true
			}
		}
	}
	return false
}
