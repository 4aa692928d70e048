// Package autofix holds the automatic fixes that a learned rule can apply to a student's work. Most only rewrite text. One
// that needs a compiler runs it in the sandbox.
package autofix

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"agentschool/model"
)

// ClosedBlocks fixes a reply, not files, so it is applied where replies are read.
const ClosedBlocks = "closed-blocks"

// Tool is one automatic fix.
type Tool struct {
	Name string `json:"name"`
	// Language is empty if the fix applies to every language.
	Language string `json:"language"`
	// Does says in a sentence what it does.
	Does string `json:"does"`

	// buildsOnly is set if the fix changes nothing that builds.
	buildsOnly bool
	// exts lists the endings of the files that the fix is for.
	exts string
	// A fix either edits one file's text, or runs a tool on the whole work.
	edit func(ws model.Workspace, file, text string) string
	run  func(ctx context.Context, sandbox Exec, start model.Workspace, work model.Files) (model.Files, bool)
}

// Exec runs a job in the sandbox.
type Exec interface {
	Run(context.Context, model.Job) (model.JobResult, error)
}

// Tools lists every fix.
func Tools() []Tool {
	return []Tool{
		{Name: ClosedBlocks, Does: "Takes the code blocks that were closed before a reply was cut off."},
		{Name: "go-imports", Language: model.Go, buildsOnly: true, exts: ".go", edit: tidyGoImports,
			Does: "Drops the imports that a Go file does not use, and adds those of the standard library that it lacks."},
		{Name: "go-unused-variables", Language: model.Go, buildsOnly: true, exts: ".go", edit: discardUnused,
			Does: "Discards the values of Go variables that are never read, other than errors."},
		{Name: "python-imports", Language: model.Python, exts: ".py", edit: addPythonImports,
			Does: "Adds the standard-library imports that a Python file lacks."},
		{Name: "rust-suggestions", Language: model.Rust, buildsOnly: true, exts: ".rs", run: applyRustSuggestions,
			Does: "Applies the compiler's own suggestions for errors, such as a missing mut or use."},
		{Name: "java-imports", Language: model.Java, exts: ".java", edit: addJavaImports,
			Does: "Adds the imports of common standard classes that a Java file lacks."},
		{Name: "node-imports", Language: model.JavaScript, exts: ".js .cjs .mjs .ts", edit: addNodeImports,
			Does: "Adds the imports of Node's built-in modules that a file lacks."},
	}
}

func (t Tool) suits(file string) bool { return slices.Contains(strings.Fields(t.exts), path.Ext(file)) }

// Import returns the statement that brings a well-known name into a Go or Python file.
func Import(language, name string) string {
	switch {
	case language == model.Go:
		return fmt.Sprintf("import %q", cmp.Or(standard[name], name))
	case pythonNames[name] != "":
		return "from " + pythonNames[name] + " import " + name
	}
	return "import " + name
}

// Run is like Apply, and also applies the fixes that run a tool.
func Run(ctx context.Context, sandbox Exec, name string, start model.Workspace, work model.Files) (fixed model.Files, changed bool) {
	for _, t := range Tools() {
		if t.Name == name && t.run != nil && slices.ContainsFunc(work.Paths(), t.suits) {
			return t.run(ctx, sandbox, start, work)
		}
	}
	return Apply(name, start, work)
}

// OnlyMendsBuilds reports whether a fix can only turn a build failure into a build.
func OnlyMendsBuilds(name string) bool {
	return slices.ContainsFunc(Tools(), func(t Tool) bool { return t.Name == name && t.buildsOnly })
}

// Apply returns the work with one tool applied to each file that it changes. It leaves
// alone a file that it cannot parse, and an unknown tool changes nothing.
func Apply(name string, start model.Workspace, work model.Files) (fixed model.Files, changed bool) {
	tools := Tools()
	i := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == name })
	if i < 0 || tools[i].edit == nil {
		return work, false
	}
	fixed, ws := maps.Clone(work), start.With(work)
	for file, content := range work {
		if content.Deleted || !tools[i].suits(file) {
			continue
		}
		text := string(content.Data)
		unix := strings.ReplaceAll(text, "\r\n", "\n")
		edited := tools[i].edit(ws, file, unix)
		if edited == unix {
			continue
		}
		if text != unix {
			edited = strings.ReplaceAll(edited, "\n", "\r\n")
		}
		content.Data = []byte(edited)
		fixed[file], changed = content, true
	}
	return fixed, changed
}
