// Package rules runs sleep and trials, and manages the rules that they produce.
package rules

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/guidance"
	"agentschool/internal/host/repo"
	"agentschool/internal/learn/export"
	"agentschool/internal/learn/trial"
	"agentschool/model"
	"agentschool/store"
)

// RuleService lists, approves and exports rules, runs their trials, and searches memory.
type RuleService struct {
	Store       *store.Store
	Settings    func() *core.Settings
	ProjectSvc  *core.ProjectService
	StudentSvc  *core.StudentService
	BriefingSvc *guidance.BriefingService
	CourseSvc   *courses.CourseService
}

var ruleStates = []model.RuleState{model.Candidate, model.OnTrial, model.Active, model.Demoted, model.Rejected}

// Rules lists the rules that a filter selects, oldest first, each with its evidence and its uses. It calls no server.
func (svc *RuleService) Rules(ctx context.Context, f model.RuleFilter) ([]trial.RuleReport, error) {
	for _, state := range f.States {
		if !slices.Contains(ruleStates, state) {
			return nil, core.Usagef("there is no state %q; choose from candidate, trial, active, demoted, rejected", state)
		}
	}
	rules, err := svc.Store.Rules(ctx, f)
	if err == nil && len(rules) == 0 && f.Student != "" {
		err = svc.StudentSvc.CheckStudent(ctx, f.Student)
	}
	if err != nil {
		return nil, err
	}
	known := map[int64]trial.RuleReport{}
	reports := make([]trial.RuleReport, len(rules))
	for i, rule := range rules {
		if _, found := known[rule.Rule]; !found {
			own, err := svc.newJudge(rule.Student).Reports(ctx)
			if err != nil {
				return nil, err
			}
			for _, r := range own {
				known[r.Rule.Rule] = r
			}
		}
		reports[i] = known[rule.Rule]
		if reports[i].RuleUse, err = svc.Store.RuleUse(ctx, rule); err != nil {
			return nil, err
		}
		if reports[i].History, err = svc.Store.RuleHistory(ctx, rule.Rule); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// Rule returns the report on one rule, in the same form as Rules.
func (svc *RuleService) Rule(ctx context.Context, id int64) (trial.RuleReport, error) {
	if id > 0 {
		reports, err := svc.Rules(ctx, model.RuleFilter{Rule: id})
		if err != nil {
			return trial.RuleReport{}, err
		}
		if len(reports) > 0 {
			return reports[0], nil
		}
	}
	return trial.RuleReport{}, core.NotFound("rule", id)
}

// ApproveRules makes rules active, all or none. A rule that has not won a trial is labelled unproven until it does.
func (svc *RuleService) ApproveRules(ctx context.Context, ids ...int64) ([]trial.RuleReport, error) {
	return svc.moveRules(ctx, ids, func(r trial.RuleReport) model.RuleChange { return svc.newJudge(r.Student).Approve(r) })
}

// RejectRules deactivates rules and ends their trials, atomically. Sleep does not propose them again.
func (svc *RuleService) RejectRules(ctx context.Context, ids ...int64) ([]trial.RuleReport, error) {
	return svc.moveRules(ctx, ids, func(r trial.RuleReport) model.RuleChange {
		return r.Change(model.Rejected, "rejected by the user", time.Now())
	})
}

// moveRules changes the state of rules, and skips any that is in its new state already.
func (svc *RuleService) moveRules(ctx context.Context, ids []int64, move func(trial.RuleReport) model.RuleChange) ([]trial.RuleReport, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	var changes []model.RuleChange
	for _, id := range ids {
		r, err := svc.Rule(ctx, id)
		if err != nil {
			return nil, err
		}
		if c := move(r); c.To != c.From {
			changes = append(changes, c)
		}
	}
	err := svc.Store.ChangeRules(ctx, changes...)
	if err == nil {
		if err = svc.withdrawExports(ctx); err != nil {
			err = fmt.Errorf("the rule has changed, but is still in an exported file: %w", err)
		}
	}
	moved := make([]trial.RuleReport, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		moved[i], err = svc.Rule(ctx, ids[i])
	}
	if err != nil {
		return nil, err
	}
	return moved, nil
}

// RuleExport asks for active rules to be written into a file. Zero values are the defaults.
type RuleExport struct {
	// Path is by default the project's AGENTS.md, or its CLAUDE.md if it has only that.
	Path string
	// Student is by default every student.
	Student string
	DryRun  bool
}

// Exported is what an export wrote, or would write.
type Exported struct {
	Path    string  `json:"path"`
	Rules   []int64 `json:"rules"`
	Changed bool    `json:"changed"`
	// Text is the content between the markers.
	Text string `json:"text"`
	// Notes list the ways in which the exported file falls short of the rules as the student gets them.
	Notes []string `json:"notes,omitempty"`
}

// ExportRules writes the active rules that apply to this project into a marked block of a file, and keeps the rest.
func (svc *RuleService) ExportRules(ctx context.Context, req RuleExport) (Exported, error) {
	done := Exported{Path: req.Path, Rules: []int64{}}
	rules, err := svc.Rules(ctx, model.RuleFilter{Student: req.Student, States: []model.RuleState{model.Active}})
	if err != nil {
		return done, err
	}
	here, err := svc.ProjectSvc.FindProject(ctx)
	if err != nil && !errors.Is(err, repo.ErrNoProject) {
		return done, err
	}
	all := len(rules)
	if rules = slices.DeleteFunc(rules, func(r trial.RuleReport) bool { return r.Project != "" && r.Project != here.ID() }); len(rules) < all {
		done.Notes = append(done.Notes, fmt.Sprintf("Left out, as they belong to other projects: %d.", all-len(rules)))
	}
	rules = slices.DeleteFunc(rules, func(r trial.RuleReport) bool { return r.Approach != nil }) // these are settings of ours, not advice
	if done.Path == "" {
		done.Path = instructionFile(here.Root)
	}
	for _, r := range rules {
		if done.Rules = append(done.Rules, r.Rule.Rule); r.Autofix != "" {
			done.Notes = append(done.Notes, fmt.Sprintf("Rule %d has the mend %s, which only school applies; its words alone may do nothing.", r.Rule.Rule, r.Autofix))
		}
	}
	done.Text = export.Text(done.Path, rules)
	done.Changed, err = export.Write(done.Path, done.Text, req.DryRun)
	if err != nil || req.DryRun {
		return done, err
	}
	return done, svc.rememberExport(ctx, done.Path, done.Rules)
}

func instructionFile(root string) string {
	for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
		if _, err := os.Lstat(filepath.Join(root, name)); err == nil {
			return filepath.Join(root, name)
		}
	}
	return filepath.Join(root, "AGENTS.md")
}
