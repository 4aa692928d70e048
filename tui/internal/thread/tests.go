package thread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/look"
)

// TestsNote says in a few drawn words how the tests stand, and is empty if none has run.
func (t *Thread) TestsNote() string {
	y := t.counted(t.tries())
	return look.If(y.grade != nil || y.checking, y.result())
}

// DrawTests draws each test before the work, at the try before, and now.
func (t *Thread) DrawTests(p *look.Page) {
	tries := t.tries()
	now := t.counted(tries)
	var earlier *try
	for _, y := range slices.Concat(tries...) {
		if y.grade != nil && y.number < now.number {
			earlier = y
		}
	}
	if now.grade == nil && earlier != nil { // keep the last results in sight while the next try is written
		now, earlier = earlier, nil
	}
	if now.grade == nil {
		t.drawTargets(p)
		return
	}
	drawTable(p, now, earlier)
	for _, y := range []*try{now, earlier} {
		if y != nil && !y.grade.Passed && y.grade.Feedback != "" {
			p.Gap()
			p.Add(look.Bold(cmp.Or(look.If(t.Review, "What failed"), fmt.Sprintf("Why try %d failed", y.number))))
			p.Text(look.Plain, 0, look.Clip(y.grade.Feedback, look.Short))
		}
	}
	if len(now.grade.EditedTests) > 0 {
		p.Item(look.Warn("◐"), look.Plain, "The work edits tests, so read those too: "+strings.Join(now.grade.EditedTests, ", "))
	}
	if now.grade.Passed {
		p.Text(look.Plain, 0, look.Clip(now.grade.Feedback, look.Short))
	}
	if len(now.grade.Invariants) > 0 {
		p.Section("Your constraints")
		p.Lines(words.Invariants(now.grade.Invariants)...)
	}
}

// drawTargets draws what is known before any work has been tested.
func (t *Thread) drawTargets(p *look.Page) {
	var checks model.Checks
	for _, turn := range t.Turns {
		for _, s := range turn.steps {
			if !s.running() && s.output.Checks != nil {
				checks = *s.output.Checks
			}
		}
	}
	for _, name := range checks.Visible.Targets[:min(len(checks.Visible.Targets), mostTests)] {
		p.Add(look.Spread(look.Bad("✗ ")+look.Plain.Line(shortName(name)), look.Faint("must be fixed"), p.Width))
	}
	for _, unrun := range checks.Unrun {
		p.Item(look.Warn("◐"), look.Plain, look.Clip(unrun.String(), look.Short))
	}
	if p.Text(look.Plain, 0, look.Clip(checks.Failure, look.Short)); p.Height() == 0 {
		p.Text(look.Faint, 0, "No test has run on this work.")
	}
}

// mostTests is how many tests are named. Those that passed throughout are named only if all fit in fewTests lines.
const mostTests, fewTests = 100, 6

func drawTable(p *look.Page, now, earlier *try) {
	const column = 7
	marks := map[model.TestStatus]string{model.Passed: look.Good("✓"), "": " "}
	cell := func(status model.TestStatus) string {
		return look.Pad("   "+cmp.Or(marks[status], look.Bad("✗")), column)
	}
	then, head := map[string]model.TestStatus{}, look.Pad("before", column)
	if earlier != nil {
		head += look.Pad(fmt.Sprint(" try ", earlier.number), column)
		for _, test := range earlier.grade.Tests {
			then[test.Name] = test.Status
		}
	}
	rank := func(test model.TestResult) int {
		return slices.Index([]bool{test.Status != model.Passed, test.Target, then[test.Name] == model.Failed, true}, true)
	}
	tests := slices.SortedStableFunc(slices.Values(now.grade.Tests), func(a, b model.TestResult) int { return rank(a) - rank(b) })
	longest := 0
	for _, test := range tests {
		if rank(test) < 3 || len(tests) <= fewTests {
			longest = max(longest, look.Width(shortName(test.Name)+look.If(test.Hidden, " (hidden)")))
		}
	}
	if len(tests) > 0 {
		p.Add(look.Spread("", look.Faint(head+"  now"), p.Width))
	}
	for i, test := range tests {
		if i == mostTests || rank(test) == 3 && len(tests) > fewTests {
			p.Text(look.Plain, 0, fmt.Sprintf("%d %s", len(tests)-i, cmp.Or(look.If(rank(test) == 3, look.If(i > 0, "more ")+"passed before, and still pass"), "more")))
			break
		}
		row, role := cell(model.Passed), "must still pass"
		if test.Target {
			row, role = cell(model.Failed), "must be fixed"
		}
		row += look.If(earlier != nil, cell(then[test.Name])) + look.Pad(strings.TrimRight(cell(test.Status), " "), 5)
		name, room := shortName(test.Name)+look.If(test.Hidden, " (hidden)"), p.Width-look.Width(row)-1
		if room >= 16+longest {
			row = look.Faint.Cell(role, 16) + row
		}
		p.Add(look.Spread(look.Plain.Line(name), row, p.Width))
	}
}

// shortName drops the file or package from a test's name.
func shortName(name string) string {
	if _, own, found := strings.Cut(name, "::"); found {
		return own
	}
	return name
}
