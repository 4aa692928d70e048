package tui

import (
	"context"
	"strings"

	"charm.land/lipgloss/v2"

	"agentschool/internal/setup"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

const setupTitle = "Setup"

type setupBackend interface {
	Survey(ctx context.Context, servers []string) setup.Survey
	Accept(ctx context.Context, offer setup.Offer, progress func(status string, done, total int64)) error
}

// setupScreen is where models are connected.
type setupScreen struct {
	*shell
	backend  setupBackend
	accepted func()
	query    work.Query
	survey   setup.Survey
	offers   widget.Browser[setup.Offer]
	job      *work.Job
}

func newSetup(sh *shell, b setupBackend, accepted func()) *setupScreen {
	return &setupScreen{shell: sh, backend: b, accepted: accepted, offers: widget.Browser[setup.Offer]{
		ID:  func(o setup.Offer) string { return o.Title },
		Row: func(o setup.Offer, width int) string { return look.Plain.Cell(o.Title, width) },
	}}
}

func (s *setupScreen) title() string { return setupTitle }
func (s *setupScreen) list() list    { return &s.offers }

// refresh does nothing: a survey calls servers, so only the user starts one.
func (s *setupScreen) refresh() {}

func (s *setupScreen) look() {
	work.Load(s.pool, &s.query,
		func(ctx context.Context) (setup.Survey, error) { return s.backend.Survey(ctx, nil), nil },
		func(survey setup.Survey) {
			s.survey = survey
			s.offers.SetItems(survey.Offers)
		})
}

func (s *setupScreen) whyNoChoice() string {
	if s.job.Running() {
		return "An offer is being set up. Wait for it, or press x to cancel it."
	}
	_, ok := s.offers.Selected()
	return when(!ok || s.query.Pending, "There is no offer to use yet. Press s to start with no model.")
}

func (s *setupScreen) choose() {
	offer, _ := s.offers.Selected()
	if len(offer.Pull) == 0 {
		s.accept(offer)
		return
	}
	s.form = &widget.Form{
		Title:  "Download models?",
		Intro:  offer.Title + ".\n\nOllama will download " + strings.Join(offer.Pull, " and ") + ". Press enter to go on, or esc to go back.",
		Submit: func() error { s.accept(offer); return nil },
	}
}

func (s *setupScreen) accept(offer setup.Offer) {
	s.job = s.start("Setting up", func(ctx context.Context) error {
		return s.backend.Accept(ctx, offer, func(status string, done, total int64) {
			s.pool.Post(func() { s.job.Stage, s.job.Done, s.job.Total = status, done, total })
		})
	}, func() {
		s.accepted()
		s.say("Saved: " + offer.Student + " works, reviewed by " + strings.Join(offer.Critics, " and ") + ".")
	})
}

func (s *setupScreen) view(width, height int) string {
	p := look.Page{Width: width}
	p.Section("Setup: connect a model")
	if s.query.Pending {
		p.Text(look.Faint, 2, "Looking for model servers and API keys…")
		return p.String()
	}
	room := height - lipgloss.Height(p.String())
	p.Add(s.offers.View(width, max(room/3, 2)), "")
	if offer, ok := s.offers.Selected(); ok {
		p.Text(look.Faint, 2, "Enter saves this as your config: "+offer.Title+".")
	}
	p.Section("Found")
	p.Text(look.Accent, 2, s.survey.Advice)
	for _, line := range s.survey.Found {
		p.Text(look.Plain, 2, line)
	}
	if len(s.survey.Found) == 0 {
		p.Text(look.Plain, 2, "No model server or API key. Press r to look again.")
	}
	return p.String()
}
