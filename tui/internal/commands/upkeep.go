package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"agentschool/internal/app/core"
	"agentschool/internal/app/upkeep"
	"agentschool/internal/report/words"
	"agentschool/tui/internal/browse"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
)

func (t table) upkeep() []command {
	return []command{
		{ID: "doctor", Name: "Check my set-up", About: "Doctor: the machine, the config and the servers", Open: func(values) {
			browse.Diagnoses(t.sh, t.App, "Your set-up", func(ctx context.Context) []upkeep.Diagnosis { return t.Doctor(ctx, false) })
		}},
		{ID: "doctor --suite", Name: "Check this project's tests", About: "Run them inside and outside the sandbox",
			Intro: "The tests run once in the sandbox and once in your checkout, with no sandbox, and the results are compared.",
			Open:  func(values) { browse.Diagnoses(t.sh, t.App, "This project's tests", t.CompareSuites) }},
		{ID: "config", Name: "Edit my config", About: "config.yaml: students, critics and limits", Open: func(values) { browse.Edit(t.sh, t.App, core.ConfigKind, "") }},
		{ID: "trust", Name: "Trust this project's settings", About: "Those in its .school folder",
			Intro: "Its .school folder may set the test command, roles, lenses and anchors, and anyone may have written them. Read them first.\n\n" +
				"Once trusted, they count toward applying work automatically, and your back ends run on this project, until the settings change.",
			Do: func(ctx context.Context, _ values, _ progress) (string, error) {
				trusted, err := t.Trust(ctx)
				return fmt.Sprintf("Trusted %s in %s.", words.Count(len(trusted.Files), "file"), trusted.Project), err
			}},
		{ID: "trust --share", Name: "Share a path with this project's tests", About: "An outside folder, or an ignored file",
			Fields: fields{shell.Required("Path", "such as ../lib"), shell.OneOf("Tests may read it", "yes", "a model's code can then read all of it", "no", "stop sharing it")},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				now, err := t.Share(ctx, v.Path("Path"), v.Yes("Tests may read it"))
				return now.String(), err
			}},
		{ID: "backup", Name: "Back up", About: "The database and the tasks' files", Fields: fields{shell.Text("Folder", "a new one; empty for one beside the database")},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				made, err := t.Backup(ctx, v.Path("Folder"))
				return made.String(), err
			}},
		{ID: "prune", Name: "Prune old transcripts", About: "Free disk space, after showing how much", Open: t.prune,
			Fields: fields{{Label: "Days to keep", Hint: fmt.Sprint("empty for ", upkeep.DefaultKeepDays), Check: func(text string) error {
				if days, err := strconv.Atoi(text); text != "" && (err != nil || days < 0) {
					return errors.New("give a whole number of days")
				}
				return nil
			}}}},
		opens("refresh", "Read everything again", "", func() { t.sh.Stale = true }),
		opens("mouse", "Turn the mouse on or off", "Off lets the terminal select text", func() {
			t.sh.MouseToggled = !t.sh.MouseToggled
			t.sh.Say("The mouse is " + cmp.Or(look.If(t.sh.Mouse(), "on"), "off") + " until you quit. `mouse: false` in config.yaml keeps it off.")
		}),
	}
}

// prune counts first, and deletes only once the user has seen the count.
func (t table) prune(v values) {
	days := upkeep.DefaultKeepDays
	if v["Days to keep"] != "" {
		days = v.Number("Days to keep")
	}
	shell.Do(t.sh, "Counting what is old", func(ctx context.Context) (upkeep.Pruned, error) { return t.Prune(ctx, days, true) }, func(old upkeep.Pruned) {
		t.sh.Begin(command{Name: "Prune them", Intro: old.String() + " Results, diffs and grades stay, but a pruned attempt can no longer be applied or corrected.",
			Do: func(ctx context.Context, _ values, _ progress) (string, error) {
				pruned, err := t.Prune(ctx, days, false)
				return pruned.String(), err
			}}, nil)
	})
}
