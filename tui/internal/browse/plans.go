package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/app/invariants"
	"agentschool/internal/app/runs"
	"agentschool/internal/loop/conductor"
	"agentschool/internal/loop/provenance"
	"agentschool/internal/report/words"
	"agentschool/internal/text/textfile"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// Planning is what the pages of plans and constraints need.
type Planning interface {
	Plans(ctx context.Context, limit int) ([]model.PlanInfo, error)
	PlanTree(ctx context.Context, id int64) (conductor.PlanTree, error)
	AuditPlans(ctx context.Context, plan int64, report func(provenance.Report)) error
	ResumePlan(context.Context, runs.ResumeRequest, model.Sink) error
	Correct(context.Context, runs.Correction, model.Sink) error
	Invariants(ctx context.Context, plan int64) ([]invariants.ListedInvariant, error)
	AddInvariant(ctx context.Context, i model.Invariant, plan int64, sink model.Sink) (invariants.ListedInvariant, error)
	RemoveInvariant(ctx context.Context, name string, plan int64, sink model.Sink) (invariants.ListedInvariant, error)
	InvariantQuestions(context.Context) ([]invariants.InvariantQuestion, error)
	AnswerInvariantQuestion(ctx context.Context, id string, yes bool) (invariants.InvariantQuestion, error)
}

// Plans lists the live plans, and selects one unless selected is zero.
func Plans(sh *shell.Shell, b Planning, selected int64) {
	p := &Page{title: "Plans", empty: "No plans yet. Every task of your own has one; press n, and begin with /feature for a plan of several steps.",
		rows: func(ctx context.Context, limit int) ([]row, error) {
			plans, err := b.Plans(ctx, limit)
			return each(plans, func(plan model.PlanInfo) row { return planRow(sh, b, plan) }), err
		}}
	p.open(sh).list.Seek(fmt.Sprint(selected))
}

func planRow(sh *shell.Shell, b Planning, plan model.PlanInfo) row {
	mark := map[model.PlanState]string{model.PlanOpen: "‖", model.PlanDone: look.Good("✓"), model.PlanStopped: look.Bad("✗")}[plan.State]
	r := line(fmt.Sprint(plan.ID), mark, look.Title(plan.Statement), look.Facts(plan.Action, string(plan.State)),
		keys.Enter.Does("open in Work", func() { sh.To.Attempt(plan.Attempt) }).Unless(plan.Attempt == 0, "It has made no attempt yet."),
		sh.Action(keys.Resume, "continue", "plan resume", shell.Values{"Plan": fmt.Sprint(plan.ID)}).Unless(plan.State != model.PlanOpen, "That plan has ended."),
		keys.Edit.Does("correct a decision", func() { askToCorrect(sh, b, plan.ID) }),
		keys.Named("Show this plan's constraints", func() { Constraints(sh, b, plan.ID) }),
		keys.Named("Add a constraint to this plan", func() { sh.Begin(AddConstraint(sh, b, plan.ID), nil) }))
	r.read = func(ctx context.Context) (func(*look.Page), error) {
		var audits []provenance.Report
		failed := b.AuditPlans(ctx, plan.ID, func(a provenance.Report) { audits = append(audits, a) })
		tree, err := b.PlanTree(ctx, plan.ID)
		return func(p *look.Page) {
			p.Text(look.Bold, 0, look.Facts(fmt.Sprint("Plan ", tree.ID), tree.Action, string(tree.State)+look.If(tree.Next != "", ", before "+tree.Next)))
			drawAudit(p, audits, failed)
			p.Section("Decisions")
			for i, d := range tree.Decisions {
				drawDecision(p, d, tree.Decisions[i+1:])
			}
		}, err
	}
	return r
}

func drawAudit(p *look.Page, audits []provenance.Report, failed error) {
	if failed != nil {
		p.Item(look.Warn("◐"), look.Plain, "The audit could not be run: "+failed.Error())
		return
	}
	checked, clean := 0, true
	for _, a := range audits {
		checked, clean = checked+a.Records, clean && a.Clean
		for _, f := range a.Findings {
			p.Item(look.Bad("✗"), look.Plain, look.Clip(fmt.Sprintf("Audit of plan %d: %s", a.Plan, f), look.Short))
		}
		for _, r := range a.Refused {
			p.Item(look.Warn("◐"), look.Plain, look.Clip(fmt.Sprintf("Audit of plan %d: %s", a.Plan, r), look.Short))
		}
	}
	if clean {
		p.Item(look.Good("✓"), look.Plain, "Audit: clean, "+words.Count(checked, "record"))
	}
}

// branches draws the tree's lines before a decision's first line, and before its others.
func branches(depth int, later []conductor.Decision) (first, rest string) {
	const deepest = 6 // leaves room for the text of decisions that lie deeper
	for level := 1; level <= min(depth, deepest); level++ {
		if next := slices.IndexFunc(later, func(d conductor.Decision) bool { return d.Depth <= level }); next >= 0 && later[next].Depth == level {
			first, rest = rest+"├ ", rest+"│ "
		} else {
			first, rest = rest+"└ ", rest+"  "
		}
	}
	return first, rest
}

func kindOf(d conductor.Decision) string {
	kind := cmp.Or(look.If(d.Type == conductor.Superseded, "old "+string(d.Was)), string(d.Type))
	return strings.NewReplacer("_", " ", "invariant", "constraint").Replace(kind) + ":"
}

func drawDecision(p *look.Page, d conductor.Decision, later []conductor.Decision) {
	style, label := look.Plain, look.Accent
	switch d.Type {
	case conductor.Superseded:
		style, label = look.Faint, look.Faint
	case conductor.CorrectionDecision, conductor.InvariantOverridden:
		style, label = look.Bold, look.Warn
	}
	first, rest := branches(d.Depth, later)
	text := look.Plain.Block(look.Clip(kindOf(d)+" "+d.Text+look.If(d.Note != "", " ("+d.Note+")"), look.Short), 0, p.Width-look.Width(first))
	for i, line := range strings.Split(text, "\n") {
		if after, labelled := strings.CutPrefix(line, kindOf(d)); i == 0 {
			p.Add(look.Faint(first) + label(look.If(labelled, kindOf(d))) + style(after))
		} else {
			p.Add(look.Faint(rest) + style(line))
		}
	}
}

func askToCorrect(sh *shell.Shell, b Planning, plan int64) {
	shell.Do(sh, "Reading the plan", func(ctx context.Context) (conductor.PlanTree, error) { return b.PlanTree(ctx, plan) }, func(tree conductor.PlanTree) {
		var options []widget.Option
		for _, d := range tree.Decisions {
			if d.Type != conductor.Superseded && d.Type != conductor.CorrectionDecision {
				options = append(options, widget.Option{Name: kindOf(d) + " " + look.Title(d.Text), Words: d.ID, Do: func() { sh.Begin(correction(sh, b, plan, d), nil) }})
			}
		}
		sh.Open(widget.NewPicker("Correct which decision?", options))
	})
}

func correction(sh *shell.Shell, b Planning, plan int64, d conductor.Decision) shell.Command {
	c := shell.Command{
		ID: fmt.Sprint("plan correct ", plan, d.ID), Name: "Correct this decision",
		Intro: fmt.Sprintf("%s %.300s\n\nAll that depended on it is done again. The old branch stays in the tree.", kindOf(d), d.Text),
	}
	if takes := map[conductor.Replacement]string{
		conductor.ByText: "another text", conductor.ByFile: "the path of a file of yours", conductor.ByStudent: "another student", conductor.ByCritic: "another critic",
	}[d.Replace]; takes != "" {
		c.Fields = []widget.Field{shell.Text("With", takes+"; empty removes it")}
	}
	c.Open = func(v shell.Values) {
		rerun(sh, b, plan, func(ctx context.Context, sink model.Sink) (err error) {
			correction := runs.Correction{Plan: plan, Decision: d.ID, With: v["With"]}
			if path := v.Path("With"); path != "" && d.Replace == conductor.ByFile {
				if correction.With, err = textfile.Read(path); err != nil {
					return err
				}
				if correction.Name = path; correction.With == "" {
					return fmt.Errorf("%s is empty, so nothing was corrected", path)
				}
			}
			return b.Correct(ctx, correction, sink)
		})
	}
	return c
}

// rerun shows in Work the run that a change to a plan starts. Continuing it resumes the plan, and does not make the change twice.
func rerun(sh *shell.Shell, b Planning, plan int64, change func(context.Context, model.Sink) error) {
	made := false
	sh.Watch(queue.Request{Title: fmt.Sprint("Plan ", plan), Do: func(ctx context.Context, sink model.Sink) (string, error) {
		if made {
			return "", b.ResumePlan(ctx, runs.ResumeRequest{Plan: plan}, sink)
		}
		return "", change(ctx, func(e model.Event) {
			made = made || e.Kind == model.BatchStarted
			sink(e)
		})
	}})
}
