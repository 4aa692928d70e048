package scoring_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentschool/internal/host/sandbox"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

// repository is a checkout with a snapshot of it, as a live task has them.
type repository struct {
	*testing.T
	box    *sandbox.Sandbox
	grader *scoring.Grader
	ws     model.Workspace
	task   model.Task
}

// newRepository makes one. The ignored files are in the checkout alone, each listed by the path up to its first "|".
func newRepository(t *testing.T, tracked, ignored texts) *repository {
	t.Helper()
	r := &repository{T: t, box: sandboxtest.New(t), ws: onDisk(t, tracked)}
	r.grader, r.task.Course, r.ws.Checkout = scoring.New(r.box), model.LiveCourse, onDisk(t, tracked).Root
	if out, err := exec.CommandContext(t.Context(), "sh", "-c", `cd "$0" && git init -q && git add -A`, r.ws.Checkout).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, text := range ignored {
		listed, rest, _ := strings.Cut(name, "|")
		r.ws.Ignored = append(r.ws.Ignored, listed)
		r.write(filepath.Join(r.ws.Checkout, listed+rest), text)
	}
	return r
}

func (r *repository) write(file, text string) {
	r.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		r.Fatal(err)
	}
}

// withNodeModules installs Jest, Vitest and Mocha.
func (r *repository) withNodeModules() *repository {
	if err := os.Symlink(nodeModules(r.T), filepath.Join(r.ws.Checkout, "node_modules")); err != nil {
		r.Fatal(err)
	}
	r.ws.Ignored = append(r.ws.Ignored, "node_modules/")
	return r
}

// aim finds a live task's checks, and holds them to the targets given.
func (r *repository) aim(targets ...string) *repository {
	r.Helper()
	var err error
	if r.task.Checks, err = r.grader.Aim(r.Context(), r.ws, r.task, nil); err != nil || !slices.Equal(r.task.Checks.All.Targets, targets) {
		r.Fatalf("got %+v, %v; want the targets %q", r.task.Checks, err, targets)
	}
	return r
}

// cannotAim expects the tests to be refused, with these words.
func (r *repository) cannotAim(words ...string) {
	r.Helper()
	checks, err := r.grader.Aim(r.Context(), r.ws, r.task, nil)
	if err == nil {
		r.Fatalf("got %+v, want an error with %q", checks, words)
	}
	r.expect(model.Grade{}, err, "error", words...)
}

// grade holds work to an outcome, which is "passed", "failed" or "error", and to words in its feedback.
func (r *repository) grade(work texts, outcome string, words ...string) model.Grade {
	r.Helper()
	grade, err := r.grader.Final(r.Context(), r.ws, r.task, model.TextFiles(work), 0)
	r.expect(grade, err, outcome, words...)
	return grade
}

// review does so for a change, in which an empty text deletes its file.
func (r *repository) review(change texts, outcome string, words ...string) model.ChangeTests {
	r.Helper()
	files := model.TextFiles(change)
	for name, text := range change {
		if text == "" {
			files[name] = model.File{Deleted: true}
		}
	}
	grade, _, err := r.grader.GradeChange(r.Context(), r.ws, r.task, scoring.SplitChange(r.ws, files))
	r.expect(grade, err, outcome, words...)
	return *cmp.Or(grade.Change, &model.ChangeTests{})
}

func (r *repository) expect(grade model.Grade, err error, outcome string, words ...string) {
	r.Helper()
	got, said := "failed", grade.Feedback
	if err != nil {
		got, said = "error", err.Error()
	} else if grade.Passed {
		got = "passed"
	}
	if got != outcome || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(said, word) }) || strings.Contains(said, "\x1b") {
		r.Errorf("got %s, want %s with %q:\n%s", got, outcome, words, said)
	}
}

func goAdd(op string) string {
	return "package m\n\nfunc Add(a, b int) int { return a " + op + " b }\n"
}
func pyAdd(op string) string { return "def add(a, b):\n    return a " + op + " b\n" }
func jsAdd(op string) string { return "exports.add = (a, b) => a " + op + " b;\n" }

func goTest(imports, body string) string {
	return "package m\n\nimport (\n\t\"testing\"\n" + imports + ")\n\nfunc TestAdd(t *testing.T) {\n" + body + "\n}\n"
}

const (
	goAsserts = "if got := Add(2, 3); got != 5 { t.Errorf(`got %d`, got) }"
	pyTest    = "from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n"
	nodeTest  = `require("node:test")("adds", () => require("assert").equal(require("./add").add(2, 3), 5));`
)

func goModule(name, op string) texts {
	return texts{"go.mod": "module " + name + "\n\ngo 1.22\n", "add.go": goAdd(op), "add_test.go": goTest("", goAsserts)}
}

func testScript(script string) string { return `{"name": "p", "scripts": {"test": "` + script + `"}}` }
