// Package agenttest runs the real Claude Code, Codex, Gemini CLI and opencode in tests: in an empty network namespace,
// with an empty environment, a temporary home folder and a dummy key, against a scripted server.
//
// The programs come only from the folder that SCHOOL_TEST_AGENTS names, so a developer's own installation is never run.
package agenttest

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentschool/internal/dev/testenv"
)

// Agents lists the programs, which are also the names of their presets.
var Agents = []string{"claude", "codex", "gemini", "opencode"}

const (
	programsVar = "SCHOOL_TEST_AGENTS"
	offlineVar  = "SCHOOL_TEST_OFFLINE"
)

// Offline runs body in a new process of the test binary that has only a loopback interface and none of the caller's
// environment. Call it as the test's only statement. It skips the test if the programs are not installed.
func Offline(t *testing.T, body func(t *testing.T)) {
	t.Helper()
	if os.Getenv(offlineVar) != "" {
		if err := raiseLoopback(); err != nil {
			t.Fatal(err)
		}
		body(t)
		return
	}
	programs := os.Getenv(programsVar)
	for _, agent := range Agents {
		if _, err := os.Stat(filepath.Join(programs, agent)); err != nil || programs == "" {
			testenv.Skip(t, "this needs "+programsVar+" to name a node_modules/.bin that holds "+agent+"; .ci/run installs one")
		}
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, "-test.v", "-test.run="+onlyTest(t.Name()), "-test.parallel="+flag.Lookup("test.parallel").Value.String())
	cmd.Env = []string{offlineVar + "=1", "HOME=" + t.TempDir(), "PATH=" + programs + ":" + toolPath(), "SCHOOL_TEST_ALL=" + os.Getenv("SCHOOL_TEST_ALL")}
	if cmd.SysProcAttr = emptyNetwork(); cmd.SysProcAttr == nil {
		testenv.Skip(t, "this needs Linux's network namespaces")
	}
	out, err := cmd.CombinedOutput()
	switch {
	case cmd.ProcessState == nil:
		testenv.Skip(t, "this needs a network namespace: "+err.Error())
	case err != nil:
		t.Fatalf("%v\n%s", err, out)
	case !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") || strings.Contains(string(out), "no tests to run"):
		testenv.Skip(t, "the test did not run:\n"+string(out))
	}
	t.Logf("%s", out)
}

// onlyTest returns a -run pattern for one test, keeping the caller's choice of its subtests.
func onlyTest(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	chosen := strings.Split(flag.Lookup("test.run").Value.String(), "/")
	if strings.Contains(strings.Join(chosen, "/"), "|") { // the subtests may belong to another alternative
		chosen = nil
	}
	return strings.Join(append(parts, chosen[min(len(parts), len(chosen)):]...), "/")
}

func toolPath() string {
	var dirs []string
	for _, tool := range []string{"node", "python3", "go", "git"} {
		if path, err := exec.LookPath(tool); err == nil {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	return strings.Join(append(dirs, "/usr/bin", "/bin"), ":")
}
