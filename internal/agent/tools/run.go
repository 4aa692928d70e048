package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"agentschool/internal/host/secret"
	"agentschool/model"
	"agentschool/scoring"
)

const (
	commandTimeout = 2 * time.Minute
	// maxOutput is less than a file gets, since most of a long output is noise.
	maxOutput = 8 << 10
)

func (b *Box) run(ctx context.Context, args arguments) (string, error) {
	ws := b.tree()
	withheld := model.Files{}
	for _, name := range ws.Paths() {
		if secret.Path(name) { // a command could print it in a form that is not recognised
			withheld[name] = model.File{Deleted: true}
		}
	}
	ws = ws.With(withheld)
	// Folders outside the checkout are dependencies. Ignored files inside it were shared with the tests, not with a model.
	ws.Shared = slices.DeleteFunc(slices.Clone(ws.Shared), func(name string) bool { return strings.HasPrefix(name, ws.Checkout+"/") })
	top := "."
	for dir := path.Clean(ws.Dir); dir != "." && dir != "/"; dir = path.Dir(dir) {
		top = path.Join(top, "..")
	}
	job := model.Job{
		Workspace: ws, Toolchain: cmp.Or(b.task.Language, scoring.Language(ws.Paths())), Env: []string{"CI=true"}, HideReleased: true,
		Argv: []string{"sh", "-c", `cd "$1" && exec sh -c "$2" 2>&1`, "sh", top, args["command"]}, Timeout: max(commandTimeout, b.timeout),
	}
	for _, suite := range b.task.Checks.Suites {
		job.Programs = append(job.Programs, suite.Programs...)
	}
	if !slices.Contains(model.Languages(), job.Toolchain) {
		job.Toolchain = ""
	}
	result, err := b.kit.Sandbox.Run(ctx, job)
	if errors.Is(err, model.ErrNoToolchain) { // the command may not need one
		job.Toolchain = ""
		result, err = b.kit.Sandbox.Run(ctx, job)
	}
	if err != nil {
		return "", errors.New("commands cannot be run here") // err may name host paths
	}
	output := strings.TrimRight(string(result.Stdout)+string(result.Stderr), "\n")
	ending := fmt.Sprint("Exit status ", result.ExitCode)
	if result.Limit != "" {
		ending = fmt.Sprintf("Stopped at its %s limit", result.Limit)
	}
	return strings.TrimLeft(clip(b.hide(output), maxOutput)+"\n"+ending, "\n"), nil
}

func (b *Box) test(ctx context.Context, _ arguments) (string, error) {
	run := b.kit.Grader.Grade
	if b.task.Checks.Goal != "" { // the work's own edits to tests count
		run = b.kit.Grader.FinalForGoal
	}
	grade, err := run(ctx, b.start, b.task, b.Work, b.timeout)
	switch {
	case err != nil:
		return "", errors.New("the tests cannot be run here")
	case !grade.Passed:
		return cmp.Or(grade.Feedback, "The tests fail."), nil
	}
	return "The tests pass.", nil
}
