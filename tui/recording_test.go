package tui

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"agentschool/internal/app/demo"
	"agentschool/internal/config"
	"agentschool/model"
)

func TestTheRecordingPausesAndChangesNothing(t *testing.T) {
	d := open(t, emptyHome(t))
	d.await("Watch a recording")
	d.press("down", "enter")
	d.await("[2 Work]", "▸ sped up")
	d.press("space")
	d.await("‖ paused", "space play")
	d.press("space")
	d.await("is writing")
	for _, key := range []string{"n", "a", "z", "m"} {
		d.press(key)
		d.await("This is a recording")
	}
	d.command("Back up")
	d.await("This is a recording")
	d.press("q")
	if d.await("Connect a model"); d.leaving > 0 {
		t.Error("leaving the recording quit the dashboard")
	}
}

func TestATrialIsToldAsHelpedAndHurt(t *testing.T) {
	d := recording(t)
	sleeps, err := d.app.Sleeps(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	won := sleeps[0].Trials[slices.IndexFunc(sleeps[0].Trials, func(t model.TrialResult) bool { return t.Verdict == model.Won })]
	d.press("4")
	d.await(fmt.Sprintf("helped %d · hurt %d", won.Wins, won.Losses), "✓ HELPS", "proven")
	d.misses("wins", "evidence")
	d.press("enter")
	d.await("without the rule: failed", "with the rule: solved")
	d.press("esc")
	d.command("Rules")
	d.press("enter")
	d.await("Evidence", "helped on")
	d.misses("20 wins")
}

func TestASleepIsDrawnFromItsEvents(t *testing.T) {
	d := open(t, emptyHome(t))
	events := make(chan model.Event, 1)
	d.own.sleep.Play(func(ctx context.Context, sink model.Sink) error {
		for {
			select {
			case e := <-events:
				sink(e)
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}, nil)
	d.press("4")
	events <- model.Event{Kind: model.SleepProgress, Student: "small", Stage: model.Practising}
	d.await("• Practise", "· Read the work")
	events <- model.Event{Kind: model.SleepProgress, Student: "small", Stage: model.Analysing, Position: 2, Total: 9}
	d.await("• Read the work", "2 of 9", "small is asleep")
	events <- model.Event{Kind: model.SleepProgress, Student: "small", Stage: "replay"}
	d.await("• replay")
	events <- model.Event{Kind: model.Notice, Trial: &model.TrialResult{Rules: []int64{1}, Verdict: model.Undecided, PairTally: model.PairTally{Pairs: 9, Wins: 5, Losses: 1}}}
	d.await("• TRYING", "helped 5 · hurt 1 · no difference 3")
	d.press("x", "enter")
	d.await("Press space to go on")
}

func TestADroppedRuleIsRestoredWithItsWin(t *testing.T) {
	home := emptyHome(t)
	if _, err := demo.Unpack(config.PlacesUnder(home).Database()); err != nil {
		t.Fatal(err)
	}
	d := open(t, home)
	d.command("Rules")
	d.await("· in use")
	d.press("d")
	d.await("dropped by you")
	d.press("u")
	d.await("· in use", "is as it was")
	d.misses("in use, not proven", "dropped by you")
}
