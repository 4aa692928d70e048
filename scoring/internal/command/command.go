// Package command runs a project's own test command, which writes JUnit XML.
package command

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/junit"
	"agentschool/scoring/internal/run"
)

// startTime is allowed on top of the timeout.
const startTime = 2 * time.Second

var (
	program   = regexp.MustCompile(`(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*(?:(?:exec|sh|bash|python3?|node|ruby|perl|php)\s+)*([\w./-]+)`)
	usesMake  = regexp.MustCompile(`\bg?make\b`)
	exception = regexp.MustCompile(`\b[A-Z]\w*(?:Error|Exception)\b`)
)

// Runs reports whether the file is a script or a makefile that the command runs.
func Runs(command, file string) bool {
	if slices.Contains([]string{"Makefile", "makefile", "GNUmakefile"}, file) {
		return usesMake.MatchString(command)
	}
	return slices.ContainsFunc(program.FindAllStringSubmatch(command, -1), func(match []string) bool { return path.Clean(match[1]) == file })
}

// reportFile has a name that the work cannot know beforehand.
func reportFile(req run.Request) string { return run.Dir + "/" + req.Sentinels.Pass + ".xml" }

// Job runs the command with one toolchain, which may be none.
func Job(req run.Request, toolchain string) model.Job {
	return model.Job{
		Workspace: req.Workspace.With(model.TextFiles(map[string]string{run.Dir + "/command.sh": req.Command})),
		Toolchain: toolchain,
		Argv:      []string{"sh", "-c", `SCHOOL_JUNIT="$PWD/$1" exec sh -c "$(cat "$2")"`, "sh", reportFile(req), run.Dir + "/command.sh"},
		Env:       []string{"CI=true", "PYTHONHASHSEED=0"},
		Timeout:   req.Timeout + startTime,
		Collect:   []string{reportFile(req)},
	}
}

// Read believes a report only if the command's exit code agrees with it, since
// no sentinels can be added to a runner that is not known.
func Read(req run.Request, res model.JobResult) (run.Report, error) {
	data, written := res.Files[reportFile(req)]
	if !written {
		text := fmt.Sprintf("The test command wrote no JUnit XML to the path in $SCHOOL_JUNIT, and exited with %d.\n%s",
			res.ExitCode, run.Tail(slices.Concat(res.Stdout, res.Stderr)))
		return run.Aborted(run.Problem{Text: strings.TrimSpace(text), Signature: "no report"}), nil
	}
	report, err := junit.ReadFiles(data, req.Sentinels, nil, explain)
	if err != nil {
		report = run.Aborted(run.Problem{Text: "The test command's report is not JUnit XML: " + err.Error(), Signature: "no report"})
	}
	failed := slices.ContainsFunc(report.Names(), func(name string) bool { return report.Result(name).Status == model.Failed })
	if err == nil && res.ExitCode != 0 && !failed {
		text := fmt.Sprintf("The test command exited with %d, though its report shows no failure.\n%s", res.ExitCode, run.Tail(res.Stderr))
		report = run.Aborted(run.Problem{Text: strings.TrimSpace(text), Signature: run.EndedEarly().Signature})
	}
	return report, nil
}

func explain(text string) run.Problem {
	kind := exception.FindString(text)
	if kind == "" || strings.HasPrefix(kind, "Assertion") {
		kind = run.WrongResult
	}
	return run.Problem{Text: text, Signature: kind}
}
