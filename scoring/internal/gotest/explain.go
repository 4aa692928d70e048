package gotest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

var (
	compileError = regexp.MustCompile(`^(\S+\.go):(\d+)(?::\d+)?: (.*)`)
	hostPath     = regexp.MustCompile(` \(/[^)]*\)| in /\S+`)
	logLine      = regexp.MustCompile(`^\s+\S+\.go:\d+: `)
	frameLine    = regexp.MustCompile(`(?m)^(\S.*)\n\t(\S+\.go):(\d+)`)
	crashLine    = regexp.MustCompile(`(?m)^(?:panic|fatal error): .*`)
	recovered    = regexp.MustCompile(` \[recovered.*`)
)

// buildProblem quotes the compiler's first errors, each with its line of source.
func buildProblem(ws model.Workspace, output string) run.Problem {
	const most = 4
	var shown []string
	first, errors := "", 0
	for line := range strings.Lines(hostPath.ReplaceAllString(output, "")) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "./")
		if line == "" || line[0] == '#' || strings.HasSuffix(line, "too many errors") {
			continue
		}
		message := line
		if match := compileError.FindStringSubmatch(line); match != nil {
			if errors++; errors > most {
				break
			}
			message, line = match[3], match[1]+":"+match[2]+": "+match[3]
			if source := run.SourceLine(ws, match[1], match[2]); source != "" {
				line += "\n  " + source
			}
		}
		first = cmp.Or(first, message)
		shown = append(shown, line)
	}
	return run.Problem{Text: "The code does not build:\n" + strings.Join(shown, "\n"), Signature: buildSignature(first)}
}

// testProblem keeps what a test logged, and leaves out what the code under test
// printed. It has no text for a test that only panicked, or failed in a subtest.
func testProblem(events []event) run.Problem {
	var lines []string
	logging, example := false, false
	for _, e := range events {
		text := strings.TrimSpace(e.Output)
		example = example || strings.HasPrefix(e.Test, "Example") && text == "got:"
		switch {
		case logLine.MatchString(e.Output):
			logging = true
			lines = append(lines, strings.TrimSpace(logLine.ReplaceAllString(e.Output, "")))
		case example || logging && strings.HasPrefix(e.Output, "        "):
			lines = append(lines, text)
		default:
			logging = false
		}
	}
	return run.Problem{Text: strings.Join(lines, "\n"), Signature: run.WrongResult}
}

// crashProblem says why a test binary stopped short, and whether its output
// explained that.
func crashProblem(req run.Request, output string) (run.Problem, bool) {
	at := crashLine.FindStringIndex(output)
	switch {
	case strings.Contains(output, "*** Test killed"):
		return run.TimedOut(req.Timeout, ""), false
	case at == nil && strings.Contains(output, "signal: "):
		return run.Crashed(), false
	case at == nil || strings.Contains(output, "panic: unexpected call to os.Exit"):
		return run.EndedEarly(), false
	}
	message := recovered.ReplaceAllString(output[at[0]:at[1]], "")
	where := locate(req.Workspace, output[at[1]:])
	if strings.HasPrefix(message, "panic: test timed out") {
		return run.TimedOut(packageTimeout(req), where), true
	}
	return run.Problem{Text: strings.TrimSpace(message + "\n" + where), Signature: crashSignature(message)}, true
}

// locate quotes the innermost frames of a stack trace in the code and in its tests.
func locate(ws model.Workspace, trace string) string {
	module, paths := ModulePath(ws), ws.Paths()
	code, test := "", ""
	for _, frame := range frameLine.FindAllStringSubmatch(trace, -1) {
		file, line := frame[2], frame[3]
		if !strings.HasPrefix(strings.ReplaceAll(frame[1], "%2e", "."), module) {
			continue
		}
		for file != "" && !slices.Contains(paths, file) {
			_, file, _ = strings.Cut(file, "/")
		}
		place := "at " + file + ":" + line + ": " + run.SourceLine(ws, file, line)
		switch {
		case file == "" || line == "1": // the compiler puts an empty loop on line 1
		case !HoldsTests(file):
			code = cmp.Or(code, place)
		case code != "":
			return code + "\n" + place
		default: // keep looking: a timeout's trace also lists tests that are only waiting
			test = cmp.Or(test, place)
		}
	}
	return cmp.Or(code, test)
}
