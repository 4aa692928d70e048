package mine

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"agentschool/internal/code/source"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/secret"
	"agentschool/model"
	"agentschool/scoring"
)

const builtOn scoring.Flaw = "later commits build on it"

// Undone is like Task, but starts from the current tree with the commit's code undone, so it needs no old dependencies.
// The commit's tests are hidden if they can be undone too.
func (m Miner) Undone(ctx context.Context, r repo.Revision) (model.Task, error) {
	patch, err := m.Project.Patch(ctx, r)
	if err != nil {
		return model.Task{}, err
	}
	files, _, err := gitdiff.Parse(bytes.NewReader(patch))
	if err != nil {
		return model.Task{}, builtOn
	}
	var codeFiles, testFiles []*gitdiff.File
	for _, file := range files {
		switch name := nameOf(file); {
		case m.isTest(name) && holdsCases(name):
			testFiles = append(testFiles, file)
		case !m.isTest(name) && source.Is(name) && !secret.Path(name):
			codeFiles = append(codeFiles, file)
		}
	}
	code, ok := undo(m.Today, codeFiles)
	if !ok || len(code) == 0 {
		return model.Task{}, builtOn
	}
	tests, ok := undo(m.Today, testFiles)
	if !ok || stillUsed(m.Today, tests) {
		tests = nil
	}
	undone := code.With(tests)
	if stillUsed(m.Today, undone) || breaksTypes(m.Today, code) {
		return model.Task{}, builtOn
	}
	task := m.newTask(r)
	task.Tree = m.Tree
	task.Tree.Files = m.Tree.Files.With(undone)
	task.Solution, task.Hidden = current(m.Today, code), current(m.Today, tests)
	for name := range code {
		if path.Ext(name) == ".rs" && bytes.Contains(task.Solution[name].Data, []byte("#[test]")) {
			task.Hidden[name] = task.Solution[name]
		}
	}
	var ran []string
	for _, file := range testFiles {
		if name := locate(m.Today, nameOf(file)); name != "" {
			ran = append(ran, name)
		}
	}
	return m.finish(ctx, r, task, ran)
}

func nameOf(file *gitdiff.File) string {
	if file.IsDelete {
		return file.OldName
	}
	return file.NewName
}

// locate returns a file's path in ws. A file that has moved is found by its base name, if that is unique.
func locate(ws model.Workspace, name string) string {
	same := slices.DeleteFunc(ws.Paths(), func(other string) bool { return path.Base(other) != path.Base(name) })
	switch {
	case slices.Contains(same, name):
		return name
	case len(same) == 1:
		return same[0]
	}
	return ""
}

// undo returns the files of ws with the changes reversed. It fails if the lines of any change are no longer there.
func undo(ws model.Workspace, changes []*gitdiff.File) (model.Files, bool) {
	undone := model.Files{}
	for _, change := range changes {
		name := locate(ws, nameOf(change))
		file, err := ws.Read(name)
		if change.IsDelete || change.IsBinary || err != nil || ws.IsLink(name) {
			return nil, false
		}
		text := "\n" + string(file.Data) // so that every line follows a newline
		for _, hunk := range change.TextFragments {
			var ok bool
			if text, ok = undoHunk(text, hunk); !ok {
				return nil, false
			}
		}
		if file.Data = []byte(text[1:]); change.IsNew && strings.TrimSpace(text) == "" {
			file = model.File{Deleted: true}
		}
		undone[name] = file
	}
	return undone, true
}

// undoHunk reverses a hunk where its lines occur exactly once, with as many lines of context as still match.
func undoHunk(text string, hunk *gitdiff.TextFragment) (string, bool) {
	for context := max(hunk.LeadingContext, hunk.TrailingContext); context >= 0; context-- {
		from, to := max(hunk.LeadingContext-context, 0), int64(len(hunk.Lines))-max(hunk.TrailingContext-context, 0)
		before, after := "\n", "\n"
		for _, line := range hunk.Lines[from:to] {
			if line.Old() {
				before += line.Line
			}
			if line.New() {
				after += line.Line
			}
		}
		if after != "\n" && strings.Count(text, after) == 1 {
			return strings.Replace(text, after, before, 1), true
		}
	}
	return text, false
}

// current returns the content that the files have in ws.
func current(ws model.Workspace, files model.Files) model.Files {
	now := model.Files{}
	for name := range files {
		now[name], _ = ws.Read(name) // undo has read it
	}
	return now
}

var importLine = regexp.MustCompile(`(?m)^(?:import .*|from \S+ import .*|\t(?:\w+ )?"[\w./-]+")$`)

// stillUsed reports whether undoing removes a declaration that code in the same folder uses, or an import that its file uses.
// Such a tree would fail for a reason that the commit's message does not give.
func stillUsed(ws model.Workspace, undone model.Files) bool {
	after := ws.With(undone)
	wordsOf := func(name string) map[string]bool {
		file, _ := after.Read(name) // a deleted file has none
		return setOf(word.FindAllString(source.Code(name, string(file.Data)), -1))
	}
	for name, file := range current(ws, undone) {
		text, left := string(file.Data), string(undone[name].Data)
		imports := strings.Join(importLine.FindAllString(left, -1), "\n")
		imported, used := setOf(word.FindAllString(imports, -1)), wordsOf(name)
		for _, line := range importLine.FindAllString(text, -1) {
			if words := word.FindAllString(line, -1); len(words) > 0 && !imported[words[len(words)-1]] && used[words[len(words)-1]] {
				return true
			}
		}
		kept := declarations(name, left)
		gone := slices.DeleteFunc(declarations(name, text), func(d declaration) bool {
			// A member's name may belong to another type too.
			return d.owner != "" || slices.ContainsFunc(kept, func(k declaration) bool { return k.name == d.name })
		})
		for _, other := range after.Paths() {
			if len(gone) > 0 && path.Dir(other) == path.Dir(name) && path.Ext(other) == path.Ext(name) {
				if words := wordsOf(other); slices.ContainsFunc(gone, func(d declaration) bool { return words[d.name] }) {
					return true
				}
			}
		}
	}
	return false
}

func breaksTypes(ws model.Workspace, code model.Files) bool {
	return slices.ContainsFunc(code.Paths(), func(name string) bool {
		return path.Ext(name) == ".go" && source.GoTypeErrors(ws.With(code), path.Dir(name)) > source.GoTypeErrors(ws, path.Dir(name))
	})
}
