package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"agentschool/internal/host/repo/repotest"
	"agentschool/model"
)

func gradesAsOnOneMachine(r *rig) {
	course, alone := r.course(map[string][]string{"practice": {"right", "capped", "forgets", "mute"}}), r.newHome()
	home := r.newHome()
	first, second := r.worker([]string{"SCHOOL_HOME=" + home}), r.worker(nil)
	args := []string{"run", "--course", "roots", "--tries", "2", "--json"}
	remote := r.attempts(r.start(append([]string{"school-cluster"}, args...)...))
	r.wantCalls(map[string]int{"right": 1, "capped": 1, "forgets": 2, "mute": 2})
	r.exits(0, "", "SCHOOL_HOME="+alone, "school", "course", "import", course, "--name", "roots")
	local := r.attempts(r.start(append([]string{"SCHOOL_HOME=" + alone, "JUNIOR_KEY=" + secret, "school"}, args...)...))
	grades := func(attempts []model.Attempt) (lines []string) {
		for _, a := range attempts {
			line := ok(json.Marshal([]any{a.TaskInfo, a.Outcome, a.Score, a.Rating, a.Verdict, a.Gate, a.Flags, a.Signature, a.Feedback, a.Tries, a.Setup}))(r.T)
			lines = append(lines, string(line))
		}
		return lines
	}
	if got, want := grades(remote), grades(local); len(got) != 4 || !slices.Equal(got, want) || remote[3].Outcome != model.Solved {
		r.Errorf("on the cluster:\n%s\nalone:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	r.await(first, "done")
	r.await(second, "done")
	if _, err := os.Stat(filepath.Join(home, "school.db")); err == nil {
		r.Error("a worker made a database")
	}

	// Temporal takes 2 MB in a payload, and 4 MB in a message.
	answers := filepath.Join(r.where, "answers.jsonl")
	large := "def f(n):\n    return int(n ** 0.5)\n# " + strings.Repeat("x", 5<<20) + "\n"
	r.write(answers, string(ok(json.Marshal(map[string]string{"task_id": "right", "solution": large}))(r.T)))
	r.exits(0, `"outcome":"solved"`, "school-cluster", "grade", "--course", "roots", answers, "--json")
	r.exits(0, `cluster: your code is sent to \d+@.* toolchains=python\S*; \d+@`, "school-cluster", "doctor")

	histories := r.histories()
	_, done, _ := strings.Cut(first.Stdout.String(), "done")
	key := strings.Fields(done)[0]
	if !strings.Contains(histories[key], "ActivityTaskCompleted") && !strings.Contains(histories[key], "ACTIVITY_TASK_COMPLETED") {
		r.Errorf("the record's key %s is the id of no finished workflow: %s", key, histories[key])
	}
	for id, history := range histories {
		for _, private := range []string{secret, "JUNIOR_KEY", r.model.URL, r.blobs, r.home, "square root", "def f"} {
			if strings.Contains(history, private) {
				r.Errorf("the history of %s holds %q", id, private)
			}
		}
		if len(history) > 20_000 {
			r.Errorf("the history of %s takes %d bytes", id, len(history))
		}
	}
	check(r.T, filepath.WalkDir(r.blobs, func(file string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && (strings.Contains(string(ok(os.ReadFile(file))(r.T)), secret) || !strings.HasPrefix(file, filepath.Join(r.blobs, "blobs"))) {
			r.Errorf("%s holds the key, or is a note that has outlived its run", file)
		}
		return err
	}))
}

// histories returns every workflow's events as text, by its id.
func (r *rig) histories() map[string]string {
	c := ok(client.DialContext(r.ctx, client.Options{HostPort: r.address, Namespace: r.namespace, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))}))(r.T)
	defer c.Close()
	histories := map[string]string{}
	for _, w := range ok(c.ListWorkflow(r.ctx, &workflowservice.ListWorkflowExecutionsRequest{}))(r.T).GetExecutions() {
		id := w.GetExecution()
		for events := c.GetWorkflowHistory(r.ctx, id.GetWorkflowId(), id.GetRunId(), false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			histories[id.GetWorkflowId()] += ok(events.Next())(r.T).String()
		}
	}
	return histories
}

func examsAndTrials(r *rig) {
	var quiz []string
	for n := range 9 {
		quiz = append(quiz, fmt.Sprint("forgets1", n))
	}
	r.course(map[string][]string{"practice": {"forgets1", "forgets2", "forgets3"}, "quiz": quiz, "exam": {"examined"}})
	worker := r.worker(nil, "--jobs", "3")
	r.exits(0, "2 of 2 solved", "school-cluster", "exam", "--course", "roots", "--repeats", "2", "--no-review")
	r.exits(0, "0 of 3 solved", "school-cluster", "run", "--course", "roots", "--tries", "1", "--no-review")
	r.exits(0, "", "school-cluster", "sleep", "--tries", "1")
	r.exits(0, `"state":"active"`, "school", "rules", "list", "--json")
	r.await(worker, "/grade examined")
	r.await(worker, "/grade forgets14")
	r.await(worker, "/replay forgets")
}

func projectAndPerson(r *rig) {
	const test = "import unittest\nimport _version\nfrom f import f\nclass %s(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(f(%d), %d)\n"
	project := repotest.New(r.T)
	project.Commit("Start", map[string]string{
		".gitignore": "_version.py\n", "_version.py": "v = 1\n", "f.py": "def f(n):\n    return n\n", "test_one.py": fmt.Sprintf(test, "One", 1, 1),
	})
	project.Commit("Task mined: return the whole square root", map[string]string{
		"f.py": "def f(n):\n    return int(n ** 0.5)\n", "test_nine.py": fmt.Sprintf(test, "Nine", 9, 3),
	})
	r.where = project.Root
	r.exits(0, "1 added", "school-cluster", "course", "mine", "--name", "mined")
	var task model.TaskInfo
	check(r.T, json.Unmarshal([]byte(r.exits(0, "", "school", "course", "tasks", "mined", "--json").Stdout.String()), &task))
	mined := []string{"school-cluster", "run", "--course", "mined", "--task", task.ID, "--tries", "1", "--no-review"}

	// This worker lacks a file that git ignores, which must not pass for the student's failure.
	bare := r.worker(nil)
	r.exits(1, "passed where the task was made, and does not here.*--project DIR", mined...)
	r.wantCalls(nil)

	// Live work is tested here, and the person works here.
	project.Write(map[string]string{"f.py": "def f(n):\n    return n\n"})
	r.exits(0, "1 of 1 solved", "school-cluster", "run", "Task live: fix f in f.py", "--action", "fix", "--no-review")
	r.course(map[string][]string{"practice": {"typed"}})
	editor := filepath.Join(r.TempDir(), "editor-script")
	r.write(editor, "#!/bin/sh\nfor file; do case $file in *f.py) case $file in *test_f.py) ;; *) printf 'def f(n):\\n    return int(n ** 0.5)\\n' >\"$file\";; esac;; esac; done\n")
	r.exits(0, "1 of 1 solved", "VISUAL="+editor, "school-cluster", "run", "--course", "roots", "--student", "human", "--tries", "1", "--no-review")
	if did := bare.String(); !strings.Contains(did, "/grade typed") || strings.Count(did, "/grade") != 1 || strings.Contains(did, "/work typed") {
		r.Errorf("the worker should grade the person's work and not the live task:\n%s", did)
	}
	r.stop(bare)

	clone := filepath.Join(r.TempDir(), "clone")
	project.Git("clone", "-q", ".", clone)
	r.write(filepath.Join(clone, "_version.py"), "v = 1\n")
	r.worker(nil, "--project", clone)
	r.exits(0, "1 of 1 solved", mined...)
}
