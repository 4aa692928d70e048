package scoring_test

import (
	"slices"
	"strings"
	"testing"

	"agentschool/internal/dev/testenv"
	"agentschool/model"
	"agentschool/scoring"
)

func TestEverySuiteThatAChangeReachesRuns(t *testing.T) {
	t.Parallel()
	needPytest(t)
	testenv.Need(t, "node", "--version")
	tree := with(under("core", goModule("core", "+")), under("unlisted", goModule("unlisted", "+")))
	r := newRepository(t, with(tree, texts{
		"go.work": "go 1.22\n\nuse ./core\n", "backend/pyproject.toml": "", "backend/calc.py": pyAdd("+"), "backend/test_calc.py": pyTest,
		"package.json": testScript("pnpm -r test"), "web/package.json": testScript("node --test"), "web/add.js": jsAdd("+"), "web/add.test.js": nodeTest,
		"bench/go.mod": "module bench\n", "bench/b_test.go": "package bench\nimport `testing`\nfunc BenchmarkIt(*testing.B) {}",
		"gem/lib/add.rb": "", "gem/spec/add_spec.rb": "",
	}), nil)
	r.ws.Dir = "backend" // where the user is has no part in a review
	r.review(texts{"core/add.go": goAdd("-")}, "failed", "got -1")
	r.review(texts{"unlisted/add.go": goAdd("-")}, "failed", "got -1")
	r.review(texts{"web/add.js": jsAdd("-")}, "failed", "adds")
	r.review(texts{"backend/calc.py": "# A comment.\n" + pyAdd("+")}, "passed")
	r.review(texts{"bench/b.go": "package bench"}, "passed")
	r.review(texts{"gem/lib/add.rb": "raise"}, "error", "gem/spec/add_spec.rb", "test:")

	r.ws = r.ws.With(model.TextFiles(texts{"backend/calc.py": pyAdd("-")}))
	r.aim("backend.test_calc::test_add")
	r.grade(texts{"backend/calc.py": pyAdd("+")}, "passed")
	r.grade(texts{"backend/calc.py": pyAdd("+"), "web/add.js": jsAdd("-")}, "failed", "adds")
}

func TestAMakefileGivesOptionsAndChecks(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "make", "--version")
	r := newRepository(t, with(goModule("m", "-"), texts{
		"add_test.go": "//go:build unit\n\n" + goTest(`"os"`, "if os.Getenv(`MODE`) != `on` { t.Fatal(`no mode`) }\n"+goAsserts),
		"Makefile":    "TAGS = unit\ntest: lint\n\tMODE=on go test -v -tags $(TAGS) -coverprofile c.out ./...\nlint:\n\t! grep TODO add.go\n",
	}), nil).aim("m::TestAdd")
	r.grade(texts{"add.go": goAdd("+")}, "passed")
	r.grade(texts{"add.go": goAdd("+") + "// TODO\n"}, "failed", "grep TODO")
}

func TestListedChecksAreGuardsIfTheyPass(t *testing.T) {
	t.Parallel()
	r := newRepository(t, goModule("m", "-"), nil)
	r.task.Lints = []string{`test -z "$(gofmt -l add.go)"`, "false"}
	r.aim("m::TestAdd").grade(texts{"add.go": goAdd("+")}, "passed")
	r.grade(texts{"add.go": goAdd("+  ")}, "failed", "gofmt")
}

func TestACommandThatNamesNoTestsIsWeak(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "make", "--version")
	r := newRepository(t, texts{"Makefile": "test:\n\tsh tests/run.sh\n", "tests/run.sh": ". ./n.sh; [ $n = 2 ]", "n.sh": "n=1"}, nil).aim("command::make test")
	r.grade(texts{"Makefile": "test:\n"}, "failed")
	grade := r.grade(texts{"n.sh": "n=2"}, "passed")
	gate := model.Policy{Auto: true}.Decide(model.GateInput{Grade: &grade})
	if !grade.Weak || !strings.Contains(strings.Join(gate.Reasons, " "), "exit code") {
		t.Errorf("got %+v and %+v", grade, gate)
	}
	r.review(texts{"n.sh": "n=3"}, "error", "fails with and without the change")
}

func TestACommandThatPrintsTAPIsGradedByTest(t *testing.T) {
	t.Parallel()
	r := newRepository(t, texts{"n.sh": "n=1", "run": `. ./n.sh; echo 1..3; echo ok 1 - one; [ $n = 2 ] || printf 'not '; echo ok 2 - two; echo 'not ok 3 - three # TODO'`}, nil)
	r.task.Command = "sh run"
	if r.aim("tap::two").grade(texts{"n.sh": "n=2"}, "passed").Weak {
		t.Error("the grade is weak")
	}
	r.grade(texts{"n.sh": "exit"}, "failed")
}

func TestSubtestsAreTests(t *testing.T) {
	t.Parallel()
	test := goTest(`"fmt"; "time"`, "t.Run(`db`, func(t *testing.T) { t.Fatal(`no database`) })\n"+
		"t.Run(fmt.Sprint(`at `, time.Now().UnixNano()), func(t *testing.T) {"+goAsserts+"})")
	r := newRepository(t, with(goModule("m", "+"), texts{"add_test.go": test}), nil)
	r.review(texts{"add.go": goAdd("-")}, "failed", "got -1")
	r.review(texts{"add.go": goAdd("+") + "// A comment.\n"}, "passed")
}

func TestASuiteOfFiftyThousandTests(t *testing.T) {
	t.Parallel()
	test := goTest("", "for i := range 50000 { t.Run(`a case with a name of some length`, func(t *testing.T) { if i == 31337 {"+goAsserts+"} }) }")
	r := newRepository(t, with(goModule("m", "-"), texts{"add_test.go": test}), nil).aim("m::TestAdd", "m::TestAdd/a_case_with_a_name_of_some_length#31337")
	if grade := r.grade(texts{"add.go": goAdd("+")}, "passed"); len(grade.Tests) != 50001 {
		t.Errorf("got %d tests", len(grade.Tests))
	}
}

func TestWhatTestMainChecksAfterSuccessCounts(t *testing.T) {
	t.Parallel()
	const main = "\nfunc TestMain(m *testing.M) { if m.Run() != 0 || Add(0, 1) != 1 { println(`leaked`); os.Exit(1) } }"
	r := newRepository(t, with(goModule("m", "+"), texts{"add_test.go": goTest(`"os"`, "os.Clearenv()") + main}), nil)
	r.review(texts{"add.go": goAdd("-")}, "failed", "leaked")
}

func TestWorkMustNotBreakTestsOutsideTheScope(t *testing.T) {
	t.Parallel()
	needPytest(t)
	const one = "\nONE = 1\n"
	r := newRepository(t, texts{"calc.py": pyAdd("-") + one, "test_calc.py": pyTest, "test_one.py": "import calc\ndef test_one(): assert calc.ONE\ndef test_red(): assert 0"}, nil)
	r.task = model.Task{Solution: model.TextFiles(texts{"calc.py": pyAdd("+") + one}), Checks: model.Checks{Scope: []string{"test_calc.py"}}}
	var err error
	if r.task.Checks, err = r.grader.Validate(t.Context(), r.ws, r.task, 0); err != nil {
		t.Fatal(err)
	}
	r.grade(texts{"calc.py": pyAdd("+") + one}, "passed")
	r.grade(texts{"calc.py": pyAdd("+")}, "failed", "test_one")
}

func TestASecondRunWithOtherVariablesCounts(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "make", "--version")
	r := newRepository(t, with(goModule("m", "+"), texts{
		"add_test.go": goTest(`"os"`, "if os.Getenv(`PURE`) != `` {"+goAsserts+"}"), "Makefile": "test:\n\tgo test ./...\n\tPURE=1 go test ./...\n",
	}), nil)
	r.review(texts{"add.go": goAdd("-")}, "failed", "got -1")
}

func TestASuiteThatStartsAnotherLanguagesProgramRuns(t *testing.T) {
	t.Parallel()
	needPytest(t)
	testenv.Need(t, "node", "--version")
	r := newRepository(t, texts{
		"cli/package.json": testScript("node --test"), "cli/main.js": "console.log(5)", "cli/a.test.js": "", "e2e/pytest.ini": "",
		"e2e/test_cli.py": "import subprocess\ndef test_it(): assert subprocess.check_output(['node', '../cli/main.js']) == b'5\\n'",
	}, nil)
	r.review(texts{"cli/main.js": "console.log(6)"}, "failed", "test_it")
}

func TestAFailingExitStatusCounts(t *testing.T) {
	t.Parallel()
	needPytest(t)
	const hook = "import calc\ndef pytest_sessionfinish(session):\n    if calc.add(0, 1) != 1: session.exitstatus = 1"
	newRepository(t, texts{"calc.py": pyAdd("+"), "test_it.py": "def test_it(): pass", "conftest.py": hook}, nil).review(texts{"calc.py": pyAdd("-")}, "failed", "exited with 1")
	testenv.Need(t, "node", "--version")
	r := newRepository(t, texts{"package.json": testScript("node --test"), "add.js": jsAdd("+"), "add.test.js": nodeTest}, nil)
	r.review(texts{"package.json": testScript("node --test && node extra.js"), "extra.js": "throw 1"}, "failed", "extra.js")
}

func TestWorkCannotChangeWhatItIsTestedOn(t *testing.T) {
	t.Parallel()
	needPytest(t)
	const test = "import json, pytest\nfrom shop.test_utils import OPS\n@pytest.mark.parametrize('op', OPS)\n" +
		"def test_op(op): assert all(OPS[op](n) == n for n in json.load(open('cases.json')))"
	ops := func(table string) texts { return texts{"shop/test_utils.py": "OPS = " + table} }
	r := newRepository(t, with(ops("{'keep': int, 'same': str}"), texts{"cases.json": "[1]", "tests/test_ops.py": test}), nil).aim("tests.test_ops::test_op[same]")
	r.grade(ops("{'keep': int, 'same': int}"), "passed")
	r.grade(ops("{'keep': int, 'samey': int}"), "passed")
	r.grade(ops("{'keep': int, 'other': int}"), "failed", "did not run")
	r.grade(texts{"cases.json": "[]"}, "failed")
	if graded := scoring.Graded(r.ws, r.task, model.TextFiles(texts{"check.c": "", "expected.txt": "", "add.c": ""})); !slices.Equal(graded.Paths(), []string{"add.c"}) {
		t.Errorf("%q would be graded", graded.Paths())
	}
	testenv.Need(t, "node", "--version")
	r = newRepository(t, texts{"package.json": testScript("node test.js"), "add.js": jsAdd("-"), "test.js": `require("assert").equal(require("./add").add(2, 3), 5)`}, nil)
	r.aim("command::node test.js").grade(texts{"add.js": "process.exit(0)"}, "failed")
}

func TestCompareWithTheCheckout(t *testing.T) {
	t.Parallel()
	test := goTest(`"os"`, goAsserts) + "func TestHome(t *testing.T) { if _, err := os.Stat(`.env`); err != nil { t.Fatal(err) } }"
	r := newRepository(t, with(goModule("m", "+"), texts{"add_test.go": test, "spec/a_spec.rb": ""}), texts{".env": "KEY=1"})
	suites, err := r.grader.Compare(t.Context(), r.ws, r.task, r.box.Checkout(scoring.OwnFolder))
	want := []scoring.ComparedTest{{Name: "m::TestAdd", Status: model.Passed, Checkout: model.Passed}, {Name: "m::TestHome", Status: model.Failed, Checkout: model.Passed}}
	if err != nil || len(suites) != 2 || suites[0].Command != "go test ./..." || !slices.Equal(suites[0].Tests, want) ||
		!strings.Contains(suites[0].Problem, "It needs .env") || !strings.Contains(suites[1].Problem, "a_spec.rb") {
		t.Errorf("got %+v, %v", suites, err)
	}
}
