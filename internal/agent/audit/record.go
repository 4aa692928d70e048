package audit

import "agentschool/model"

// The sources of a record.
const (
	FromAudit    = "audit"
	FromEveryday = "everyday"
)

// PanelName is the Record.Critic for all the critics combined.
const PanelName = "panel"

// Record is how well one critic, or a panel, told bugs from correct work.
type Record struct {
	Critic string `json:"critic"`
	// Lens is set if all the reviews used the same lens.
	Lens   string            `json:"lens"`
	Source string            `json:"source"`
	Result model.AuditResult `json:"standing"`
	// Test is nil for a panel, for figures from everyday work, and for an unfinished audit.
	Test *Test `json:"test,omitempty"`
	// Cases names the course or file that the cases came from. Pending counts the cases still to be judged.
	Cases   string   `json:"cases,omitempty"`
	Pending int      `json:"pending,omitempty"`
	LeftOut []string `json:"left_out,omitempty"`
	// Unanswered counts the cases with no reply. It is set only if counting them as wrong verdicts cost the critic its pass.
	Unanswered int `json:"unanswered,omitempty"`
	// Earned holds the audit results to store, keyed by model.Guidance.Reviewer.
	Earned map[string]model.AuditResult `json:"-"`
	// References is set when the correct solutions are the tasks' own references.
	References bool `json:"references,omitempty"`
	Part
	Groups []Part `json:"groups,omitempty"`
	Lenses []Part `json:"lenses,omitempty"`
}

// Part holds the figures for a subset of the cases.
type Part struct {
	Name string `json:"name,omitempty"`
	// Checked is with findings compared against the reference solution. Live is with no reference, as in a live task.
	Checked Figures `json:"with_reference"`
	Live    Figures `json:"without_reference,omitzero"`
	// Plain is for the same model when asked only whether the work is correct, with no role or lens.
	Plain Figures `json:"plain_prompt,omitzero"`
}

// Figures are a critic's rates under one way of judging: Part.Checked, Part.Live or Part.Plain.
type Figures struct {
	Caught      Rate `json:"caught,omitzero"`       // of bugs
	FalseAlarms Rate `json:"false_alarms,omitzero"` // of correct work
	Passed      Rate `json:"passed,omitzero"`       // of all
	Abstained   Rate `json:"abstained,omitzero"`    // of all
	Proven      Rate `json:"proven,omitzero"`       // of bugs
	Shown       Rate `json:"shown,omitzero"`        // of bugs: proven or reproduced
	Lowered     Rate `json:"lowered,omitzero"`      // of correct work
	// FalselyShown is the share of correct work with a proven or reproduced finding, which would fail `school review`.
	FalselyShown Rate `json:"falsely_shown,omitzero"`
	// Both are fractions of the bugs that the model missed when asked only whether the work is correct.
	// BeyondProven counts the bugs that the panel proved, and BeyondShown those that it proved or reproduced.
	BeyondProven Rate `json:"plain_misses_proven,omitzero"`
	BeyondShown  Rate `json:"plain_misses_shown,omitzero"`
}

// Add counts a review of work that was correct, or had a bug.
func (f *Figures) Add(j model.Judgement, correct bool) {
	f.addVerdict(j, correct)
	if correct {
		f.Lowered.add(j.Lowered)
		f.FalselyShown.add(shown(j))
		return
	}
	f.Proven.add(j.Evidence == model.Proven)
	f.Shown.add(shown(j))
}

// BoundByTasks widens the intervals when tasks repeat, because reviews of one task are not independent. bugs
// and correct are the numbers of distinct tasks with buggy work and with correct work.
func (f *Figures) BoundByTasks(bugs, correct int) {
	for _, r := range []*Rate{&f.Caught, &f.Proven, &f.Shown} {
		r.bound(bugs)
	}
	f.FalseAlarms.bound(correct)
	f.Lowered.bound(correct)
	f.FalselyShown.bound(correct)
	f.Passed.bound(bugs + correct)
	f.Abstained.bound(bugs + correct)
}

func (f *Figures) addVerdict(j model.Judgement, correct bool) {
	f.Passed.add(j.Passed)
	f.Abstained.add(j.Verdict == model.Abstain)
	if correct {
		f.FalseAlarms.add(raisesAlarm(j))
	} else {
		f.Caught.add(raisesAlarm(j))
	}
}

func (f *Figures) addPlainMiss(panel model.Judgement) {
	f.BeyondProven.add(panel.Evidence == model.Proven)
	f.BeyondShown.add(shown(panel))
}

func shown(j model.Judgement) bool {
	return j.Evidence == model.Proven || j.Evidence == model.Reproduced
}

func raisesAlarm(j model.Judgement) bool { return shown(j) || !j.Passed && j.Verdict != model.Abstain }
