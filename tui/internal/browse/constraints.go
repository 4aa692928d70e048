package browse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"agentschool/internal/app/core"
	"agentschool/internal/app/invariants"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// Constraints lists a plan's invariants, or with plan zero those of every new plan and the questions that they have raised.
func Constraints(sh *shell.Shell, b Planning, plan int64) {
	add := line("add", look.Accent("+"), "Add a constraint", "", keys.Enter.Does("add", func() { sh.Begin(AddConstraint(sh, b, plan), nil) })).with(func(p *look.Page) {
		p.Text(look.Plain, 0, "A constraint is something that all work must keep to, such as “Add no dependency”. Work that fails its check is rejected.")
	})
	(&Page{title: cmp.Or(look.If(plan != 0, fmt.Sprint("Constraints of plan ", plan)), "Standing constraints"), rows: func(ctx context.Context, _ int) ([]row, error) {
		listed, err := b.Invariants(ctx, plan)
		var questions []invariants.InvariantQuestion
		if err == nil && plan == 0 {
			questions, err = b.InvariantQuestions(ctx)
		}
		return slices.Concat(each(listed, func(i invariants.ListedInvariant) row { return constraintRow(sh, b, plan, i) }),
			each(questions, func(q invariants.InvariantQuestion) row { return questionRow(sh, b, q) }), []row{add}), err
	}}).open(sh)
}

func constraintRow(sh *shell.Shell, b Planning, plan int64, i invariants.ListedInvariant) row {
	remove := shell.Command{ID: "invariant remove", Name: "Remove this constraint", Intro: i.Text + "\n\nIt is taken out of its file. Plans that have begun keep it."}
	if plan != 0 {
		remove.Intro = fmt.Sprintf("%s\n\nIt is removed from plan %d alone, which runs again.", i.Text, plan)
	}
	changing(sh, b, &remove, plan, "Removed", func(ctx context.Context, _ shell.Values, sink model.Sink) (invariants.ListedInvariant, error) {
		return b.RemoveInvariant(ctx, i.ID, plan, sink)
	})
	return line(i.ID, "-", i.Text, look.Facts(string(i.Scope), i.Action), keys.Drop.Does("remove", func() { sh.Begin(remove, nil) })).with(func(p *look.Page) {
		p.Text(look.Bold, 0, i.Text)
		p.Text(look.Plain, 0, i.Summary())
		p.Text(look.Faint, 0, look.Facts(i.ID, look.If(i.Key != "", "key "+i.Key), i.Source))
	})
}

func questionRow(sh *shell.Shell, b Planning, q invariants.InvariantQuestion) row {
	answer := func(yes bool) func() {
		return func() {
			shell.Do(sh, "Keeping your answer", func(ctx context.Context) (invariants.InvariantQuestion, error) {
				return b.AnswerInvariantQuestion(ctx, q.ID, yes)
			},
				func(invariants.InvariantQuestion) { sh.Say("Your answer holds for the plans that start from now on.") })
		}
	}
	return line("question "+q.ID, look.Warn("?"), q.Text, cmp.Or(q.Answer, "open"), keys.Accept.Does("yes", answer(true)), keys.Drop.Does("no", answer(false))).
		with(func(p *look.Page) {
			p.Text(look.Plain, 0, q.Text+look.If(q.Answer != "", "\n\nYou said "+q.Answer+"."))
		})
}

// AddConstraint is the command that adds an invariant: to one plan, or with plan zero to a wider scope.
func AddConstraint(sh *shell.Shell, b Planning, plan int64) shell.Command {
	c := shell.Command{
		ID: "invariant add", Name: "Add a constraint", About: "Something that all work must keep to",
		Intro: "Work that fails its check is rejected. With no check, it is only advice.",
		Fields: []widget.Field{
			shell.Required("Text", "as you would tell a colleague, such as Add no dependency"),
			shell.Text("Check", "a command that must exit 0 in the sandbox"),
			shell.Text("Protect", "paths or patterns that may not change, between commas"),
			shell.Text("Forbid", "a regular expression that no added line may match"),
			shell.Text("Key", "what it is about; of those that share a key, the most specific holds"),
		},
	}
	if plan == 0 {
		c.Fields = append(c.Fields, shell.OneOf("Scope", "project", "shared in .school/invariants.yaml", "global", "all your work", "action", "every plan of one action"),
			shell.Text("Action", "for the action scope: its name, such as fix"))
	}
	changing(sh, b, &c, plan, "Added", func(ctx context.Context, v shell.Values, sink model.Sink) (invariants.ListedInvariant, error) {
		i := model.Invariant{
			Text: v["Text"], Scope: cmp.Or(model.InvariantScope(v["Scope"]), model.PlanScope), Action: v["Action"], Key: v["Key"],
			Check: v["Check"], Protect: v.List("Protect"), Forbid: v["Forbid"],
		}
		if (i.Scope == model.ActionScope) != (i.Action != "") {
			return invariants.ListedInvariant{}, errors.New("name an action for the action scope, and none for any other")
		}
		return b.AddInvariant(ctx, i, plan, sink)
	})
	return c
}

// changing makes a command add or remove an invariant: in Work if that runs a plan again, and else on the spot.
func changing(sh *shell.Shell, b Planning, c *shell.Command, plan int64, done string, do func(context.Context, shell.Values, model.Sink) (invariants.ListedInvariant, error)) {
	if plan != 0 {
		c.Open = func(v shell.Values) {
			rerun(sh, b, plan, func(ctx context.Context, sink model.Sink) error {
				_, err := do(ctx, v, sink)
				return err
			})
		}
		return
	}
	c.Do = func(ctx context.Context, v shell.Values, _ func(core.Progress)) (string, error) {
		notices := ""
		i, err := do(ctx, v, func(e model.Event) { notices += e.Text + " " })
		return fmt.Sprintf("%s%s the constraint “%s”.", notices, done, i.Text), err
	}
}
