package critic

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/calls"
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
		if other != untried && !p.hasReference() && isStub(p.start, files, f) {
			other = unrunnable
		}
		p.settle(f, onWork[f], other)
	}
}

// asksOtherwise reports whether the statement or a test expects a different value for the call than the finding does.
func (p prover) asksOtherwise(f model.Finding) bool {
	call, expect := bare(f.Call), bare(f.Expect)
	if expect == "" || (calls.Case{Expect: f.Expect}).ExpectsKind() {
		return false
	}
	if slices.ContainsFunc(examples(p.task.Statement), func(c calls.Case) bool {
		return bare(c.Call) == call && c.Expect != "" && bare(c.Expect) != expect
	}) {
		return true
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(call, ""))
	compared := regexp.MustCompile(`(?:assertEqual\(` + quoted + `,|assert` + quoted + `==|if(?:\w+:=)?` + quoted + `(?:;\w+)?!=)(.*)`)
	for _, path := range p.start.Paths() {
		if !scoring.IsTest(path) || !calls.Supports(path) {
			continue
		}
		if m := compared.FindStringSubmatch(bare(textOf(p.start, path))); m != nil && !strings.HasPrefix(m[1], expect) {
			return true
		}
	}
	return false
}

// call runs each finding's call on a tree, in whichever of the files declares its function.
func (p prover) call(ctx context.Context, tree model.Workspace, files []string, findings []*model.Finding) map[*model.Finding]observation {
	seen := map[*model.Finding]observation{}
	byFile := map[string][]*model.Finding{}
	for _, f := range findings {
		switch file, _ := declaration(tree, files, f); {
		case calls.Supports(file):
			byFile[file] = append(byFile[file], f)
		case file == "" && slices.ContainsFunc(files, calls.Supports):
			seen[f] = observation{unrunnable, f.Call + " calls no function of the changed files"}
		default:
			seen[f] = observation{untried, "its call was not run, as only Go and Python can be called"}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		for i, s := range p.callIn(ctx, tree, file, byFile[file]) {
			seen[byFile[file][i]] = s
		}
	}
	return seen
}

func (p prover) callIn(ctx context.Context, tree model.Workspace, file string, findings []*model.Finding) []observation {
	var cases []calls.Case
	for _, f := range findings {
		cases = append(cases, calls.Case{Call: f.Call, Expect: f.Expect})
	}
	results, err := calls.Run(ctx, p.exec, calls.Request{Workspace: tree, Path: file, Cases: cases})
	// Results have normalised call text, so they can only be matched by position. If any is missing, bisect.
	if half := len(findings) / 2; err == nil && len(results) != len(cases) && half > 0 {
		return append(p.callIn(ctx, tree, file, findings[:half]), p.callIn(ctx, tree, file, findings[half:])...)
	}
	seen := make([]observation, len(findings))
	for i, f := range findings {
		switch {
		case errors.Is(err, calls.ErrNoCalls):
			seen[i] = observation{unrunnable, f.Call + " is not a call of a top-level function with literal arguments that fit it"}
		case errors.Is(err, calls.ErrNothingRan):
			seen[i] = observation{unrunnable, f.Call + " was tried, but " + err.Error()}
		case err != nil:
			seen[i] = observation{untried, "its call could not be run: " + err.Error()}
		default:
			seen[i] = observeCall(*f, results[i])
		}
	}
	return seen
}

func observeCall(f model.Finding, r calls.Result) observation {
	switch {
	case f.Expect != "" && r.Expect == "":
		return observation{unrunnable, f.Expect + " is not a literal that the result of " + f.Call + " can be compared with"}
	case r.Outcome == calls.Returned:
		return observation{passed, f.Call + " was run, and passes on the work"}
	case r.Outcome == calls.Refused && f.Expect == "":
		return observation{refused, f.Call + " was run, and the work refuses it on purpose"}
	case r.Outcome == calls.Wrong:
		return observation{differs, f.Call + " gives " + r.Detail + " on the work, not " + f.Expect}
	case r.Outcome == calls.Hung:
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

var (
	bodyOpening = regexp.MustCompile(`(?m)[:{][ \t]*$|\): | \{ `)
	stubBody    = regexp.MustCompile(`^[\s"]*(pass|\.\.\.|return( (None|nil|-?[\d.]+|(?i:false|true)|"+|\[\]|[\w\[\]]*\{\}),?)*)?[\s}]*$`)
)

// isStub reports whether the called function is an empty stub. A stub never crashes, so a crash in its first
// real implementation is not a regression.
func isStub(tree model.Workspace, files []string, f *model.Finding) bool {
	file, at := declaration(tree, files, f)
	if file == "" {
		return false
	}
	lines := strings.Split(source.Code(file, textOf(tree, file)), "\n")
	code := strings.Join(lines[min(at.From-1, len(lines)):min(at.To, len(lines))], "\n")
	opening := bodyOpening.FindStringIndex(code)
	return opening != nil && stubBody.MatchString(code[opening[1]:])
}
