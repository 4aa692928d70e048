// Package replay turns a recording's stored records back into the events that they once were, at a pace that can be followed.
// It invents no text and no result: only the timing is its own.
package replay

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"agentschool/internal/app/records"
	"agentschool/model"
	"agentschool/scoring/growth"
)

// Clock paces a replay, and can be paused from any goroutine.
type Clock struct{ Paused atomic.Bool }

// tick is the time between two chunks of a reply.
const tick = 50 * time.Millisecond

// Wait lets some time pass, not counting any pause.
func (c *Clock) Wait(ctx context.Context, d time.Duration) error {
	for d > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(tick):
		}
		if !c.Paused.Load() {
			d -= tick
		}
	}
	return nil
}

// Turn replays one attempt.
func (c *Clock) Turn(ctx context.Context, turn records.Turn, sink model.Sink) error {
	emit := func(e model.Event) {
		e.Task, e.Student = turn.Attempt.TaskInfo.ID, turn.Attempt.Student
		sink(e)
	}
	for _, r := range turn.Records {
		emit(model.Event{Kind: model.StepStarted, Step: r.Step})
		took := min(r.Output.Elapsed, 1200*time.Millisecond)
		if w := r.Output.Work; w != nil {
			for _, call := range model.ToolCalls(w.Turns) {
				emit(model.Event{Kind: model.ToolCalled, Step: r.Step, Call: &call})
				_ = c.Wait(ctx, 400*time.Millisecond) // the next wait reports a stop
			}
			c.stream(ctx, w.Reply, func(text string) { emit(model.Event{Kind: model.StepText, Step: r.Step, Text: text}) })
		}
		if err := c.Wait(ctx, took+tick); err != nil {
			return err
		}
		emit(model.Event{Kind: model.StepFinished, Step: r.Step, Output: &r.Output})
	}
	emit(model.Event{Kind: model.AttemptDone, Attempt: &turn.Attempt})
	return nil
}

// stream gives a text in chunks, within about three seconds.
func (c *Clock) stream(ctx context.Context, text string, write func(string)) {
	runes := []rune(text)
	for chunk := range slices.Chunk(runes, max(len(runes)/60, 5)) {
		if write(string(chunk)); c.Wait(ctx, tick) != nil {
			return
		}
	}
}

// Sleep replays a sleep. trials holds the pairs that its trials counted.
func (c *Clock) Sleep(ctx context.Context, slept model.Sleep, trials []model.RuleTrial, sink model.Sink) (err error) {
	emit := func(e model.Event, then time.Duration) {
		if e.Student = slept.Student; err == nil {
			sink(e)
			err = c.Wait(ctx, then)
		}
	}
	for _, stage := range []model.SleepStage{model.Analysing, model.Clustering, model.Phrasing} {
		emit(model.Event{Kind: model.SleepProgress, Stage: stage}, 800*time.Millisecond)
	}
	summary := slept
	summary.Trials, summary.Finished = nil, false
	emit(model.Event{Kind: model.SleepSummarised, Sleep: &summary}, 0)
	emit(model.Event{Kind: model.SleepProgress, Stage: model.Trying}, time.Second)
	for _, final := range slept.Trials {
		if at := slices.IndexFunc(trials, func(t model.RuleTrial) bool { return t.ID == final.Trial }); at >= 0 {
			tally, bets := model.PairTally{}, growth.NewBets()
			for _, pair := range trials[at].Pairs[:min(final.Pairs, len(trials[at].Pairs))] {
				tally = tally.Add(pair)
				bets.Add(pair.Gain())
				sofar := final
				sofar.Verdict, sofar.PairTally, sofar.EValue = model.Undecided, tally, trials[at].Carried*bets.Value()
				emit(model.Event{Kind: model.Notice, Trial: &sofar}, 2*tick)
			}
		}
		emit(model.Event{Kind: model.Notice, Trial: &final}, time.Second)
	}
	emit(model.Event{Kind: model.SleepEnded, Sleep: &slept}, 0)
	return err
}
