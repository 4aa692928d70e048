// Package cargo runs Rust's tests and reads what they print, since the stable
// test harness writes no structured report.
package cargo

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

const (
	// compileTime is allowed on top of the tests' own timeout.
	compileTime = 5 * time.Minute
	warmTime    = 20 * time.Minute

	built    = "school: built"
	timedOut = "school: timed out"
	// script takes the timeout and cargo's arguments. One thread runs the tests in
	// order of name.
	script = `seconds=$1; shift
cargo test "$@" --no-run --message-format=short || exit
echo "` + built + `" >&2
RUST_TEST_THREADS=1 cargo test "$@" --no-fail-fast 2>&1 &
tests=$!
(sleep "$seconds"; echo "` + timedOut + `" >&2; kill -9 $tests) >/dev/null &
wait $tests`

	// The module's name sorts last, so that the sentinels run after the real tests.
	sentinelModule = "zzzz_school"
	sentinelSource = separator + `#[cfg(test)]
mod ` + sentinelModule + ` {
    #[test] fn %s() {}
    #[test] fn %s() { assert_eq!(1, 2); }
}
`
)

var (
	crateRoot  = regexp.MustCompile(`^(?:src/(?:lib|main)|(?:src/bin|tests)/[^/]+(?:/main)?)\.rs$`)
	customRoot = regexp.MustCompile(`(?m)^\s*path\s*=\s*"([^"]+\.rs)"`)
	testTarget = regexp.MustCompile(`(?:^|/)tests/([^/]+?)(?:/main)?\.rs$`)
)

// Detect reports whether the workspace is a Cargo package or workspace.
func Detect(ws model.Workspace) bool { return run.Text(ws, "Cargo.toml") != "" }

// MayHoldTests is true of every Rust file.
func MayHoldTests(file string) bool { return path.Ext(file) == ".rs" }

// Job builds the tests in scope and runs them. Every source file is written
// afresh, or an old modification time would let a cached build stand for it.
func Job(req run.Request) model.Job {
	files, roots := model.Files{}, crateRoots(req.Workspace)
	for _, name := range req.Workspace.Paths() {
		if !MayHoldTests(name) {
			continue
		}
		if file, err := req.Workspace.Read(name); err == nil {
			if roots[name] {
				sentinels := lower(req.Sentinels)
				file.Data = fmt.Appendf(slices.Clone(file.Data), sentinelSource, sentinels.Pass, sentinels.Fail)
			}
			files[name] = file
		}
	}
	seconds := strconv.FormatFloat(req.Timeout.Seconds()+1, 'f', -1, 64) // cargo starts again
	return model.Job{
		Workspace: req.Workspace.With(files),
		Toolchain: model.Rust,
		Argv:      append([]string{"sh", "-c", script, "sh", seconds, "--workspace"}, targets(req.Scope)...),
		Timeout:   req.Timeout + compileTime,
	}
}

// Warm compiles the starting tree for the sake of its dependencies. Its build
// scripts run, so what it keeps serves this project alone.
func Warm(ws model.Workspace, _ model.Files) model.Job {
	job := model.Job{Workspace: ws, Toolchain: model.Rust, Argv: []string{"cargo", "-V"}, Timeout: warmTime}
	if ws.Root != "" {
		job.Argv, job.Trusted = []string{"cargo", "test", "--workspace", "--tests", "--no-run"}, true
	}
	return job
}

// targets narrows a run only to files under tests/: unit tests share their crate's one binary.
func targets(scope []string) []string {
	var args []string
	for _, name := range scope {
		match := testTarget.FindStringSubmatch(name)
		if match == nil || strings.Contains("/"+name, "/src/") {
			return []string{"--tests"}
		}
		args = append(args, "--test="+match[1])
	}
	if len(args) == 0 {
		return []string{"--tests"}
	}
	return args
}

// crateRoots finds the files from which test binaries are built.
func crateRoots(ws model.Workspace) map[string]bool {
	roots, paths := map[string]bool{}, ws.Paths()
	for _, manifest := range paths {
		dir, name := path.Split(manifest)
		if name != "Cargo.toml" {
			continue
		}
		for _, match := range customRoot.FindAllStringSubmatch(run.Text(ws, manifest), -1) {
			roots[path.Join(dir, match[1])] = true
		}
		for _, file := range paths {
			if local, ok := strings.CutPrefix(file, dir); ok && crateRoot.MatchString(local) {
				roots[file] = true
			}
		}
	}
	return roots
}

// lower keeps the names from breaking a crate that denies warnings.
func lower(s run.Sentinels) run.Sentinels {
	return run.Sentinels{Pass: strings.ToLower(s.Pass), Fail: strings.ToLower(s.Fail)}
}
