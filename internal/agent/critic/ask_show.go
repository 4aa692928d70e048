package critic

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"agentschool/internal/code/edit"
	"agentschool/internal/code/source"
	"agentschool/internal/host/secret"
	"agentschool/model"
	"agentschool/scoring"
)

const (
	// A file this small is shown whole, because its intended behaviour is often described far from the change.
	smallFileBytes = 4000
	maxCodeBytes   = 12000 // limit on the code shown with a written answer
	maxCodeFiles   = 300   // limit on the files searched for names in a written answer
)

type promptData struct {
	Written                                              bool
	Lens, Statement, Code, Callers, Work, Summary, Fence string
	Invariants                                           []model.Invariant
}

func newPromptData(s Subject) promptData {
	v := promptData{
		Written: s.Task.Kind.Written(), Lens: strings.TrimSpace(s.Lens.Look),
		Statement: strings.TrimSpace(s.Task.Statement), Summary: strings.TrimSpace(s.Summary), Invariants: s.Invariants,
	}
	if v.Written {
		v.Work = strings.TrimSpace(string(s.Work[model.AnswerFile].Data))
		v.Code = codeNamedIn(s.Workspace, v.Statement+"\n"+v.Work)
	} else {
		v.Work = changes(s.Workspace, s.Work)
	}
	v.Fence = fenceFor(v.Code + v.Work + v.Summary)
	return v
}

// fenceFor returns a code fence longer than any in a text, so that the text cannot close it.
func fenceFor(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence
}

// changes returns the work as a diff. A small file is shown in full as context.
func changes(ws model.Workspace, work model.Files) string {
	var out strings.Builder
	for _, file := range work.Paths() {
		// An unreadable file is treated as new.
		before, _ := ws.Read(file)
		old, now := string(before.Data), string(work[file].Data)
		whole := ""
		if !work[file].Deleted && len(now) <= smallFileBytes && utf8.ValidString(old+now) {
			whole, _ = udiff.ToUnified("", "", old, udiff.Lines(old, now), smallFileBytes)
		}
		if lines := strings.SplitN(whole, "\n", 4); len(lines) == 4 { // skip the three header lines
			fmt.Fprintf(&out, "+++ %s\n%s", file, lines[3])
		} else {
			out.WriteString(edit.Diff(ws, model.Files{file: work[file]}))
		}
	}
	return strings.TrimRight(out.String(), "\n")
}

var identifier = regexp.MustCompile(`\w+`)

// codeNamedIn shows the files and declarations that a text names, with line numbers.
func codeNamedIn(ws model.Workspace, text string) string {
	words := map[string]bool{}
	for _, word := range identifier.FindAllString(text, -1) {
		words[word] = true
	}
	var named, others []string
	for _, file := range ws.Paths() {
		switch {
		case !source.Is(file), secret.Path(file):
		case strings.Contains(text, path.Base(file)):
			named = append(named, file)
		case !scoring.IsTest(file) && len(others) < maxCodeFiles:
			others = append(others, file)
		}
	}
	var out strings.Builder
	for i, file := range append(named, others...) {
		code := textOf(ws, file)
		lines := strings.Split(code, "\n")
		var part string
		if i < len(named) && len(code) <= smallFileBytes {
			part = numberedLines(lines, model.Span{From: 1, To: len(lines)})
		} else {
			for _, symbol := range source.Parse(file, code).Symbols {
				if words[symbol.Name] {
					part += numberedLines(lines, symbol.Span)
				}
			}
		}
		if part != "" && out.Len()+len(part) <= maxCodeBytes {
			out.WriteString(file + "\n" + part)
		}
	}
	return strings.TrimRight(out.String(), "\n")
}

func numberedLines(lines []string, span model.Span) string {
	var out strings.Builder
	for n := span.From; n <= min(span.To, len(lines)); n++ {
		if strings.TrimSpace(lines[n-1]) != "" {
			fmt.Fprintf(&out, "%d %s\n", n, lines[n-1])
		}
	}
	return out.String()
}

// textOf returns a file's text with LF line endings, or "" if it cannot be read.
func textOf(ws model.Workspace, file string) string {
	content, _ := ws.Read(file)
	return strings.ReplaceAll(string(content.Data), "\r\n", "\n")
}
