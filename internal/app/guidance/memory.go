package guidance

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/code/workkind"
	"agentschool/internal/config"
	"agentschool/internal/learn/memory"
	"agentschool/model"
)

// Briefer returns the memory from which the conductor builds each brief.
func (svc *BriefingService) Briefer(c config.Config) memory.Memory {
	m := memory.Memory{
		Trees: svc.Trees, Cache: svc.Places.Cache, Store: svc.Store, Finders: svc.backends.finders,
		Notes: c.Memory.Notes != "", Courses: c.Memory.Courses, Shared: c.Memory.Shared,
	}
	if svc.backends.engram != nil {
		m.Recaller = svc.backends.engram
	}
	return m
}

// addRules gives a plan its student's active rules, and adds them and the MCP back ends to the set-up hash.
// A trial keeps the rules that its caller chose.
func (svc *BriefingService) addRules(ctx context.Context, plan *model.Plan) (err error) {
	g := &plan.Guidance
	if plan.Student.Kind == model.Imported {
		return nil
	}
	if plan.Student.Kind == model.Command {
		g.ReadsItself = agentInstructionFiles(svc.Settings(), plan.Student.Name)
	}
	if plan.Purpose != model.Trial || g.Ablated().Kind != "" {
		if g.Rules = nil; g.ReadsMemory() {
			if g.Rules, err = svc.activeRules(ctx, plan.Student.Name, plan.Task.Tree.Project, plan.AsOf); err != nil {
				return err
			}
		}
	}
	if len(g.Rules) > 0 {
		plan.Student.Setup = model.Hash([]any{plan.Student.Setup, g.Rules})
	}
	// Engram is used only for live work and cannot affect an exam, so it is left out of the set-up hash.
	finders := slices.DeleteFunc(slices.Sorted(maps.Keys(svc.Settings().Backends)), func(name string) bool { return name == "engram" })
	if len(finders) > 0 && plan.Student.Kind != model.Baseline {
		plan.Student.Setup = model.Hash([]any{plan.Student.Setup, finders})
	}
	if plan.Purpose != model.Trial {
		g.Rules = slices.DeleteFunc(g.Rules, func(r model.Guardrail) bool { return r.Language != "" && r.Language != plan.Task.Language })
	}
	for _, r := range g.Rules {
		if r.Approach != nil && r.Approach.Work == cmp.Or(plan.Task.WorkType, workkind.Type(plan.Task.Statement)) {
			plan.Student = r.Approach.Apply(plan.Student)
		}
	}
	g.Hinted, err = svc.hinted(ctx, plan)
	return err
}

// activeRules returns the rules that were active at asOf, or now if asOf is zero.
func (svc *BriefingService) activeRules(ctx context.Context, student, project string, asOf time.Time) ([]model.Guardrail, error) {
	if asOf.IsZero() {
		asOf = time.Now()
	}
	if !svc.Settings().Memory.Shared {
		return svc.Store.Guardrails(ctx, student, project, asOf)
	}
	rules, err := svc.Store.Rules(ctx, model.RuleFilter{Student: student})
	var all []model.Guardrail
	asked := map[string]bool{}
	for _, r := range rules {
		if !asked[r.Project] && err == nil {
			var more []model.Guardrail
			more, err = svc.Store.Guardrails(ctx, student, r.Project, asOf)
			all, asked[r.Project] = append(all, more...), true
		}
	}
	slices.SortFunc(all, func(x, y model.Guardrail) int { return cmp.Compare(x.Rule, y.Rule) })
	return slices.CompactFunc(all, func(x, y model.Guardrail) bool { return x.Rule == y.Rule }), err
}

// hinted reports whether the student has had help with the task or a sibling: the user gave a hint, a person read
// feedback from hidden tests, or one of the plan's rules was learned from the task's hidden tests or reference.
func (svc *BriefingService) hinted(ctx context.Context, plan *model.Plan) (bool, error) {
	if given, err := svc.Store.HintedBefore(ctx, plan.Student.Name, plan.Task); given || err != nil {
		return given, err
	}
	if plan.Student.Kind == model.Human && len(plan.Task.Hidden) > 0 {
		return svc.Store.SealedBefore(ctx, plan.Student.Name, plan.Task.TaskInfo)
	}
	if len(plan.Guidance.Rules) == 0 || plan.Task.Split != model.PracticeSplit || len(plan.Task.Hidden)+len(plan.Task.Solution) == 0 {
		return false, nil
	}
	rules, err := svc.Store.Rules(ctx, model.RuleFilter{Student: plan.Student.Name})
	if err != nil {
		return false, err
	}
	var sources []int64
	for _, r := range rules {
		given := slices.ContainsFunc(plan.Guidance.Rules, func(g model.Guardrail) bool { return g.Rule == r.Rule })
		if given && r.Basis != model.Stated && r.Basis != model.FromRecord { // a cause that a tool reported also shows in visible tests
			sources = append(sources, r.Sources...)
		}
	}
	return svc.Store.AnyOnTask(ctx, sources, plan.Task.TaskInfo)
}

// agentInstructionFiles names the instruction files that a command agent reads by itself.
func agentInstructionFiles(s *core.Settings, student string) []string {
	seat, _ := s.Lookup(student) // the plan was made from this entry, so it exists
	switch {
	case seat.Instructions != nil:
		return seat.Instructions
	case seat.Preset == "claude":
		return []string{"CLAUDE.md"}
	case seat.Preset == "gemini":
		return []string{"GEMINI.md"}
	case seat.Preset == "aider", seat.Preset == "": // reads only the files on its command line
		return slices.DeleteFunc([]string{"AGENTS.md", "CLAUDE.md", "CONVENTIONS.md"}, func(name string) bool { return !slices.Contains(seat.Command, name) })
	}
	return []string{"AGENTS.md"}
}

// LoadNotes brings the store's copy of the user's notes up to date, and counts them.
func (svc *BriefingService) LoadNotes(ctx context.Context, sink model.Sink) (int, error) {
	folder := svc.Settings().Memory.Folder(svc.Places)
	known, err := svc.Store.NoteStamps(ctx)
	if err != nil || folder == "" && len(known) == 0 {
		return 0, err
	}
	var notes []model.NoteFile
	if folder != "" {
		if notes, err = memory.ReadNotes(ctx, folder, known); ctx.Err() != nil {
			return 0, ctx.Err()
		} else if err != nil {
			core.Notify(sink, "Going on without notes: %v. Correct memory.notes in config.yaml.", err)
		}
	}
	return len(notes), svc.Store.SetNotes(ctx, notes, time.Now())
}
