package python

import (
	"path"
	"strings"

	"agentschool/model"
)

// FileOf returns the file of a module or class that is named as in a report, or "" if there is none.
func FileOf(ws model.Workspace, name string) string {
	for file := strings.ReplaceAll(name, ".", "/"); file != "." && file != "/"; file = path.Dir(file) {
		if _, err := ws.Read(file + ".py"); err == nil && HoldsTests(file+".py") {
			return file + ".py"
		}
	}
	return ""
}
