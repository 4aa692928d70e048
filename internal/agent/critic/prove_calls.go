package critic

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour"
	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

// proveCalls runs the findings' calls on the work, and then the failing calls on the reference, or else the starting tree.
func (p prover) proveCalls(ctx context.Context, findings []*model.Finding) {
	// The prober's findings have already been run on the work.
	fresh := slices.DeleteFunc(slices.Clone(findings), func(f *model.Finding) bool { return f.Executed() })
	onWork := p.call(ctx, p.start.With(p.work), p.work.Paths(), fresh)
	var failing []*model.Finding
	for _, f := range findings {
		if f.Executed() {
			onWork[f] = observation{failed, f.Call + " was run, and fails on the work"}
			if f.Expect != "" {
				onWork[f] = observation{differs, onWork[f].description}
			}
		}
		if onWork[f].status.fails() {
			failing = append(failing, f)
		}
	}
	files := append(p.work.Paths(), p.task.Solution.Paths()...)
	onOther := p.call(ctx, p.start.With(p.task.Solution), files, failing)
	for _, f := range findings {
		other := onOther[f].status
		if other != untried && !p.hasReference() && !p.task.Checks.OwnTests && isStub(p.start, files, f) {
			other = unrunnable
		}
		p.settle(f, onWork[f], other)
	}
}

// asksOtherwise reports whether the statement or a test expects a different value for the call than the finding does.
func (p prover) asksOtherwise(f model.Finding) bool {
	call, expect := bare(f.Call), bare(f.Expect)
	if expect == "" {
		return false
	}
	if slices.ContainsFunc(behaviour.Examples(p.task.Statement), func(c behaviour.Case) bool {
		return bare(c.Call) == call && c.Expect != "" && bare(c.Expect) != expect
	}) {
		return true
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(call, ""))
	compared := regexp.MustCompile(`(?:assertEqual\(` + quoted + `,|assert` + quoted + `==|if(?:\w+:=)?` + quoted + `(?:;\w+)?!=)(.*)`)
	for _, path := range p.start.Paths() {
		if !scoring.IsTest(path) || !behaviour.Supports(path) {
			continue
		}
		if m := compared.FindStringSubmatch(bare(textOf(p.start, path))); m != nil && !strings.HasPrefix(m[1], expect) {
			return true
		}
	}
	return false
}

// call runs each finding's call on a tree. files are those that changed.
func (p prover) call(ctx context.Context, tree model.Workspace, files []string, findings []*model.Finding) map[*model.Finding]observation {
	seen := map[*model.Finding]observation{}
	var cases []behaviour.Case
	var made []*model.Finding
	for _, f := range findings {
		switch file := entryPoint(tree, files, f); {
		case behaviour.Supports(file):
			cases, made = append(cases, behaviour.Case{Path: file, Call: f.Call, Expect: f.Expect}), append(made, f)
		case file == "" && slices.ContainsFunc(files, behaviour.Supports):
			seen[f] = observation{unrunnable, f.Call + " calls no function of the project"}
		default:
			seen[f] = observation{untried, "its call was not run, as only Go, Python, JavaScript and TypeScript can be called"}
		}
	}
	results, err := behaviour.Run(ctx, p.exec, tree, cases)
	for i, f := range made {
		if err != nil {
			seen[f] = observation{untried, "its call could not be run: " + err.Error()}
		} else {
			seen[f] = observeCall(*f, results[i])
		}
	}
	return seen
}

// entryPoint returns the file that declares something that a finding calls, looking first among the changed files.
func entryPoint(tree model.Workspace, files []string, f *model.Finding) string {
	if file, _ := declaration(tree, files, f); file != "" {
		return file
	}
	near := append([]string{f.Path}, files...)
	for _, name := range calledName.FindAllStringSubmatch(f.Call, -1) {
		declares := regexp.MustCompile(`(?m)\b(?:def|class|func|function\*?|const|let|var|type) +(?:\([^)]*\) *)?` + name[1] + `\b|\bexports\.` + name[1] + `\b`)
		for _, file := range append(near, tree.Paths()...) {
			if behaviour.Supports(file) && !scoring.IsTest(file) && declares.MatchString(textOf(tree, file)) {
				return file
			}
		}
	}
	// JavaScript's default export has whatever name its user gives it. The prober's calls have run already.
	for _, file := range near {
		if behaviour.Supports(file) && !scoring.IsTest(file) && (f.Executed() || scoring.Language([]string{file}) == model.JavaScript) {
			return file
		}
	}
	return ""
}

func observeCall(f model.Finding, r behaviour.Result) observation {
	switch {
	case r.Outcome == behaviour.Invalid:
		return observation{unrunnable, f.Call + " was tried, but " + r.Detail}
	case f.Expect != "" && r.Expect == "":
		return observation{unrunnable, f.Expect + " is not a literal that the result of " + f.Call + " can be compared with"}
	case r.Outcome == behaviour.Returned:
		return observation{passed, f.Call + " was run, and passes on the work"}
	case r.Outcome == behaviour.Refused && f.Expect == "":
		return observation{refused, f.Call + " was run, and the work refuses it on purpose"}
	case r.Outcome == behaviour.Refused:
		return observation{withheld, f.Call + " is refused by the work with " + r.Detail}
	case r.Outcome == behaviour.Wrong:
		return observation{differs, f.Call + " gives " + r.Detail + " on the work, not " + f.Expect}
	case r.Outcome == behaviour.Hung:
		return observation{failed, f.Call + " does not finish on the work"}
	}
	return observation{failed, f.Call + " crashes on the work with " + r.Detail}
}

var calledName = regexp.MustCompile(`([\pL\pN_]+)\s*\(`)

// declaration finds the function that a finding calls, looking in the finding's file first and then in files.
func declaration(tree model.Workspace, files []string, f *model.Finding) (file string, at model.Span) {
	name := calledName.FindStringSubmatch(f.Call)
	for _, file := range append([]string{f.Path}, files...) {
		if name == nil || !source.Is(file) || scoring.IsTest(file) {
			continue
		}
		// In Python the last of several declarations counts.
		for _, symbol := range slices.Backward(source.Parse(file, textOf(tree, file)).Symbols) {
			if symbol.FullName() == name[1] {
				return file, symbol.Span
			}
		}
	}
	return "", model.Span{}
}

// isStub reports whether the called function is an empty stub. A stub never crashes, so a crash in its first
// real implementation is not a regression.
func isStub(tree model.Workspace, files []string, f *model.Finding) bool {
	file, at := declaration(tree, files, f)
	return file != "" && behaviour.IsStub(tree, file, at)
}
