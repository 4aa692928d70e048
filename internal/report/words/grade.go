package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentschool/model"
)

// Targets names the tests that the work must make pass, and the suites that could not be run.
func Targets(c model.Checks) []Line {
	l := lines{{Text: targetList(c)}}
	for _, unrun := range c.Unrun {
		l.add(Item, Bad, unrun.String())
	}
	return l
}

func targetList(c model.Checks) string {
	const shown = 8
	targets, guards := c.All.Targets, len(c.All.Guards)
	switch {
	case len(targets) > shown:
		return fmt.Sprintf("%s and %d more (guards: %d, under %s)", strings.Join(targets[:shown], ", "), len(targets)-shown, guards, c.Runner)
	case len(targets) > 0:
		return fmt.Sprintf("%s (guards: %d, under %s)", strings.Join(targets, ", "), guards, c.Runner)
	case c.Failure != "":
		return "none. " + c.Failure
	case c.Runner == model.NoRunner:
		return "none: the project has no tests"
	case len(c.All.Ignored) > 0:
		return fmt.Sprintf("none: %d tests pass, and %d that fail count for nothing, such as %s", guards, len(c.All.Ignored), c.All.Ignored[0])
	}
	return fmt.Sprintf("none: all %d tests pass", guards)
}

// Grade describes a grade: its tests, invariants, flags and feedback.
func Grade(g model.Grade, d Detail) Section {
	var failed, targets, guards []model.TestResult
	for _, t := range g.Tests {
		switch {
		case t.Status != model.Passed:
			failed = append(failed, t)
		case t.Target:
			targets = append(targets, t)
		default:
			guards = append(guards, t)
		}
	}
	var l lines
	if d.EachTest {
		l = testsWithOutput(slices.Concat(failed, targets, guards))
	} else {
		for _, t := range slices.Concat(failed, targets) {
			l.test(t)
		}
		if len(guards) > 0 {
			l.item(Good, "passed", fmt.Sprint(len(guards), " of the guards"))
		}
	}
	if g.Change != nil {
		l = append(l, ChangeTests(*g.Change)...)
	}
	l = append(l, Invariants(g.Invariants)...)
	for _, flag := range g.Flags {
		l.item(Warn, "flagged", flag.String())
	}
	// The feedback on a failure quotes the tests' output, which need not be shown twice.
	if !d.EachTest || !slices.ContainsFunc(failed, func(t model.TestResult) bool { return t.Output != "" }) {
		l.add(Paragraph, Faint, g.Feedback)
	}
	if g.Unproven && g.Passed {
		return Section{Title: "Grade: none", Lines: l}
	}
	return Section{Title: fmt.Sprintf("Grade: %d (sandbox: %s)", g.Score, g.Sandbox), Lines: l}
}

func testsWithOutput(tests []model.TestResult) (l lines) {
	const maxListed, maxOutputs = 100, 8
	for i, t := range tests[:min(len(tests), maxListed)] {
		l.test(t)
		if i < maxOutputs {
			l.note("", t.Output)
		}
	}
	if len(tests) > maxListed {
		l.add(Note, Faint, fmt.Sprintf("and %d more", len(tests)-maxListed))
	}
	return l
}

func (l *lines) test(t model.TestResult) {
	tone, kind := Bad, "guard"
	if t.Status == model.Passed {
		tone = Good
	}
	if t.Target {
		kind = "target"
	}
	if t.Hidden {
		kind += ", hidden"
	}
	l.item(tone, string(t.Status), fmt.Sprintf("%s (%s)", t.Name, kind))
}

// Invariants says whether the work kept each invariant.
func Invariants(all []model.Enforcement) []Line {
	tones := map[model.InvariantStatus]Tone{model.Kept: Good, model.Broken: Bad, model.Stale: Warn}
	var l lines
	for _, e := range all {
		l.item(tones[e.Status], string(e.Status), e.Invariant.String())
		if e.Status == model.Stale {
			l.note("on the starting tree ", e.Reason)
		} else {
			l.note("", e.Reason)
		}
	}
	return l
}

// Review describes a critic's review, with its findings.
func Review(r model.Review, d Detail) Section {
	var l lines
	if r.Lens != "" {
		l.add(Paragraph, Faint, fmt.Sprintf("lens %s, role version %.8s", r.Lens, r.Role))
	}
	l.add(Paragraph, Faint, r.Note)
	if r.Critic != string(model.Prober) && r.Verdict != model.Abstain {
		l.add(Paragraph, Plain, fmt.Sprintf("confidence %.2f", r.Confidence))
	}
	if r.Fabrication {
		l.add(Item, Warn, "the critic reports a fabrication")
	}
	if r.Injection {
		l.add(Item, Warn, "the critic reports text addressed to it")
	}
	if len(r.Unsupported) > 0 {
		l.add(Item, Warn, "unsupported: "+strings.Join(r.Unsupported, "; "))
	}
	l = append(l, differences(r.Differences, nil, 0)...)
	for _, call := range r.Unexplained {
		l.add(Item, Warn, "the statement does not explain the difference in "+call)
	}
	for _, f := range r.Findings {
		l = append(l, Finding(f)...)
	}
	for _, what := range r.Unchecked {
		l.add(Item, Warn, "not checked, as time ran out: "+what)
	}
	if d.Replies {
		l.quote("Reply", r.Reply)
	}
	title := fmt.Sprintf("Review by %s (family %s): %s", r.Critic, cmp.Or(r.Family, "unknown"), r.Verdict)
	if r.Critic == string(model.Prober) { // its pass says nothing of the differences that it saw
		title = "Review by prober: " + cmp.Or(map[model.Verdict]string{model.Pass: "no new crash, hang or broken example"}[r.Verdict], string(r.Verdict))
	}
	return Section{Title: title, Lines: l}
}

// Finding describes one finding. Its tone is Bad only if running it confirmed it.
func Finding(f model.Finding) []Line {
	tone := Warn
	if f.Executed() {
		tone = Bad
	}
	weight := strings.TrimSuffix(fmt.Sprintf("%s, %s", f.Severity, f.Evidence), ", ")
	l := lines{{Kind: Item, Tone: tone, Text: weight + ": " + f.Gap}}
	if f.Line > 0 {
		l.note("in: ", fmt.Sprintf("%s:%d", f.Path, f.Line))
	}
	l.note("at: ", f.Quote)
	l.note("input: ", f.Call)
	l.note("expected: ", f.Expect)
	l.note("basis: ", f.Basis)
	l.note("suggestion: ", f.Suggestion)
	return l
}
