package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/internal/app"
	"agentschool/internal/config"
	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/tui/internal/look"
)

// driver works the dashboard of a real application as a user would. It waits for what the screen shows, never for time.
type driver struct {
	*testing.T
	*host
	app *app.App
}

const (
	buggy    = "def clamp(n, lo, hi):\n    if n < lo:\n        return lo\n    if n > hi:\n        return 0\n    return n\n"
	tests    = "import unittest\nfrom clamp import clamp\n\nclass T(unittest.TestCase):\n    def test_high(self):\n        self.assertEqual(clamp(9, 1, 5), 5)\n"
	doubting = `{"verdict": "fail", "confidence": 0.8, "fabrication": false, "injection": false, "unsupported": [],
		"findings": [{"severity": "minor", "quote": "return hi", "gap": "Nothing stops lo from being above hi.", "suggestion": "Check it."}]}`
)

// project makes a repository with one bug the working folder, and returns a home whose models are scripted: small fixes
// the bug only after a hint, and its critic has a doubt. While hold is open, small does not answer.
func project(t *testing.T, hold <-chan struct{}) (home string) {
	t.Helper()
	sandboxtest.New(t)
	testenv.Need(t, "python3", "--version")
	server := llmtest.New(t, func(prompt string) string {
		if hold != nil && strings.Contains(prompt, "clamp") { // and not a question about the model itself
			select {
			case <-hold:
			case <-t.Context().Done():
			}
		}
		returned := cmp.Or(look.If(strings.Contains(prompt, "upper bound"), "hi"), "lo")
		return "It returned the **wrong** bound.\x1b]0;owned\x07\n\nclamp.py\n```python\n" + strings.Replace(buggy, "return 0", "return "+returned, 1) + "```\n"
	})
	critic := llmtest.New(t, func(string) string { return doubting })
	home = emptyHome(t)
	write(t, "clamp.py", buggy)
	write(t, "test_clamp.py", tests)
	if out, err := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	settings := "student: small\ncritics: [judge]\ntries: 1\nsleep: {automatic: false}\nstudents:\n"
	for name, url := range map[string]string{"small": server.URL, "large": server.URL, "judge": critic.URL} {
		settings += fmt.Sprintf("  %s: {model: openai/%[1]s, base_url: %q, family: %[1]s}\n", name, url+"/v1")
	}
	write(t, filepath.Join(home, "config.yaml"), settings)
	return home
}

// emptyHome moves to an empty folder, and keeps the test from this machine's models and agents.
func emptyHome(t *testing.T) string {
	t.Chdir(t.TempDir())
	for _, name := range []string{"SCHOOL_SERVERS", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OPENROUTER_API_KEY"} {
		t.Setenv(name, "")
	}
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	t.Setenv("CODEX_HOME", t.TempDir())
	return t.TempDir()
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, home string) driver {
	t.Helper()
	a, err := app.Open(t.Context(), config.PlacesUnder(home))
	d := drive(t, a, err)
	d.until("the list of students", func() bool { return len(d.own.Place.Students) > 0 }) // a test types sooner than a person could
	return d
}

// recording opens the demo, paused before its first scene has taken the screen.
func recording(t *testing.T) driver {
	t.Helper()
	a, err := app.OpenDemo(t.Context())
	d := drive(t, a, err)
	d.own.player.Paused.Store(true)
	d.await("[2 Work]")
	return d
}

func drive(t *testing.T, a *app.App, err error) driver {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	a.Attend()
	d := driver{t, newHost(t.Context(), a), a}
	t.Cleanup(d.shut)
	d.resize(120, 36)
	return d
}

// shut ends the dashboard and closes its application. It may be called twice.
func (d driver) shut() {
	if d.leaving >= 0 {
		d.leaving = -1
		if err := errors.Join(d.close(), d.app.Close()); err != nil {
			d.Error(err)
		}
	}
}

func (d driver) resize(width, height int) { d.Update(tea.WindowSizeMsg{Width: width, Height: height}) }

func (d driver) screen() string { return ansi.Strip(d.View().Content) }

var namedKeys = map[string]tea.KeyPressMsg{
	"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab}, "up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown},
	"right": {Code: tea.KeyRight}, "space": {Code: tea.KeySpace, Text: " "}, "ctrl+c": {Code: 'c', Mod: tea.ModCtrl}, "ctrl+j": {Code: 'j', Mod: tea.ModCtrl},
}

// press presses named keys, and types any other text. Like Bubble Tea, it draws after each key.
func (d driver) press(inputs ...string) {
	for _, input := range inputs {
		presses := []tea.KeyPressMsg{namedKeys[input]}
		if _, named := namedKeys[input]; !named {
			presses = nil
			for _, r := range input {
				presses = append(presses, tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
		for _, press := range presses {
			d.View()
			d.Update(press)
		}
	}
}

// command runs the palette's best match.
func (d driver) command(name string) { d.press(":", name, "enter") }

// await applies updates until the screen shows every text.
func (d driver) await(texts ...string) {
	d.Helper()
	d.until(fmt.Sprintf("%q", texts), func() bool {
		screen := d.screen()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

func (d driver) until(what string, holds func() bool) {
	d.Helper()
	const stuckAfter = 2 * time.Minute
	for began := time.Now(); !holds(); d.front().apply() {
		if d.front().Pool.Wait(true); time.Since(began) > stuckAfter {
			d.Fatalf("%s never came:\n%s", what, d.screen())
		}
	}
}

// idle waits for all jobs to end.
func (d driver) idle() {
	d.Helper()
	d.until("the end of the work", func() bool { return len(d.front().Pool.Jobs()) == 0 })
}

func (d driver) misses(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if screen := d.screen(); strings.Contains(screen, text) {
			d.Errorf("the screen shows %q:\n%s", text, screen)
		}
	}
}

// give gives small the task, by name so that no search comes first.
func (d driver) give() {
	d.press("n", "clamp is wrong for large n", "ctrl+j", "/student small", "enter")
}

func (d driver) fixed() bool {
	code, err := os.ReadFile("clamp.py")
	if err != nil {
		d.Fatal(err)
	}
	return strings.Contains(string(code), "return hi")
}
