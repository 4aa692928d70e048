package sleep

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"agentschool/internal/app/rules"
	"agentschool/internal/report/card"
	"agentschool/internal/report/profile"
	"agentschool/internal/report/words"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
)

// preview is who would sleep, on which mistakes, for how long and at what cost.
type preview struct {
	student   string // empty for all
	query     async.Query
	forecasts []forecast
}

type forecast struct {
	rules.SleepForecast
	mistakes []profile.RecurringError
}

// Preview shows what a student's sleep would take, or everyone's. While a sleep is running, it shows that.
func (s *Screen) Preview(student string) {
	if s.back = 0; !s.sh.Sleeping.Running() {
		s.preview = &preview{student: student}
	}
	s.sh.Visit(s)
}

func (s *Screen) showPreview(student string) {
	s.preview = &preview{student: student}
	s.readPreview()
}

func (s *Screen) readPreview() {
	const mostProfiles = 5
	p := s.preview
	async.Load(s.sh.Pool, &p.query, async.InTurn(s.sh.Fits, func(ctx context.Context) ([]forecast, error) {
		estimates, err := s.backend.SleepEstimate(ctx, p.student)
		all := make([]forecast, len(estimates))
		for i, estimate := range estimates {
			if all[i].SleepForecast = estimate; err == nil && i < mostProfiles && estimate.Failures > 0 {
				var own profile.Profile
				own, err = s.backend.Profile(ctx, estimate.Student, time.Time{})
				all[i].mistakes = own.Errors
			}
		}
		return all, err
	}), func(all []forecast) { p.forecasts = all })
}

func (s *Screen) drawPreview(f *widget.Figures) {
	p := s.preview
	if p == nil {
		f.Add(s.sh.Unready(&s.reading, false, f.Width))
		return
	}
	f.Text(look.Plain, 0, "In sleep, a student's repeated mistakes become rules. Each rule is tried on fresh tasks, and kept only if it helps. Nothing has started yet.")
	f.Gap()
	if state := s.sh.Unready(&p.query, p.forecasts != nil, f.Width); state != "" {
		f.Add(state)
		return
	}
	start := func(student string) keys.Action {
		return keys.Enter.Does("start the sleep", func() { s.Start("", rules.SleepRun{Student: student}) })
	}
	if len(p.forecasts) > 1 {
		page := &look.Page{Width: f.Width - 2}
		page.Add(look.Bold("All of them, one after another"))
		page.Labelled(look.Faint("Costs"), labelWidth, look.Plain, total(p.forecasts).cost())
		f.Link("", page.String(), start(""))
		f.Gap()
	}
	for _, forecast := range p.forecasts {
		page := &look.Page{Width: f.Width - 2}
		forecast.draw(page)
		f.Link(forecast.Student, page.String(), start(forecast.Student))
		f.Gap()
	}
	if len(p.forecasts) == 0 {
		f.Text(look.Bold, 0, "There is no practice to learn from yet.")
		f.Text(look.Plain, 0, "Press t to give a student some, or n to give it a task of your own.")
		return
	}
	f.Text(look.Faint, 0, "Press enter to start. For a budget or other options, press : and type sleep.")
}

const labelWidth = 10

func (f forecast) draw(p *look.Page) {
	const mostMistakes = 3
	p.Add(look.Bold.Line(f.Student))
	p.Labelled(look.Faint("Costs"), labelWidth, look.Plain, f.cost())
	p.Labelled(look.Faint("Reads"), labelWidth, look.Plain, fmt.Sprintf("%s, of which %d failed", words.Count(f.Attempts, "new attempt"), f.Failures))
	for i, e := range f.mistakes[:min(len(f.mistakes), mostMistakes)] {
		p.Labelled(look.Faint(look.If(i == 0, "Mistakes")), labelWidth, look.Plain, fmt.Sprintf("%s (%d times in all)", look.Title(e.Signature), e.Count))
	}
	if f.usesModel() {
		p.Labelled(look.Faint("At most"), labelWidth, look.Plain, look.Facts(
			look.If(f.JanitorCalls > 0, words.Count(f.JanitorCalls, "question")+" to "+f.Janitor+" about causes"),
			look.If(f.Reruns+f.TrialAttempts > 0, words.Count(f.Reruns+f.TrialAttempts, "attempt")+" to try rules")))
	}
}

func (f forecast) usesModel() bool { return f.JanitorCalls+f.Reruns+f.TrialAttempts > 0 }

func (f forecast) cost() string {
	if !f.usesModel() {
		return "nothing: there is nothing to ask a model"
	}
	cost := cmp.Or(look.If(f.Unpriced, "an unknown amount, as a paid model has no price"), card.Money(f.CostUSD), "no money that is known of")
	return cost + look.If(f.Seconds != nil, ", and up to "+card.Time(f.Seconds)+" plus the tests")
}

// total adds up what cost needs.
func total(all []forecast) (sum forecast) {
	add := func(sum, more *float64) *float64 {
		if sum == nil || more == nil {
			return cmp.Or(sum, more)
		}
		return new(*sum + *more)
	}
	for _, f := range all {
		sum.Reruns, sum.Unpriced = sum.Reruns+f.JanitorCalls+f.Reruns+f.TrialAttempts, sum.Unpriced || f.Unpriced
		sum.CostUSD, sum.Seconds = add(sum.CostUSD, f.CostUSD), add(sum.Seconds, f.Seconds)
	}
	return sum
}
