package workkind

import (
	"testing"

	"agentschool/model"
)

func TestGoal(t *testing.T) {
	for statement, want := range map[string]model.Goal{
		"Add unit tests for cart.mean.":                    model.AddTests,
		"Write a test that covers Wrap":                    model.AddTests,
		"Add a test for Wrap, and fix the bug":             "",
		"Add support for tests in sub-folders":             "",
		"Rename total to subtotal, and update the tests.":  model.Rename,
		"Move Parse to parse.go":                           model.Rename,
		"Extract the loop in Wrap into a helper":           model.Refactor,
		"Extract the year from a date":                     "",
		"Refactor Parse to accept tabs":                    "",
		"Change the default width from 80 to 100":          model.ChangeBehaviour,
		"Round totals to cents.\nUpdate the tests to suit": model.ChangeBehaviour,
		"Fix Wrap: it gives 3 lines instead of 2":          "",
		"Round totals, and do not update the tests":        "",
	} {
		if got := Goal(statement); got != want {
			t.Errorf("%q has the goal %q, want %q", statement, got, want)
		}
	}
}
