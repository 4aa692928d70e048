// Package sleep is the Sleep screen: a preview with its cost, then each stage and each trial as it happens, and the rules that were learned.
package sleep

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"agentschool/internal/app/rules"
	"agentschool/internal/learn/trial"
	"agentschool/internal/report/profile"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// Backend is what the screen needs.
type Backend interface {
	SleepEstimate(ctx context.Context, student string) ([]rules.SleepForecast, error)
	SleepDue(ctx context.Context, active time.Time) ([]rules.DueSleep, error)
	Sleep(context.Context, rules.SleepRun, model.Sink) ([]model.Sleep, error)
	Sleeps(context.Context) ([]model.Sleep, error)
	Profile(ctx context.Context, student string, since time.Time) (profile.Profile, error)
	Trials(ctx context.Context, student string) ([]model.RuleTrial, error)
	Rules(context.Context, model.RuleFilter) ([]trial.RuleReport, error)
	ApproveRules(ctx context.Context, ids ...int64) ([]trial.RuleReport, error)
	RejectRules(ctx context.Context, ids ...int64) ([]trial.RuleReport, error)
	RestoreRule(ctx context.Context, before model.Rule) error
}

// Screen shows the sleep under way, a stored one, or the preview of the next.
type Screen struct {
	sh      *shell.Shell
	backend Backend

	stored  memory
	reading async.Query
	night   *night // the latest sleep that this dashboard started
	// back counts the stored sleeps that are newer than the one shown.
	back    int
	preview *preview // set while it is shown
	// before holds each rule as it was before the user last accepted or dropped it.
	before map[int64]model.Rule

	deck                                            widget.Deck
	stages, mistakes, trials, remembered, sum, plan widget.Pane
	ruleSheet                                       widget.Sheet
}

// memory is all that sleep has stored.
type memory struct {
	sleeps []model.Sleep // newest first
	rules  []trial.RuleReport
	pairs  map[int64][]model.Pair // by trial
}

// New returns the screen.
func New(sh *shell.Shell, backend Backend) *Screen {
	s := &Screen{sh: sh, backend: backend, before: map[int64]model.Rule{}}
	s.ruleSheet.Draw, s.remembered.Body = s.drawRules, &s.ruleSheet
	s.trials = widget.Pane{Title: "Does the rule help? Same task, with it and without", Body: &widget.Sheet{Draw: s.drawTrials}}
	s.mistakes = widget.Pane{Title: "Mistakes", Body: &widget.Sheet{Draw: s.drawMistakes}}
	s.stages.Body, s.sum.Body = &widget.Sheet{Draw: s.drawStages}, &widget.Sheet{Draw: s.drawSum}
	s.plan = widget.Pane{Title: "Sleep: learn from mistakes, and keep only what helps", Body: &widget.Sheet{Draw: s.drawPreview}}
	return s
}

// Panes implements shell.Screen.
func (s *Screen) Panes() *widget.Deck { return &s.deck }

// Terms implements shell.Screen.
func (*Screen) Terms() [][2]string {
	return [][2]string{
		{"sleep", "Reads a student's recent failures, groups the mistakes, writes a rule for each that recurs, and tries the rules."},
		{"rule", "A sentence or an example that the student is given, or an automatic fix that is run on its work."},
		{"trial", "The student does the same tasks with the rule and without. Exam tasks are never used."},
		{"+ - ·", "One task each: solved only with the rule, solved only without it, or no difference."},
		{"placebo", "Filler text of the same length. A rule that beats it helps by what it says or does."},
		{"proven", "It helped so much more often than it hurt that luck is unlikely. Only then is a rule kept."},
	}
}

// Refresh implements shell.Screen.
func (s *Screen) Refresh() {
	async.Load(s.sh.Pool, &s.reading, s.read, func(m memory) {
		if s.stored = m; len(m.sleeps) == 0 && s.night == nil && s.preview == nil {
			s.showPreview("")
		}
	})
	if s.preview != nil {
		s.readPreview()
	}
}

func (s *Screen) read(ctx context.Context) (m memory, err error) {
	if m.sleeps, err = s.backend.Sleeps(ctx); err != nil {
		return m, err
	}
	if m.rules, err = s.backend.Rules(ctx, model.RuleFilter{}); err != nil {
		return m, err
	}
	m.pairs = map[int64][]model.Pair{}
	read := map[string]bool{}
	for _, r := range m.rules {
		if read[r.Student] {
			continue
		}
		trials, err := s.backend.Trials(ctx, r.Student)
		if err != nil {
			return m, err
		}
		for _, t := range trials {
			m.pairs[t.ID] = t.Pairs
		}
		read[r.Student] = true
	}
	return m, nil
}

// OpenRule shows a rule.
func (s *Screen) OpenRule(id int64) {
	s.preview, s.deck.Focus = nil, &s.remembered
	s.ruleSheet.Select(fmt.Sprint(id))
	s.sh.Visit(s)
}

// live reports whether the screen shows this dashboard's own sleep, which it does unless the user has stepped back.
func (s *Screen) live() bool {
	return s.night != nil && s.back == 0 && (s.night.job.Running() || s.night.err != nil || s.reading.Pending || s.night.sleep.ID != 0)
}

// shown returns the sleep on the screen, as far as it has come.
func (s *Screen) shown() model.Sleep {
	switch {
	case s.live():
		return s.night.sleep
	case s.back < len(s.stored.sleeps):
		return s.stored.sleeps[s.back]
	}
	return model.Sleep{}
}

func (s *Screen) running() bool { return s.live() && s.night.job.Running() }

// Layout implements shell.Screen.
func (s *Screen) Layout(width, height int) widget.Box {
	if s.preview != nil || s.night == nil && len(s.stored.sleeps) == 0 {
		return widget.Of(&s.plan)
	}
	slept := s.shown()
	s.stages.Title, s.stages.Note = "Sleep"+look.If(slept.Student != "", " of "+slept.Student), ""
	if !s.running() && !slept.At.IsZero() {
		s.stages.Note = look.Faint(look.Facts(look.Date(slept.At), look.If(len(s.stored.sleeps) > 1, fmt.Sprintf("[ ] %d of %d", len(s.stored.sleeps)-s.back, len(s.stored.sleeps)))))
	}
	s.remembered.Title, s.sum.Title = "What "+cmp.Or(look.ShortName(slept.Student, 16), "it")+" now remembers", cmp.Or(look.If(s.running(), "So far"), "What it learned")
	s.mistakes.Note = look.Faint(look.If(len(slept.Clusters) > 0, words.Count(len(slept.Clusters), "kind")))
	if s.deck.Focus == nil || s.deck.Focus == &s.plan {
		s.deck.Focus = &s.trials
	}
	middle := s.deck.Folded(&s.trials, &s.mistakes, &s.remembered)
	if width >= widget.Wide {
		middle = widget.Row(widget.Stack(widget.Of(&s.mistakes), widget.Of(&s.remembered)).Sized(width*3/8), widget.Of(&s.trials))
	}
	sum := &widget.Figures{Page: look.Page{Width: width - 4}}
	s.drawSum(sum)
	return widget.Stack(widget.Of(&s.stages).Sized(4), middle, widget.Of(&s.sum).Sized(min(max(sum.Height()+2, 4), height*2/5)))
}

// Actions implements shell.Screen.
func (s *Screen) Actions() []keys.Action {
	if s.preview != nil {
		if s.night == nil && len(s.stored.sleeps) == 0 {
			return nil
		}
		return []keys.Action{keys.Back.Does("back", func() {
			s.preview = nil
			s.sh.Back()
		})}
	}
	slept, asleep := s.shown(), s.sh.Sleeping.Running()
	return []keys.Action{
		keys.Stop.Does("stop", func() { s.sh.AskToStop("The sleep", s.sh.Sleeping.Cancel) }).Unless(!asleep, "No sleep is running."),
		keys.Resume.Does("continue", func() { s.Preview(slept.Student) }).Unless(asleep || slept.Finished, "No sleep was stopped."),
		keys.Test.Does("test it", func() { s.sh.Test(slept.Student) }).QuietIf(asleep),
		keys.Sleep.Does("sleep again", func() { s.Preview(slept.Student) }).QuietIf(asleep),
		keys.Previous.Does("earlier sleep", func() { s.back++ }).Unless(s.back >= len(s.stored.sleeps)-1, "There is no earlier sleep.").QuietIf(true),
		keys.Next.Does("later sleep", func() { s.back-- }).Unless(s.back == 0, "This is the latest sleep.").QuietIf(true),
		keys.Named("Read this sleep's note", func() { s.sh.Confirm("The sleep's note", s.sh.Advise(slept.Note, model.Advice{}), "", nil) }).Unless(slept.Note == "", "It has none."),
		keys.Copy.Does("copy", func() { s.sh.Copy("the sleep's note", slept.Note) }).QuietIf(true),
	}
}

// Status is the header's note on a sleep under way.
func (s *Screen) Status() string {
	if !s.sh.Sleeping.Running() || s.sh.Recording != "" {
		return ""
	}
	n := s.night
	return look.Facts(cmp.Or(n.sleep.Student, "it")+" is asleep", look.Duration(n.job.Elapsed()), look.If(n.usd > 0, look.Dollars(n.usd)))
}
