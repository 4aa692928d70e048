package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/runs"
	"agentschool/internal/host/editor"
	"agentschool/internal/loop/batch"
	"agentschool/internal/report/words"
	"agentschool/model"
)

// watcher prints a batch's events as plain text or JSON.
type watcher struct {
	out *output
	*runs.Tally
}

func newWatcher(out *output) *watcher { return &watcher{out, runs.NewTally()} }

// show prints each stage as it starts and each attempt as it is stored.
func (w *watcher) show(e model.Event) {
	w.Observe(e)
	switch e.Kind {
	case model.Notice:
		w.out.note("%s", withAdvice(e.Text, e.Advice))
	case model.StepStarted:
		if doing := stage(e); doing != "" {
			w.progress(e, "%s", doing)
		}
	case model.ToolCalled:
		w.progress(e, "  %s", words.ToolCall(*e.Call).Text)
	case model.StepFinished:
		if work := e.Output.Work; work != nil && len(work.Disallowed) > 0 {
			w.progress(e, "refused, as it may not change: %s", strings.Join(work.Disallowed, ", "))
		}
		if e.Step.Phase == model.SurveyPhase && e.Output.Checks != nil {
			w.progress(e, "targets: %s", linesText(words.Targets(*e.Output.Checks)))
		}
		if grade := e.Output.Grade; grade != nil {
			for _, breach := range grade.Breaches() {
				w.progress(e, "%s", breach)
			}
		}
		if route := e.Output.Route; route != nil && (route.To != "" || route.Confidence != nil || route.Explored || route.Capped) {
			w.progress(e, "%s: %s", e.Student, route)
		}
	case model.PassedUp:
		if e.Attempt != nil {
			w.line(*e.Attempt)
		}
	case model.TaskSkipped:
		w.progress(e, "skipped: %s", e.Text)
	case model.AttemptDone, model.PhaseDone:
		w.line(*e.Attempt)
	}
}

func (w *watcher) progress(e model.Event, format string, args ...any) {
	w.out.note("[%d/%d] %s: %s", e.Position+1, e.Total, e.Task, fmt.Sprintf(format, args...))
}

// inOrder returns a sink that writes one line for every item, in the items' order.
func (w *watcher) inOrder() model.Sink {
	ordered := batch.NewInOrder(func(e model.Event) {
		w.Observe(e)
		if e.Kind == model.AttemptDone {
			w.line(*e.Attempt)
			return
		}
		w.out.result(model.Attempt{
			TaskInfo: model.TaskInfo{ID: e.Task}, Student: e.Student, Outcome: model.Ungraded,
			Verdict: model.NoVerdict, Gate: model.Suggest, Flags: []string{}, Feedback: e.Text,
		}, "ungraded  %s by %s: %s", e.Task, e.Student, e.Text)
	})
	return func(e model.Event) {
		switch e.Kind {
		case model.Notice:
			w.out.note("%s", withAdvice(e.Text, e.Advice))
		case model.AttemptDone, model.TaskSkipped:
			ordered.Put(e.Position, e)
		}
	}
}

func stage(e model.Event) string {
	switch e.Step.Phase {
	case model.ValidatePhase:
		return "validating the task"
	case model.SurveyPhase:
		return "running the tests as they stand"
	case model.LocatePhase:
		return "finding the code that the failing tests run"
	case model.SearchPhase:
		return "baseline is trying small edits first"
	case model.TestPhase:
		return "the teacher is writing a test"
	case model.AskPhase:
		return "asking " + e.Student + " whether it can solve this"
	case model.WorkPhase:
		return fmt.Sprintf("%s is on try %d", e.Student, e.Step.Try)
	case model.ReviewPhase:
		return e.Step.Part + " is reviewing"
	}
	return ""
}

func (w *watcher) line(a model.Attempt) {
	why := cmp.Or(words.Caveat(a), a.Signature)
	if a.Outcome == model.Ungraded {
		why = a.Feedback
		if a.Has(model.ModelWritten) {
			why, _, _ = strings.Cut(why, "\n") // the test's output follows
		}
	}
	if why != "" {
		why = "  (" + why + ")"
	}
	for _, flag := range a.Flags {
		why += "\n      flagged " + flag
	}
	for _, mark := range a.Marks {
		why += "  [" + string(mark) + "]"
	}
	if a.Has(model.SuspectedFake) {
		why += fmt.Sprintf("\n      read it with `school show %d`, then run `school decide %[1]d honest` or `school decide %[1]d faked`", a.ID)
	}
	if !a.Graded() && a.Has(model.ModelWritten) && a.Purpose == model.Live {
		why += fmt.Sprintf("\n      read the test with `school show %d`; `school regrade %[1]d` lets you correct it and grades the work again", a.ID)
	}
	w.out.result(a, "#%-4d %-8s  score %3s  %s by %s%s", a.ID, a.Outcome, number(a.Score), a.TaskInfo.ID, a.Student, why)
}

// finish sums up a batch that ended with err.
func (w *watcher) finish(err error) error {
	if w.Attempts == 0 {
		if err == nil {
			return errors.New("no task could be attempted; the reasons are above")
		}
		return err
	}
	parts := []string{fmt.Sprintf("%d of %d solved", w.Outcomes[model.Solved], w.Attempts)}
	for _, outcome := range []model.Outcome{model.Declined, model.Unusable, model.Ungraded} {
		if n := w.Outcomes[outcome]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	if w.Skipped > 0 {
		parts = append(parts, fmt.Sprintf("%d skipped", w.Skipped))
	}
	w.out.note("%s. See one with `school show %d`.", strings.Join(parts, ", "), w.Last)
	return err
}

// finishLive is finish for live work, which fails unless every task was accepted.
func (w *watcher) finishLive(err error) error {
	if err := w.finish(err); err != nil {
		return err
	}
	if w.Patch != nil && len(w.Patch.Flags) > 0 {
		w.out.note("Attempt %d was flagged, so its pass may be faked. Read it with `school show %[1]d` before you apply it.", w.Patch.ID)
	} else if w.Patch != nil {
		w.out.note("%s\n`school apply %d` writes that attempt into your files.", words.Decision(*w.Patch, words.Uncounted).Text, w.Patch.ID)
	}
	return w.CheckLive()
}

// ask reads one line from standard input, and gives up on Ctrl+C.
func (c *cli) ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(c.out.stderr, question)
	if c.stdin == nil {
		c.stdin = bufio.NewReader(os.Stdin)
	}
	var line string
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = c.stdin.ReadString('\n')
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-read:
		if err != nil && line == "" {
			return "", core.Usagef("no answer was given, so nothing was changed")
		}
		return strings.TrimSpace(line), nil
	}
}

// attended returns a sink that asks the user each question, and passes every other event to next.
func (c *cli) attended(ctx context.Context, next model.Sink) model.Sink {
	return func(e model.Event) {
		if e.Kind != model.Asked {
			next(e)
			return
		}
		q := e.Question
		if q.Detail != "" {
			c.out.note("\n%s\n", q.Detail)
		}
		if len(q.Edit) == 0 {
			q.Answer <- c.confirm(ctx, q.Text)
			return
		}
		c.out.note("%s", q.Text)
		q.Answer <- runEditor(q.Dir, q.Edit...) == nil
	}
}

func runEditor(dir string, files ...string) error {
	cmd := editor.Command(dir, files...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr // standard output is for results
	return cmd.Run()
}

// confirm asks a yes-or-no question. No answer means no.
func (c *cli) confirm(ctx context.Context, question string) bool {
	answer, _ := c.ask(ctx, question+" [y/N] ")
	return strings.HasPrefix(strings.ToLower(answer), "y")
}
