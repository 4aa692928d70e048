package browse

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"agentschool/internal/agent/setup"
	"agentschool/internal/app/core"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// Setup is what the page of models needs.
type Setup interface {
	Shelves
	Place(context.Context) (core.Place, error)
	Survey(ctx context.Context, servers []string) setup.Survey
	Accept(ctx context.Context, offer setup.Offer, progress func(status string, done, total int64)) error
}

// models is the page on which students and critics are chosen.
type models struct {
	*Page
	backend Setup
	mu      sync.Mutex
	survey  *setup.Survey // nil until the servers have been asked
}

// Models lists the set-ups that this machine offers, and every model that its servers and providers list.
// servers replaces the usual addresses, unless it is empty.
func Models(sh *shell.Shell, b Setup, servers []string) {
	m := &models{Page: &Page{title: "Models"}, backend: b}
	m.actions = []keys.Action{keys.Edit.Does("edit the config", func() { Edit(sh, b, core.ConfigKind, "") })}
	m.rows = func(ctx context.Context, _ int) ([]row, error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.survey == nil {
			survey := b.Survey(ctx, servers)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			m.survey = &survey
		}
		place, err := b.Place(ctx)
		return m.list(*m.survey, place), err
	}
	m.open(sh)
}

func (m *models) list(survey setup.Survey, place core.Place) []row {
	found := func(p *look.Page) {
		p.Section("Found on this machine")
		p.Text(look.Plain, 0, cmp.Or(look.Clip(strings.Join(survey.Found, "\n"), look.Short), "No model server or API key."))
		p.Text(look.Accent, 0, survey.Advice)
		p.Gap()
		p.Text(look.Plain, 0, "For a hosted model, set OPENROUTER_API_KEY, ANTHROPIC_API_KEY or OPENAI_API_KEY, and start school again.")
	}
	offers := each(survey.Offers, func(o setup.Offer) row {
		return line(o.Title, look.Accent("→"), look.Brief(o.Title), "", keys.Enter.Does("use this", func() {
			m.accept(o, "Saved: "+o.Student+" works, reviewed by "+strings.Join(o.Critics, " and ")+". Press n to give it a task, or t to test it.", m.sh.Back)
		})).with(func(p *look.Page) {
			p.Text(look.Bold, 0, o.Title+".")
			p.Text(look.Plain, 0, "Press enter to save this as your set-up. The student does the work, and the critic looks for bugs in it. prober tries edge cases, with no model.")
			found(p)
		})
	})
	elsewhere := line("elsewhere", look.Accent("+"), "Look again, or at another address", "", m.sh.Action(keys.Enter, "look", "setup --server", nil)).with(found)
	return slices.Concat(offers, m.modelRows(survey, place), []row{elsewhere})
}

// accept saves a set-up, after asking if it needs a download.
func (m *models) accept(o setup.Offer, said string, then func()) {
	m.sh.Begin(shell.Command{
		ID: "setup --accept", Name: cmp.Or(look.If(len(o.Pull) > 0, "Download models"), "Saving the set-up"),
		Intro: look.If(len(o.Pull) > 0, o.Title+".\n\nOllama will download "+strings.Join(o.Pull, " and ")+"."),
		Do: func(ctx context.Context, _ shell.Values, progress func(core.Progress)) (string, error) {
			return said, m.backend.Accept(ctx, o, func(status string, done, total int64) {
				progress(core.Progress{Stage: status, Done: int(done >> 10), Total: int(total >> 10)})
			})
		},
		Then: func() {
			if m.sh.Current == m.Page && then != nil {
				then()
			}
		},
	}, nil)
}

// modelRows lists the configured students, and then every other model.
func (m *models) modelRows(survey setup.Survey, place core.Place) (rows []row) {
	all := slices.Clone(survey.Models)
	for _, w := range slices.Backward(place.Students) {
		listed := setup.Model{Name: w.Name, Family: w.Family, Note: shell.Describe(w)}
		if at := slices.IndexFunc(all, func(m setup.Model) bool { return m.Name == w.Name }); at >= 0 {
			listed = all[at]
			all = slices.Delete(all, at, at+1)
		}
		if w.Prompted() {
			all = slices.Insert(all, 0, listed)
		}
	}
	return each(all, func(listed setup.Model) row {
		at := slices.IndexFunc(place.Students, func(w model.Worker) bool { return w.Name == listed.Name })
		role := look.Facts(cmp.Or(look.If(at == 0, "default student"), look.If(at > 0, "student")), look.If(slices.Contains(place.Critics, listed.Name), "critic"))
		r := line("model "+listed.Name, cmp.Or(look.If(role != "", look.Good("✓")), look.Faint("·")), listed.Name, role,
			keys.Enter.Does("choose its part", func() { m.choose(survey, place, listed.Name) }))
		return r.with(func(p *look.Page) {
			p.Text(look.Bold, 0, listed.Name)
			p.Text(look.Plain, 0, look.Facts(look.If(listed.Family != "", "family "+listed.Family), listed.Note))
			p.Text(look.Warn, 0, look.If(listed.Hosted, "It is hosted, so your code leaves this machine."))
			p.Gap()
			p.Text(look.Plain, 0, "Press enter to make it a student or a critic. To remove a student, or to set its price or ladder, press e.")
		})
	})
}

func (m *models) choose(survey setup.Survey, place core.Place, name string) {
	current := place.Students[0]
	others := slices.DeleteFunc(slices.Clone(place.Critics), func(critic string) bool { return critic == name })
	option := func(label, note, student string, critics []string) widget.Option {
		return widget.Option{Name: label, Note: note, Do: func() {
			offer, err := survey.Assign(place.Students, name, student, critics)
			if err != nil {
				m.sh.Fail(err)
				return
			}
			m.accept(offer, "Saved. Press n to give "+look.Brief(student)+" a task, or t to test.", nil)
		}}
	}
	options := []widget.Option{option("Default student", "it gets your tasks first", name, others)}
	if current.Prompted() && !slices.ContainsFunc(place.Students, func(w model.Worker) bool { return w.Name == name }) {
		options = append(options, option("Another student", "to test, compare and pass work up to", current.Name, place.Critics))
	}
	if len(others) < len(place.Critics) {
		options = append(options, option("No longer a critic", "", current.Name, others))
	} else {
		options = append(options, option("Critic", "it looks for bugs in the students' work", current.Name, append(others, name)))
	}
	m.sh.Open(widget.NewPicker(name, options))
}
