package memory

import (
	"slices"
	"strconv"
	"strings"

	"agentschool/model"
)

// want is a symbol or a line in a file, as an external search names it.
type want struct {
	files  []*file
	symbol string
}

// find returns the pieces that are meant. If no symbol has the full name, it retries without the
// qualifier, which may be a package name.
func (w want) find(pieces []*piece) (found []*piece) {
	line, _ := strconv.Atoi(strings.Split(w.symbol, "-")[0])
	for _, name := range []string{w.symbol, w.symbol[strings.LastIndex(w.symbol, ".")+1:]} {
		for _, p := range pieces {
			if slices.Contains(w.files, p.file) &&
				(p.Contains(line) || name != "" && (name == p.Name || name == p.FullName() || name == p.Owner)) {
				found = append(found, p)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func raiseChanged(pieces []*piece, start model.Workspace, work model.Files) {
	before := map[string]string{}
	for name := range work {
		before[name], _ = read(start, name) // a new file counts as empty
	}
	for _, p := range pieces {
		if old, ok := before[p.file.path]; ok && !strings.Contains(old, p.text()) {
			p.rank = max(p.rank, changed)
		}
	}
}
