package node

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/junit"
	"agentschool/scoring/internal/run"
)

var (
	errorLine   = regexp.MustCompile(`(?m)^(\w*(?:Error|Exception))(?: \[\w+\])?: `)
	frameLine   = regexp.MustCompile(`(?m)^\s+(?:at|❯) `)
	place       = regexp.MustCompile(`([^\s():]+\.[cm]?[jt]sx?):(\d+)`)
	matcherNote = regexp.MustCompile(` // (?:Object\.is|deep) equality`)
	hostPath    = regexp.MustCompile(`(^|[\s'"(])(?:file://)?/(?:[^\s/]+/)+`)
)

// Read turns a job's report into results.
func (r Runner) Read(req run.Request, res model.JobResult) (run.Report, error) {
	req = r.withLoadTest(req)
	data, written := res.Files[reportFile]
	switch {
	case r.pkg != "" && !bytes.Contains(res.Stdout, []byte("school: started")):
		return run.Report{}, fmt.Errorf("%w: these tests need %s; run `npm install` (or your package manager's install) in the project",
			model.ErrNoToolchain, r.pkg)
	case bytes.Contains(slices.Concat(res.Stderr, data), []byte("JavaScript heap out of memory")):
		return run.Aborted(run.Stopped(model.MemoryLimit, 0)), nil
	case res.ExitCode > 128:
		return run.Aborted(run.Crashed()), nil
	}
	explain := func(text string) run.Problem { return explain(req.Workspace, text) }
	if written && len(data) > 0 && res.ExitCode == 1 { // the failing sentinel's
		if report, err := junit.ReadFiles(data, req.Sentinels, r.guarded(req), explain); err == nil {
			return report, nil
		}
	}
	if stderr := run.Clean(string(res.Stderr)); errorLine.MatchString(stderr) {
		return run.Aborted(explain(stderr)), nil
	}
	return run.Aborted(run.EndedEarly()), nil
}

// explain keeps an error's message, its innermost line in the code and its outermost in the test.
func explain(ws model.Workspace, text string) run.Problem {
	if strings.Contains(text, "school: ended early") || strings.Contains(text, "process.exit unexpectedly called") {
		return run.EndedEarly()
	}
	message, kind := text, ""
	if at := errorLine.FindStringSubmatchIndex(text); at != nil {
		message, kind = text[at[0]:], text[at[2]:at[3]]
	}
	if at := frameLine.FindStringIndex(message); at != nil {
		message = message[:at[0]]
	}
	switch {
	case strings.Contains(message, "Cannot find module") || strings.Contains(message, "Cannot find package"):
		kind = "missing module"
	case strings.Contains(message, "timed out") || strings.Contains(message, "Exceeded timeout"):
		kind = run.Timeout
	case kind == "" || kind == "AssertionError" || strings.HasPrefix(message, "Error: expect("):
		kind = run.WrongResult
	}
	message = hostPath.ReplaceAllString(matcherNote.ReplaceAllString(message, ""), "$1")
	lines := slices.DeleteFunc(strings.Split(message, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	lines = append(lines[:min(len(lines), 8)], locate(ws, text)...)
	return run.Problem{Text: strings.Join(lines, "\n"), Signature: kind}
}

func locate(ws model.Workspace, trace string) []string {
	code, test := "", ""
	for _, frame := range place.FindAllStringSubmatch(trace, -1) {
		switch file := frame[1]; {
		case strings.Contains(file, "node_modules/"):
		case testName.MatchString(file):
			test = cmp.Or(run.Place(ws, file, frame[2]), test)
		default:
			code = cmp.Or(code, run.Place(ws, file, frame[2]))
		}
	}
	return slices.DeleteFunc([]string{code, test}, func(line string) bool { return line == "" })
}
