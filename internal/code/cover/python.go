package cover

import (
	_ "embed" // the tracer
	"encoding/json"
	"path"

	"agentschool/model"
)

//go:embed school_trace.py
var pythonTracer []byte

// linesPerFile turns a file and a line into one number, as the tracer does.
const linesPerFile = 1_000_000

// Python returns the tracer, as a module in the folder dir, set up to record the lines of the given files. A test
// harness imports it before the project's code, and tells it of each test. It writes its trace into dir.
func Python(sources []string, dir string) (model.Files, Places) {
	list, _ := json.Marshal(sources) // strings cannot fail
	files := model.Files{path.Join(dir, "school_trace.py"): {Data: pythonTracer}, path.Join(dir, "traced.json"): {Data: list}}
	return files, func(number int) Place {
		if file := number / linesPerFile; number >= 0 && file < len(sources) {
			return Place{sources[file], []int{number % linesPerFile}}
		}
		return Place{}
	}
}
