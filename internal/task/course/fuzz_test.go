package course

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"agentschool/model"
)

// FuzzTaskFile checks that a task's files stay in its tree, and that Windows line ends and an export change nothing.
func FuzzTaskFile(f *testing.F) {
	f.Add(sample)
	f.Add("---\nid: '007'\nkind: Analysis\nmarks: [vague]\ndir: a\nscope: [a/b]\ncommand: make test\nsiblings: s\n" +
		"files: {repo/a/b: base64 executable, solution/c: deleted}\n---\n-- statement --\n Why?\n-- repo/a/b --\nAAE=\n-- solution/c --\n")
	f.Fuzz(func(t *testing.T, text string) {
		task, err := parseTask("a.txtar", "a.txtar", strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.txtar:") {
				t.Errorf("%q does not name the file", err)
			}
			return
		}
		for _, path := range task.Tree.Files.With(task.Hidden).With(task.Solution).Paths() {
			if !fs.ValidPath(path) || strings.Contains("/"+path+"/", "/.git/") {
				t.Errorf("the task has the file %q", path)
			}
		}
		if plainText([]byte(strings.ReplaceAll(text, "--", ""))) {
			again, err := parseTask("a.txtar", "a.txtar", strings.NewReader(strings.ReplaceAll(text, "\n", "\r\n")))
			if err != nil || model.Hash(again) != model.Hash(task) {
				t.Errorf("with CRLF it is %+v, %v", again, err)
			}
		}
		tasks, _ := assignCourse([]model.Task{task}, "c")
		if data, err := format(tasks[0], "a.txtar"); err != nil {
			t.Errorf("it cannot be exported: %v\n%s", err, data)
		}
	})
}

// FuzzRequests checks that every request has a statement and a plain name, and that an issue's text is kept.
func FuzzRequests(f *testing.F) {
	f.Add("[Bug] Fix the parser\n\nIt drops the last line.")
	f.Add(`[{"body": "a\r\nb", "number": 3, "title": "Été"}, {"title": "?", "body": null}]`)
	f.Add(`{"number": 3, "title": "Fix it"}`)
	f.Fuzz(func(t *testing.T, text string) {
		requests, err := Requests(text)
		if (err == nil) == (len(requests) == 0) {
			t.Errorf("got %q, %v", requests, err)
		}
		for _, r := range requests {
			if r.Statement == "" || r.Name == "" || strings.ContainsAny(r.Name, "/. \n") || !utf8.ValidString(r.Name) {
				t.Errorf("got %q", r)
			}
		}
		if want := strings.TrimSpace(text); want != "" && utf8.ValidString(text) {
			issue, _ := json.Marshal([]map[string]string{{"title": text}})
			if got, err := Requests(string(issue)); err != nil || len(got) != 1 || got[0].Statement != want {
				t.Errorf("as a title it is %q, %v", got, err)
			}
		}
	})
}

func saved(t *testing.T, folder, text string) string {
	path := filepath.Join(folder, "set.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// FuzzDataSet checks that an error names the file, and that each task has a name, a statement and files.
func FuzzDataSet(f *testing.F) {
	f.Add(oneProblem)
	f.Add(`{"task_id": "Mbpp/2", "prompt": "\"\"\"\nassert f(1) == 1\n\"\"\"\n", "entry_point": "f", "canonical_solution": "def f(x): return x", "base_input": [[NaN]], "atol": 0}`)
	f.Add(`{"task_id": 2, "prompt": "Add.", "code": "def f(a):\n\treturn a", "test_list": ["assert f(1) == 1"], "test": "assert f(2) == 2"}`)
	for _, language := range []string{"py", "js", "go", "rs"} {
		f.Add(`{"name": "HumanEval_1_f", "language": "` + language + `", "prompt": "// One\nmore\nfunc f() {\n", "tests": "fn main() { candidate = f }", "stop_tokens": []}`)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		path := saved(t, folder, text)
		found, err := readDataSet(path)
		if err != nil && !strings.HasPrefix(err.Error(), path+":") {
			t.Errorf("%q does not name the file", err)
		}
		for _, task := range found.Tasks {
			if task.ID == "" || task.Statement == "" || len(task.Tree.Files) == 0 {
				t.Errorf("got %+v", task.TaskInfo)
			}
		}
	})
}

// FuzzAnswers checks that an error names the file, and that answers come in the order of their lines.
func FuzzAnswers(f *testing.F) {
	f.Add(`{"task_id": 7.0, "completion": "  return 1", "correct": true}` + "\n" + `{"instance_id": "a", "model_patch": null}`)
	f.Add("{\n" + `"a-1": {"model_name_or_path": "m", "model_patch": "diff"},` + "\n" + `"a-2": {"reply": ""}}`)
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		path, line := saved(t, folder, text), 1
		for a, err := range Answers(path) {
			if err != nil && !strings.HasPrefix(err.Error(), path+":") || err == nil && (a.Line < line || a.Task == "" || a.Model == "") {
				t.Errorf("after line %d came %+v, %v", line, a, err)
			}
			line = a.Line
		}
	})
}
