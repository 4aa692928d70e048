package audit

import (
	"maps"
	"slices"

	"agentschool/model"
)

const (
	// enoughTasks is how many buggy tasks, and how many correct tasks, an audit result needs.
	enoughTasks = 10
	// significance is stricter than the usual 0.05, because a user can enlarge an audit and test again.
	significance = 0.01
)

// Test is the significance test of whether a critic passes correct work more often than buggy work, with no reference to help.
// A task and its siblings contribute at most one correct case and one buggy case.
type Test struct {
	Correct Rate    `json:"correct_passed"`
	Bugs    Rate    `json:"bugs_passed"`
	P       float64 `json:"p"`
}

func (t Test) result() model.AuditResult {
	switch {
	case min(t.Correct.Of, t.Bugs.Of) < enoughTasks:
		return ""
	case t.P < significance:
		return model.AuditPassed
	}
	return model.AuditFailed
}

// Tally returns a record for each critic, in order, and then one for the panel if there are several critics.
// A critic passes or fails only once no cases are pending.
func Tally(s Progress, critics []model.Worker, policy model.Policy) []Record {
	results, pending := s.Results, s.Pending
	var records []Record
	for i, critic := range critics {
		record := tally(results, func(p *Part, r Result) {
			p.Checked.Add(policy.Judge(r.Checked[i]), r.Correct)
			p.Live.Add(policy.Judge(r.Live[i]), r.Correct)
			if critic.Kind == model.Prober {
				return
			}
			plain := judgePlain(r.Plain[i])
			p.Plain.addVerdict(plain, r.Correct)
			if !r.Correct && !raisesAlarm(plain) {
				p.Checked.addPlainMiss(judgePanel(policy, r.Checked))
				p.Live.addPlainMiss(judgePanel(policy, r.Live))
			}
		}, func(r Result) string { return r.Live[i].Lens })
		record.Critic, record.Pending = critic.Name, pending
		if pending == 0 {
			passed := func(r Result) bool { return r.Live[i].Passes(policy.MinConfidence) }
			record.Test = test(results, passed, nil)
			record.Result = record.Test.result()
			if critic.Kind != model.Prober && record.Result == model.AuditPassed && test(results, passed, s.Unanswered).result() != model.AuditPassed {
				record.Result, record.Unanswered = "", len(s.Unanswered)
			}
			record.Earned = s.earned(critic, record.Result, passed)
		}
		records = append(records, record)
	}
	if len(critics) > 1 {
		record := tally(results, func(p *Part, r Result) {
			p.Checked.Add(judgePanel(policy, r.Checked), r.Correct)
			p.Live.Add(judgePanel(policy, r.Live), r.Correct)
		}, func(Result) string { return "" })
		record.Critic, record.Pending = PanelName, pending
		records = append(records, record)
	}
	return records
}

func tally(results []Result, add func(*Part, Result), lens func(Result) string) Record {
	record := Record{Source: FromAudit}
	for _, r := range results {
		add(&record.Part, r)
		record.References = r.Answer == nil
	}
	// A course's only groups are bugs and correct work, which the overall figures already separate.
	if groups := split(results, add, func(r Result) string { return r.Group }); len(groups) > 1 && !record.References {
		record.Groups = groups
	}
	if lenses := split(results, add, lens); len(lenses) == 1 {
		record.Lens = lenses[0].Name
	} else {
		record.Lenses = lenses
	}
	return record
}

func split(results []Result, add func(*Part, Result), name func(Result) string) []Part {
	byName := map[string]Part{}
	for _, r := range results {
		p := byName[name(r)]
		p.Name = name(r)
		add(&p, r)
		byName[p.Name] = p
	}
	var parts []Part
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		parts = append(parts, byName[name])
	}
	return parts
}

// test runs the significance test. It counts each unanswered case as a wrong verdict.
func test(results []Result, passed func(Result) bool, unanswered []Case) *Test {
	var t Test
	counts := map[bool]*Rate{true: &t.Correct, false: &t.Bugs}
	seen := map[bool]map[string]bool{true: {}, false: {}}
	add := func(c Case, passed bool) {
		if cluster := c.Task.Cluster(); !seen[c.Correct][cluster] {
			seen[c.Correct][cluster] = true
			counts[c.Correct].add(passed)
		}
	}
	for _, c := range unanswered {
		add(c, !c.Correct)
	}
	for _, r := range results {
		add(r.Case, passed(r))
	}
	t.P = fisher(t.Correct, t.Bugs)
	return &t
}

func judgePanel(policy model.Policy, panel model.Panel) model.Judgement {
	var all model.Review
	for _, r := range panel {
		all.Findings = append(all.Findings, r.Findings...)
	}
	j := policy.Judge(all)
	j.Verdict, j.Passed = panel.Verdict(), panel.Passes(policy.MinConfidence)
	return j
}

func judgePlain(correct *bool) model.Judgement {
	if correct == nil {
		return model.Judgement{Verdict: model.Abstain}
	}
	return model.Judgement{Passed: *correct}
}

// earned assigns a critic's audit result to each role and lens that was audited, keyed by model.Guidance.Reviewer.
// A lens that missed all its bugs gets no pass, because the critic may have passed thanks to the other lenses.
func (s Progress) earned(critic model.Worker, result model.AuditResult, passed func(Result) bool) map[string]model.AuditResult {
	results := map[string]model.AuditResult{}
	give := func(g model.Guidance, lens model.Lens, other bool) {
		g.Lens, g.OtherLens = lens, other
		results[g.Reviewer(critic)] = result
	}
	unseen := slices.DeleteFunc(slices.Clone(s.Covers), func(lens model.Lens) bool {
		return slices.ContainsFunc(s.Results, func(r Result) bool { return !r.Correct && r.Guidance.Lens == lens })
	})
	for _, r := range s.Results {
		if result == model.AuditFailed || result == model.AuditPassed && !r.Correct && !passed(r) {
			give(r.Guidance, r.Guidance.Lens, false)
			give(r.Guidance, r.Guidance.Lens, true)
			for _, lens := range unseen {
				give(r.Guidance, lens, false)
			}
		}
	}
	return results
}
