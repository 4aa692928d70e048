package student

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/code/autofix"
	"agentschool/internal/code/edit"
	"agentschool/internal/code/source"
	"agentschool/internal/text/textfile"
	"agentschool/model"
	"agentschool/scoring"
)

// gapLine matches the comment that replaces omitted lines in an excerpt.
var gapLine = regexp.MustCompile(`(?m)^[ \t]*(//|#) \.\.\. lines \d+-\d+ not shown[ \t]*\r?\n`)

// readEdit parses a reply as an edit to the brief's code. The edit must keep every line that the student was not shown.
func readEdit(reply string, ws model.Workspace, brief model.Brief) (model.Files, error) {
	var inPlay []string
	neighbours := model.Files{}
	for _, x := range brief.Excerpts {
		if x.Test {
			continue
		}
		inPlay = append(inPlay, x.Path)
		// edit.Read takes a code block as the whole file, unless another file mentions a name that the block lacks.
		// Adding a copy of the file makes that true, so a rewritten excerpt is merged instead of replacing the file.
		if file, err := ws.Read(x.Path); err == nil && x.Partial() {
			neighbours[x.Path+".unseen"+path.Ext(x.Path)] = file
		}
	}
	edited, err := edit.Read(gapLine.ReplaceAllString(reply, ""), ws.With(neighbours), inPlay)
	if err != nil {
		return nil, err
	}
	for _, x := range brief.Excerpts {
		if after, ok := edited[x.Path]; ok && x.Partial() {
			if err := keepsUnseen(x, ws, after); err != nil {
				return nil, err
			}
		}
	}
	return edited, nil
}

// withNamedTests returns the brief with the test files that a reply names as code to edit, if the task's goal allows that.
// Other test files stay out of play, because small models repeat them.
func withNamedTests(e model.Envelope, start model.Workspace, reply string) model.Brief {
	brief := e.Brief
	if e.Task.Checks.Goal == "" {
		return brief
	}
	brief.Excerpts = slices.Clone(brief.Excerpts)
	for _, name := range start.With(e.Work.Files).Paths() {
		if !strings.Contains(reply, path.Base(name)) || !scoring.MayEditTest(start, e.Task, name) {
			continue
		}
		if shown := slices.IndexFunc(brief.Excerpts, func(x model.Excerpt) bool { return x.Path == name }); shown >= 0 {
			brief.Excerpts[shown].Test = false
		} else {
			brief.Excerpts = append(brief.Excerpts, model.Excerpt{Path: name}) // grading refuses it if any test is lost
		}
	}
	return brief
}

// keepsUnseen rejects new file text that drops a line which the excerpt omitted. Imports are exempt, because
// package edit removes unused imports.
func keepsUnseen(x model.Excerpt, ws model.Workspace, after model.File) error {
	file, err := ws.Read(x.Path)
	if err != nil {
		return err
	}
	before, now := textfile.Lossy(file.Data), textfile.Lossy(after.Data)
	left := map[string]int{}
	for line := range strings.Lines(now) {
		left[strings.TrimSpace(line)]++
	}
	symbols := source.Parse(x.Path, before).Symbols
	for i, line := range strings.Split(before, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || x.Shows(i+1) || slices.ContainsFunc(symbols, func(s source.Symbol) bool { return s.Kind == source.Import && s.Contains(i+1) }) {
			continue
		}
		if left[line]--; left[line] < 0 {
			return fmt.Errorf("%s: it would remove line %d, which was not shown; change only the code that was shown", x.Path, i+1)
		}
	}
	return nil
}

func leftOut(b model.Brief) string {
	const few = 5
	names, more := b.Omitted[:min(len(b.Omitted), few)], b.More+max(len(b.Omitted)-few, 0)
	switch {
	case more == 0:
		return strings.Join(names, ", ")
	case len(names) == 0:
		return fmt.Sprintf("%d more", more)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
}

// ClosedEdit reads an edit from the complete code blocks of a truncated reply.
func ClosedEdit(reply string, ws model.Workspace, brief model.Brief) (model.Files, error) {
	return readEdit(edit.Closed(reply), ws, brief)
}

// readCutOff refuses a truncated reply, because the missing text may be part of the change. An autofix rule
// can allow such replies, for a student that finishes its code and then keeps talking.
func readCutOff(w model.Work, ws model.Workspace, brief model.Brief) (model.Work, model.Files, error) {
	i := slices.IndexFunc(brief.Rules, func(r model.Guardrail) bool { return r.Autofix == autofix.ClosedBlocks })
	if i < 0 {
		return w, nil, errTruncated
	}
	edited, err := ClosedEdit(w.Reply, ws, brief)
	if err != nil {
		return w, nil, errTruncated
	}
	w.Autofixes = append(w.Autofixes, model.AppliedFix{Rule: brief.Rules[i].Rule, Tool: autofix.ClosedBlocks, Diff: edit.Diff(ws, edited)})
	return w, edited, nil
}
