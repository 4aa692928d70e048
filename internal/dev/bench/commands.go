package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/model"
)

// usage is one command line to time. In it, $N is the number of the latest live attempt, and $R that of the round.
type usage struct {
	line string
	// limit is the most seconds of its own at either size, or 0 if it has no target.
	limit float64
	// before is a shell command that is run first, and is not timed.
	before string
	stdin  string
	// tool is the tool to call, for the MCP server.
	tool string
}

const (
	commandRounds     = 3
	listing, liveWork = 0.2, 0.5
	// A new constant keeps each round's code out of the build cache.
	breakAdd = `printf 'package calc\n\nfunc Add(a, b int) int { return a - b }\n\nfunc Edition() int { return %d }\n' $$ > calc/calc.go`
	mendAdd  = `sed -i 's/a - b/a + b/' calc/calc.go`
	event    = `{"session_id": "bench", "prompt": "tidy Add"}`
	mcpCall  = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"%s","arguments":{}}}
`
)

var (
	liveTask = []usage{
		{line: "run Fix_Add --student scripted", limit: liveWork, before: breakAdd},
		{line: "show $N --full", limit: listing},
		{line: "apply $N"},
		{line: "review", limit: liveWork},
	}
	onFiles = append(liveTask[:len(liveTask):len(liveTask)], []usage{
		{line: "review --staged", limit: liveWork, before: "git add -A"},
		{line: "mcp", tool: "review", limit: liveWork, before: "echo // $$ >> calc/calc.go"},
		{line: "undo $N", before: "sed -i '$d' calc/calc.go"},
		{line: "retry $N --hint Add_them", limit: liveWork},
		{line: "audit"},
		{line: "keep $N --course kept$R"},
		{line: "discard $N"},
		{line: "hook start", stdin: event},
		{line: "hook stop", stdin: event, limit: liveWork, before: mendAdd},
		{line: "course mutate --limit 2 --name planted$R"},
		{line: "course mine --name mined$R"},
		{line: "course check kept$R"},
		{line: "course export kept$R $SCHOOL_HOME/kept$R"},
		{line: "assess --dry-run"},
		{line: "doctor --offline"},
		{line: "memory search Add", limit: listing},
		{line: "invariant list", limit: listing},
		{line: "history list", limit: listing},
		{line: "rules export"},
		{line: "wake"},
		{line: "prune"},
	}...)
	onAttempts = append(listings("attempts --limit 1000", "status", "students", "profile s0", "map", "advise", "verdicts", "escalations", "results list", "rules list",
		"plan list", "course list", "course tasks starter", "critic record", "hook list", "roles", "lenses", "anchors", "actions", "version"), []usage{
		{line: "mcp", tool: "map", limit: listing},
		{line: "attempts"},
		{line: "compare s0 s1"},
		{line: "compare --student s0"},
		{line: "sleep --dry-run"},
		{line: "exam --course starter --dry-run"},
		{line: "report card$R.html"},
		{line: "results export results$R.csv"},
		{line: "results import one.csv", before: "printf 'student,task,solved\ns0,new%s,1\n' $$ > one.csv"},
		{line: "backup backup$R"},
		{line: "prune --dry-run"},
	}...)
)

func listings(lines ...string) (all []usage) {
	for _, line := range lines {
		all = append(all, usage{line: line, limit: listing})
	}
	return all
}

// everyCommand gives each command's own time and peak memory, at a usual size and at ten times it.
func (s *session) everyCommand(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return skipped("it reads memory and processes from /proc")
	}
	var padding atomic.Int64
	server, stop := llmtest.Start(func(string) string {
		return strings.Repeat("Add must add. ", int(padding.Load())/14) + "\n\ncalc/calc.go\n```go\nfunc Add(a, b int) int { return a + b }\n```\n"
	})
	defer stop()
	for _, c := range []struct {
		unit   string
		usual  int
		usages []usage
		setUp  func(size int) (home, error)
	}{
		{"attempts", fewAttempts, onAttempts, func(n int) (home, error) { return s.dashboardHome(ctx, n, server.URL) }},
		{"files", 2000, onFiles, func(n int) (home, error) { return s.projectHome(ctx, n, 0, server.URL) }},
		{"bytes in a line and a reply", 20_000, liveTask, func(n int) (home, error) {
			padding.Store(int64(n))
			return s.projectHome(ctx, 10, n, server.URL)
		}},
	} {
		var sizes [2][]watched
		for i, size := range []int{c.usual, 10 * c.usual} {
			h, err := c.setUp(size)
			if err == nil {
				sizes[i], err = h.timeUsages(ctx, c.usages)
			}
			if err != nil {
				return fmt.Errorf("at %d %s: %w", size, c.unit, err)
			}
		}
		fmt.Printf("  own seconds and peak MB at %d and %d %s\n", c.usual, 10*c.usual, c.unit)
		for i, u := range c.usages {
			usual, large := sizes[0][i], sizes[1][i]
			target, met := "at most tenfold", large.own <= 10*usual.own && large.peakMB <= 10*usual.peakMB
			if u.limit > 0 {
				target, met = fmt.Sprintf("%s, under %g s", target, u.limit), met && large.own < u.limit
			}
			s.report(fmt.Sprintf("  %-42s %6.3f %6.3f s %4.0f %4.0f MB", u.line+" "+u.tool, usual.own, large.own, usual.peakMB, large.peakMB), target, met)
		}
	}
	return nil
}

// projectHome commits a Go module of some files, one of which has a line of some bytes, and then a fix with its test.
func (s *session) projectHome(ctx context.Context, files, line int, server string) (home, error) {
	h, err := s.newHome(ctx)
	if err != nil {
		return h, err
	}
	h.project = h.dir + "-project"
	_, err = goProject.generate(h.project, files)
	config := fmt.Sprintf("students:\n  scripted: {model: openai/scripted, base_url: %q, family: scripted}\nsleep: {automatic: false}\n", server+"/v1")
	const commits = `commit() { git add -A && git -c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -qm "$1"; }
		git init -q && commit Start && ` + mendAdd + ` && echo >> calc/calc_test.go && commit "Make Add give the sum of its arguments" && git gc -q`
	return h, errors.Join(err, os.WriteFile(filepath.Join(h.dir, "config.yaml"), []byte(config), 0o600),
		os.WriteFile(filepath.Join(h.project, "calc", "long.go"), fmt.Appendf(nil, "package calc\n\nconst long = %q\n", strings.Repeat("a + b ", line/6)), 0o644),
		command(ctx, h.project, "sh", "-c", commits))
}

// timeUsages runs the commands in order, once to warm up and then a few times more, and returns their medians.
func (h home) timeUsages(ctx context.Context, usages []usage) ([]watched, error) {
	owns, peaks := make([][]float64, len(usages)), make([][]float64, len(usages))
	var latest int64
	var failures error
	for round := range 1 + commandRounds {
		for i, u := range usages {
			prepare := h.command(ctx)
			if err := command(ctx, prepare.Dir, "sh", "-c", u.before); err != nil {
				return nil, err
			}
			line := strings.NewReplacer("$N", fmt.Sprint(latest), "$R", fmt.Sprint(round), "$SCHOOL_HOME", h.dir).Replace(u.line)
			var stdout, stderr bytes.Buffer
			cmd := h.command(ctx, append(strings.Fields(line), "--json")...)
			cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(cmd.Env, "SCHOOL_SERVERS="), strings.NewReader(u.stdin), &stdout, &stderr
			if u.tool != "" {
				if err := callTool(cmd, u.tool); err != nil {
					return nil, err
				}
			}
			w, err := watch(cmd, 3*time.Millisecond)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("school %s: %w\n%.500s%.500s", line, err, &stderr, &stdout))
			}
			if attempts, _ := readLines[model.Attempt](&stdout); len(attempts) > 0 && (strings.HasPrefix(line, "run") || strings.HasPrefix(line, "retry")) {
				latest = attempts[len(attempts)-1].ID
			}
			owns[i], peaks[i] = append(owns[i], w.own), append(peaks[i], w.peakMB)
		}
		if failures != nil {
			return nil, failures
		}
	}
	medians := make([]watched, len(usages))
	for i := range medians {
		medians[i] = watched{median(owns[i][1:]), median(peaks[i][1:])}
	}
	return medians, nil
}

// callTool sends one call to the MCP server that cmd starts, and ends its input once the call has been answered.
func callTool(cmd *exec.Cmd, tool string) error {
	cmd.Stdin = nil
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	cmd.Stdout = closeOnReply{in}
	_, err = fmt.Fprintf(in, mcpCall, tool)
	return err
}

type closeOnReply struct{ io.Closer }

func (c closeOnReply) Write(text []byte) (int, error) {
	switch {
	case bytes.Contains(text, []byte(`"isError":true`)), bytes.Contains(text, []byte(`"error":{`)):
		return 0, errors.Join(fmt.Errorf("the call failed: %s", text), c.Close())
	case bytes.Contains(text, []byte(`"id":2`)):
		return len(text), c.Close()
	}
	return len(text), nil
}
