package sleep

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"agentschool/internal/code/edit"
	"agentschool/internal/text/plain"
	"agentschool/model"
)

const (
	// rounds is how many fixes the janitor may offer for one attempt.
	rounds = 3
	// shownWhole is the largest work, in bytes, that is shown as whole files. Larger work is shown as a diff.
	shownWhole = 4000
)

// errUnrunnable marks work that cannot be graded here, because its tree, a toolchain or a sandbox is missing.
var errUnrunnable = errors.New("the work cannot be run")

func (n *session) open(ctx context.Context, task model.Task) (model.Workspace, error) {
	ws, err := n.Trees.Open(ctx, task.Tree)
	return ws, unrunnable(ctx, err)
}

// grade runs all of a task's tests. The result is cached for later sleeps.
func (n *session) grade(ctx context.Context, task model.Task, work model.Files) (model.Grade, error) {
	return once(ctx, n, []any{"grade", task, work}, func() (model.Grade, error) {
		g, err := n.Grade(ctx, task, work)
		g.Tests = nil
		return g, unrunnable(ctx, err)
	})
}

func unrunnable(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w", errUnrunnable, err)
}

// proveCause has the janitor name a failure's cause, and prove it with a minimal fix that passes.
func (n *session) proveCause(ctx context.Context, t *Trace) (*Cause, error) {
	start, err := n.open(ctx, t.Task)
	if err != nil {
		return nil, err
	}
	try := t.Tries[0]
	// Check that the failure repeats. Otherwise any edit would appear to fix it.
	failure, passed, err := n.retry(ctx, t.Task, try.Work.Files)
	if err != nil || passed {
		return nil, err
	}
	guide, err := passingWork(ctx, n.Store, t.Task)
	if err != nil {
		return nil, err
	}
	data := struct {
		Statement, Work, Failure, Guide string
		Lines                           int
		Earlier                         []string
	}{Statement: t.Task.Statement, Work: display(start, try.Work.Files), Failure: failure, Lines: smallFix(try.Work.Diff)}
	if text := display(start, guide); !leaks(text, t.Task) {
		data.Guide = text
	}
	for range rounds {
		reply, err := n.askAbout(ctx, &failedWork{t.Task, start, try.Work.Files}, "analyst", data, 2000)
		if err != nil {
			return nil, err
		}
		mistake := mistakeIn(reply, t.Task)
		objection, err := n.checkFix(ctx, t, start, reply, data.Lines)
		switch {
		case err != nil:
			return nil, err
		case objection == "" && mistake != "":
			return &Cause{Mistake: mistake, Basis: model.Shown, Signature: try.signature()}, nil
		case objection == "":
			objection = `Your fix passed, but no "Mistake:" line said in a few words what the code did wrong.`
		}
		data.Earlier = append(data.Earlier, objection)
	}
	return nil, nil
}

// checkFix says why the fix in a reply proves nothing, or returns "" if the fix is small and passes.
func (n *session) checkFix(ctx context.Context, t *Trace, start model.Workspace, reply string, most int) (objection string, err error) {
	work := t.Tries[0].Work.Files
	failed := start.With(work)
	fix, unread := edit.Read(reply, failed, work.Paths())
	if unread != nil {
		return fmt.Sprintf("Your fix could not be read: %v.", unread), nil
	}
	diff := edit.Diff(failed, fix)
	if added, removed := changed(diff); max(added, removed) > most {
		return fmt.Sprintf("Your fix changed %d lines, which is too many.", max(added, removed)), nil
	}
	failure, passed, err := n.retry(ctx, t.Task, work.With(fix))
	if err != nil || passed {
		return "", err
	}
	return "This fix did not pass:\n" + diff + failure, nil
}

// retry grades work, and describes its failure without revealing any hidden test.
func (n *session) retry(ctx context.Context, task model.Task, work model.Files) (failure string, passed bool, err error) {
	grade, err := n.grade(ctx, task, work)
	if err != nil || !grade.Sealed {
		return grade.Feedback, grade.Passed, err
	}
	if grade, err = n.grade(ctx, task.Blind(), work); grade.Passed {
		return "It passes the visible tests, and fails a hidden one.", false, err
	}
	return grade.Feedback, false, err
}

// smallFix is the most lines that a minimal fix may change: a third of what the student wrote, from 3 to 10.
func smallFix(diff string) int {
	written, _ := changed(diff)
	return min(max(written/3, 3), 10)
}

// changed counts the non-blank lines that a diff adds and removes.
func changed(diff string) (added, removed int) {
	for line := range strings.Lines(diff) {
		switch {
		case strings.TrimSpace(line[1:]) == "", strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
		case line[0] == '+':
			added++
		case line[0] == '-':
			removed++
		}
	}
	return added, removed
}

func display(start model.Workspace, work model.Files) string {
	if len(code(work)) > shownWhole {
		return "```diff\n" + edit.Diff(start, work) + "```"
	}
	var blocks []string
	for _, path := range work.Paths() {
		blocks = append(blocks, path+"\n```\n"+strings.TrimRight(string(work[path].Data), "\n")+"\n```")
	}
	return strings.Join(blocks, "\n")
}

// mistakeIn returns the mistake that a reply names, or "" if the name is meaningless or reveals a hidden test.
func mistakeIn(reply string, task model.Task) string {
	const fewest, most = 2, 20
	mistake := strings.TrimRight(plain.Line(field(reply, "mistake")), ". ")
	if len(gist(mistake)) < fewest || len(strings.Fields(mistake)) > most || len(mistake) > 10*most || leaks(mistake, task) {
		return ""
	}
	return mistake
}

// angles vary the prompt, so that several analyses of one trace differ even if the model is deterministic.
var angles = []string{
	"Compare the work with what the task asks.",
	"Follow the work by hand on a simple input.",
	"Follow the work by hand on an empty or extreme input.",
	"Check each name, type and call that the work uses.",
}

// cite finds a cause for work that cannot be run. Two analyses must quote the same line of the work, and
// describe a similar mistake.
func (n *session) cite(ctx context.Context, t *Trace) (*Cause, error) {
	const shortestQuote = 6
	try := t.Tries[0]
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	written := squeeze(code(try.Work.Files))
	type citation struct{ mistake, quote string }
	var earlier []citation
	for _, angle := range angles {
		data := map[string]string{"Statement": t.Task.Statement, "Diff": try.Work.Diff, "Failure": try.visible(), "Angle": angle}
		reply, err := n.ask(ctx, "cite", data, 1000)
		if err != nil {
			return nil, err
		}
		c := citation{mistakeIn(reply, t.Task), squeeze(strings.Trim(field(reply, "line"), "`+"))}
		if c.mistake == "" || len(c.quote) < shortestQuote || !strings.Contains(written, c.quote) {
			continue
		}
		for _, e := range earlier {
			if (strings.Contains(e.quote, c.quote) || strings.Contains(c.quote, e.quote)) && likeness(e.mistake, c.mistake) > 0 {
				return &Cause{Mistake: e.mistake, Basis: model.Cited, Signature: try.signature()}, nil
			}
		}
		earlier = append(earlier, c)
	}
	return nil, nil
}
