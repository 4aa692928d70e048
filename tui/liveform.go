package tui

import (
	"context"
	"errors"
	"os"
	"strings"

	"agentschool/internal/app"
	"agentschool/internal/textfile"
	"agentschool/model"
	"agentschool/tui/internal/widget"
)

func (f *runForm) makeLiveForm() {
	text := &widget.Field{Label: "Task", Hint: "what is to be done, or the path of a file that says it"}
	tests := &widget.Field{Label: "Tests", Hint: "tests that must pass, between commas; empty for all that fail"}
	action := choiceField("Action",
		widget.Choice{Value: model.Fix, Note: "change the code"},
		widget.Choice{Value: model.Explain, Note: "answer a question about the code"},
		widget.Choice{Value: model.MakePlan, Note: "turn a goal into steps"})
	approve := choiceField("Approve",
		widget.Choice{Value: yes, Note: "if no test fails, show me the one that the teacher writes"},
		widget.Choice{Value: no, Note: "use the teacher's test unread, marked as model-written"})
	escalate := choiceField("Escalate",
		widget.Choice{Value: yes, Note: "it may go up the student's ladder, and then to you"},
		widget.Choice{Value: no, Note: "it stays with the student"})
	f.live = &widget.Form{
		Title: "New task in this project", Intro: "The student works on a snapshot. Your files change only when you apply the result.",
		Fields: []*widget.Field{text, &f.student, action, tests, approve, &f.tries, &f.critic, &f.critics, &f.budget, escalate},
		Submit: func() (err error) {
			run := app.LiveRun{Text: text.Value(), Action: action.Value(), ApproveTest: approve.Value() == yes, NoEscalate: escalate.Value() == no}
			if run.Text == "" {
				return errors.New(`say what is to be done, as in "fix the off-by-one in the parser"`)
			}
			if run.Crew, err = f.crew(); err != nil {
				return err
			}
			for test := range strings.SplitSeq(tests.Value(), ",") {
				if test = strings.TrimSpace(test); test != "" {
					run.Tests = append(run.Tests, test)
				}
			}
			f.runLive(run, pathIn(text))
			return nil
		},
	}
}

// runLive starts a live task, whose text is that of the file at path if there is one.
func (f *runForm) runLive(run app.LiveRun, path string) {
	f.session.watch(batch{run.Student + " on your project", func(ctx context.Context, sink model.Sink) error {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if run.Text, err = textfile.Read(path); err != nil {
				return err
			}
		}
		return f.backend.RunLive(ctx, run, sink)
	}})
	f.started()
}
