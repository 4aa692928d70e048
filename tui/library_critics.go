package tui

import (
	"context"
	"fmt"
	"strings"

	"agentschool/internal/app"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

type criticsBackend interface {
	Shelf(context.Context) ([]app.ShelfEntry, error)
	CriticRecords(context.Context) ([]app.CriticRecord, error)
	AuditCritics(context.Context, app.Audit, func(app.Progress)) ([]app.CriticRecord, error)
	Trust(context.Context) (app.Trusted, error)
}

// criticsShelf is the library's entries for the critics' records, and for roles, lenses and anchors.
type criticsShelf struct {
	*shell
	backend  criticsBackend
	query    work.Query
	items    []shelfItem
	auditing *work.Job
}

var recordsItem = shelfItem{kind: "record", name: "Critics", note: "record"}

func (s *criticsShelf) load(done func()) {
	work.Load(s.pool, &s.query, func(ctx context.Context) ([]shelfItem, error) {
		records, err := s.backend.CriticRecords(ctx)
		if err != nil {
			return nil, err
		}
		critics := recordsItem
		critics.detail = func(width int) string { return recordsDetail(records, width) }
		items := []shelfItem{critics}
		// A broken file of the user's must not hide the rest of the library.
		entries, err := s.backend.Shelf(ctx)
		if err != nil {
			entries = []app.ShelfEntry{{Kind: "error", Name: "Roles", Summary: err.Error()}}
		}
		for _, e := range entries {
			items = append(items, shelfItem{e.Kind, e.Name, e.Kind, func(width int) string { return entryDetail(e, width) }})
		}
		return items, nil
	}, func(items []shelfItem) {
		s.items = items
		done()
	})
}

func entryDetail(e app.ShelfEntry, width int) string {
	p := look.Page{Width: width}
	p.Text(look.Bold, 0, e.Name)
	p.Text(look.Faint, 0, e.Source)
	p.Text(look.Plain, 0, e.Summary)
	p.Add("")
	p.Text(look.Plain, 0, clip(strings.Join(e.Detail, "\n")))
	return p.String()
}

func recordsDetail(records []app.CriticRecord, width int) string {
	if len(records) == 0 {
		return look.Empty("No critic has a record yet.", "Press A to audit the critics on work whose bugs are known.", width)
	}
	p := look.Page{Width: width}
	for _, r := range records {
		p.Text(look.Plain, 0, strings.Join(r.Lines(), "\n"))
		p.Add("")
	}
	return p.String()
}

func (s *criticsShelf) askToAudit(course string, done func()) {
	critics := &widget.Field{Label: "Critics", Hint: "names or PROVIDER/MODEL, between commas; empty for those in the config"}
	limit := &widget.Field{Label: "Limit", Hint: "the most cases to show each critic; empty for all"}
	s.form = &widget.Form{
		Title: "Audit the critics", Intro: "Each is shown correct solutions and ones with known bugs, with the tests withheld.",
		Fields: []*widget.Field{critics, limit},
		Submit: func() (err error) {
			audit := app.Audit{Critics: names(critics), Course: course}
			if audit.Limit, err = count(limit); err != nil {
				return err
			}
			s.auditing = s.start("Auditing the critics", func(ctx context.Context) error {
				_, err := s.backend.AuditCritics(ctx, audit, func(p app.Progress) {
					s.pool.Post(func() { s.auditing.Stage, s.auditing.Done, s.auditing.Total = p.Stage, int64(p.Done), int64(p.Total) })
				})
				return err
			}, done)
			return nil
		},
	}
}

func (s *criticsShelf) askToTrust() {
	s.form = &widget.Form{
		Title: "Trust this project's settings?",
		Intro: "Its .school folder may set the test command, roles, lenses and anchors, and anyone may have written them. " +
			"Read them first.\n\nPress enter to let them count toward auto, and your back ends run on this project, until they change, or esc to go back.",
		Submit: func() error {
			var trusted app.Trusted
			s.start("Reading the settings", func(ctx context.Context) (err error) {
				trusted, err = s.backend.Trust(ctx)
				return err
			}, func() {
				s.say(fmt.Sprintf("Trusted %s in %s.", look.Count(len(trusted.Files), "file"), trusted.Project))
			})
			return nil
		},
	}
}
