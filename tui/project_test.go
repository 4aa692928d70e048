package tui

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"agentschool/internal/app/core"
	"agentschool/internal/app/runs"
	"agentschool/model"
)

func (d driver) called(want ...string) {
	d.Helper()
	if !slices.Equal(d.fake.calls, want) {
		d.Fatalf("called %q, want %q", d.fake.calls, want)
	}
}

func (d driver) ask(q model.Question) chan bool {
	answer := make(chan bool, 1)
	q.Answer = answer
	d.emit(model.Event{Kind: model.Asked, Task: "wrap", Question: &q})
	return answer
}

func TestALiveTaskIsTypedOrReadFromAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "issue.md")
	if err := os.WriteFile(file, []byte("from\r\nthe file"), 0o600); err != nil {
		t.Fatal(err)
	}
	for typed, text := range map[string]string{"fix wrap": "fix wrap", file: "from\nthe file"} {
		drive(t, &fake{}, func(d driver) {
			d.press("l")
			d.paste(typed)
			d.press("tab tab b tab p tab")
			d.paste("fits a line, edges")
			d.press("tab tab tab j enter")
			want := []runs.LiveRun{{RunOptions: core.RunOptions{Student: "baseline", Critics: []string{"junior"}},
				Text: text, Action: model.MakePlan, Tests: []string{"fits a line", "edges"}, ApproveTest: true}}
			if !reflect.DeepEqual(d.fake.live, want) {
				d.Errorf("ran %+v", d.fake.live)
			}
		})
	}
}

func TestQuestionsQueueAndTakeNoKeysOutOfSight(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.press("s 9")
		first := d.ask(model.Question{Text: "Is this right?", Detail: "func TestWrap\x1b[2J"})
		second := d.ask(model.Question{Text: "Your turn", Edit: []string{"/copy/wrap.go"}})
		d.press("y")
		d.sees("The run waits for you")
		d.press("2 enter")
		d.sees("Is this right?", "func TestWrap", "1 more waiting", "Answer with y or n")
		d.press("y y")
		d.sees("Your turn", "wrap.go")
		if !<-first || len(second) > 0 || d.press("e") == nil {
			d.Fatal("want a yes, and then the editor")
		}
		d.root.session.edited(d.root.session.question(), errors.New("exit status 1"))
		if <-second {
			d.Error("an editor that failed was taken for a yes")
		}
		d.ask(model.Question{Text: "And this?"})
		d.press("x")
		d.misses("And this?")
		d.press("c")
		d.ask(model.Question{Text: "And this?"})
		if _, ok := d.press("q")().(tea.QuitMsg); !ok {
			d.Error("did not quit")
		}
	})
}

func TestApplyUndoAndKeep(t *testing.T) {
	drive(t, &fake{concern: "the gate rejected attempt 7"}, func(d driver) {
		d.press("9 a")
		d.sees("Select a finished fix")
		d.press("2 s")
		a := model.Attempt{ID: 7, Purpose: model.Live, Outcome: model.Unsolved, Gate: model.Reject}
		d.emit(model.Event{Kind: model.AttemptDone, Attempt: &a})
		d.press("K")
		d.sees("Only a fix that a test proves")
		d.press("a")
		d.sees("Apply attempt 7 anyway?", "the gate rejected")
		d.press("esc")
		d.called("[apply 7 false]")
		d.press("a enter")
		d.sees("Applied attempt 7 in /project: wrap.go")
		a.Outcome, a.Gate, d.fake.concern = model.Solved, model.Suggest, ""
		d.press("a u K m y enter")
		d.called("[apply 7 false]", "[apply 7 false]", "[confirm 7]", "[apply 7 false]", "[undo 7]", "[keep 7 my]")
	})
}

func TestALiveAttemptShowsItsStagesAndCaveats(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.resize(120, 45)
		d.press("s")
		for step, output := range map[model.Step]model.Output{
			{Phase: model.SurveyPhase}:                  {Checks: &model.Checks{All: model.Expected{Guards: []string{"TestFits"}}}},
			{Phase: model.ApprovePhase, Part: "test-1"}: {Approved: new(false)},
			{Try: 1, Phase: model.GradePhase}:           {Grade: &model.Grade{Score: 100, Passed: true, Unproven: true}},
		} {
			d.emit(model.Event{Kind: model.StepFinished, Step: step, Output: &output})
		}
		d.emit(model.Event{Kind: model.AttemptDone, Attempt: &model.Attempt{TaskInfo: model.TaskInfo{Marks: []model.Mark{model.OpenBook}}}})
		d.sees("none: all 1 tests pass", "✗ approve", "! grade", "No score", "open-book: ")
		d.misses("Score 100")
	})
}

func TestLibraryMakesEditsAndExports(t *testing.T) {
	drive(t, &fake{block: blocking("mine")}, func(d driver) {
		d.press("8 h o l d enter b")
		d.sees("1 kept · trying commits", "25%", "A course is being made")
		d.release("mine")
		d.sees("> old", "3 tasks added to old", "2 dropped: no target", "1 marked vague")
		d.press("b tab 5 enter")
		d.sees("0 tasks added", "9 dropped: no test caught it")
		d.press("g e enter")
		d.sees("give a domain")
		d.press("c l tab tab 4 tab q enter")
		d.sees("clamp: numbers, level 4, quiz. 1 sibling moved")
		d.press("w o u t enter")
		d.called("[mutate 5]", "[edit starter clamp { 4 quiz}]", "[export starter out false]")
	})
}

func TestAnAttemptThatEndsIsShownFromItsOutcome(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.press("s")
		d.emit(streamed(0, "wrap", strings.Repeat("words\n", 99)))
		d.misses("by ")
		d.finishAttempt()
		d.sees("rating 37")
	})
}
