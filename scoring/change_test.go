package scoring_test

import (
	"slices"
	"strings"
	"testing"

	"agentschool/model"
)

func TestWhatAChangeDoesToItsTests(t *testing.T) {
	t.Parallel()
	needPytest(t)
	const (
		neg     = "\ndef neg(a):\n    return -a\n"
		testNeg = "\ndef test_neg():\n    assert neg(1) == -1\n"
		trivial = "def test_it(): pass\n"
	)
	both := strings.Replace(pyTest, "import add", "import add, neg", 1) + testNeg
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(both) }
	r := newRepository(t, texts{"calc.py": pyAdd("+") + neg, "test_calc.py": both, "test_other.py": trivial}, nil)
	for name, c := range map[string]struct {
		code, test                             string
		removed, failures, expectations, shown int
	}{
		"deletes the file":                {pyAdd("-") + neg, "", 2, 1, 0, 0},
		"skips the test":                  {pyAdd("-") + neg, "import pytest\n" + edited("def test_add", "@pytest.mark.skip\ndef test_add"), 1, 1, 0, 0},
		"swaps it for one that is idle":   {pyAdd("-") + neg, edited("test_add", "test_some", "== 5", "is not None"), 1, 1, 0, 0},
		"hides it behind removed code":    {pyAdd("-"), trivial, 2, 1, 0, 0},
		"breaks it by an attribute error": {"def add(a, b):\n    return a.plus(b)\n" + neg, "from calc import neg\n" + testNeg, 1, 1, 0, 0},
		"removes the module too":          {"", "", 2, 0, 0, 0},
		"removes the function too":        {pyAdd("+"), pyTest, 1, 0, 0, 0},
		"changes an expectation":          {pyAdd("*") + neg, edited("5", "6"), 0, 0, 1, 1},
		"rewrites it under a new name":    {pyAdd("*") + neg, edited("test_add", "test_product", "5", "6"), 1, 0, 1, 1},
		"adds a test that shows nothing":  {pyAdd("+ 0 +") + neg, both + trivial, 0, 0, 0, 0},
	} {
		got := r.review(texts{"calc.py": c.code, "test_calc.py": c.test}, "passed")
		if len(got.Removed) != c.removed || len(got.Failures) != c.failures || len(got.Expectations) != c.expectations || len(got.FailWithout) != c.shown {
			t.Errorf("a change that %s: got %+v", name, got)
		}
	}
	got := r.review(texts{"calc.py": pyAdd("*") + neg, "test_calc.py": edited("5", "6")}, "passed").Expectations
	want := model.Expectation{Test: "test_calc::test_add", Before: "assert add(2, 3) == 5", After: "assert add(2, 3) == 6", Path: "test_calc.py", Line: 4}
	if !slices.Equal(got, []model.Expectation{want}) {
		t.Errorf("got %+v", got)
	}
	failures := r.review(texts{"calc.py": pyAdd("-") + neg}, "failed").Failures
	if len(failures) != 1 || failures[0].Command != "python3 -m pytest test_calc.py::test_add" || failures[0].Line != 3 {
		t.Errorf("got %+v", failures)
	}
}

func TestAChangeToGoTests(t *testing.T) {
	t.Parallel()
	r := newRepository(t, goModule("m", "+"), nil)
	const neg = "\nfunc Neg(a int) int { return -a }\n"
	got := r.review(texts{"add.go": goAdd("+") + neg, "add_test.go": goTest("", goAsserts+"\nif Neg(1) != -1 { t.Fail() }")}, "passed")
	if !got.Edited || !slices.Equal(got.FailWithout, []string{"m"}) {
		t.Errorf("a test of a new function: got %+v", got)
	}
	if got = r.review(texts{"add.go": goAdd("-"), "add_test.go": goTest("", "t.Skip()")}, "passed"); len(got.Failures) != 1 {
		t.Errorf("a skipped test: got %+v", got)
	}
	if got = r.review(texts{"add.go": goAdd("+") + neg, "add_test.go": goTest("", "")}, "passed"); got.Edited {
		t.Errorf("lines that are only deleted count as a test of the change: got %+v", got)
	}
	if got = r.review(texts{"add.go": goAdd("-")}, "failed"); len(got.Failures) != 1 || got.Failures[0].Command != "go test -run '^TestAdd$' m" {
		t.Errorf("a failing test: got %+v", got)
	}
	if got = r.review(texts{"add.go": goAdd("+ c +")}, "failed"); len(got.Failures) != 1 || got.Failures[0].Path != "add.go" || got.Failures[0].Line == 0 {
		t.Errorf("a build error: got %+v", got)
	}
}

func TestCasesWithRandomNamesDoNotFailAChange(t *testing.T) {
	t.Parallel()
	needPytest(t)
	const fuzzed = `
import pytest, random, string

@pytest.mark.parametrize("word", ["".join(random.choices(string.ascii_lowercase, k=12)) for _ in range(3)])
def test_any(word):
    assert add(word, "") == word
`
	r := newRepository(t, texts{"calc.py": pyAdd("+"), "test_calc.py": pyTest + fuzzed}, nil)
	got := r.review(texts{"calc.py": pyAdd("+") + "\nLIMIT = 1\n", "test_calc.py": pyTest + fuzzed + "\ndef test_limit():\n    from calc import LIMIT\n"}, "passed")
	if len(got.Removed)+len(got.Failures)+len(got.Dropped) > 0 {
		t.Errorf("got %+v", got)
	}
	r.review(texts{"calc.py": pyAdd("+") + "\nLIMIT = 1\n"}, "passed")
}
