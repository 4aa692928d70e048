package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/rules"
	"agentschool/internal/app/upkeep"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
)

// Shelves is what the pages of the library, memory and doctor need.
type Shelves interface {
	Library(context.Context) ([]core.LibraryEntry, error)
	BeginEdit(ctx context.Context, kind, name string) (core.Editing, error)
	EndEdit(context.Context, core.Editing) (core.Editing, error)
	SearchMemory(context.Context, rules.MemorySearch, model.Sink) ([]rules.MemoryHit, error)
}

// Library lists the roles, lenses and anchors.
func Library(sh *shell.Shell, b Shelves) {
	(&Page{title: "Roles, lenses and anchors", rows: func(ctx context.Context, _ int) ([]row, error) {
		entries, err := b.Library(ctx)
		return each(entries, func(e core.LibraryEntry) row {
			return line(e.Kind+" "+e.Name, "", e.Name, look.Facts(look.If(e.Source != "" && e.Source != "built-in", "yours"), e.Kind),
				keys.Edit.Does("edit", func() { Edit(sh, b, e.Kind, e.Name) })).with(func(p *look.Page) {
				p.Text(look.Bold, 0, e.Name)
				p.Text(look.Faint, 0, e.Source)
				p.Text(look.Plain, 0, e.Summary)
				p.Gap()
				p.Text(look.Plain, 0, look.Clip(strings.Join(e.Detail, "\n"), look.Long))
			})
		}), err
	}}).open(sh)
}

// Edit opens the config or an entry of the library in the user's editor, and checks what is saved.
func Edit(sh *shell.Shell, b Shelves, kind, name string) {
	shell.Do(sh, "Finding the file", func(ctx context.Context) (core.Editing, error) { return b.BeginEdit(ctx, kind, name) }, func(e core.Editing) { handOver(sh, b, e) })
}

func handOver(sh *shell.Shell, b Shelves, e core.Editing) {
	sh.Edit("", []string{e.Path}, func(failed error) {
		var fault error
		shell.Do(sh, "Checking the file", func(ctx context.Context) (saved core.Editing, _ error) {
			saved, fault = b.EndEdit(ctx, e)
			return saved, nil
		}, func(saved core.Editing) {
			switch {
			case fault != nil:
				sh.Confirm("The file has a fault", fault.Error(), "correct it", func() { handOver(sh, b, e) })
			case saved.Changed:
				sh.Say("Saved " + saved.Path + ". New work uses it.")
			case failed != nil:
				sh.Fail(failed)
			default:
				sh.Say("Nothing was changed.")
			}
		})
	})
}

// Memory lists the episodes, rules and notes that a search finds, best first.
func Memory(sh *shell.Shell, b Shelves, search rules.MemorySearch) {
	(&Page{title: "Memory on “" + search.Text + "”", empty: "Memory holds nothing on that. Press esc to go back.", once: true,
		rows: func(ctx context.Context, limit int) (rows []row, _ error) {
			search := search
			search.Limit = limit
			hits, err := b.SearchMemory(ctx, search, func(e model.Event) { sh.Pool.Post(func() { sh.Say(e.Text) }) })
			for i, hit := range hits {
				rows = append(rows, line(strconv.Itoa(i), "", cmp.Or(hit.Task, hit.Source), hit.Student,
					keys.Enter.Does("open in Work", func() { sh.To.Attempt(hit.Attempt) }).Unless(hit.Attempt == 0, "That did not come from an attempt."),
				).with(func(p *look.Page) {
					p.Text(look.Bold, 0, look.Facts(hit.Source, look.If(!hit.At.IsZero(), look.Date(hit.At))))
					p.Text(look.Plain, 0, look.Clip(hit.Text, look.Long))
				}))
			}
			return rows, err
		}}).open(sh)
}

// Doctor is what the page of diagnoses needs.
type Doctor interface {
	TryAgent(context.Context, upkeep.Diagnosis) upkeep.Diagnosis
}

func tryAgent(sh *shell.Shell, b Doctor, d upkeep.Diagnosis) {
	sh.Begin(shell.Command{ID: "doctor --agent", Name: "Have " + d.Name + " make an edit", Intro: look.If(d.Untried.Paid, d.Untried.Question()),
		Do: func(ctx context.Context, _ shell.Values, _ func(core.Progress)) (string, error) {
			tried := b.TryAgent(ctx, d)
			return fmt.Sprintf("%s (%s): %s\n%s", tried.Name, tried.Status, tried.Detail, tried.Fix), ctx.Err()
		}}, nil)
}

// Diagnoses lists what some checks find, the problems first. They run once, when the page opens.
func Diagnoses(sh *shell.Shell, b Doctor, title string, check func(context.Context) []upkeep.Diagnosis) {
	order := []string{upkeep.Fail, upkeep.Warn, upkeep.OK}
	(&Page{title: title, empty: "There was nothing to check.", once: true, rows: func(ctx context.Context, _ int) (rows []row, _ error) {
		found := check(ctx)
		slices.SortStableFunc(found, func(a, b upkeep.Diagnosis) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })
		for i, d := range found {
			mark := look.Mark(map[string]words.Tone{upkeep.OK: words.Good, upkeep.Warn: words.Warn, upkeep.Fail: words.Bad}[d.Status])
			try := keys.Test.Does("have it make an edit", func() { tryAgent(sh, b, d) }).Unless(d.Untried == nil, "Here, t tries a coding agent, and this is none.")
			rows = append(rows, line(strconv.Itoa(i), mark, d.Name, look.Title(d.Detail), try).with(func(p *look.Page) {
				p.Item(mark, look.Bold, d.Name)
				p.Text(look.Plain, 2, d.Detail)
				p.Text(look.Accent, 2, cmp.Or(look.If(d.Untried != nil, "Press t to have it make a small edit, which shows that it works."), sh.Advise(d.Fix, model.Advice{})))
			}))
		}
		return rows, ctx.Err()
	}}).open(sh)
}
