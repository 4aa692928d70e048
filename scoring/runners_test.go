package scoring_test

import (
	"os"
	"strings"
	"testing"

	"agentschool/internal/dev/testenv"
	"agentschool/model"
	"agentschool/scoring"
)

func TestPytestFindsItsOwnTests(t *testing.T) {
	t.Parallel()
	needPytest(t)
	documented := func(op, want string) texts {
		return texts{"calc.py": "def add(a, b):\n    \"\"\"Adds.\n\n    >>> add(2, 3)\n    " + want + "\n    \"\"\"\n    return a " + op + " b\n"}
	}
	r := newRepository(t, with(documented("-", "5"), texts{
		"pytest.ini":    "[pytest]\npython_files = check_*.py\naddopts = --doctest-modules\n",
		"check_calc.py": "import calc, pytest, time\n@pytest.mark.parametrize('now', [time.time_ns()])\ndef test_zero(now): assert calc.add(now, 0) == now",
	}), nil).aim("calc::calc.add")
	r.grade(documented("+", "5"), "passed")
	r.grade(documented("-", "-1"), "failed", "Expected:\n    5")
	if written := scoring.Graded(r.ws, r.task, model.TextFiles(documented("+", "6"))); string(written["calc.py"].Data) != documented("+", "5")["calc.py"] {
		t.Errorf("what would be applied is %s", written["calc.py"].Data)
	}
	r.review(documented("*", "6"), "failed", "test_zero") // a change's own doctest counts

	r = newRepository(t, with(documented("-", "5"), texts{
		".github/workflows/ci.yml": "run: coverage run -m pytest --doctest-modules --ignore bench calc.py\n",
		"tests/test_it.py":         "def test_it(): pass", "bench/run.py": "import absent",
	}), nil).aim("calc::calc.add")
	if guards := r.task.Checks.All.Guards; len(guards) != 1 {
		t.Errorf("the guards are %q", guards)
	}
	r.grade(documented("-", "-1"), "failed")

	newRepository(t, with(documented("-", "5"), texts{
		"tox.ini":          "[testenv]\ncommands = pytest --doctest-modules {env_site_packages_dir}/calc.py {tox_root}/tests {posargs}\n",
		"tests/test_it.py": "def test_it(): pass", "docs/conf.py": "import absent",
	}), nil).aim("calc::calc.add")
}

func TestUnittestServesWherePytestFindsNothing(t *testing.T) {
	t.Parallel()
	needPython(t)
	const test = "import calc, unittest\nclass T(unittest.TestCase):\n    def test_add(self): self.assertEqual(calc.add(2, 3), 5)"
	r := newRepository(t, texts{"pytest.ini": "", "calc.py": pyAdd("-"), "test.py": test}, nil)
	r.aim("test::T.test_add").grade(texts{"calc.py": pyAdd("+")}, "passed")
}

func TestARunnerThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	needPytest(t)
	tree := texts{"calc.py": pyAdd("-"), "test_calc.py": pyTest}
	newRepository(t, with(texts{"pytest.ini": "[pytest]\naddopts = --no-such-option\n"}, tree), nil).cannotAim("unrecognized arguments: --no-such-option")
	newRepository(t, with(texts{"conftest.py": "import os\nos.environ['DATABASE_URL']"}, tree), nil).cannotAim("KeyError", "DATABASE_URL")
	testenv.Need(t, "make", "--version")
	newRepository(t, texts{"Makefile": "test:\n\tno-such-runner spec\n"}, nil).cannotAim("no-such-runner", "Install")
	testenv.Need(t, "node", "--version")
	newRepository(t, texts{"package.json": testScript("mocha"), "yarn.lock": "", "test/a.js": ""}, nil).cannotAim("mocha", "yarn install")
}

func TestDjango(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3", "-c", "import django")
	models := func(op string) texts {
		return texts{"shop/models.py": "from django.db import models\nclass Item(models.Model):\n    price = models.IntegerField()\n    def total(self, n): return self.price " + op + " n\n"}
	}
	r := newRepository(t, with(models("+"), texts{
		"manage.py":   "import os, sys\nfrom django.core.management import execute_from_command_line as main\nos.environ['DJANGO_SETTINGS_MODULE'] = 'settings'\nmain(sys.argv)",
		"settings.py": "SECRET_KEY = 'x'\nINSTALLED_APPS = ['shop']\nDATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}", "shop/__init__.py": "",
		"shop/tests.py": "from django.test import TestCase\nfrom .models import Item\nclass Items(TestCase):\n" +
			"    def test_total(self): self.assertEqual(Item.objects.create(price=4).total(3), 12)",
	}), nil).aim("shop.tests::Items.test_total")
	r.grade(models("*"), "passed")
	r.grade(models("-"), "failed", "1 != 12")
	r.grade(models("* *"), "failed", "SyntaxError")
}

func TestATestScriptKeepsItsOptionsAndChecks(t *testing.T) {
	t.Parallel()
	r := newRepository(t, texts{
		"package.json":     `{"scripts": {"lint": "node lint.js", "unit": "TZ=Asia/Tokyo NODE_OPTIONS=--no-warnings jest --config config/jest.json", "test": "npm run lint && npm run unit"}}`,
		"config/jest.json": `{"rootDir": "../src", "globals": {"PATHS": "/admin/users"}}`,
		"lint.js":          `if (/\bvar\b/.test(require("fs").readFileSync("src/add.js"))) throw new Error("no var")`,
		"src/add.js":       jsAdd("-"),
		"src/add.test.js":  `test("adds at " + Date.now(), () => expect(require("./add").add(PATHS, new Date(0).getHours())).toBe("/admin/users9"));`,
	}, nil).withNodeModules()
	var err error
	if r.task.Checks, err = r.grader.Aim(t.Context(), r.ws, r.task, nil); err != nil || len(r.task.Checks.All.Targets) != 1 {
		t.Fatalf("got %+v, %v", r.task.Checks, err)
	}
	r.grade(texts{"src/add.js": jsAdd("+")}, "passed")
	r.grade(texts{"src/add.js": jsAdd("+ '/' +")}, "failed", `"/admin/users9"`, `"/admin/users/9"`)
	r.grade(texts{"src/add.js": "var n;" + jsAdd("+"), "lint.js": ""}, "failed", "node lint.js")
}

func TestJasmineAndAVA(t *testing.T) {
	t.Parallel()
	for script, c := range map[string]struct{ test, name string }{
		"jasmine add.test.js": {`describe("add", () => it("sums", () => expect(require("./add").add(2, 3)).toBe(5)));`, "spec::add sums"},
		"ava --verbose":       {`require("ava")("sums", (t) => t.is(require("./add").add(2, 3), 5));`, "tap::sums"},
	} {
		r := newRepository(t, texts{"package.json": testScript(script), "add.js": jsAdd("-"), "add.test.js": c.test}, nil).withNodeModules()
		r.aim(c.name).grade(texts{"add.js": jsAdd("+")}, "passed")
	}
}

func TestTestsOfBuiltCodeSeeTheWork(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "node", "--version")
	r := newRepository(t, texts{
		"package.json": `{"scripts": {"build": "node build.js", "test": "node --test"}}`, "build.js": `require("fs").cpSync("src", "dist", {recursive: true})`,
		"src/add.js": jsAdd("-"), "add.test.js": strings.Replace(nodeTest, "./add", "./dist/add", 1),
	}, texts{"dist/|add.js": jsAdd("+")})
	r.aim("add.test.js::adds").grade(texts{"src/add.js": jsAdd("+")}, "passed")
}

func TestRustDocTestsInAWorkspace(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "cargo", "--version")
	lib := func(above, op, want string) texts {
		return texts{"calc/src/lib.rs": above + "/// ```\n/// assert_eq!(calc::add(2, 3), " + want + ");\n/// ```\npub fn add(a: i32, b: i32) -> i32 { a " + op + " b }\n"}
	}
	r := newRepository(t, with(lib("", "-", "5"), texts{
		"Cargo.toml": "[workspace]\nmembers = [\"calc\"]\nresolver = \"2\"\n", "calc/Cargo.toml": "[package]\nname = \"calc\"\nedition = \"2021\"\n",
	}), nil)
	r.ws.Dir = "calc"
	r.aim("doc/calc/src/lib.rs::add").grade(lib("// It moves down.\n\n", "+", "5"), "passed")
	r.grade(lib("", "-", "-1"), "failed", "right: 5")
}

func TestMavenAndGradle(t *testing.T) {
	t.Parallel()
	code := func(body string) texts {
		return texts{"core/src/main/java/calc/Calc.java": "package calc;\npublic class Calc {\n  static int add(int a, int b) { return " + body + "; }\n}\n"}
	}
	for runner, program := range map[string]string{"maven": "mvn", "gradle": "gradle"} {
		t.Run(runner, func(t *testing.T) {
			t.Parallel()
			if os.Getenv("SCHOOL_TEST_JAVA") == "" {
				testenv.Skip(t, "SCHOOL_TEST_JAVA is not set; .ci/run shows how to download what "+program+" needs")
			}
			tree := texts{}
			for _, name := range []string{"pom.xml", "core/pom.xml", "settings.gradle", "core/build.gradle", "core/src/test/java/calc/CalcTest.java"} {
				data, err := os.ReadFile("testdata/java/" + name)
				if err != nil {
					t.Fatal(err)
				}
				if !strings.HasSuffix(name, map[string]string{"maven": ".gradle", "gradle": ".xml"}[runner]) {
					tree[name] = string(data)
				}
			}
			r := newRepository(t, with(tree, code("a - b")), nil).aim("calc.CalcTest::adds")
			if failure := r.task.Checks.Failure; r.task.Checks.Runner != runner || !strings.Contains(failure, "expected:<5> but was:<-1>") || !strings.Contains(failure, "CalcTest.java:") {
				t.Errorf("got %+v", r.task.Checks)
			}
			r.grade(code("a + b"), "passed")
			r.grade(code("c"), "failed", "Calc.java:3", "cannot find symbol")
		})
	}
}
