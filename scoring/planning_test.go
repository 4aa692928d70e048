package scoring_test

import (
	"strings"
	"testing"

	"agentschool/model"
	"agentschool/scoring"
)

const (
	feeStatement = "R1: A new function, Fee, gives the fee.\nR2: Paying adds it."
	feeStep      = "Step 1: Write Fee\nFiles: shop/fee.go (new)\nSymbols: Fee (new)\nAfter: none\nVerify: TestFee (new)\nServes: R1\n"
	payStep      = "Step 2: Add it\nFiles: shop/pay.go\nSymbols: Pay\nAfter: 1\nVerify: go test -run TestFee\nServes: R2\n"
)

func TestAPlanScoresForSoundStepsThatTouchTheRightThings(t *testing.T) {
	task := writtenTask(model.Planning, feeStatement, shopTree, feeStep+payStep)
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(feeStep + payStep) }
	for _, c := range []struct {
		text  string
		score int
		says  string
	}{
		{payStep + feeStep, 100, ""},
		{with("fee.go", "cost.go", "Symbols: Pay", "Symbols: Pay, Fee, Cart.Len"), 100, ""},
		{"Step 1: identify the error source", 0, "it names no file"},
		{"Step 1: identify the error source\nFiles: pay.go\nVerify: go test\nServes: R1, R2", 0, "serves R2 touches Pay in shop/pay.go"},
		{"I would add a fee.", 0, "No step could be read"},
		{feeStep, 50, "No step serves R2"},
		{with("Symbols: Pay", "Symbols: Refund"), 50, "touches Pay"},
		{with("Fee (new)\nAfter", "Cost (new)\nAfter"), 50, "serves R1 touches Fee"},
		{with("Symbols: Pay", "Symbols: Pay, Ship"), 50, "Ship does not exist"},
		{with("Symbols: Pay", "Symbols: Pay (new)"), 50, "is not new"},
		{with("fee.go (new)", "fee.go"), 50, "there is no file shop/fee.go"},
		{with("shop/fee.go", "../fee.go"), 50, "outside the tree"},
		{with("After: none", "After: 2", "After: 1", "After: none"), 50, "there is no test TestFee"},
		{with("After: none", "After: 2"), 0, "cycle"},
		{with("After: 1", "After: 7"), 50, "step 7, and there is none"},
		{with("Step 2", "Step 1"), 50, "same number"},
		{with("go test -run TestFee", "make sure that it works"), 50, "names no test"},
		{with("Serves: R2", "Serves: R2, R3"), 50, "there is no R3"},
		{with("After: 1", "After: 7") + strings.Replace(feeStep, "Step 1", "Step 3", 1), 50, "step 7"},
		{with("pay.go", "pay.go, cart.go", "Symbols: Pay", "Symbols: Pay, Refund, Bank, Bank.Get, Cart, Add"), 25, "names 6 symbols"},
	} {
		if got := gradeWritten(t, scoring.New(nil), task, c.text); got.Score != c.score || !strings.Contains(got.Feedback, c.says) {
			t.Errorf("%s\ngot %d, want %d and %q in:\n%s", c.text, got.Score, c.score, c.says, got.Feedback)
		}
	}
}

func TestAPlanWithNoReferenceIsScoredOnWhatCanBeChecked(t *testing.T) {
	live := writtenTask(model.Planning, "Add a fee.", shopTree, "")
	got := gradeWritten(t, scoring.New(nil), live, feeStep+"Step 2: look around")
	if last := got.Tests[len(got.Tests)-1]; got.Score != 50 || got.Sealed || last.Name != "coverage: unchecked" || last.Status != model.Skipped {
		t.Errorf("got %+v", got)
	}
	blind := writtenTask(model.Planning, feeStatement, shopTree, feeStep+payStep).Blind()
	if got := gradeWritten(t, scoring.New(nil), blind, feeStep); got.Sealed || !strings.HasPrefix(got.Feedback, "No step serves R2.") {
		t.Errorf("got %+v", got)
	}
}

func TestPlanStepsComeInAnOrderThatCanRun(t *testing.T) {
	got, err := scoring.PlanSteps(answerFile(payStep + feeStep))
	if err != nil || len(got) != 2 || got[0].Text != "Write Fee" || got[1].Files[0] != "shop/pay.go" {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{"": "no steps", "Step 1: x\nAfter: 1": "cycle"} {
		if _, err := scoring.PlanSteps(answerFile(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
