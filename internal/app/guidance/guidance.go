// Package guidance decides what a plan's models are told: roles, a lens, rules, notes and MCP back ends.
package guidance

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"agentschool/internal/app/core"
	"agentschool/internal/config"
	"agentschool/internal/host/repo"
	"agentschool/internal/learn/memory"
	"agentschool/internal/loop/batch"
	"agentschool/internal/task/library"
	"agentschool/model"
	"agentschool/store"
)

// BriefingService adds roles, a lens and rules to a plan before it runs.
type BriefingService struct {
	Places     config.Places
	Store      *store.Store
	Trees      *repo.Trees
	Settings   func() *core.Settings
	ProjectSvc *core.ProjectService
	LibrarySvc *core.LibraryService

	backends backends
}

// CompleteLadder calls CompletePlan for every student on the plan's ladder. A parent plan needs no guidance.
func (svc *BriefingService) CompleteLadder(ctx context.Context, plan *model.Plan) error {
	if len(plan.Stages) > 0 {
		return nil
	}
	ladder := make([]model.Rung, len(plan.Ladder))
	for i, rung := range plan.Ladder {
		own := *plan
		own.Student = rung.Student
		if err := svc.CompletePlan(ctx, &own); err != nil {
			return err
		}
		ladder[i] = model.Rung{Student: own.Student, Guidance: own.Guidance}
	}
	plan.Ladder = ladder
	return svc.CompletePlan(ctx, plan)
}

// CompletePlan fills in the fields that depend on a plan's task: its guidance, and whether the project's
// settings are trusted. If the plan already names a lens or an ablation arm, that choice is kept.
func (svc *BriefingService) CompletePlan(ctx context.Context, plan *model.Plan) error {
	ws, err := svc.Trees.Open(ctx, plan.Task.Tree)
	if err != nil {
		return err
	}
	if plan.Policy.Untrusted, err = svc.ProjectSvc.Untrusted(ctx, plan.Task.Tree.Project, ws); err != nil {
		return err
	}
	arm := plan.Guidance
	if plan.Guidance, err = svc.loadGuidance(ctx, plan.Task, ws, chooseRoles(svc.Settings(), plan)); err != nil {
		return err
	}
	plan.Guidance.Rules, plan.Guidance.With, plan.Guidance.Without = arm.Rules, arm.With, arm.Without
	if plan.Guidance.SkipAsk, err = (batch.Router{Store: svc.Store}).SkipsAsk(ctx, *plan); err != nil {
		return err
	}
	if err := svc.AddAuditResults(ctx, plan); err != nil {
		return err
	}
	if err := svc.addPeers(ctx, plan); err != nil {
		return err
	}
	if err := svc.addRules(ctx, plan); err != nil {
		return err
	}
	if arm.Ablated().Kind == model.FileIngredient {
		plan.Task.Tree.Files = plan.Task.Tree.Files.With(onlyInstructions(ws, arm.With))
	}
	if arm.Ablated().Kind != "" {
		plan.Student.Setup = model.Hash([]any{plan.Student.Setup, arm.With, arm.Without})
	}
	if version := plan.Guidance.Student.Version; version != "" {
		plan.Student.Setup = model.Hash([]string{plan.Student.Setup, version})
	}
	return nil
}

// roleChoice names the roles and the lens that a plan will use.
type roleChoice struct {
	student  string            // a role, or empty
	arm      model.Guidance    // what an ablation gives the student or withholds
	critics  map[string]string // roles other than the teacher's, by critic
	teacher  bool
	reviewed bool
	lens     string
}

func chooseRoles(s *core.Settings, plan *model.Plan) roleChoice {
	c := roleChoice{critics: map[string]string{}, lens: plan.Guidance.Lens.Name, arm: plan.Guidance}
	teaches := func(w model.Worker) {
		c.teacher = true
		if role := s.Students[w.Name].Role; role != "" {
			c.critics[w.Name] = role
		}
	}
	if plan.Student.Prompted() {
		if c.student = plan.Phase.Role; c.student == "" || c.student == library.Student || c.student == model.User {
			c.student = cmp.Or(s.Students[plan.Student.Name].Role, library.Student)
		}
	}
	if plan.Aim.Teacher.Name != "" {
		teaches(plan.Aim.Teacher)
	}
	for _, critic := range plan.Critics {
		if critic.Prompted() {
			c.reviewed = true
			teaches(critic)
		}
	}
	return c
}

// loadGuidance reads the chosen roles and lens from the library. It reads no file if no model will be called.
func (svc *BriefingService) loadGuidance(ctx context.Context, task model.Task, ws model.Workspace, c roleChoice) (g model.Guidance, err error) {
	if c.student == "" && !c.teacher {
		return g, nil
	}
	lib, err := svc.LibrarySvc.LibraryOf(ws)
	if err != nil {
		return g, err
	}
	guide := library.Guide{Library: lib, Statement: task.Statement}
	if c.student != "" {
		if g.Student, err = guide.Student(c.student, c.arm.With, c.arm.Without); err != nil {
			return g, err
		}
	}
	if c.teacher {
		if g.Teacher, err = guide.Role(library.Teacher); err != nil {
			return g, err
		}
	}
	if len(c.critics) > 0 {
		g.Critics = map[string]model.Role{}
	}
	for critic, role := range c.critics {
		if g.Critics[critic], err = guide.Role(role); err != nil {
			return g, err
		}
	}
	if c.reviewed {
		if g.Lens, err = lib.Lens(c.lens, task.TaskInfo); err != nil {
			return g, core.UnknownIsUsage(err)
		}
		own, _ := lib.Lens("", task.TaskInfo) // the default lens always exists
		g.OtherLens = g.Lens != own
	}
	g.Anchors = guide.Anchors
	return g, svc.LibrarySvc.RecordRoles(ctx, guide.Roles)
}

// AddAuditResults gives each critic the audit result that it earned with the plan's role and lens.
func (svc *BriefingService) AddAuditResults(ctx context.Context, plan *model.Plan) (err error) {
	plan.Critics = slices.Clone(plan.Critics) // the plans of a batch share this slice
	for i, critic := range plan.Critics {
		if critic.Kind == model.Prober {
			continue
		}
		if plan.Critics[i].Audit, err = svc.Store.AuditResult(ctx, plan.Guidance.Reviewer(critic)); err != nil {
			return err
		}
	}
	return nil
}

// InstructionNames are the instruction files that agents read in any folder.
var InstructionNames = []string{"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"}

// IsInstructions reports whether a file is one that agents read by themselves, or that briefs include.
func IsInstructions(file string) bool {
	const others = "**/{.cursorrules,.windsurfrules,.clinerules,.github/copilot-instructions.md,.cursor/rules/**,.claude/rules/**}"
	return slices.Contains(InstructionNames, path.Base(file)) || doublestar.MatchUnvalidated(others, file) || memory.IsAmbient(file)
}

// onlyInstructions returns the edits that delete a tree's instruction files, and add the given file if any.
// Both arms of an ablation lose the tree's own files, so that they differ in the given file alone.
func onlyInstructions(ws model.Workspace, file model.Ingredient) model.Files {
	layer := model.Files{}
	for _, name := range ws.Paths() {
		if IsInstructions(name) {
			layer[name] = model.File{Deleted: true}
		}
	}
	if file.Name != "" {
		layer[file.Name] = model.File{Data: []byte(file.Text)}
	}
	return layer
}

// ChildStore stores the child plans that the conductor asks for.
type ChildStore struct{ *BriefingService }

// Child returns the child plan for a slot, and creates it if there is none. A child that replaces a superseded
// child inherits the user's input to it: added invariants, and any analysis or plan that the user supplied.
func (n ChildStore) Child(ctx context.Context, plan model.Plan) (model.Plan, error) {
	children, err := n.Store.Children(ctx, plan.Parent)
	if err != nil {
		return plan, err
	}
	for _, earlier := range slices.Backward(children) {
		if earlier.Slot != plan.Slot {
			continue
		}
		if !earlier.Superseded {
			return earlier, nil
		}
		plan.Added, plan.Invariants = earlier.Added, slices.Concat(plan.Invariants, earlier.Added)
		if earlier.Given != "" && plan.Task.Kind.Written() {
			plan = plan.With(model.Material{Kind: plan.Task.Kind, Name: earlier.Given, Text: *earlier.Answer.Reply})
		}
		break
	}
	if err := n.CompleteLadder(ctx, &plan); err != nil {
		return plan, err
	}
	plan.ID, err = n.Store.AddChild(ctx, plan)
	return plan, err
}

// Open opens a tree for the conductor.
func (n ChildStore) Open(ctx context.Context, tree model.Tree) (model.Workspace, error) {
	return n.Trees.Open(ctx, tree)
}
