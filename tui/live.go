package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"agentschool/model"
	"agentschool/tui/internal/look"
)

// liveAttempt is one item of a batch, built up from its events.
type liveAttempt struct {
	trace
	position       int
	started, ended time.Time
	skipped        string // why the task was not attempted
	settled        string // what the user did with the work
}

func newLiveAttempt(e model.Event) *liveAttempt {
	return &liveAttempt{trace: trace{task: e.Task, student: e.Student}, position: e.Position, started: time.Now()}
}

func (a *liveAttempt) observe(e model.Event) {
	switch e.Kind {
	case model.StepStarted:
		a.student, *a.stage(e.Step) = e.Student, stage{step: e.Step}
		if a.statement == "" || e.Step.Phase == model.WorkPhase { // whose statement has the hint
			a.statement = e.Text
		}
	case model.StepText:
		a.stage(e.Step).write(e.Text)
	case model.StepFinished:
		*a.stage(e.Step) = stage{step: e.Step, output: e.Output}
	case model.PassedUp:
		a.passedBy = append(a.passedBy, e.Student)
	case model.PhaseDone:
		a.stages, a.passedBy = nil, nil
	case model.AttemptDone:
		a.attempt, a.ending = e.Attempt, drawing{}
		a.stop()
	case model.TaskSkipped:
		a.skipped = e.Text
		a.stop()
	}
}

func (a *liveAttempt) running() bool { return a.ended.IsZero() }

// stop ends the attempt's clock, and drops the stages that will never finish.
func (a *liveAttempt) stop() {
	if a.running() {
		a.ended = time.Now()
		a.stages = slices.DeleteFunc(a.stages, (*stage).running)
	}
}

// state is the attempt's outcome, or else its stage.
func (a *liveAttempt) state() string {
	switch {
	case a.attempt != nil:
		return string(a.attempt.Outcome)
	case a.skipped != "":
		return "skipped"
	case !a.running():
		return "stopped"
	case len(a.stages) == 0:
		return "starting"
	}
	at := slices.IndexFunc(a.stages, (*stage).running)
	if at < 0 {
		at = len(a.stages) - 1
	}
	step := a.stages[at].step
	if step.Try > 1 {
		return fmt.Sprintf("%s #%d", step.Phase, step.Try)
	}
	return string(step.Phase)
}

func (a *liveAttempt) row(width int) string {
	mark, style, elapsed := "-", look.Faint, a.ended.Sub(a.started)
	switch {
	case a.attempt != nil:
		if mark, style = outcomeLook(a.attempt.Outcome); a.attempt.Outcome == model.Solved && len(a.attempt.Flags) > 0 {
			mark, style = "!", look.Warn
		}
	case a.running():
		mark, style, elapsed = "•", look.Accent, time.Since(a.started)
	}
	return style(mark) + " " + look.Plain.Cell(a.task, width-18) + " " + style.Cell(cmp.Or(a.settled, a.state()), 9) +
		look.Faint(fmt.Sprintf("%6s", look.Duration(elapsed)))
}

func (a *liveAttempt) detail(width int) string {
	if a.skipped != "" {
		return look.Bold.Line(a.task) + "\n" + look.Plain.Block("Skipped: "+a.skipped, 0, width)
	}
	return a.view(width)
}
