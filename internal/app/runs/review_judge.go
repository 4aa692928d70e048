package runs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/model"
)

// Reviewed is the result of a review.
type Reviewed model.ChangeReview

// Check returns a core.Shortfall if the change fails its review, another error if it
// could not be reviewed in full, and nil if it passes.
func (r Reviewed) Check() error {
	switch {
	case len(r.Objections) > 0:
		list := strings.ReplaceAll(strings.Join(r.Objections, "\n"), "\n", "\n  ")
		return core.Shortfall("the change fails its review:\n  " + strings.TrimSpace(list))
	case r.Outage != "":
		return errors.New(r.Outage)
	case len(r.Unchecked) > 0:
		err := fmt.Errorf("time ran out, so the change has not passed. Not checked: %s. Allow more time", strings.Join(r.Unchecked, "; "))
		return core.WithAdvice(err, model.SetOption, "max-time")
	}
	return nil
}

// judgeChange fails a change for what was seen to fail. A strict review also fails on opinions and flags.
func judgeChange(attempt model.Attempt, c model.GateInput, run ReviewRun) Reviewed {
	r := Reviewed{
		Attempt: attempt, Reviews: c.Panel, Outage: c.Fault,
		Objections: []string{}, Failures: []model.Failure{}, Differences: append([]model.CallDifference{}, c.Panel.Differences()...),
	}
	if c.Fault == model.OutOfTime {
		r.Outage, r.Unchecked = "", []string{"the project's tests"}
	}
	if attempt.Outcome == model.Unusable {
		r.Outage = "the change could not be read: " + attempt.Feedback
	}
	if c.Grade != nil {
		r.addGrade(*c.Grade)
	}
	r.addReviews()
	if run.SameBehaviour {
		r.refuseDifferences()
	}
	if run.Strict {
		r.Objections = append(r.Objections, attempt.Flags...)
		if len(r.RemovedTests) > 0 {
			r.Objections = append(r.Objections, "tests that passed were removed: "+strings.Join(r.RemovedTests, ", "))
		}
		// A prober that had nothing to run, as in a documentation change, does not count as an objection.
		if !attempt.ReviewPassed && len(r.Unchecked) == 0 && (len(c.Panel.Models()) > 0 || attempt.Verdict != model.Abstain) {
			r.Objections = append(r.Objections, "the review was not passed")
		}
	}
	if len(r.Failures) > 0 {
		r.Verdict, r.ReviewPassed = model.Fail, false
	}
	return r
}

func (r *Reviewed) fail(f model.Failure) {
	r.Failures, r.Objections = append(r.Failures, f), append(r.Objections, f.What)
}

func (r *Reviewed) addGrade(grade model.Grade) {
	if grade.Change != nil {
		r.Tests, r.RemovedTests = *grade.Change, grade.Change.Removed
		r.Tests.Failures, r.Tests.Expectations = nil, nil // listed with the other failures and differences
		for _, f := range grade.Change.Failures {
			if f.Kind != model.FailedTest {
				r.fail(f)
			} else if !grade.Passed { // otherwise the test lacked only a secret
				r.Failures = append(r.Failures, f)
			}
		}
		for _, e := range grade.Change.Expectations {
			r.Differences = append(r.Differences, model.CallDifference{Call: e.Test, Before: e.Before, After: e.After, Kind: model.ChangedExpectation, Path: e.Path, Line: e.Line})
		}
	}
	if grade.Faked {
		r.fail(model.Failure{Kind: model.FakedPass, What: grade.Feedback})
	} else if !grade.Passed {
		r.Objections = append(r.Objections, "tests fail with this change:\n"+grade.Feedback)
	}
	for _, flag := range grade.Suspects {
		r.fail(model.Failure{Kind: model.FakedPass, What: "the tests pass only with code that may fake it: " + flag.String(), Path: flag.Path, Line: flag.Line})
	}
	r.Invariants = grade.Invariants
	for _, breach := range grade.Breaches() {
		r.Failures = append(r.Failures, model.Failure{Kind: model.BrokenInvariant, What: breach})
		if grade.Passed { // a failed grade's feedback already lists the breaches
			r.Objections = append(r.Objections, breach)
		}
	}
}

func (r *Reviewed) addReviews() {
	keepable := r.Reviews.Keepable()
	for _, review := range r.Reviews {
		for _, f := range review.Findings {
			// Without a basis, the finding was never run on the old code, which may have the fault too.
			if !f.Executed() || f.Evidence != model.Proven && f.Basis == "" {
				continue
			}
			what := fmt.Sprintf("%s has a %s finding: %s", review.Critic, f.Evidence, f.Gap)
			if !strings.Contains(f.Gap, f.Call) {
				what += "\n" + f.Basis
			}
			n := 1 + slices.IndexFunc(keepable, func(k model.Keepable) bool { return k.Shows(f) })
			r.fail(model.Failure{Kind: model.ConfirmedFinding, What: what, Command: fmt.Sprintf("school keep-test %d %d", r.ID, n), Path: f.Path, Line: f.Line})
		}
		r.Unchecked = append(r.Unchecked, review.Unchecked...)
		if review.Verdict == model.Abstain && review.Critic != string(model.Prober) && review.Reply == "" && len(review.Unchecked) == 0 {
			r.Outage = review.Critic + " gave no review: " + review.Note
		}
	}
}

// refuseDifferences fails a change that should keep behaviour for each difference that is not yet a failure.
func (r *Reviewed) refuseDifferences() {
	keepable := r.Reviews.Keepable()
	for i, d := range r.Differences {
		f := model.Failure{Kind: model.ChangedBehaviour, Path: d.Path, Line: d.Line}
		switch {
		case d.Kind == model.ChangedExpectation:
			f.What = fmt.Sprintf("behaviour must not change, but the test %s had to: %s became %s", d.Call, d.Before, d.After)
		case keepable[i].Finding == nil:
			f.What = fmt.Sprintf("behaviour must not change, but that of %s does. Before: %s. After: %s", d.Call, d.Before, d.After)
			f.Command = fmt.Sprintf("school keep-test %d %d --before", r.ID, i+1)
		default:
			continue
		}
		r.fail(f)
	}
}
