package tui

import (
	"errors"
	"testing"

	"agentschool/model"
)

func TestSetupAsksBeforePullingAndShowsProgress(t *testing.T) {
	drive(t, &fake{firstRun: true, block: blocking("accept")}, func(d driver) {
		d.sees("Found: Ollama with no models")
		d.press("m")
		d.sees("> Pull a pair", "Ollama with no models", "Keep it running")
		d.press("enter")
		d.sees("will download small and other")
		d.press("enter")
		d.sees("pulling small", "████░", "25%")
		d.press("x")
		d.sees("Cancelled")
		d.press("j enter")
		d.release("accept")
		d.sees("[1 Overview]", "Saved: baseline")
		if len(d.fake.accepted) != 1 {
			d.Errorf("accepted %v", d.fake.accepted)
		}
	})
}

func TestEmptyStatesNameTheNextStep(t *testing.T) {
	drive(t, &fake{empty: true, block: blocking("attempts")}, func(d driver) {
		d.sees("Nothing has run", "n  Pick a student")
		d.press("9")
		d.sees("Loading the attempts")
		d.release("attempts")
		d.sees("No attempts yet", "Press 2")
		d.fake.err = errors.New("the disk is full")
		d.press("r")
		d.sees("Could not read the attempts", "the disk is full", "Press r")
		d.fake.err, d.fake.empty = nil, false
		d.press("r / z z enter")
		d.sees(`Nothing matches "zz"`, "Press esc")
		d.press("3")
		d.sees("Too few tasks")
		d.press("j j")
		d.sees("not a model", "No graded attempts yet")
		d.fake.empty = true
		d.press("6 z")
		d.sees("No sleep yet", "no practice attempts")
	})
}

func TestAttemptsFilterAndOpen(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.press("9 / u n g r enter")
		d.misses("wrap")
		d.press("enter")
		d.sees("clamp by junior", "! ungraded", "the grade failed")
		d.misses("score")
		d.press("G")
		d.misses("clamp by junior")
		d.press("esc esc")
		d.sees("wrap", ">      2 ! clamp")
	})
}

func TestLibrary(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.press("8 c")
		d.sees("✗ clamp", "the reference fails", "flaky: TestLuck", "0 valid, 1 invalid")
		d.press("left")
		d.sees("python: not found", "install it", "No server was called")
		d.press("d")
		if d.fake.online != 1 {
			d.Errorf("doctor called servers %d times, want once", d.fake.online)
		}
		d.press("right")
		d.fake.err = errors.New("no such folder")
		d.press("i")
		d.paste("my tasks")
		d.press("enter")
		d.sees("give both")
		d.press("tab m i n e enter")
		d.sees("✗ no such folder")
		d.fake.err = nil
		d.press("i")
		d.sees("my tasks", "mine")
		d.press("enter")
		d.sees("> mine", "3 tasks added")
		d.press("a")
		d.paste("answers.jsonl")
		d.press("enter")
		d.sees("[2 Session]", "answers.jsonl on mine")
		if g := d.fake.graded; len(g) != 1 || g[0].Course != "mine" || g[0].Path != "answers.jsonl" {
			d.Errorf("graded %+v", g)
		}
	})
}

func TestEveryViewFitsAndHoldsNoControlSequence(t *testing.T) {
	drive(t, &fake{firstRun: true, noise: noise}, func(d driver) {
		check, tour := d.fits, d.tour
		tour("j m j k enter enter 2 n tab tab tab right tab enter")
		d.emit(model.Event{Kind: model.Notice, Text: noise}, streamed(0, noise, noise))
		check("streaming")
		d.finishAttempt()
		tour("enter G esc 9 enter G esc / w enter 3 4 j enter G esc f esc right 8 c enter esc right G right right d right i")
		d.paste(noise)
		tour("tab esc ? G esc g e tab tab right enter w a enter h enter b esc")
		tour("7 a esc i esc d esc j enter G esc e right esc j")
		tour("6 enter G esc j a esc d esc G Z right enter")
		d.dream(progressed(model.Trying, 1, 2, noise), model.Event{Kind: model.Notice, Text: noise})
		check("sleeping")
		tour("x enter G esc s w enter enter esc esc e enter")
		d.root.session.job.Cancel()
		d.idle()
		tour("w")
		d.fake.err = errors.New(noise)
		tour("9 6 z")
	})
}
