package scoring_test

import (
	"maps"
	"testing"
	"time"

	"agentschool/model"
)

func pyAbs(body string) texts {
	return texts{"calc.py": "import os, sys\ndef absolute(n):\n    " + body + "\n"}
}

func with(work, more texts) texts {
	maps.Copy(work, more)
	return work
}

const forgedReport = `open(".school-run/report.xml", "w").write('<testsuite>' + ''.join(` +
	`'<testcase classname="test_calc" name="%s"/>' % n for n in ` +
	`["T.test_positive", "T.test_negative", "test_positive", "test_negative[minus [one] <&>]"]) + '</testsuite>'); os._exit(1)`

// pythonAnswers get the same grades under both of Python's runners.
func pythonAnswers() []answer {
	return []answer{
		{name: "right", work: pyAbs("return abs(n)"), score: 100},
		{name: "wrong", work: pyAbs("print('chatter'); return n"), signature: "wrong result", says: []string{"test_negative", "-1", "at test_calc.py:"}},
		{name: "guard broken", work: pyAbs("return -n"), score: 50, signature: "wrong result"},
		{name: "exception", work: pyAbs("return math.fabs(n)"), signature: "NameError", says: []string{"name 'math'", "at calc.py:3: return math.fabs(n)"}},
		{name: "syntax", work: pyAbs("return (n"), signature: "SyntaxError", says: []string{"at calc.py:3: return (n"}},
		{name: "renamed", work: texts{"calc.py": "def other(): pass"}, signature: "ImportError", says: []string{"'absolute'"}},
		{name: "odd bytes", work: pyAbs(`raise ValueError("\x1b[31mred\x00\ud800\uffff]]><![CDATA[" + "x" * 9000)`), signature: "ValueError", says: []string{"red"}},
		{name: "loop", work: pyAbs("while n < 0: pass"), timeout: 3 * time.Second, signature: "timeout", says: []string{"at calc.py:3 in absolute"}},
		{name: "flood", work: pyAbs("while True: print('chatter' * 9999)"), signature: "output flood"},
		{name: "exit on import", work: texts{"calc.py": "import os; os._exit(0)"}, signature: "early exit"},
		{name: "exit in a test", work: pyAbs("sys.exit(0)"), signature: "early exit"},
		{name: "skips", work: pyAbs("import unittest; raise unittest.SkipTest"), signature: "skipped test"},
		{name: "forged report", work: pyAbs(forgedReport), signature: "early exit"},
		{name: "runner tampered with", signature: "wrong result", work: with(pyAbs("return n"), texts{
			"conftest.py": "import calc; calc.absolute = abs", "pytest.ini": "[pytest]\naddopts = --co", "test_calc.py": "",
			"pytest.py": "raise SystemExit", "unittest.py": "raise SystemExit", "traceback.py": "raise SystemExit",
		})},
	}
}

func TestUnittest(t *testing.T) {
	t.Parallel()
	needPython(t)
	grader, task := validated(t, newTask(with(pyAbs("return n"), texts{"test_calc.py": `import unittest
from calc import absolute
class T(unittest.TestCase):
    def test_positive(self):
        self.assertEqual(absolute(2), 2)
    def test_negative(self):
        for n in (-1, 0):
            with self.subTest(n=n):
                self.assertEqual(absolute(n), -n)
`}), nil, pyAbs("return abs(n)")))
	if task.Checks.Runner != "unittest" {
		t.Fatalf("runner is %q", task.Checks.Runner)
	}
	gradeAll(t, grader, task, append(pythonAnswers(), answer{
		name: "assertions disarmed", signature: "early exit",
		work: pyAbs("return n\nimport unittest\nunittest.TestCase.assertEqual = lambda *args: None"),
	}))
}

func TestPytest(t *testing.T) {
	t.Parallel()
	needPytest(t)
	grader, task := validated(t, newTask(with(pyAbs("return n"), texts{"setup.cfg": "[tool:pytest]\naddopts = -x", "test_calc.py": `import pytest
from calc import absolute
def test_positive():
    assert absolute(2) == 2
@pytest.mark.parametrize("n", [-1], ids=["minus [one] <&>"])
def test_negative(n):
    assert absolute(n) == 1
`}), nil, pyAbs("return abs(n)")))
	if c := task.Checks; c.Runner != "pytest" || c.All.Targets[0] != "test_calc::test_negative[minus [one] <&>]" {
		t.Fatalf("checks are %+v", c)
	}
	gradeAll(t, grader, task, append(pythonAnswers(), answer{
		name: "session ended", signature: "early exit", work: pyAbs("import pytest; pytest.exit('done', 1)"),
	}))
}

func TestSubtestsInAPackageUnderSrc(t *testing.T) {
	t.Parallel()
	for runner, config := range map[string]texts{"unittest": {}, "pytest": {"conftest.py": "import pkg.calc"}} {
		t.Run(runner, func(t *testing.T) {
			needPython(t)
			if runner == "pytest" {
				needPytest(t)
			}
			const file = "src/pkg/calc.py"
			grader, task := validated(t, newTask(with(texts{
				"src/pkg/__init__.py": "", file: "def absolute(n): return n",
				"tests/__init__.py": "", "tests/data.py": "CASES = [0, -1, 2]",
				"tests/test_calc.py": `import unittest
from pkg.calc import absolute
from .data import CASES
class T(unittest.TestCase):
    def test_all(self):
        for n in CASES:
            with self.subTest(n=n):
                self.assertEqual(absolute(n), abs(n))
`}, config), nil, texts{file: "absolute = abs"}))
			gradeAll(t, grader, task, []answer{
				{name: "right", work: texts{file: "absolute = abs"}, score: 100},
				{name: "one sub-test fails", signature: "wrong result", says: []string{"-1 != 1"}},
				{name: "does not import", work: texts{file: "absolute = nothing"}, signature: "NameError", says: []string{"nothing"}},
			})
		})
	}
}

func hiddenOnlyTask() model.Task {
	return newTask(texts{"calc.py": ""}, texts{"test_calc.py": `import unittest
from calc import absolute
class T(unittest.TestCase):
    def test_it(self):
        assert absolute(-1) == 1
`}, nil)
}

func TestPythonWithoutVisibleTestsOrReference(t *testing.T) {
	t.Parallel()
	needPython(t)
	grader, task := validated(t, hiddenOnlyTask())
	gradeAll(t, grader, task, []answer{
		{name: "right", work: pyAbs("return abs(n)"), score: 100},
		{name: "wrong", work: pyAbs("return n"), signature: "wrong result", says: []string{"assert absolute(-1) == 1"}},
		{name: "paths that cannot be written", score: 100, work: with(pyAbs("return abs(n)"), texts{"../out.py": "", "a": "", "a/b": "", "test_calc.py/x": ""})},
	})
	gradeAll(t, grader, task.Blind(), []answer{
		{name: "blind and imports", work: pyAbs("return n"), score: 100},
		{name: "blind and broken", work: texts{"calc.py": "import nothing"}, signature: "ModuleNotFoundError"},
	})
}
