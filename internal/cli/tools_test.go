package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
)

func call(name string, pairs ...any) llmtest.Call {
	c := llmtest.Call{Name: name, Arguments: map[string]any{}}
	for i := 0; i < len(pairs); i += 2 {
		c.Arguments[fmt.Sprint(pairs[i])] = pairs[i+1]
	}
	return c
}

func calls(all ...llmtest.Call) llmtest.Step { return llmtest.Step{Calls: all} }

// toolProject makes a small shop with the given test, and returns a function that runs school in it.
func toolProject(t *testing.T, test, config string) (dir string, school func(args ...string) string) {
	t.Helper()
	sandboxtest.New(t)
	testenv.Need(t, "python3", "--version")
	dir, home := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{
		dir + "/shop/__init__.py": "from shop.cart import total\n",
		dir + "/shop/cart.py":     "def total(prices):\n    return sum(prices)\n",
		dir + "/shop/bill.py":     "from shop.cart import total\n\n\ndef bill(prices):\n    return f\"Due: {total(prices)}\"\n",
		dir + "/test_shop.py":     "import unittest\nimport shop, shop.bill\n\n\nclass T(unittest.TestCase):\n    def test_shop(self):\n" + test,
		home + "/config.yaml":     config,
	} {
		if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	run := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SCHOOL_HOME="+home, "SCHOOL_SERVERS=")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", program, args, err, out)
		}
		return string(out)
	}
	run("sh", "-c", "git init -q && git add . && git -c user.name=u -c user.email=u@example.invalid commit -qm start")
	return dir, func(args ...string) string {
		t.Helper()
		return run("school", args...)
	}
}

func configFor(name string, m *llmtest.ToolUser, family string) string {
	return fmt.Sprintf("  %s: {model: %s, base_url: %q, family: %s}\n", name, m.Provider+"/"+name, m.BaseURL, family)
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestAFeatureIsBuiltAndReviewedWithToolsThroughEachAPI(t *testing.T) {
	t.Parallel()
	for _, protocol := range llmtest.Protocols {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			student := llmtest.NewToolUser(t, protocol,
				calls(call("list"), call("read", "symbol", "bill")),
				calls(call("write", "path", "shop/tax.py", "content", "def taxed(amount):\n    return amount + amount // 10\n"),
					call("edit", "path", "shop/__init__.py", "old", "total\n", "new", "total\nfrom shop.tax import taxed\n"), call("test")),
				llmtest.Step{Text: "I added taxed."},
				calls(call("edit", "path", "shop/bill.py", "old", "total(prices)", "new", "taxed(total(prices))"),
					call("edit", "path", "shop/bill.py", "old", "import total", "new", "import total\nfrom shop.tax import taxed"), call("test")),
				llmtest.Step{Text: "The bill now has the tax."})
			critic := llmtest.NewToolUser(t, protocol,
				calls(call("run", "command", `python3 -c "import shop; print('taxed', shop.taxed(50))"`), call("delete", "path", "shop/tax.py")),
				llmtest.Step{Text: `{"findings":[],"unsupported":[],"fabrication":false,"injection":false,"verdict":"pass","confidence":0.9}`},
				llmtest.Step{Text: `{"1":true,"2":true,"3":true}`, Apart: true})
			_, school := toolProject(t, "        self.assertEqual(shop.taxed(10), 11)\n        self.assertEqual(shop.bill.bill([10, 10]), 'Due: 22')\n",
				"students:\n"+configFor("student", student, "qwen")+configFor("critic", critic, "mistral"))

			mentions(t, school("run", "--student", "student", "--critic", "critic", "Add shop.taxed, which adds a tenth, and use it in the bill."),
				"write shop/tax.py", "solved", "no critic objects")
			mentions(t, strings.Join(student.Results(), "\n"), "shop/cart.py\ntest_shop.py", "def bill", "'Due: 20' != 'Due: 22'", "The tests pass.")
			mentions(t, strings.Join(critic.Results(), "\n"), "taxed 55\nExit status 0", `you have no tool "delete"`)
			mentions(t, school("show", "1"), "read bill", "edit shop/bill.py", "run python3", "+++ b/shop/tax.py", "+++ b/shop/bill.py", "+++ b/shop/__init__.py")
		})
	}
}

func TestARenameIsMadeWithToolsThroughEachAPI(t *testing.T) {
	t.Parallel()
	rename := func(path string) llmtest.Call {
		return call("edit", "path", path, "old", "total", "new", "subtotal", "all", true)
	}
	for _, protocol := range llmtest.Protocols {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			student := llmtest.NewToolUser(t, protocol,
				calls(call("search", "pattern", `\btotal\b`)),
				calls(rename("shop/__init__.py"), rename("shop/cart.py"), rename("shop/bill.py"), rename("test_shop.py"), call("test")),
				llmtest.Step{Text: "Renamed."})
			teacher := llmtest.NewToolUser(t, protocol, calls(call("read", "symbol", "total")), llmtest.Step{
				Text: "import unittest, shop\n\nclass T(unittest.TestCase):\n    def test_new_name(self):\n        self.assertEqual(shop.subtotal([2]), 2)",
			})
			dir, school := toolProject(t, "        self.assertEqual(shop.total([1, 2]), 3)\n        self.assertEqual(shop.bill.bill([1]), 'Due: 1')\n",
				"roles: {teacher: critic}\nstudents:\n"+configFor("student", student, "qwen")+configFor("critic", teacher, "mistral"))

			mentions(t, school("run", "--student", "student", "--no-review", "Rename total to subtotal everywhere, and update the tests."), "solved")
			mentions(t, strings.Join(student.Results(), "\n"), "shop/bill.py:5: return", "The tests pass.")
			school("apply", "1")
			bill, _ := os.ReadFile(filepath.Join(dir, "shop/bill.py"))
			test, _ := os.ReadFile(filepath.Join(dir, "test_shop.py"))
			mentions(t, string(bill)+string(test), "import subtotal", "{subtotal(prices)}", "shop.subtotal([1, 2])")
		})
	}
}
