package sleep

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"agentschool/model"
)

// enoughRecord is how many attempts make a solve rate worth acting on.
const enoughRecord = 10

// record is a student's graded attempts at one kind of work in one project, newest first.
type record []model.Attempt

func (r record) where(keep func(model.Attempt) bool) record {
	return slices.DeleteFunc(slices.Clone(r), func(a model.Attempt) bool { return !keep(a) })
}

func (r record) rate() float64 {
	return float64(len(r.where(func(a model.Attempt) bool { return a.Outcome == model.Solved }))) / float64(max(1, len(r)))
}

// approaches lists the changes that a record suggests, the most promising first. The record only suggests, since its
// tasks differ from one attempt to the next; a trial decides.
func (r record) approaches(student model.Worker, briefSize int) (all []model.Approach) {
	current, other := cmp.Or(r[0].Tactic, model.Conversation), model.Candidates
	if current == model.Candidates {
		other = model.Conversation
	}
	now := r.where(func(a model.Attempt) bool { return a.Tactic == current })
	tried := r.where(func(a model.Attempt) bool { return a.Tactic == other })
	if len(now) < enoughRecord {
		return nil
	}
	weak := now.rate() < 0.5
	promising := len(tried) < enoughRecord && weak || len(tried) >= enoughRecord && tried.rate() > now.rate()
	if promising && r[0].WorkType == model.FixWork && (other == model.Conversation || !student.Paid) { // many candidates would multiply the cost
		all = append(all, model.Approach{Tactic: other})
	}
	if current == model.Conversation && now.doesBetterOnShortBriefs() {
		all = append(all, model.Approach{Context: briefSize / 2})
	}
	switch {
	case weak && current == model.Candidates: // a try's budget is fixed, so fewer for each place reach more places
		all = append(all, model.Approach{Candidates: 2}, model.Approach{Candidates: 12})
	case weak:
		all = append(all, model.Approach{Temperature: new(0.2)}, model.Approach{Temperature: new(0.8)})
	}
	return all
}

func (r record) doesBetterOnShortBriefs() bool {
	const gap = 0.2
	sized := r.where(func(a model.Attempt) bool { return a.InputTokens != nil && a.Tries > 0 })
	slices.SortStableFunc(sized, func(a, b model.Attempt) int { return *a.InputTokens/a.Tries - *b.InputTokens/b.Tries })
	half := len(sized) / 2
	return half >= enoughRecord && sized[:half].rate() >= sized[half:].rate()+gap
}

// learnTactics proposes one untried approach for each kind of work that has enough failures with no known cause, and a quiz.
func (n *session) learnTactics(ctx context.Context, explained map[int64]bool) error {
	attempts, err := readable(ctx, n.Store, model.AttemptFilter{Student: n.Student.Name, Graded: true})
	if err != nil || n.Student.Kind != model.Chat {
		return err
	}
	scope := func(a model.Attempt) string { return a.Project + " " + string(a.WorkType) }
	for _, latest := range distinct(attempts, scope) {
		r := record(attempts).where(func(a model.Attempt) bool { return scope(a) == scope(latest) })
		failures := r.where(func(a model.Attempt) bool { return a.Outcome != model.Solved && !explained[a.ID] })
		if len(failures) < enoughRecord || latest.WorkType == "" {
			continue
		}
		quiz, err := n.Store.QuizTasks(ctx, n.Student.Name, latest.Project, "")
		if err == nil && (latest.Project != "" || len(quiz) >= enoughRecord) { // a project's quiz can be planted
			err = n.proposeApproach(ctx, r, failures)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *session) proposeApproach(ctx context.Context, r, failures record) error {
	for _, approach := range r.approaches(n.Student, n.BriefSize) {
		approach.Work = r[0].WorkType
		rule := model.Rule{
			Guardrail: model.Guardrail{Approach: &approach, Text: fmt.Sprintf("For %s tasks, use %s.", approach.Work, approach)},
			Student:   n.Student.Name, Project: r[0].Project, Mistake: fmt.Sprintf("%s tasks without %s", approach.Work, approach), Basis: model.FromRecord, Created: n.Now(),
		}
		for _, a := range failures {
			rule.Sources = append(rule.Sources, a.ID)
		}
		// The next approach waits until this one's trial has ended.
		if _, err := n.Store.ProposeRule(ctx, &rule); err != nil || rule.State == model.Candidate || rule.State == model.OnTrial {
			return err
		}
	}
	return nil
}
