package words

import (
	"fmt"
	"strings"

	"agentschool/model"
)

// Change describes the review of a change, in sections. ChangeVerdict sums it up.
func Change(r model.ChangeReview) []Section {
	var sections []Section
	add := func(title string, l []Line) {
		if len(l) > 0 {
			sections = append(sections, Section{Title: title, Lines: l})
		}
	}
	add("Differences in behaviour", differences(r.Differences, r.Reviews, r.ID))
	add("Tests", ChangeTests(r.Tests))
	for _, review := range r.Reviews {
		review.Differences, review.Unexplained, review.Unchecked = nil, nil, nil // shown once, for all reviews
		sections = append(sections, Review(review, Detail{}))
	}
	add("Invariants", Invariants(r.Invariants))
	add("Flags", items(Warn, r.Flags))
	add("These tests passed before, and the change removes them", items(Warn, r.RemovedTests))
	add("Not checked, as time ran out", items(Warn, r.Unchecked))
	var l lines
	for _, f := range r.Failures {
		l.add(Item, Bad, f.What)
		l.note("to see it: ", f.Command)
	}
	add("Seen to fail", l)
	return sections
}

// ChangeVerdict says in one sentence how the review of a change ended.
func ChangeVerdict(r model.ChangeReview) Line {
	switch {
	case len(r.Objections) > 0:
		return Line{Tone: Bad, Text: "The change fails its review."}
	case r.Outage != "":
		return Line{Tone: Warn, Text: "The change could not be reviewed in full."}
	case len(r.Unchecked) > 0:
		return Line{Tone: Warn, Text: "Time ran out, so the change has not passed."}
	case len(r.Differences) > 0:
		return Line{Tone: Good, Text: fmt.Sprintf("Nothing was seen to fail. Check that you meant the %s.", Count(len(r.Differences), "difference"))}
	}
	return Line{Tone: Good, Text: "Nothing was seen to fail."}
}

func items(tone Tone, texts []string) (l lines) {
	for _, text := range texts {
		l.add(Item, tone, text)
	}
	return l
}

// differences numbers the calls as model.Panel.Keepable does. attempt is 0 if it is not known.
func differences(all []model.CallDifference, panel model.Panel, attempt int64) (l lines) {
	calls := 0
	for _, d := range all {
		tone, text := Plain, "An edited test: "+d.Call
		if d.Kind != model.ChangedExpectation {
			if calls++; d.Fails() {
				tone = Bad
			}
			text = fmt.Sprintf("%d. %s", calls, d.Call)
		}
		l.add(Item, tone, text)
		l.add(Note, Plain, "before: "+d.Before)
		l.add(Note, Plain, "after:  "+d.After)
		if d.Line > 0 {
			l.note("in: ", fmt.Sprintf("%s:%d", d.Path, d.Line))
		}
		l.note("", Remark(d, panel))
	}
	if calls > 0 && attempt > 0 {
		l.add(Paragraph, Faint, fmt.Sprintf("`school keep-test %d NUMBER` keeps one as a test.", attempt))
	}
	return l
}

// Remark says why a difference deserves attention, or is empty.
func Remark(d model.CallDifference, panel model.Panel) string {
	if critics := panel.Unexplained(d.Call); len(critics) > 0 && d.Kind == model.ChangedResult {
		return "the statement does not explain it, in the opinion of " + strings.Join(critics, " and ")
	}
	return map[model.DifferenceKind]string{
		model.NewCrash:           "a new crash on input that worked",
		model.NewHang:            "a new hang on input that worked",
		model.BrokenExample:      "it contradicts a documented example",
		model.ChangedExpectation: "a changed expectation: the old test fails on the new code",
	}[d.Kind]
}

// ChangeTests says whether a change's own tests fail without it, and which tests fail either way.
func ChangeTests(t model.ChangeTests) []Line {
	var l lines
	switch {
	case len(t.FailWithout) > 0:
		l.add(Item, Good, "These fail without the change, and pass with it: "+firstFew(t.FailWithout))
	case t.Edited:
		l.add(Item, Warn, "The change's own tests do not fail without it, so they do not show what it does.")
	}
	if len(t.FailAnyway) > 0 {
		l.add(Item, Plain, "These fail with and without the change, and count neither for nor against it: "+firstFew(t.FailAnyway))
	}
	return l
}

func firstFew(names []string) string {
	const shown = 5
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
