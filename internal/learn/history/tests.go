package history

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agentschool/internal/text/lazy"
	"agentschool/internal/text/plain"
)

var (
	testRunner = lazy.Regexp(`^(?:(?:timeout \S+|time|env(?: \w+=\S*)*|npx|bunx|(?:uv|poetry|pipenv|hatch|pdm) run|(?:bundle|pnpm|mise) exec(?: --)?) )*` +
		`(?:(?:go|cargo|deno|dotnet|mix|swift|bazel) test|cargo nextest|gotestsum|py\.?test|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|node --test|` +
		`python[\d.]*(?: -[A-Za-ln-z]\S*)* (?:-m (?:pytest|unittest)|\S*(?:manage|setup)\.py test)|` +
		`coverage run(?: --\S+)* -m (?:pytest|unittest)|` +
		`(?:(?:python[\d.]*|node|bash|sh|coverage run)(?: -[A-Za-bd-ln-z]\S*)* (?:\S*/)?)?(?:(?:run[-_]?)?tests?|test_\w+|\w+[_.]test)\.(?:py|sh|[cm]?js)|(?:npm|pnpm|yarn|bun|mise)(?: run)? test\S*|` +
		`(?:make|just|task|mvnw?|gradlew?|rake)(?: \S+)*? \S*(?:test\S*|check|verify))(?: |$)`)
	failureLine = lazy.Regexp(`^\s*(?:--- FAIL|FAIL(?:ED)?\b|ERROR:? |panic: |not ok |E {3}|\w*(?:Error|Exception)\b.*: |error(?:\[\w+\])?: |\S+\.go:\d+(?::\d+)?: )`)
	failed      = lazy.Regexp(`(?m)^(?:\[[\w:-]+\] )?\s*(?:--- FAIL|FAIL(?:ED)?\b|panic: |not ok |# fail [1-9]|test result: FAILED|BUILD FAIL)|\b[1-9]\d* (?:failed|failing)\b`)
	passed      = lazy.Regexp(`(?m)^(?:\[[\w:-]+\] )?(?:ok\s|PASS\b|OK\b|# fail 0|test result: ok|BUILD SUCCESS)|\b[1-9]\d* (?:passed|passing)\b`)
)

// testCommand returns the part of a shell script that runs tests, or "". hidden says that the script's exit code may be
// another command's. The script is parsed, so that text in a commit message or a here-document is not taken for a command.
func testCommand(script string) (command string, hidden bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return "", false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		var words []string
		for _, arg := range call.Args {
			words = append(words, script[arg.Pos().Offset():min(int(arg.End().Offset()), len(script))])
		}
		if testRunner().MatchString(strings.Join(append([]string{path.Base(words[0])}, words[1:]...), " ")) {
			command, hidden = strings.Join(words, " "), false
		} else {
			hidden = true
		}
		return false
	})
	return command, hidden
}

func testResult(output string, exitedBadly, hidden bool) string {
	const summary = 64 << 10
	output = plain.Text(output[max(0, len(output)-summary):])
	switch {
	case !hidden && !exitedBadly:
		return "passed"
	case !hidden || failed().MatchString(output):
		return "failed"
	case passed().MatchString(output):
		return "passed"
	}
	return "unknown"
}

// whyFailed returns the first lines of a failed run that name a failure.
func whyFailed(output string) string {
	const most = 8
	var lines []string
	for line := range strings.Lines(plain.Text(output)) {
		if failureLine().MatchString(line) {
			if lines = append(lines, strings.TrimSpace(line)); len(lines) == most {
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}
