package sleep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentschool/internal/report/card"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
)

var stages = []model.SleepStage{model.Analysing, model.Clustering, model.Phrasing, model.Trying}

// stageName words a stage. One that this screen does not know keeps its own name.
func stageName(stage model.SleepStage) string {
	return cmp.Or(map[model.SleepStage]string{
		model.Analysing: "Read the work", model.Clustering: "Group mistakes", model.Phrasing: "Write rules", model.Trying: "Try them",
		model.Practising: "Practise", model.Examining: "Sit the exam",
	}[stage], string(stage))
}

func (s *Screen) drawStages(f *widget.Figures) {
	slept, all, written := s.shown(), stages, map[int64]bool{0: true}
	for _, c := range slept.Clusters {
		written[c.Rule] = true
	}
	results := map[model.SleepStage]string{}
	if slept.ID != 0 {
		results = map[model.SleepStage]string{
			model.Analysing: fmt.Sprintf("%d of %d failed", slept.Failures, slept.Attempts), model.Clustering: words.Count(len(slept.Clusters), "kind"),
			model.Phrasing: words.Count(len(written)-1, "rule"), model.Trying: words.Count(len(slept.Trials), "trial"),
		}
	}
	now := slices.Index(all, model.Trying)
	if slept.Finished && !s.running() { // an overnight exam follows a sleep that has finished
		now = len(all)
	} else if s.live() {
		e := s.night.latest
		if e.Stage == model.Practising {
			all = append([]model.SleepStage{e.Stage}, all...)
		} else if e.Stage != "" && !slices.Contains(all, e.Stage) {
			all = append(slices.Clone(all), e.Stage)
		}
		if now = max(slices.Index(all, e.Stage), 0); e.Total > 0 {
			results[e.Stage] = fmt.Sprintf("%d of %d", e.Position, e.Total)
		}
	}
	const last = "Wake up"
	spare, top, below := f.Width-len(last)-2, "", ""
	for _, stage := range all {
		spare -= len(stageName(stage))
	}
	for i, stage := range all {
		each := len(stageName(stage)) + spare/len(all)
		name := look.Faint.Line("· " + stageName(stage))
		switch {
		case i < now:
			name = look.Good("✓ ") + look.Plain.Line(stageName(stage))
		case i == now && s.running():
			name = look.Key.Line("• " + stageName(stage))
		case i == now:
			name = look.Bold.Line("‖ " + stageName(stage))
		}
		top += look.Pad(name+" "+look.Rule(each-look.Width(name)-2), max(each, 1))
		below += "  " + look.Plain.Cell(results[stage], max(each-2, 1))
	}
	f.Add(top+cmp.Or(look.If(now == len(all), look.Good("✓ ")+last), look.Faint("· "+last)), below)
}

func (s *Screen) drawMistakes(f *widget.Figures) {
	clusters, most := s.shown().Clusters, 0
	for _, c := range clusters {
		most = max(most, len(c.Attempts))
	}
	for i, c := range clusters {
		f.Link(strconv.Itoa(i), look.Spread(look.Plain.Line(c.Mistake), look.Violet.Bar(len(c.Attempts), most, 5)+fmt.Sprintf(" %2d", len(c.Attempts)), f.Width-2),
			keys.Enter.Does("details", func() {
				text := fmt.Sprintf("%s on %s: %s\n\n%s\n\n%s", words.Count(len(c.Attempts), "failure"), words.Count(len(c.Tasks), "task"), strings.Join(c.Tasks, ", "),
					cmp.Or(look.If(c.Rule != 0, fmt.Sprintf("Rule %d: %s", c.Rule, c.Text)), "It got no rule."), c.Why)
				s.sh.Confirm(c.Mistake, text, "read the latest attempt", func() { s.sh.To.Attempt(slices.Max(append(c.Attempts, 0))) })
			}))
	}
	if len(clusters) == 0 {
		f.Text(look.Faint, 0, cmp.Or(look.If(s.running() && s.shown().ID == 0, "Still reading…"), "No mistake was found more than once."))
	}
}

// results lists the shown sleep's trials. Events give no verdict until the sleep ends, so an earlier trial's comes from the store.
func (s *Screen) results() []model.TrialResult {
	all := slices.Clone(s.shown().Trials)
	for i := 0; s.running() && i < len(all)-1; i++ {
		for _, r := range s.stored.rules {
			if at := slices.IndexFunc(r.Evidence, func(t model.TrialResult) bool { return t.Trial == all[i].Trial }); at >= 0 && all[i].Verdict == model.Undecided {
				all[i] = r.Evidence[at]
			}
		}
	}
	return all
}

func (s *Screen) drawTrials(f *widget.Figures) {
	results := s.results()
	for i, t := range results {
		p, trying := &look.Page{Width: f.Width - 2}, s.running() && i == len(results)-1 && t.Verdict == model.Undecided
		s.drawTrial(p, t, trying)
		actions := []keys.Action{keys.Enter.Does("see the tasks", func() { s.pickPair(t) }).Unless(t.Pairs == 0, "No task has been tried yet.")}
		if len(t.Rules) == 1 {
			actions = append(actions, s.ruleActions(s.rule(t.Rules[0]))...)
		}
		f.Link(fmt.Sprint(t.Trial, t.Rules), p.String(), actions...)
		if f.Gap(); trying {
			f.Keep()
		}
	}
	if len(results) > 0 {
		f.Add("  " + look.Good("+") + look.Faint(" helped   ") + look.Bad("-") + look.Faint(" hurt   · no difference"))
	} else {
		f.Text(look.Faint, 0, cmp.Or(look.If(s.running(), "Rules are tried here, once they are written."), "No rule was tried in this sleep."))
	}
}

// winningEvidence is the e-value at which a trial is won.
const winningEvidence = 20

func (s *Screen) drawTrial(p *look.Page, t model.TrialResult, trying bool) {
	state := map[model.TrialVerdict]string{
		model.Won: look.Good("✓ HELPS"), model.Harmful: look.Bad("✗ HURTS"), model.NoGain: look.Faint("○ NO HELP"),
		model.TooClose: look.Warn("◐ TOO CLOSE"), model.Dissolved: look.Faint("- ENDED BY YOU"), model.Undecided: look.Warn("◐ NOT PROVEN YET"),
	}[t.Verdict]
	if trying {
		state = look.Accent("• TRYING")
	}
	for i, id := range t.Rules {
		own := &look.Page{Width: p.Width - look.Width(state) - 2}
		own.Labelled(look.Bold(fmt.Sprint(id)), 3, look.Plain,
			cmp.Or(look.If(t.Kind == model.Placebo, "The same rule against a placebo: filler text"), "“"+s.rule(id).Text+"”"))
		first, rest, more := strings.Cut(own.String(), "\n")
		p.Add(look.Spread(first, look.If(i == 0, state), p.Width) + look.If(more, "\n"+rest))
	}
	var marks strings.Builder
	for _, pair := range s.pairs(t) {
		marks.WriteString(pairMark(pair))
	}
	if t.Pairs > 0 || trying {
		p.Add(look.Indent(ansi.Hardwrap(marks.String()+look.If(trying, look.Accent("▌")), p.Width-3, true), 3))
		p.Text(look.Bold, 3, look.Facts(fmt.Sprintf("helped %d · hurt %d · no difference %d", t.Wins, t.Losses, t.Pairs-t.Wins-t.Losses),
			look.If(t.Kind == model.Retest, "tried again")))
		// Evidence multiplies, so the scale is logarithmic.
		length := max(min(p.Width-22, 40), 1)
		at := int(float64(length) * min(math.Log(max(t.EValue, 1))/math.Log(winningEvidence), 1))
		p.Add(look.Faint("   no help ├"+strings.Repeat("─", at)) + look.Key("●") + look.Faint(strings.Repeat("─", length-at)+"┤ proven"))
	}
	switch {
	case trying && s.night.attempts > 0:
		p.Text(look.Faint, 3, words.Count(s.night.attempts, "more attempt")+" done; a task counts once it is done both ways.")
	case !trying && t.Verdict == model.Undecided:
		p.Text(look.Plain, 3, s.sh.Advise(t.Summary, model.Advice{}))
	}
}

func (s *Screen) pairs(t model.TrialResult) []model.Pair {
	all := s.stored.pairs[t.Trial]
	return all[:min(t.Pairs, len(all))]
}

func pairMark(p model.Pair) string {
	return cmp.Or(look.If(p.Gain() == 0, look.Faint("·")), look.If(p.Gain() > 0, look.Good("+")), look.Bad("-"))
}

// pickPair offers both attempts at each of a trial's tasks, first those where the rule made a difference.
func (s *Screen) pickPair(t model.TrialResult) {
	var differing, same []widget.Option
	for _, pair := range s.pairs(t) {
		for i, arm := range []model.ArmResult{pair.Without, pair.With} {
			o := widget.Option{Mark: pairMark(pair), Name: pair.Task, Do: func() { s.sh.To.Attempt(arm.Attempt) },
				Note: []string{"without", "with"}[i] + " the rule: " + cmp.Or(look.If(arm.Solved, "solved"), "failed")}
			if pair.Gain() == 0 {
				same = append(same, o)
			} else {
				differing = append(differing, o)
			}
		}
	}
	s.sh.Open(widget.NewPicker("Read an attempt", append(differing, same...)))
}

func (s *Screen) drawSum(f *widget.Figures) {
	slept := s.shown()
	if s.live() && s.night.err != nil && !errors.Is(s.night.err, context.Canceled) {
		f.Item(look.Bad("✗"), look.Plain, s.sh.Explain(s.night.err))
	}
	said := false
	for _, r := range s.stored.rules { // a rule that needed no trial has no result to tell of it
		tried := slices.ContainsFunc(r.Evidence, func(t model.TrialResult) bool { return t.Pairs > 0 })
		if slept.ID != 0 && r.Student == slept.Student && !tried && r.State == model.Active && !r.Validated.Before(slept.At) {
			f.Item(look.Good("✓"), look.Plain, fmt.Sprintf("“%s” %s.", look.Title(r.Text), r.Reason))
			said = true
		}
	}
	for _, t := range s.results() {
		if said = said || t.Verdict == model.Won; t.Verdict == model.Won && t.Kind != model.Placebo {
			r := s.rule(t.Rules[0])
			f.Item(look.Good("✓"), look.Plain, fmt.Sprintf("“%s”%s helped on %d of %s and hurt on %d.%s", look.Title(r.Text), look.If(len(t.Rules) > 1, ", with others,"),
				t.Wins, words.Count(t.Pairs, "task"), t.Losses, look.If(r.Awaiting, " It waits for you to keep it.")))
		}
	}
	switch {
	case s.running():
		f.Text(look.Plain, 0, look.Facts(s.night.why, look.If(s.night.latest.Stage != model.Trying, s.night.latest.Text)))
		f.Text(look.Plain, 0, "You can leave this screen. If you stop it, the next sleep goes on from here.")
	case slept.Student == "":
		f.Text(look.Plain, 0, "Nothing was learned.")
	case !slept.Finished:
		f.Text(look.Plain, 0, "It was stopped, and what it found is kept. Press space to go on.")
	case slept.Exam != "":
		f.Text(look.Bold, 0, slept.Exam+" The night took "+card.Expense(&slept.Spent.USD, &slept.Spent.Seconds)+".")
	case said:
		f.Text(look.Plain, 0, "Press 3 to see whether exams since show growth, or z to sleep again."+look.If(slept.Spent != model.Spending{}, " The sleep took "+card.Expense(&slept.Spent.USD, &slept.Spent.Seconds)+"."))
	default:
		f.Text(look.Bold, 0, "No rule was proven to help this time. More practice (t) gives the next sleep more to work on.")
	}
	for i := 0; s.live() && i < len(s.night.notices); i++ {
		if notice := s.night.notices[i]; s.running() || !strings.HasPrefix(notice, slept.Student+" sleeps on ") { // the forecast is spent
			f.Item(look.Faint("-"), look.Plain, s.sh.Advise(notice, model.Advice{}))
		}
	}
}
