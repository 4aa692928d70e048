package tui

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/dlclark/regexp2/v2"

	"agentschool/model"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	// The lexer's regular expressions share one clock, which runs until their latest deadline.
	// Started here, it is never started in a test's simulated time, which would wait for it to end.
	clock := regexp2.MustCompile("a")
	clock.MatchTimeout = 24 * time.Hour
	if _, err := clock.MatchString("a"); err != nil {
		panic(err)
	}
	m.Run()
}

// driver works the dashboard as a user would, and lets it go idle after each step.
type driver struct {
	*testing.T
	root *root
	fake *fake
}

func drive(t *testing.T, f *fake, script func(d driver)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f.events = make(chan model.Event)
		for call := range f.block {
			f.block[call] = make(chan struct{})
		}
		d := driver{t, newRoot(t.Context(), f), f}
		defer d.root.pool.Close()
		if !f.firstRun {
			d.root.goTo(sessionTitle)
		}
		d.resize(80, 24)
		d.idle()
		d.root.View()
		script(d)
	})
}

func blocking(call string) map[string]chan struct{} { return map[string]chan struct{}{call: nil} }

func (d driver) idle() {
	for synctest.Wait(); d.root.apply() || d.root.guest != nil && d.root.guest.apply(); {
		synctest.Wait()
	}
}

func (d driver) release(call string) {
	close(d.fake.block[call])
	d.idle()
}

func (d driver) resize(width, height int) {
	d.root.Update(tea.WindowSizeMsg{Width: width, Height: height})
}

// press takes key names between spaces, and returns the last one's command.
func (d driver) press(keys string) (cmd tea.Cmd) {
	named := map[string]tea.KeyPressMsg{
		"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab},
		"backspace": {Code: tea.KeyBackspace}, "left": {Code: tea.KeyLeft}, "right": {Code: tea.KeyRight}, "ctrl+c": {Code: 'c', Mod: tea.ModCtrl},
	}
	for key := range strings.FieldsSeq(keys) {
		msg, ok := named[key]
		if !ok {
			msg = tea.KeyPressMsg{Code: rune(key[0]), Text: key}
		}
		_, cmd = d.root.Update(msg)
		d.idle()
		d.root.View()
	}
	return cmd
}

func (d driver) paste(text string) { d.root.Update(tea.PasteMsg{Content: text}) }

func (d driver) emit(events ...model.Event) {
	for _, e := range events {
		d.fake.events <- e
	}
	d.idle()
}

func (d driver) finishAttempt() {
	a := d.fake.attempt(1)
	for _, r := range d.fake.records() {
		d.emit(model.Event{Kind: model.StepFinished, Task: a.TaskInfo.ID, Student: a.Student, Step: r.Step, Output: &r.Output})
	}
	d.emit(model.Event{Kind: model.AttemptDone, Attempt: &a})
}

func (d driver) screen() string { return ansi.Strip(d.root.View().Content) }

func (d driver) sees(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(d.screen(), text) {
			d.Fatalf("%q is not on the screen:\n%s", text, d.screen())
		}
	}
}

func (d driver) misses(text string) {
	d.Helper()
	if strings.Contains(d.screen(), text) {
		d.Fatalf("%q is on the screen:\n%s", text, d.screen())
	}
}
