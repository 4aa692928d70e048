package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"agentschool/internal/app/courses"
)

// peerWindow is how long a peer is watched after its first result.
const peerWindow = 30 * time.Second

// mutationPeer is another program that plants bugs and runs tests on them.
type mutationPeer struct {
	argv []string
	// checked matches the part of its output that names one mutant with a result, in the first group.
	checked *regexp.Regexp
}

var (
	goPeers = []mutationPeer{
		// With its default timeout, every mutant of a package whose tests are quick times out.
		{[]string{"gremlins", "unleash", "--timeout-coefficient=20"}, regexp.MustCompile(`(?:KILLED|LIVED|TIMED OUT) (.*)`)},
		{[]string{"go-mutesting", "./..."}, regexp.MustCompile(`^(?:PASS|FAIL) "(.*?)"`)},
	}
	pythonPeers = []mutationPeer{{[]string{".venv/bin/mutmut", "run"}, regexp.MustCompile(`([1-9]\d*)/\d+ +🎉`)}}
)

// mutantSpeed compares the planted bugs that are checked each second. School's whole run counts, with its start-up and the
// making of 100 tasks. A peer's start-up does not.
func (s *session) mutantSpeed(ctx context.Context) error {
	clones := filepath.SplitList(os.Getenv("SCHOOL_CLONES"))
	if len(clones) == 0 {
		return skipped("set SCHOOL_CLONES to a list of clones with their dependencies; see docs/benchmarks.md")
	}
	for _, clone := range clones {
		peers, gain := pythonPeers, 1.0
		if _, err := os.Stat(filepath.Join(clone, "go.mod")); err == nil {
			peers, gain = goPeers, 2
		}
		h, err := s.newHome(ctx)
		if err != nil {
			return err
		}
		h.project = clone
		out, took, err := h.run(ctx, "course", "mutate", "--limit", "100")
		if err != nil {
			return err
		}
		lines, err := readLines[courses.Generated](out)
		if err != nil {
			return err
		}
		checked := lines[len(lines)-1].Caught + lines[len(lines)-1].Missed
		ours := float64(checked) / took.wall
		for _, peer := range peers {
			theirs, err := s.peerRate(ctx, peer, clone)
			if err != nil {
				return err
			}
			s.report(fmt.Sprintf("%s: %d bugs in %.1f s, %.2f a second; %s %.2f: %.1fx", filepath.Base(clone), checked, took.wall, ours,
				filepath.Base(peer.argv[0]), theirs, ours/theirs), fmt.Sprintf("at least %gx", gain), ours >= gain*theirs)
		}
	}
	return nil
}

// peerRate runs a peer in a copy of a clone, since some edit the files in place.
func (s *session) peerRate(ctx context.Context, peer mutationPeer, clone string) (perSecond float64, err error) {
	dir := filepath.Join(s.scratch, "mutated")
	if err := command(ctx, "", "sh", "-c", `rm -rf "$0" && cp -a "$1" "$0"`, dir, clone); err != nil {
		return 0, err
	}
	limited, stop := context.WithTimeout(ctx, 10*peerWindow)
	defer stop()
	cmd := endsWithChildren(exec.CommandContext(limited, peer.argv[0], peer.argv[1:]...))
	cmd.Dir = dir
	out, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, skipped(err.Error())
	}
	var first, last time.Time
	seen, lines := map[string]bool{}, bufio.NewScanner(out)
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) { // a progress line is rewritten in place
		return bufio.ScanLines(bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), atEnd)
	})
	for lines.Scan() && last.Sub(first) < peerWindow {
		if m := peer.checked.FindStringSubmatch(lines.Text()); m != nil && !seen[m[1]] {
			if seen[m[1]], last = true, time.Now(); first.IsZero() {
				first = last
			}
		}
	}
	stop()
	if err := cmd.Wait(); len(seen) < 2 {
		return 0, fmt.Errorf("%s gave no results: %w", cmd, err)
	}
	return float64(len(seen)-1) / last.Sub(first).Seconds(), nil
}
