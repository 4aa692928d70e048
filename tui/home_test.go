package tui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/model"
	"agentschool/tui/internal/queue"
)

func TestTheWelcomeStaysUntilAModelIsConnected(t *testing.T) {
	home := emptyHome(t)
	t.Setenv("SCHOOL_SERVERS", llmtest.New(t, func(string) string { return "" }, "qwen3", "qwen2", "gemma3").URL)
	d := open(t, home)
	welcome := []string{"Connect a model", "Watch a recording", "Solve a task", "qwen3", "? untested"}
	d.await(welcome...)
	d.press("j", "3", "4", "?", "esc", "1")
	d.await(welcome...)

	choose := func(model, part string) {
		d.await("Look again")
		d.press("/", "/"+model, "enter", "enter", part, "enter")
		d.idle()
	}
	d.press("m")
	choose("qwen2", "Default")
	d.await("default student")
	d.press("esc")
	choose("qwen3", "Critic")
	d.await("of the student's family")
	d.press("esc")
	choose("gemma3", "Critic")
	d.press("1")
	d.await("Not tested yet")
	d.until("the new critic", func() bool { return strings.HasSuffix(fmt.Sprint(d.own.Place.Critics), "/gemma3]") })
	if d.misses("Watch a recording"); !strings.HasSuffix(d.own.Place.Students[0].Name, "/qwen2") {
		t.Errorf("the set-up is %+v", d.own.Place)
	}
}

func TestEscKeepsWhatWasTypedAndAFormReopensAtItsTop(t *testing.T) {
	d := open(t, emptyHome(t))
	d.press("n", "half a thought", "esc", "3", "1")
	d.await("half a thought")
	d.command("Import a course")
	d.press("some/path", "tab", "mine", "esc")
	d.command("Import a course")
	d.await("▸ Path  some/path", "  Name  mine")
	d.press("enter")
	d.await("✗", "▸ Path  some/path") // the failure brings the form back
}

func TestResultsFillTheMapAndCanBeExported(t *testing.T) {
	d := open(t, emptyHome(t))
	rows := "student,task,solved\n"
	for i := range 40 {
		rows += fmt.Sprintf("strong,t%d,1\nweak,t%[1]d,0\n", i)
	}
	write(t, "in.csv", rows)
	d.command("Import results")
	d.press("in.csv", "enter")
	d.await("● trust", "40/40", "○ avoid", "Give it to strong")
	d.idle()
	d.press("esc")
	d.command("Advise")
	d.await("Use strong alone.")
	d.press("esc", "3")
	d.await("Too early to say whether it grew", "solves almost all")
	d.press("c")
	d.await("Compare strong with")
	d.press("enter")
	d.await("Better than weak: 100 points more on the same 40 tasks.", "only strong")
	for file, name := range map[string]string{"out.csv": "Export results", "card.html": "Export the map"} {
		d.command(name)
		d.press(file, "enter")
		d.await("Wrote", file)
		if text, err := os.ReadFile(file); !strings.Contains(string(text), "strong") {
			t.Errorf("%s lacks the results: %v", file, err)
		}
	}
	d.command("Imports")
	d.await("in.csv")
	d.press("d", "enter")
	d.await("Removed import 1, with 80 results.")
}

func TestSleepIsSuggestedOnlyAfterFailures(t *testing.T) {
	for outcome, suggested := range map[model.Outcome]bool{model.Solved: false, model.Unsolved: true} {
		d := open(t, emptyHome(t))
		d.own.Watch(queue.Request{Title: "Practice", Do: func(_ context.Context, sink model.Sink) (string, error) {
			sink(model.Event{Kind: model.BatchStarted, Total: 2})
			for i, outcome := range []model.Outcome{model.Solved, outcome} {
				sink(model.Event{Kind: model.AttemptDone, Position: i, Attempt: &model.Attempt{ID: int64(i + 1), Purpose: model.Practice, Outcome: outcome}})
			}
			return "", nil
		}})
		if d.await("2 of 2 done", "Press 1"); strings.Contains(d.screen(), "sleep on the failures") != suggested {
			t.Errorf("after a task that was %s:\n%s", outcome, d.screen())
		}
	}
}

func TestAdviceNamesAKeyAndTheCourseThatWasPractised(t *testing.T) {
	d := recording(t)
	for text, want := range map[string]string{
		"Run `school setup`.":                         "Run “Connect a model” (press m).",
		"Use `school exam --course x --student y`.":   "Use “Exam” (press t).",
		"Use `school trust --share ../lib` for that.": "Use “Share a path with this project's tests” (press :) for that.",
		"`school completion` has no other way.":       "`school completion` has no other way.",
	} {
		if got := d.own.Advise(text, model.Advice{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for kind := model.ListAll; kind <= model.RunLiveTask; kind++ {
		if text := d.own.Advise("Stuck.", model.Advice{Kind: kind}); strings.Contains(text, "school") {
			t.Errorf("advice %d names a command: %s", kind, text)
		}
	}

	d = open(t, project(t, nil))
	task := "---\nsplit: %s\n---\nFix clamp.\n-- repo/clamp.py --\n" + buggy + "-- repo/test_clamp.py --\n" + tests
	folder := t.TempDir()
	for _, split := range []string{"practice", "exam"} {
		write(t, filepath.Join(folder, split+".txtar"), fmt.Sprintf(task, split))
	}
	d.command("Import a course")
	d.press(folder, "tab", "mine", "enter")
	d.await("Imported mine")
	d.press("t", "Practice", "enter", "tab", "mine")
	d.await("‹ mine ›", "small")
	d.press("enter")
	d.await("Not solved")
	if due, err := d.app.ExamDue(t.Context(), "small"); !strings.Contains(due.Command, "--course mine") {
		t.Errorf("the exam that is advised is %q: %v", due.Command, err)
	}
	d.idle()
	d.press("z")
	d.await("1 new attempt, of which 1 failed", "Nothing has started yet")
	d.press("enter")
	d.await("1 of 1 failed", "No rule was proven")
}
