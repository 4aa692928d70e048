package rules

import (
	"context"
	"time"

	"agentschool/internal/learn/trial"
	"agentschool/model"
)

// RestoreRule undoes an approval or a rejection, given the rule as it was before.
func (svc *RuleService) RestoreRule(ctx context.Context, before model.Rule) error {
	_, err := svc.moveRules(ctx, []int64{before.Rule}, func(now trial.RuleReport) model.RuleChange {
		return model.RuleChange{Rule: before.Rule, From: now.State, To: before.State, RuleStatus: before.RuleStatus, At: time.Now()}
	})
	return err
}

// Trials lists a student's trials with every task that each has counted, oldest first.
func (svc *RuleService) Trials(ctx context.Context, student string) ([]model.RuleTrial, error) {
	return svc.Store.Trials(ctx, student)
}
