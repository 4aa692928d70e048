package executor

import (
	"context"
	"fmt"

	"agentschool/internal/task/check"
	"agentschool/model"
)

// learnedChecks runs the checks of the envelope's rules, and returns those that fire as broken invariants.
func (x *Executor) learnedChecks(ctx context.Context, e model.Envelope, start model.Workspace, work model.Files) (fired []model.Enforcement, err error) {
	for _, rule := range e.Brief.Rules {
		if rule.Check == nil {
			continue
		}
		where, err := check.Fires(ctx, x.Sandbox, rule, start, work)
		if err != nil {
			return nil, fmt.Errorf("cannot run the check of %s: %w", rule.Name(), err)
		}
		if where != "" {
			broken := model.Invariant{Text: rule.Text, Forbid: rule.Check.Pattern, Check: rule.Check.Command, Scope: model.LearnedScope}
			fired = append(fired, model.Enforcement{Invariant: broken, Status: model.Broken, Reason: fmt.Sprintf("%s (%s)", where, rule.Name())})
		}
	}
	return fired, nil
}
