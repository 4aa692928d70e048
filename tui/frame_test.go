package tui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"agentschool/internal/app/courses"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
)

var update = flag.Bool("update", false, "rewrite the key table in docs/dashboard.md")

func TestDocListsTheKeyTable(t *testing.T) {
	const path, start = "../docs/dashboard.md", "| Key | Meaning |\n|---|---|\n"
	table := ""
	for _, line := range keyLines(slices.Concat(keys.Around, keys.Doing)) {
		table += fmt.Sprintf("| `%s` | %s |\n", line[0], line[1])
	}
	doc, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if head, listed, _ := strings.Cut(string(doc), start); *update {
		write(t, path, head+start+table)
	} else if listed != table {
		t.Error("the key list is out of date; run: go test ./tui -run TestDocListsTheKeyTable -update")
	}
}

func TestAKeyHasOneMeaning(t *testing.T) {
	meanings := map[string]string{}
	for _, k := range slices.Concat(keys.Around, keys.Doing) {
		for _, name := range k.Keys() {
			if meanings[name] != "" {
				t.Errorf("%s means both %q and %q", name, meanings[name], k.Help().Desc)
			}
			meanings[name] = k.Help().Desc
		}
	}
}

func TestAKeyThatDoesNotApplySaysWhy(t *testing.T) {
	d := open(t, emptyHome(t))
	d.misses("x stop")
	d.press("x")
	d.await("Nothing is running.")
}

// fits checks that the screen fills each size exactly, with each of its panes in focus.
func (d driver) fits() {
	d.Helper()
	for _, size := range [][2]int{{40, 10}, {61, 13}, {80, 24}, {97, 25}, {220, 60}, {120, 36}} {
		d.resize(size[0], size[1])
		for range 5 {
			lines := strings.Split(d.screen(), "\n")
			if len(lines) != size[1] || slices.ContainsFunc(lines, func(line string) bool { return look.Width(line) != size[0] }) {
				d.Fatalf("the screen does not fill %v:\n%s", size, d.screen())
			}
			d.own.Current.Panes().Turn(1)
		}
	}
}

func TestEveryScreenAndDialogFitsEverySize(t *testing.T) {
	d := recording(t)
	for key, shows := range map[string]string{"1": "◐ check", "2": "Critic", "3": "Better than before", "4": "helped"} {
		d.press(key)
		d.await(shows)
		d.fits()
		deck := d.own.Current.Panes()
		deck.Enlarged = true
		d.fits()
		deck.Enlarged, deck.Focus = false, nil
	}
	for name, shows := range map[string]string{"All attempts": "Attempt ", "verdicts": "Attempt ", "Escalations": "junior → senior", "Courses": "for exams", "Roles": "built-in"} {
		d.command(name)
		d.await(shows)
		d.fits()
	}
	d = open(t, emptyHome(t))
	for _, key := range []string{"?", ":", "t"} {
		d.press(key)
		d.fits()
		d.press("esc")
	}
	for _, c := range d.own.Commands {
		if len(c.Fields) > 0 || c.Intro != "" {
			d.own.Begin(c, nil)
			d.await(c.Name)
			d.resize(40, 10)
			d.View()
			d.resize(120, 36)
			d.press("esc")
		}
	}
}

func TestEveryCommandHasItsOwnIDAndOneWayToRun(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range open(t, emptyHome(t)).own.Commands {
		ways := slices.DeleteFunc([]bool{c.Open != nil, c.Do != nil, c.Watch != nil}, func(has bool) bool { return !has })
		if seen[c.ID] || len(ways) != 1 {
			t.Errorf("%q is listed twice, or has %d ways to run", c.ID, len(ways))
		}
		seen[c.ID] = true
	}
}

func TestTheMouseOpensTabsFocusesPanesAndCanBeTurnedOff(t *testing.T) {
	d := recording(t)
	click := func(text string) {
		for y, line := range strings.Split(d.screen(), "\n") {
			if before, _, found := strings.Cut(line, text); found {
				d.Update(tea.MouseClickMsg{X: look.Width(before), Y: y, Button: tea.MouseLeft})
				return
			}
		}
		t.Fatalf("there is no %q to click", text)
	}
	click("3 Students")
	d.await("[3 Students]", "junior", "Mistakes it repeats")
	click("junior")
	d.await("▸ junior")
	click("Mistakes it repeats")
	d.await("┏━ Mistakes it repeats")
	d.until("the mouse", func() bool { return d.View().MouseMode != tea.MouseModeNone })
	if d.command("mouse"); d.View().MouseMode != tea.MouseModeNone {
		t.Error("the mouse is still taken")
	}
}

func TestOlderAttemptsLoadOnScrollingAndAFilterNarrowsThem(t *testing.T) {
	d := open(t, emptyHome(t))
	rows := "student,task,solved\n"
	for i := range 300 {
		rows += fmt.Sprintf("s,task-%d.,1\n", i)
	}
	if _, err := d.app.ImportResults(t.Context(), courses.ResultsImport{From: strings.NewReader(rows)}); err != nil {
		t.Fatal(err)
	}
	d.command("All attempts")
	d.await("newest 200")
	d.press("G")
	d.await("200 of 300")
	d.press("/", "task-7.", "enter")
	d.await("task-7.", "was imported")
	d.misses("task-8")
}
