// Package commands is the table of the command palette. To add a command, add a line to one of its parts:
// its words, its fields, and the service that it calls.
package commands

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/rules"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/browse"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// table builds the commands. Nearly every service has one, so it takes the whole application.
type table struct {
	sh *shell.Shell
	*app.App
	// startSleep starts a sleep on the Sleep screen.
	startSleep func(rules.SleepRun)
}

type (
	command  = shell.Command
	values   = shell.Values
	fields   = []widget.Field
	progress = func(core.Progress)
)

// All lists the commands in the palette's order.
func All(sh *shell.Shell, a *app.App, startSleep func(rules.SleepRun)) []shell.Command {
	t := table{sh, a, startSleep}
	return slices.Concat(t.work(), t.lists(), t.tests(), t.trust(), t.learning(), t.courses(), t.transfers(), t.agents(), t.upkeep())
}

// opens is a command that only goes somewhere.
func opens(id, name, about string, open func()) command {
	return command{ID: id, Name: name, About: about, Looks: true, Open: func(values) { open() }}
}

func (t table) lists() []command {
	return []command{
		opens("attempts", "All attempts", "Every result, newest first", func() { t.sh.To.Attempts("All attempts", model.AttemptFilter{}) }),
		opens("verdicts", "Critics' verdicts", "Why work was objected to or flagged", func() { browse.Verdicts(t.sh, t.App) }),
		opens("escalations", "Escalations", "Tasks passed up, and those that wait for you", func() { t.sh.To.Escalations("") }),
		opens("plan", "Plans", "Resume, correct or audit longer work", func() { t.sh.To.Plan(0) }),
		opens("course list", "Courses", "Sets of tasks, and how students did on them", func() { browse.Courses(t.sh, t.App) }),
		opens("critic record", "Critics' records", "Bugs caught and false alarms", func() { browse.Critics(t.sh, t.App) }),
		opens("invariant", "Standing constraints", "Invariants that all work must keep to", func() { browse.Constraints(t.sh, t.App, 0) }),
		opens("roles", "Roles, lenses and anchors", "The library of what models are told", func() { browse.Library(t.sh, t.App) }),
		opens("results imports", "Imports", "List or remove imported results", func() { browse.Imports(t.sh, t.App) }),
		{ID: "show", Name: "Open an attempt by its number", Looks: true, Fields: fields{shell.Number("Attempt", "its number")},
			Open: func(v values) { t.sh.To.Attempt(int64(max(v.Number("Attempt"), 1))) }},
	}
}

// student is a field for who works. It offers the person too, and takes any PROVIDER/MODEL.
func (t table) student() widget.Field {
	f := shell.Loaded("Student", "", func(ctx context.Context) ([]widget.Choice, error) {
		place, err := t.Place(ctx)
		return shell.Workers(append(place.Students, model.Worker{Name: string(model.Human), Kind: model.Human})), err
	})
	f.Free = true
	return f
}

// recorded is a field for any student that has results. unset names the choice of none.
func (t table) recorded(unset string) widget.Field {
	return shell.Loaded("Student", unset, func(ctx context.Context) ([]widget.Choice, error) {
		names, err := t.StudentNames(ctx)
		return shell.Named(names), err
	})
}

// course is a field for a course. unset names the choice of none.
func (t table) course(unset string) widget.Field {
	return shell.Loaded("Course", unset, func(ctx context.Context) (choices []widget.Choice, _ error) {
		all, err := t.Courses(ctx)
		for _, c := range all {
			choices = append(choices, widget.Choice{Value: c.Name, Note: words.Count(c.Tasks, "task")})
		}
		return choices, err
	})
}

func tries() widget.Field { return shell.Number("Tries", "for each task; empty for the default") }

func replace() widget.Field {
	return shell.OneOf("Replace", "no", "write nothing if a file is in the way", "yes", "overwrite it")
}

// inTheWay words the next step for an export that would overwrite something.
func inTheWay(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; choose another name, or set Replace to yes", err)
	}
	return err
}

// titled describes a run by a title made from its values.
func titled(title func(values) string) func(values) queue.Request {
	return func(v values) queue.Request {
		return queue.Request{Title: title(v), Own: v["Student"] == string(model.Human)}
	}
}
