package tui

import (
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"agentschool/model"
)

func TestATaskIsHintedAppliedUndoneAndFoundAfterARestart(t *testing.T) {
	home := project(t, nil)
	d := open(t, home)
	d.give()
	d.await("Do not apply: the tests fail.", "It returned the wrong bound.", "+         return lo")
	d.misses("**wrong**", "```", "gate", "score")
	if strings.Contains(d.View().Content, "owned") {
		t.Error("a model's control sequence reached the terminal")
	}
	d.idle()
	d.press("1")
	d.await("Stuck", "clamp is wrong for large n")
	d.press("enter")
	d.await("[2 Work]")
	d.press("i", "Return the upper bound.", "enter")
	d.await("You · hint", "try 1 ✗ ── your hint ── try 2 ✓", "① line 5 · Nothing stops lo", "one doubt is open", "before  try 1")
	d.misses(`"verdict"`)
	d.idle()

	d.press("a")
	if d.await("Apply it with 1 open doubt?"); d.fixed() {
		t.Fatal("it was applied before the user had agreed")
	}
	d.press("enter")
	if d.await("Applied: the change is in your files."); !d.fixed() {
		t.Fatal("the file was not changed")
	}
	d.command("Escalations")
	d.await("since been solved.")
	d.misses("waits in your queue", "It waits for you")
	d.shut()

	d = open(t, home)
	d.press("2")
	d.await("You · hint", "Return the upper bound.", "small · try 1", "small · try 2", "Applied")
	d.press("u")
	if d.await("Dropped"); d.fixed() {
		t.Error("undo left the change in the file")
	}
	d.press("u")
	d.await("Read it first")
	d.idle()
	d.press("p")
	d.await("Pass it up to")
	d.press("large", "enter")
	d.await("large · try 3")
	d.idle()
	d.press("d")
	d.await("Dropped")
	d.press("1")
	d.await("Needs you", "solved 1 of 1") // by large, so Home has been read since
	d.misses("Stuck", "Read it first", "Your decision")
	d.command("Plans")
	d.await("Audit: clean")
}

func TestWhatIsTypedWhileTheStudentWorksGoesInNext(t *testing.T) {
	hold := make(chan struct{})
	d := open(t, project(t, hold))
	d.give()
	d.await("small is writing")
	if regexp.MustCompile(`\d%`).MatchString(d.screen()) {
		t.Errorf("a single task has stages, and no percentage:\n%s", d.screen())
	}
	d.press("i", "Return the upper bound.", "enter")
	d.await("goes in at the next try")
	close(hold)
	d.await("your hint ── try 2 ✓", "Read it first")
	if scenes, err := d.app.Highlights(t.Context()); len(scenes) != 1 || len(scenes[0].Turns) != 2 || scenes[0].Turns[1].Said != "Return the upper bound." {
		t.Errorf("a demo would replay %d conversations, and not this one with its hint: %v", len(scenes), err)
	}
}

func TestStoppingAndQuittingAskAndTheWorkIsFoundAgain(t *testing.T) {
	hold := make(chan struct{})
	home := project(t, hold)
	d := open(t, home)
	d.give()
	d.await("small is writing")
	for key, question := range map[string]string{"q": quitTitle, "ctrl+c": quitTitle, "x": "Stop this?"} {
		d.press(key)
		d.await(question)
		if d.press("esc"); d.leaving > 0 || d.own.Queue.Runs[0].Job.Cancelled {
			t.Fatalf("%s ended the work without asking", key)
		}
	}
	d.press("x", "enter")
	d.await("Press space to continue")
	d.press("1")
	d.await("‖ Stopped", "clamp is wrong for large n")
	d.press("space")
	d.await("small is writing")
	if d.press("q", "enter"); d.leaving == 0 {
		t.Fatal("it did not quit")
	}
	d.shut()

	close(hold)
	d = open(t, home)
	d.await("‖ Stopped")
	d.press("enter")
	if d.await("continue all of it", "Students are given 0 rules"); len(d.own.Queue.Runs) > 0 {
		t.Fatal("waking resumed a run unasked")
	}
	d.press("enter")
	d.await("1 of 1 done")
}

func TestAReviewIsShownInWork(t *testing.T) {
	d := open(t, project(t, nil))
	write(t, "clamp.py", strings.Replace(buggy, "return 0", "return hi", 1))
	d.command("Review my change")
	d.press("enter")
	d.await("Review of your change", "Nothing was seen to fail.", "Nothing stops lo")
	d.misses("Say to")
	d.command("verdicts")
	d.await("objects", "Nothing stops lo")
	d.press("/", "pass")
	d.await("‹ pass ›")
	d.press("tab", "tab", "judge", "enter")
	d.await("No verdict matches")
}

func TestATaskThatCannotBeginComesBack(t *testing.T) {
	d := open(t, project(t, nil))
	d.press("n", "/tries none", "enter")
	d.await("is not a whole number", "/tries none")
	d.own.editor().Set("")
	d.Update(tea.PasteMsg{Content: "fix clamp\r\nfor large n\n/student nobody"})
	d.press("enter")
	d.await("It could not go on")
	d.press("1")
	d.await("› fix clamp", "  for large n", "/student nobody")
}

func TestFilesAreCompletedAndTextsRecalled(t *testing.T) {
	d := open(t, project(t, nil))
	d.press("n")
	d.until("the files", func() bool { return len(d.own.editor().Complete("@")) > 0 })
	d.press("fix @test_", "tab", "ctrl+j", "/student baseline", "enter")
	d.await("[2 Work]", "fix test_clamp.py")
	d.press("n", "up")
	d.await("› fix @test_clamp.py")
}

func TestALaterTurnReplacesTheChangeThatWasApplied(t *testing.T) {
	d := open(t, project(t, nil))
	d.give()
	d.await("Do not apply")
	d.idle()
	d.press("a")
	d.await("Apply it anyway?")
	d.press("enter")
	d.await("Applied")
	d.press("i", "Return the upper bound.", "enter")
	d.await("Read it first")
	d.idle()
	d.press("a")
	d.await("taken out first")
	d.press("enter")
	if d.await("Applied"); !d.fixed() {
		t.Error("the later change is not in the file")
	}
}

func TestAHintReachesTheNextTryOfTheSameAttempt(t *testing.T) {
	hold := make(chan struct{})
	d := open(t, project(t, hold))
	d.press("n", "/tries 2", "enter", "esc")
	d.give()
	d.await("small is writing")
	d.press("i", "Return the upper bound.", "enter")
	d.await("goes in at the next try")
	close(hold)
	d.await("You · hint", "try 2 ✓", "Read it first")
	d.idle()
	attempts, err := d.app.Attempts(t.Context(), model.AttemptFilter{Student: "small"})
	if err != nil || len(attempts) != 1 || attempts[0].Tries != 2 || !attempts[0].Has(model.Hinted) {
		t.Errorf("want one hinted attempt of two tries, and got %+v, %v", attempts, err)
	}
}
