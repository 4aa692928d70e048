package critic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/critic/calls"
	"agentschool/internal/source"
	"agentschool/model"
	"agentschool/scoring"
)

// Each file is one job with a time limit of its own, so maxFiles bounds a review's time.
const (
	maxFiles    = 4
	maxFindings = 8
)

// Exec runs a job in the sandbox.
type Exec = calls.Exec

// Probe calls the functions that the work changed: on the statement's examples,
// then on edge variants of the arguments in them and in the visible tests. An
// error means that the sandbox failed or ctx ended, and says nothing of the work.
// The caller fills in Critic and Family.
func Probe(ctx context.Context, exec Exec, s Subject) (model.Review, error) {
	after := s.Workspace.With(s.Work)
	said := specification(s)
	cases := examples(said)
	search := calls.Search{
		Tests:  slices.DeleteFunc(after.Paths(), func(path string) bool { return !scoring.IsTest(path) }),
		Bounds: statedBounds(said),
	}
	var results []calls.Result
	var skipped []string
	probed := 0
	for _, path := range s.Work.Paths() {
		if s.Work[path].Deleted || scoring.IsTest(path) || !calls.Supports(path) {
			continue
		}
		if probed == maxFiles {
			skipped = append(skipped, fmt.Sprintf("stopped after %d files", maxFiles))
			break
		}
		// A file that cannot be read was not there, so all of it is new.
		before, _ := s.Workspace.Read(path)
		search.Before = string(before.Data)
		got, err := calls.Run(ctx, exec, calls.Request{Workspace: after, Path: path, Cases: cases, Search: &search})
		switch {
		case errors.Is(err, calls.ErrNothingRan), errors.Is(err, model.ErrNoToolchain):
			skipped = append(skipped, path+": "+err.Error())
		case err != nil:
			return model.Review{}, fmt.Errorf("probing %s: %w", path, err)
		}
		if !errors.Is(err, calls.ErrNoCalls) {
			probed++
		}
		results = append(results, got...)
	}
	return conclude(results, skipped), nil
}

// specification is the statement. If that has no example, the comments and
// docstrings that the changed files had before the work are part of it.
func specification(s Subject) string {
	said := s.Task.Statement
	if len(examples(said)) > 0 {
		return said
	}
	for _, path := range s.Work.Paths() {
		if before, err := s.Workspace.Read(path); err == nil && !scoring.IsTest(path) {
			said += "\n" + source.Prose(path, string(before.Data))
		}
	}
	return said
}

func conclude(results []calls.Result, skipped []string) model.Review {
	if len(results) == 0 {
		return abstain(cmp.Or(strings.Join(skipped, "; "), "the work changes no Go or Python file outside the tests"))
	}
	review := model.Review{Verdict: model.Pass, Confidence: 1, Findings: findings(results)}
	if len(review.Findings) > 0 {
		review.Verdict = model.Fail
	}
	checked := 0
	for _, r := range results {
		if r.Expect != "" {
			checked++
		}
	}
	ran := fmt.Sprintf("ran %s and %s", count(checked, "example"), count(len(results)-checked, "edge case"))
	review.Note = strings.Join(append([]string{ran}, skipped...), "; ")
	return review
}

// findings reports every failed example, and like crashes once, by the first input that showed them.
func findings(results []calls.Result) []model.Finding {
	var found []model.Finding
	seen := map[string]bool{}
	for _, r := range results {
		finding := model.Finding{Severity: model.Major, Quote: r.Line, Call: r.Call, Expect: r.Expect, Evidence: model.Reproduced}
		function, _, _ := strings.Cut(r.Call, "(")
		like := r.Call
		switch {
		case r.Outcome == calls.Wrong:
			finding.Gap = fmt.Sprintf("%s gives %s", r.Call, r.Detail)
		case r.Outcome == calls.Crashed, r.Outcome == calls.Refused && r.Expect != "":
			finding.Gap = fmt.Sprintf("%s crashes with %s", r.Call, r.Detail)
			like = "crash " + cmp.Or(r.Line, function)
		case r.Outcome == calls.Hung:
			finding.Gap = r.Call + " does not finish"
			like = "hang " + function
		default:
			continue
		}
		if r.Expect == "" {
			// Nothing shows that the task covers this input.
			finding.Severity = model.Minor
			finding.Suggestion = "Handle this input, or refuse it with a clear error."
		} else {
			finding.Gap += ", but the statement says " + r.Expect
		}
		if !seen[like] && len(found) < maxFindings {
			found = append(found, finding)
		}
		seen[like] = true
	}
	return found
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
