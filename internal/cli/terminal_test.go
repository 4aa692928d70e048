package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"agentschool/internal/dev/termtest"
	"agentschool/internal/host/sandbox/sandboxtest"
)

func TestDashboardInARealTerminal(t *testing.T) {
	t.Parallel()
	sandboxtest.New(t)
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	editor := filepath.Join(dir, "editor")
	must(nil, os.WriteFile(editor, []byte("#!/bin/sh\necho the editor has the terminal\nread line\n"), 0o755))
	school := func(args ...string) *exec.Cmd {
		cmd := exec.Command("school", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SCHOOL_HOME="+filepath.Join(dir, "home"), "SCHOOL_SERVERS=", "VISUAL="+editor)
		return cmd
	}
	term, err := termtest.Start(school(), 80, 24)
	must(term, err)
	defer term.Close()

	must(term.Await("Solve a task"))
	must(nil, term.Resize(30, 8))
	must(term.Await("Enlarge the terminal"))
	must(nil, term.Resize(120, 40))
	must(term.Await("How it works"))

	must(term.Type("1", "? untested"))
	must(nil, os.WriteFile(filepath.Join(dir, "results.csv"), []byte("student,task,solved\nnewcomer,one,1\n"), 0o644))
	must(school("results", "import", "results.csv").Output())
	must(term.Await("newcomer"))
	must(nil, term.Quit("q"))

	term, err = termtest.Start(school(), 80, 24)
	must(term, err)
	defer term.Close()
	must(term.Await("Solve a task"))
	must(term.Type("jj\r", "e edit"))
	must(term.Type("e", "the editor has the terminal"))
	if term.AltScreen() {
		t.Error("the editor was left the dashboard's screen")
	}
	must(term.Type("\r", "[2 Work]"))
	must(nil, term.Quit("\x03\x03")) // the first may ask, if work is running
	if term.AltScreen() {
		t.Error("quitting did not give the screen back")
	}
}

func TestANewcomerSeesWorkGrowthAndASleepInFourKeys(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("school")
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "SCHOOL_HOME="+cmd.Dir, "SCHOOL_SERVERS=")
	term, err := termtest.Start(cmd, 120, 40)
	if err != nil {
		t.Fatal(err)
	}
	defer term.Close()
	for _, step := range [][2]string{
		{"", "Watch a recording"}, {"j\r", "Recording of real runs"}, {"", "is writing"}, {"3", "┤"}, {"4", "helped"},
	} {
		if _, err := term.Type(step[0], step[1]); err != nil {
			t.Fatal(err)
		}
	}
	if err := term.Quit("\x03"); err != nil {
		t.Error(err)
	}
}
