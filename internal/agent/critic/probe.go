package critic

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/internal/agent/critic/behaviour"
	"agentschool/internal/agent/critic/testgaps"
	"agentschool/internal/code/source"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/scoring"
)

const (
	// gapsBudget is the time after which the search for gaps in the tests starts no new job.
	gapsBudget = 20 * time.Second
	// reportTime is kept before the context's deadline, to report what was found.
	reportTime  = 300 * time.Millisecond
	maxFindings = 8
	// maxAlike is how many failing inputs are kept per fault. One is too few: it is discarded if the reference fails on it too.
	maxAlike = 3
)

// Probe compares the behaviour of the code before and after the work, and holds it to the statement's examples. In a
// repository, it also reports gaps in the visible tests. An error means that the sandbox failed or ctx ended, not that
// the work is wrong. The caller fills in Critic and Family.
func Probe(ctx context.Context, exec scoring.Exec, s Subject) (model.Review, error) {
	return probeWithin(ctx, exec, s, gapsBudget)
}

func probeWithin(ctx context.Context, exec scoring.Exec, s Subject, budget time.Duration) (model.Review, error) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-reportTime))
		defer cancel()
	}
	after := s.Workspace.With(s.Work)
	var paths, same []string
	for _, path := range s.Work.Paths() {
		switch {
		case s.Work[path].Deleted || scoring.IsTest(path):
		case behaviour.Supports(path) && behaviour.SameCode(s.Workspace, after, path):
			same = append(same, path)
		default:
			paths = append(paths, path)
		}
	}
	report, err := behaviour.Compare(ctx, exec, behaviour.Request{
		Old: s.Workspace, New: after, Paths: paths, Statement: s.Task.Statement,
		// A course's task has a reference and hidden tests to judge by, and its starting tree is known to be wrong.
		Unfinished: !s.Task.Checks.OwnTests, FaultsOnly: s.Task.Course != model.LiveCourse,
	})
	if err != nil {
		return model.Review{}, err
	}
	if same != nil {
		report.Skipped = append(report.Skipped, strings.Join(same, ", ")+": only layout or comments changed")
	}
	var gaps testgaps.Report
	// Skip the search for test gaps if the task has no base tree: it grades so fast that extra runs would multiply its time.
	if s.Workspace.Root != "" && report.Unchecked == nil {
		gaps, err = testgaps.Find(ctx, exec, testgaps.Request{Task: s.Task, Workspace: s.Workspace, Work: s.Work, Paths: paths, Deadline: time.Now().Add(budget)})
		if err != nil {
			return model.Review{}, fmt.Errorf("running the visible tests: %w", err)
		}
	}
	review := conclude(report, gaps, s.Task.Course == model.LiveCourse)
	if s.Task.Checks.Goal == model.Refactor {
		review = refuseDifferences(review)
	}
	return review, nil
}

// refuseDifferences makes a finding of each difference that is not yet one, since a refactoring intends none.
func refuseDifferences(review model.Review) model.Review {
	for _, d := range review.Differences[:min(len(review.Differences), maxAlike)] {
		if !d.Fails() {
			before, _, _ := strings.Cut(d.Before, ", with ")
			review.Verdict, review.Findings = model.Fail, append(review.Findings, model.Finding{
				Severity: model.Major, Call: d.Call, Expect: before, Path: d.Path, Line: d.Line, Evidence: model.Reproduced,
				Gap: fmt.Sprintf("%s gave %s before the refactoring, and now gives %s", d.Call, d.Before, d.After),
			})
		}
	}
	return review
}

// specification returns the task statement. If the statement has no examples, it appends the original
// comments and docstrings of the changed files.
func specification(s Subject) string {
	said := s.Task.Statement
	if len(behaviour.Examples(said)) > 0 {
		return said
	}
	for _, path := range s.Work.Paths() {
		if before, err := s.Workspace.Read(path); err == nil && !scoring.IsTest(path) {
			said += "\n" + source.Prose(path, string(before.Data))
		}
	}
	return said
}

func conclude(report behaviour.Report, gaps testgaps.Report, live bool) model.Review {
	said := slices.Concat(gaps.Said, report.Skipped)
	ran := report.Examples+report.Calls > 0
	if ran {
		said = slices.Insert(said, 0, fmt.Sprintf("ran %s and %s", words.Count(report.Examples, "example"), words.Count(report.Calls, "other call")))
	}
	review := model.Review{Verdict: model.Pass, Confidence: 1, Note: strings.Join(said, "; ")}
	findings := findingsOf(report, live)
	switch {
	case len(findings) > 0:
		review.Verdict = model.Fail
	case report.Unchecked != nil:
		review = abstain(cmp.Or(review.Note, "time ran out"))
	case !ran && !gaps.Exercised:
		review = abstain(cmp.Or(review.Note, "the work changes no Go, Python, JavaScript or TypeScript file outside the tests"))
	}
	review.Findings, review.Differences, review.Unchecked = slices.Concat(findings, gaps.Notes), report.Differences, report.Unchecked
	return review
}

// findingsOf lists one failing input for every fault, then a second for each, and so on.
// It takes a fault's first, last and middle inputs, because neighbouring inputs tend to be similar.
func findingsOf(report behaviour.Report, live bool) []model.Finding {
	var faults [][]model.Finding
	for _, d := range report.Differences {
		if d.Fails() {
			faults = append(faults, []model.Finding{regression(d, live)})
		}
	}
	groups := map[string]int{}
	for _, r := range report.Faults {
		finding, like := faultIn(r)
		if _, known := groups[like]; !known {
			groups[like], faults = len(faults), append(faults, nil)
		}
		faults[groups[like]] = append(faults[groups[like]], finding)
	}
	var found []model.Finding
	for turn := range maxAlike {
		for _, alike := range faults {
			if turn < len(alike) {
				found = append(found, alike[[maxAlike]int{0, len(alike) - 1, len(alike) / 2}[turn]])
			}
		}
	}
	return found[:min(len(found), maxFindings)]
}

// regression describes a difference that is a fault by itself.
func regression(d model.CallDifference, live bool) model.Finding {
	finding := model.Finding{Severity: model.Major, Call: d.Call, Path: d.Path, Line: d.Line, Evidence: model.Reproduced}
	before, _, _ := strings.Cut(d.Before, ", with ")
	if d.Kind == model.BrokenExample {
		finding.Gap, finding.Expect = fmt.Sprintf("%s gives %s, but its documented result is %s", d.Call, d.After, before), before
		return finding
	}
	finding.Gap = fmt.Sprintf("%s worked before, and now does not: %s", d.Call, d.After)
	if !live { // nothing shows that the task requires handling this input
		finding.Severity = model.Minor
	}
	return finding
}

// faultIn describes a result as a finding. It also returns a key shared by similar faults.
func faultIn(r behaviour.Result) (finding model.Finding, like string) {
	finding = model.Finding{Severity: model.Major, Quote: r.Code, Call: r.Call, Expect: r.Expect, Path: r.Path, Line: r.Line, Evidence: model.Reproduced}
	function, _, _ := strings.Cut(r.Call, "(")
	switch r.Outcome {
	case behaviour.Wrong:
		finding.Gap, like = fmt.Sprintf("%s gives %s", r.Call, r.Detail), r.Call
	case behaviour.Hung:
		finding.Gap, like = r.Call+" does not finish", "hang "+function
	default:
		finding.Gap, like = fmt.Sprintf("%s crashes with %s", r.Call, r.Detail), "crash "+cmp.Or(r.Code, function)
	}
	if r.Expect != "" {
		finding.Gap += ", but the statement says " + r.Expect
	} else {
		// The finding is minor, because nothing shows that the task requires handling this input.
		finding.Severity, finding.Suggestion = model.Minor, "Handle this input, or refuse it with a clear error."
	}
	return finding, like
}
