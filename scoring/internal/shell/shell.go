// Package shell reads a project's test scripts without running them.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"agentschool/internal/text/lazy"
)

// Unknown replaces a word whose value is known only when the script runs.
const Unknown = "\x00"

// Step is one command of a script.
type Step struct {
	Line string
	// Dir is the working folder after earlier cd steps, relative to where the script started.
	Dir string
	Env []string
	// Argv is the program and its arguments, without wrappers such as `uv run`. It is empty for a loop or the like.
	Argv []string
}

// Program is the name of the step's program, or empty.
func (s Step) Program() string {
	if len(s.Argv) == 0 {
		return ""
	}
	return path.Base(s.Argv[0])
}

// Split returns the steps of a script. A script that cannot be split safely becomes a single step.
func Split(script string) []Step { return split(script, false) }

// Recipe is Split for the lines that make prints, each of which has a shell of its own.
func Recipe(lines string) []Step { return split(lines, true) }

func split(script string, ownShells bool) []Step {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil || !ownShells && strings.Contains(script, "$?") {
		return []Step{{Line: script}}
	}
	s := splitter{script: script}
	for _, statement := range file.Stmts {
		if s.add(statement); ownShells {
			s.dir, s.exported = "", nil
		}
	}
	return s.steps
}

type splitter struct {
	script, dir string
	exported    []string
	steps       []Step
}

// formatter matches programs that only reformat a runner's output. They are dropped, so that we read the raw output.
var formatter = lazy.Regexp(`^(?:npx )?(?:tap-[\w-]+|faucet|colortape|tee|tparse|gotestfmt|go-junit-report|coveralls|codecov)\b`)

func (s *splitter) add(statement *syntax.Stmt) {
	step := Step{Line: strings.TrimSuffix(s.text(statement), ";"), Dir: s.dir, Env: slices.Clone(s.exported)}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		switch {
		case statement.Negated || statement.Background:
		case command.Op == syntax.AndStmt:
			s.add(command.X)
			s.add(command.Y)
			return
		case command.Op == syntax.Pipe && formatter().MatchString(s.text(command.Y)):
			s.add(command.X)
			return
		}
	case *syntax.DeclClause:
		step.Argv = []string{command.Variant.Value}
		s.exported = append(s.exported, settings(command.Args)...)
	case *syntax.CallExpr:
		step.Env = append(step.Env, settings(command.Assigns)...)
		for _, word := range command.Args {
			step.Argv = append(step.Argv, literal(word))
		}
		if step.unwrap(); len(command.Args) == 0 {
			step.Argv = []string{"export"} // an assignment alone
		} else if step.Program() == "cd" && len(step.Argv) == 2 {
			s.dir = path.Join(s.dir, step.Argv[1])
		}
	}
	s.steps = append(s.steps, step)
}

func (s *splitter) text(node syntax.Node) string {
	return strings.TrimSpace(s.script[node.Pos().Offset():node.End().Offset()])
}

func settings(assigns []*syntax.Assign) []string {
	var env []string
	for _, assign := range assigns {
		if assign.Name != nil && assign.Value != nil && literal(assign.Value) != Unknown {
			env = append(env, assign.Name.Value+"="+literal(assign.Value))
		}
	}
	return env
}

func literal(word *syntax.Word) string {
	text, fields := Unknown, 0
	for field, err := range expand.FieldsSeq(&expand.Config{NoUnset: true}, word) { // braces may give millions
		if fields++; err != nil || fields > 1 {
			return Unknown
		}
		text = field
	}
	return text
}

var (
	wrapper = lazy.Regexp(`^(?:env|cross-env|exec|time|npx|(?:uv|poetry|pdm|pipenv|hatch) run|(?:pnpm|npm|yarn) exec)\b`)
	// valued lists the wrappers' options that take the next word as their value.
	valued  = []string{"--with", "--group", "--extra", "--python", "-p", "--package", "--project"}
	setting = lazy.Regexp(`^\w+=`)
)

// unwrap drops the wrappers before the program. It always leaves a word.
func (s *Step) unwrap() {
	for len(s.Argv) > 1 {
		words := strings.Fields(wrapper().FindString(s.Program() + " " + s.Argv[1]))
		if len(words) == 0 || words[0] != s.Program() || len(words) == len(s.Argv) {
			return
		}
		for s.Argv = s.Argv[len(words):]; len(s.Argv) > 1; s.Argv = s.Argv[1:] {
			if first := s.Argv[0]; setting().MatchString(first) {
				s.Env = append(s.Env, first)
			} else if slices.Contains(valued, first) && len(s.Argv) > 2 {
				s.Argv = s.Argv[1:]
			} else if !strings.HasPrefix(first, "-") {
				break
			}
		}
	}
}

// Quote quotes text as a single shell word.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Join makes a command line of words.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord().MatchString(word) {
			quoted[i] = Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

var plainWord = lazy.Regexp(`^[\w./:=,@+-]+$`)
