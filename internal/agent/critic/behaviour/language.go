package behaviour

import (
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/model"
)

// folder holds a worker's files in the job's tree.
const folder = ".school_probe"

//go:embed worker
var workers embed.FS

// language is all that differs between languages outside the workers.
type language struct {
	script.Dialect
	// job returns the command that starts a worker.
	job func(model.Workspace, order) (model.Job, error)
	// warm, if set, returns a job that fills the build cache for a file's worker.
	warm      func(ws model.Workspace, file string) model.Job
	isPrivate func(name string) bool
	write     func(model.Workspace, test) (path, text string)
}

// order tells a worker which files it serves.
type order struct {
	Paths []string `json:"paths"`
	// Spans has, for each path, the first and last lines of the functions in which to report the lines that run.
	Spans [][][2]int `json:"spans"`
	// Functions are the names of those functions.
	Functions []string `json:"functions"`
	// Tests are the test files to record, the most promising first.
	Tests []string `json:"tests"`
	// Record is set if the worker will be asked for seeds. Calls lists the calls that it will get, if they are known.
	Record bool     `json:"-"`
	Calls  []string `json:"-"`
	// Start counts restarts, so that a worker can vary what a program must not depend on, such as a hash seed.
	Start int `json:"start"`
}

func languageOf(file string) *language {
	switch path.Ext(file) {
	case ".py":
		return &python
	case ".go":
		return &golang
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		if !strings.Contains(path.Base(file), ".d.") { // which only declares types
			return &javascript
		}
	}
	return nil
}

// Supports reports whether a file is in a language that can be called.
func Supports(file string) bool { return languageOf(file) != nil }

// unitOf is alike for the files that one worker serves: a Go package, or all files of another language.
func unitOf(file string) string {
	if languageOf(file).Dialect == script.Go {
		return path.Dir(file) + "/"
	}
	return string(languageOf(file).Dialect)
}

// workerFiles returns a worker's source, placed in a folder, and its order.
func workerFiles(name, into string, o order) model.Files {
	text, _ := json.Marshal(o) // strings and numbers cannot fail
	files := model.Files{folder + "/order.json": {Data: text}}
	entries, _ := fs.ReadDir(workers, "worker/"+name) // embedded
	for _, entry := range entries {
		if data, err := workers.ReadFile("worker/" + name + "/" + entry.Name()); err == nil && !strings.HasSuffix(entry.Name(), "_test.go") {
			files[into+"/"+entry.Name()] = model.File{Data: data}
		}
	}
	return files
}

func textOf(ws model.Workspace, file string) string {
	read, _ := ws.Read(file) // a missing file is empty
	return strings.ReplaceAll(string(read.Data), "\r\n", "\n")
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
