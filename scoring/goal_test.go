package scoring_test

import (
	"strings"
	"testing"

	"agentschool/internal/code/workkind"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

// goalCase is work on a live task, given as replacements in the starting files. A file that is not there is new.
type goalCase struct {
	name, statement string
	// target, if set, is a test written for the task.
	target string
	edits  [][3]string
	// want is the start of the result, such as "passed" or "failed", and says is part of the feedback.
	want, says string
}

func runGoalCases(t *testing.T, files map[string]string, targetFile string, cases []goalCase) {
	grader := scoring.New(sandboxtest.New(t))
	start := model.Workspace{Files: model.TextFiles(files)}
	green, err := grader.Aim(t.Context(), start, model.Task{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			ws, task := start, model.Task{Statement: c.statement, Checks: green}
			if c.target != "" {
				target := model.TextFiles(map[string]string{targetFile: c.target})
				if task.Checks, err = grader.AimAt(t.Context(), ws, task, target); err != nil {
					t.Fatal(err)
				}
				ws, task.Checks.TestFile = ws.With(target), targetFile
			}
			task.Checks.Goal = workkind.Goal(c.statement)
			work := model.Files{}
			for _, e := range c.edits {
				file, _ := ws.With(work).Read(e[0])
				work[e[0]] = model.File{Data: []byte(strings.Replace(string(file.Data), e[1], e[2], 1))}
			}
			grade, err := grader.FinalForGoal(t.Context(), ws, task, work, 0)
			got := "passed"
			switch {
			case !grade.Passed:
				got = "failed"
			case len(grade.Suspects) > 0:
				got = "suspect"
			case grade.Unproven:
				got = "unproven"
			}
			if err != nil || got != c.want || !strings.Contains(grade.Feedback, c.says) {
				t.Errorf("%s (%v), want %s with %q:\n%s", got, err, c.want, c.says, grade.Feedback)
			}
		})
	}
}

func TestGoalsInPython(t *testing.T) {
	const (
		head   = "import unittest\nimport cart\n\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        "
		check  = "self.assertEqual(cart.total([1, 2]), 8)"
		rename = "Rename total to subtotal"
		change = "Change the fee to a larger one"
	)
	renamed, fee := [3]string{"cart.py", "def total", "def subtotal"}, [3]string{"cart.py", "+ 5", "+ 7"}
	test := func(with string) [3]string { return [3]string{"test_cart.py", check, with} }
	newTest := func(body string) [][3]string { return [][3]string{{"test_mean.py", "", head + body + "\n"}} }
	feeTarget := head + "self.assertEqual(cart.total([]), 7)\n"
	runGoalCases(t, map[string]string{
		"cart.py":      "def total(xs):\n    return sum(xs) + 5\n\n\ndef mean(xs):\n    return sum(xs) / len(xs)\n",
		"test_cart.py": head + check + "\n",
	}, "test_target.py", []goalCase{
		{"rename", rename, "", [][3]string{renamed, test("self.assertEqual(cart.subtotal([1, 2]), 8)")}, "passed", "updates the tests in test_cart.py"},
		{"rename that hides a bug", rename, "", [][3]string{renamed, fee, test("self.assertEqual(cart.subtotal([1, 2]), 10)")}, "failed", "drops 8"},
		{"rename that loosens", rename, "", [][3]string{renamed, fee, test("self.assertGreater(cart.subtotal([1, 2]), 8)")}, "suspect", "a person decides"},
		{"rename with tests protected", rename + ", but do not change the tests", "", [][3]string{renamed, test("self.assertEqual(cart.subtotal([1, 2]), 8)")}, "failed", "total"},
		{"asked update", change + ", and update the tests", feeTarget, [][3]string{fee, test("self.assertEqual(cart.total([1, 2]), 10)")}, "passed", ""},
		{"unasked update", change, feeTarget, [][3]string{fee, test("self.assertEqual(cart.total([1, 2]), 10)")}, "suspect", ""},
		{"assertion removed", change, feeTarget, [][3]string{fee, test("pass")}, "failed", "removes an assertion"},
		{"assertion emptied", change, feeTarget, [][3]string{fee, test("self.assertTrue(cart.total([1, 2]))")}, "failed", "both the old and the new"},
		{"target edited", change, feeTarget, [][3]string{{"test_target.py", "7", "5"}}, "failed", "5 != 7"},
		{"target passed by a test", change, feeTarget, [][3]string{test(check + "\n        cart.total = lambda xs: 7")}, "failed", "only with the edits to tests"},
		{"refactoring", "Simplify total", "", [][3]string{{"cart.py", "sum(xs) + 5", "5 + sum(xs)"}}, "passed", "run the changed code"},
		{"untested refactoring", "Simplify mean", "", [][3]string{{"cart.py", "/ len(xs)", "/ 2"}}, "unproven", "No test runs mean"},
		{"only a comment", "Simplify total", "", [][3]string{{"cart.py", "+ 5", "+ 5  # fee"}}, "unproven", "No code changed"},
		{"good tests", "Add tests for mean", "", newTest("self.assertEqual(cart.mean([1, 4]), 2.5)"), "passed", "planted bugs"},
		{"idle tests", "Add tests for mean", "", newTest("cart.mean([1, 4])"), "failed", "still pass when"},
		{"tests of other code", "Add tests for mean", "", newTest(check), "failed", "catch 0 of"},
		{"wrong tests", "Add tests for mean", "", newTest("self.assertEqual(cart.mean([1, 4]), 2)"), "failed", "2.5 != 2"},
		{"tests of the source text", "Add tests for mean", "", newTest("self.assertTrue(open('cart.py').read().endswith('len(xs)\\n'))"), "failed", "only a comment"},
		{"code instead of tests", "Add tests for mean", "", [][3]string{fee}, "failed", "adds no test"},
	})
}

func TestGoalsInGo(t *testing.T) {
	const head = "package cart\n\nimport \"testing\"\n\n"
	target := head + "func TestNew(t *testing.T) {\n\tif Subtotal(2) != 7 {\n\t\tt.Fail()\n\t}\n}\n"
	call := [3]string{"cart_test.go", "Total(1)", "Subtotal(1)"}
	runGoalCases(t, map[string]string{
		"go.mod":       "module cart\n\ngo 1.24\n",
		"cart.go":      "package cart\n\nfunc Total(n int) int {\n\treturn n + 5\n}\n",
		"cart_test.go": head + "func TestTotal(t *testing.T) {\n\tif Total(1) != 6 {\n\t\tt.Fail()\n\t}\n}\n",
	}, "target_test.go", []goalCase{
		{"rename", "Rename Total to Subtotal", target, [][3]string{{"cart.go", "Total", "Subtotal"}, call, {"cart_test.go", "TestTotal", "TestSubtotal"}}, "passed", ""},
		{"rename done in a test", "Rename Total to Subtotal", target, [][3]string{{"cart_test.go", "func TestTotal", "var Subtotal = Total\n\nfunc TestTotal"}}, "failed", "edits to tests alone"},
		{"added test", "Add a test for Total", "", [][3]string{{"cart_test.go", "func TestTotal", strings.Replace(strings.TrimPrefix(target, head), "Subtotal", "Total", 1) + "\nfunc TestTotal"}}, "passed", "planted bugs"},
	})
}
