package conductor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentschool/model"
)

// Node is a decision, with the data needed to correct it.
type Node struct {
	Decision
	// From is the index of the first record that belongs to the decision.
	From int
	// Student had the task when the decision was made.
	Student   string
	Invariant *model.Invariant
	// Critic gave the verdict.
	Critic string
}

func decisionID(plan model.Plan, of ...any) string {
	return model.Hash([]any{plan.OriginalID(), of})[:6]
}

// Decisions returns a plan's decision tree, without those of its children. The first node is the root.
func Decisions(plan model.Plan, records []model.Record) []Node {
	top := Node{Decision: Decision{ID: decisionID(plan), Type: ActionDecision, Text: plan.Action + ": " + firstLine(plan.Task.Statement), Plan: plan.ID}}
	if plan.Parent != 0 {
		top.Type, top.Text, top.Note = PhaseDecision, childTitle(plan), fmt.Sprint("plan ", plan.OriginalID())
		if strings.Contains(plan.Slot, "/") {
			top.Type = ChildDecision
		}
	}
	t := tree{plan: plan, nodes: []Node{top}}
	if len(plan.Stages) == 0 {
		t.nodes[0].Replace = t.replace(ByFile)
	}
	t.invariants(records)
	under, rung := top, -1
	for i, r := range records {
		if !sharedByRungs(r.Step) && r.Step.Rung > rung {
			rung = r.Step.Rung
			under = t.add(top, t.routing(records, rung, i))
		}
		n := t.describe(r)
		if n.Type == "" {
			continue
		}
		n.ID, n.From, n.Student = decisionID(plan, r.Step, r.Envelope, r.At.UnixMilli()), i, under.Student
		if sharedByRungs(r.Step) {
			n = t.add(top, n)
		} else {
			n = t.add(under, n)
		}
		if w := r.Output.Work; w != nil && w.Refusal == "" && len(w.Disallowed) > 0 {
			refusal := n
			refusal.ID, refusal.Type, refusal.Text = decisionID(plan, n.ID), RefusalDecision, "beyond its envelope: "+strings.Join(w.Disallowed, ", ")
			t.add(n, refusal)
		}
	}
	return t.nodes
}

type tree struct {
	plan  model.Plan
	nodes []Node
}

func (t *tree) add(under, n Node) Node {
	n.Parent, n.Depth, n.Plan = under.ID, under.Depth+1, t.plan.ID
	t.nodes = append(t.nodes, n)
	return n
}

// replace returns by, except in a `school review` plan: no student made that change, so it offers no replacement.
func (t *tree) replace(by Replacement) Replacement {
	if t.plan.Action == model.ReviewAction {
		return ""
	}
	return by
}

func (t *tree) invariants(records []model.Record) {
	add := func(kind DecisionType, i model.Invariant, text, note string) {
		t.add(t.nodes[0], Node{Invariant: &i, Decision: Decision{
			ID: decisionID(t.plan, kind, i.Digest()), Type: kind, Text: text, Note: note, Replace: ByText,
		}})
	}
	r, ok := reconciled(records)
	if !ok {
		for _, i := range t.plan.Invariants {
			add(InvariantUnsettled, i, i.Text, string(i.Scope))
		}
		return
	}
	for _, i := range r.Output.Reconciled.Effective {
		note := fmt.Sprintf("%s; %s", i.Scope, i.Checks())
		if i.Stale != "" {
			note += "; stale"
		}
		add(InvariantEnforced, i, i.Text, note)
	}
	for _, o := range r.Output.Reconciled.Overridden {
		add(InvariantOverridden, o.Invariant, o.String(), "")
	}
}

// routing returns the node that says which student got the task on a rung. from indexes the rung's first record.
func (t *tree) routing(records []model.Record, rung, from int) Node {
	h := atRung(t.plan, records, rung)
	n := Node{From: from, Student: h.plan.Student.Name}
	n.ID, n.Type, n.Replace = decisionID(t.plan, n.Student, records[from].At.UnixMilli()), RoutingDecision, t.replace(ByStudent)
	n.Text = "to " + n.Student
	if role := h.plan.Guidance.Student.Name; role != "" {
		n.Text += ", as " + role
	}
	if h.plan.Given != "" {
		n.Text = "the user gave " + h.plan.Given
	}
	if out := h.output(step(0, model.RoutePhase)); out != nil && out.Route != nil {
		n.Text += ": " + out.Route.String()
	}
	if writes := h.plan.Phase.Writes; len(writes) > 0 && !slices.Contains(writes, "**") {
		own := slices.DeleteFunc(slices.Clone(writes), func(p string) bool { return slices.Contains(testPaths, p) })
		if len(own) < len(writes) {
			own = append(own, "tests")
		}
		n.Note = "may write " + strings.Join(own, ", ")
	}
	return n
}

func firstLine(text string) string {
	const longest = 160
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return clipTo(line, longest)
}

// describe turns a record into a node. The node has no type if the record is not a decision.
func (t *tree) describe(r model.Record) (n Node) {
	switch out := r.Output; {
	case out.Fault != "":
		n.Type, n.Text = FaultDecision, fmt.Sprintf("%s: %s", r.Step.Phase, firstLine(out.Fault))
	case out.Checks != nil:
		n.Type, n.Text = TargetsDecision, cmp.Or(firstLine(strings.Join(out.Checks.All.Targets, ", ")), "none")
	case out.Approved != nil && !*out.Approved:
		n.Type, n.Text = RefusalDecision, "the user did not approve the teacher's test"
	case out.Work != nil:
		n = t.work(r)
	case out.Review != nil:
		n.Type, n.Critic, n.Text = VerdictDecision, out.Review.Critic, fmt.Sprintf("%s: %s", out.Review.Critic, out.Review.Verdict)
		switch {
		case r.Step.Phase == model.ProvePhase:
			n.Text += ", once its findings were run"
		case r.Step.Phase == model.ExplainPhase:
			n.Text += ", once it was asked about the differences"
		case n.Critic != string(model.Prober):
			n.Replace = ByCritic
		}
		if n.Note = firstLine(out.Review.Note); len(out.Review.Findings) > 0 {
			n.Note = fmt.Sprintf("%s: %s", out.Review.Findings[0].Evidence, firstLine(out.Review.Findings[0].Gap))
		}
	case out.Grade != nil:
		n.Type, n.Text = GradeDecision, gradeText(*out.Grade)
		if r.Step.Phase == model.CheckPhase {
			n.Type = CheckDecision
		}
	case r.Step.Phase == model.EscalatePhase:
		n.Type, n.Text, n.Replace = EscalationDecision, out.Route.String(), t.replace(ByStudent)
	case out.Gate != nil:
		n.Type, n.Text = GateDecision, string(out.Gate.Decision)
		if reasons := out.Gate.Reasons; len(reasons) > 0 {
			n.Text += ": " + firstLine(reasons[0])
			n.Note = strings.Join(reasons[1:], "; ")
		}
	}
	return n
}

func (t *tree) work(r model.Record) (n Node) {
	w, who := r.Output.Work, fmt.Sprintf("try %d by %s", r.Step.Try, r.Author)
	if r.Step.Phase == model.TestPhase {
		who = "a test by " + r.Author
	} else {
		n.Replace = t.replace(ByFile)
	}
	switch {
	case w.Refusal != "":
		n.Type, n.Text = RefusalDecision, who+": "+firstLine(w.Refusal)
	default:
		n.Type, n.Text = WorkDecision, who+" wrote "+cmp.Or(strings.Join(w.Files.Paths(), ", "), "nothing")
	}
	return n
}

func gradeText(g model.Grade) string {
	text := fmt.Sprint("score ", g.Score)
	switch breaches := g.Breaches(); {
	case len(breaches) > 0:
		text += "; " + firstLine(breaches[0])
	case !g.Passed:
		text += "; " + firstLine(g.Feedback)
	case g.Unproven:
		text = "nothing broke, and nothing was proved"
	}
	return text
}
