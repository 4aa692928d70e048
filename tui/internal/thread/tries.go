package thread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentschool/internal/loop/conductor"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/look"
)

// try is one answer of a student, with what the tests and critics made of it.
type try struct {
	// number counts through the whole thread, and own within the turn.
	number, own int
	work        []*step // more than one only in old records, where a request to read was a step
	grade       *model.Grade
	reviews     []*step // the last word of each critic
	checking    bool
}

// tries lists each turn's tries.
func (t *Thread) tries() [][]*try {
	all, count := make([][]*try, len(t.Turns)), 0
	for i, turn := range t.Turns {
		for _, s := range turn.steps {
			at := slices.IndexFunc(all[i], func(y *try) bool { return y.own == s.Try })
			if at < 0 && s.Phase == model.WorkPhase {
				count++
				at, all[i] = len(all[i]), append(all[i], &try{number: count, own: s.Try})
			}
			if at >= 0 {
				all[i][at].add(s)
			}
		}
	}
	return all
}

// hintAt returns what the user said, during the turn, in time for one of its tries.
func (t *Turn) hintAt(try int) string {
	for _, s := range t.steps {
		if s.Try == try && !s.running() && s.output.Hint != "" {
			return s.output.Hint
		}
	}
	return ""
}

func (y *try) add(s *step) {
	switch s.Phase {
	case model.WorkPhase:
		y.work = append(y.work, s)
	case model.CheckPhase, model.GradePhase:
		if y.checking = s.running(); !y.checking {
			y.grade = cmp.Or(s.output.Grade, y.grade)
		}
	case model.ReviewPhase, model.ProvePhase, model.ExplainPhase:
		if at := slices.IndexFunc(y.reviews, func(old *step) bool { return old.Part == s.Part }); at >= 0 {
			y.reviews[at] = s
		} else {
			y.reviews = append(y.reviews, s)
		}
	}
}

// answer returns the try's work, which is empty until it is written.
func (y *try) answer() model.Work {
	if n := len(y.work); n > 0 && !y.work[n-1].running() && y.work[n-1].output.Work != nil {
		return *y.work[n-1].output.Work
	}
	return model.Work{}
}

func (y *try) panel() (panel model.Panel) {
	for _, s := range y.reviews {
		if !s.running() && s.output.Review != nil {
			panel = append(panel, *s.output.Review)
		}
	}
	return panel
}

// counted returns the try that the thread stands on, which is empty if there is none: the latest, or once its turn has ended, the one that was graded.
func (t *Thread) counted(tries [][]*try) *try {
	for i, own := range slices.Backward(tries) {
		if len(own) == 0 {
			continue
		}
		var done []model.Record
		for _, s := range t.Turns[i].steps {
			if t.Turns[i].ended && !s.running() {
				done = append(done, model.Record{Step: s.Step, Output: *s.output})
			}
		}
		final, found := conductor.FinalWork(done)
		if at := slices.IndexFunc(own, func(y *try) bool { return y.own == final.Try }); found && at >= 0 {
			return own[at]
		}
		return own[len(own)-1]
	}
	return &try{}
}

// Diff returns the change that the thread stands on.
func (t *Thread) Diff() string { return t.counted(t.tries()).answer().Diff }

// Keepable lists the differences and confirmed findings on that change, which can be kept as tests.
func (t *Thread) Keepable() []model.Keepable { return t.counted(t.tries()).panel().Keepable() }

// Doubts lists the critics' open findings on that change.
func (t *Thread) Doubts() []model.Finding { return words.Doubts(t.counted(t.tries()).panel()) }

// result says how the try did in the tests.
func (y *try) result() string {
	switch w := y.answer(); {
	case len(y.work) > 0 && y.work[len(y.work)-1].running():
		return look.Accent("• writing")
	case y.checking:
		return look.Accent("• testing")
	case w.Declined:
		return look.Bad("✗ gave up")
	case w.Refusal != "":
		return look.Bad("✗ no change")
	case y.grade == nil:
		return ""
	case y.grade.Passed && y.grade.Unproven:
		return look.Warn("◐ nothing broke")
	case y.grade.Passed:
		return look.Toned(words.Good, passed(*y.grade))
	}
	return look.Toned(words.Bad, passed(*y.grade))
}

func passed(g model.Grade) string {
	n := 0
	for _, test := range g.Tests {
		if test.Status == model.Passed {
			n++
		}
	}
	if len(g.Tests) == 0 {
		return cmp.Or(look.If(g.Passed, "passed"), "failed")
	}
	return fmt.Sprintf("%d of %s", n, words.Count(len(g.Tests), "test"))
}

var doing = map[model.Phase]string{
	model.ValidatePhase: "checking the task", model.ReconcilePhase: "reading your constraints", model.SurveyPhase: "finding the tests that fail",
	model.TestPhase: "writing a test for the task", model.ApprovePhase: "waiting for you", model.AskPhase: "weighing the task",
	model.LocatePhase: "finding the fault by running the tests", model.SearchPhase: "trying quick small edits before the model starts",
	model.BriefPhase: "finding the code", model.CheckPhase: "running the tests", model.GradePhase: "running the tests",
	model.ReviewPhase: "reviewing", model.ExplainPhase: "asking the critic about the differences", model.ProvePhase: "running the critic's examples",
}

// Doing says what is under way, as in "medium is writing, try 2".
func (t *Thread) Doing() string {
	turn := t.Last()
	at := slices.IndexFunc(turn.steps, (*step).running)
	switch {
	case at < 0:
		return "getting ready"
	case turn.steps[at].Phase != model.WorkPhase:
		return cmp.Or(doing[turn.steps[at].Phase], "deciding")
	case turn.Student == string(model.Human):
		return "waiting for you"
	}
	return Name(turn.Student) + " is writing" + look.If(turn.steps[at].Try > 1, fmt.Sprint(", try ", turn.steps[at].Try))
}

// Name says who a student is, and keeps baseline from being taken for a model.
func Name(student string) string {
	return cmp.Or(map[string]string{string(model.Human): "you", string(model.Baseline): "baseline (no model)"}[student], look.Brief(student))
}

// Decision says what the thread's latest attempt came to, and is zero if there is none.
func (t *Thread) Decision() words.Line {
	turn := t.Decided()
	switch {
	case turn.Attempt == nil:
		return words.Line{}
	case turn.Applied:
		return words.Line{Tone: words.Good, Label: "Applied", Text: "Applied: the change is in your files."}
	case turn.Dropped:
		return words.Line{Tone: words.Faint, Label: "Dropped", Text: "Dropped: the change is not in your files."}
	case turn.change != nil && (words.ChangeVerdict(*turn.change).Tone != words.Good || len(t.Doubts()) == 0):
		verdict := words.ChangeVerdict(*turn.change)
		verdict.Label = map[words.Tone]string{words.Good: "Nothing failed", words.Warn: "Worth a look", words.Bad: "Needs fixing"}[verdict.Tone]
		return verdict
	case t.Review:
		return words.Reviewed(*turn.Attempt, len(t.Doubts()))
	}
	return words.Decision(*turn.Attempt, len(t.Doubts()))
}

// Mark is one drawn cell that says how the thread stands.
func (t *Thread) Mark() string {
	switch a := t.Attempt(); {
	case t.Running:
		return look.Accent("•")
	case t.Skipped != "":
		return look.Faint("-")
	case a == nil || t.Unfinished():
		return "‖"
	case a.Purpose != model.Live:
		return OutcomeMark(a.Outcome)
	}
	return look.Mark(t.Decision().Tone)
}

// OutcomeMark is one drawn cell for an outcome.
func OutcomeMark(o model.Outcome) string {
	return look.Mark(cmp.Or(map[model.Outcome]words.Tone{model.Solved: words.Good, model.Ungraded: words.Warn}[o], words.Bad))
}

// Spent sums the time, tokens and money of the students' work.
func (t *Thread) Spent() (sum model.Spending) {
	for _, turn := range t.Turns {
		for _, s := range turn.steps {
			if !s.running() {
				more := s.output.Spending()
				sum = model.Spending{Seconds: sum.Seconds + more.Seconds, Tokens: sum.Tokens + more.Tokens, USD: sum.USD + more.USD}
			}
		}
	}
	return sum
}

// Trail draws the way that the thread has come, as in "try 1 ✗ ── your hint ── try 2 ✓", dropping its start to fit.
func (t *Thread) Trail(width int) string {
	var stops []string
	tries := t.tries()
	for i, turn := range t.Turns {
		if turn.Said != "" {
			stops = append(stops, "your hint")
		} else if i > 0 && turn.Student != "" && turn.Student != t.Turns[i-1].Student {
			stops = append(stops, look.Plain.Line("↑ "+Name(turn.Student)))
		}
		for _, y := range tries[i] {
			if turn.hintAt(y.own) != "" {
				stops = append(stops, "your hint")
			}
			stops = append(stops, cmp.Or(look.If(t.Review, "tests"), fmt.Sprint("try ", y.number))+" "+ansi.Truncate(y.result(), 1, ""))
		}
	}
	if y := t.counted(tries); len(y.reviews) > 0 {
		stops = append(stops, "review "+ansi.Truncate(y.reviewed(), 1, ""))
	}
	link := look.Faint(" ── ")
	for len(stops) > 1 && look.Width(strings.Join(stops, link)) > width {
		stops = stops[1:]
	}
	return strings.Join(stops, link)
}

// Approving reports whether the thread waits for the user to approve a test that a model wrote.
func (t *Thread) Approving() bool {
	return slices.ContainsFunc(t.Last().steps, func(s *step) bool { return s.Phase == model.ApprovePhase && s.running() })
}
