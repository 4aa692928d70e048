// Package node runs JavaScript and TypeScript tests with node:test, Jest or Vitest.
package node

import (
	"embed"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

const reportFile = run.Dir + "/report.xml"

//go:embed *.cjs
var scripts embed.FS

var (
	script    = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	testName  = regexp.MustCompile(`(?:^|/)(?:test|test-[^/]+|[^/]+[._-]test|[^/]+\.spec)\.[cm]?[jt]sx?$`)
	testPlace = regexp.MustCompile(`(?:^|/)__tests__/|^tests?/`)
	notTests  = regexp.MustCompile(`(?:^|/)(?:node_modules|_*fixtures?_*|testdata|\.[^/]+)/|\.d\.[cm]?ts$`)
	// nodeFlag matches the options of a test script that decide how files load.
	nodeFlag = regexp.MustCompile(`(?:--import|--require|--loader|--conditions)[ =][\w@./:-]+|--experimental-[a-z-]*(?:modules|types|mocks)\b`)
)

// Runner is one of the test frameworks.
type Runner struct {
	pkg string // empty for Node's own
	// startTime is allowed on top of the timeout.
	startTime time.Duration
	args      []string
	// sentinels is appended to test files. See guard for its arguments.
	sentinels string
}

// The frameworks.
var (
	Builtin = Runner{startTime: time.Second, args: []string{run.Dir + "/builtin.cjs"}, sentinels: builtinSentinels}
	Jest    = Runner{pkg: "jest", startTime: 10 * time.Second, sentinels: jestSentinels, args: []string{
		run.Dir + "/launch.cjs", "jest", "--reporters=./" + run.Dir + "/jest.cjs",
		"--ci", "--runInBand", "--bail=0", "--coverage=false", "--watchman=false", "--forceExit",
	}}
	Vitest = Runner{pkg: "vitest", startTime: 10 * time.Second, sentinels: vitestSentinels, args: []string{
		run.Dir + "/launch.cjs", "vitest", "run", "--reporter=junit", "--outputFile=" + reportFile,
		"--allowOnly", "--bail=0", "--coverage.enabled=false",
	}}
)

// HoldsTests reports whether the file is named or placed as test files are.
func HoldsTests(file string) bool {
	return script.MatchString(file) && (testName.MatchString(file) || testPlace.MatchString(file)) && !notTests.MatchString(file)
}

type manifest struct {
	Scripts                       struct{ Test string }
	Dependencies, DevDependencies map[string]string
}

func readManifest(ws model.Workspace) manifest {
	var m manifest
	_ = json.Unmarshal([]byte(run.Text(ws, "package.json")), &m) // Node reports a broken one
	return m
}

// Detect reports whether the workspace's tests are written for this framework.
func (r Runner) Detect(ws model.Workspace) bool {
	m := readManifest(ws)
	tests := func(text string) bool {
		return slices.ContainsFunc(ws.Paths(), func(file string) bool { return HoldsTests(file) && strings.Contains(run.Text(ws, file), text) })
	}
	switch {
	case r.pkg == "":
		return strings.Contains(m.Scripts.Test, "--test") || tests("node:test") || tests("assert") && !tests("describe(")
	case strings.Contains(m.Scripts.Test, "jest") || strings.Contains(m.Scripts.Test, "vitest") || strings.Contains(m.Scripts.Test, "--test"):
		return strings.Contains(m.Scripts.Test, r.pkg)
	}
	configured := slices.ContainsFunc(ws.Paths(), func(file string) bool { return strings.HasPrefix(file, r.pkg+".config.") })
	return configured || m.Dependencies[r.pkg]+m.DevDependencies[r.pkg] != "" || tests(`from "`+r.pkg) || tests(`from '`+r.pkg)
}

// Job runs the test files in scope, each with sentinels at its end.
func (r Runner) Job(req run.Request) model.Job {
	req = r.withLoadTest(req)
	files := model.Files{}
	names, _ := scripts.ReadDir(".") // embedded files cannot be missing
	for _, name := range names {
		data, _ := scripts.ReadFile(name.Name())
		files[path.Join(run.Dir, name.Name())] = model.File{Data: data}
	}
	for _, file := range r.guarded(req) {
		files[file] = model.File{Data: []byte(r.guard(file, run.Text(req.Workspace, file), req.Sentinels))}
	}
	flags := strings.Fields(strings.Join(nodeFlag.FindAllString(readManifest(req.Workspace).Scripts.Test, -1), " "))
	argv := slices.Concat([]string{"node"}, flags, r.args)
	switch {
	case r.pkg == "":
		argv = append(argv, r.guarded(req)...)
	case r.pkg == "jest" && len(req.Scope) > 0:
		argv = slices.Concat(argv, []string{"--runTestsByPath"}, r.guarded(req))
	case len(req.Scope) > 0:
		argv = append(argv, r.guarded(req)...)
	}
	return model.Job{
		Workspace: req.Workspace.With(files),
		Toolchain: model.JavaScript,
		Argv:      argv,
		Env:       []string{"CI=true", "NO_COLOR=1"},
		Timeout:   req.Timeout + r.startTime,
		Collect:   []string{reportFile},
	}
}
