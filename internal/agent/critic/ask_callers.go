package critic

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/internal/host/secret"
	"agentschool/model"
	"agentschool/scoring"
)

const (
	maxCallers      = 4
	maxCallerLines  = 8 // a longer caller is shown as its heading and the call
	maxCallerSearch = 2000
)

// callers shows the functions that call the changed ones, except in files that the critic sees whole. Those in the
// same folder come first.
func callers(ws model.Workspace, work model.Files) string {
	names, folders, kinds := changedFunctions(ws, work), map[string]bool{}, map[string]bool{}
	if len(names) == 0 {
		return ""
	}
	for file := range work {
		folders[path.Dir(file)], kinds[scoring.Language([]string{file})] = true, true
	}
	after, calls := ws.With(work), regexp.MustCompile(`\b(?:`+strings.Join(names, "|")+`)\(`)
	var near, far []string
	for _, file := range after.Paths() {
		changed, isChanged := work[file]
		switch {
		case !source.Is(file), !kinds[scoring.Language([]string{file})], scoring.IsTest(file), secret.Path(file), after.IsLink(file):
		case isChanged && len(changed.Data) <= smallFileBytes:
		case folders[path.Dir(file)]:
			near = append(near, file)
		default:
			far = append(far, file)
		}
	}
	var shown []string
	for i, file := range append(near, far...) {
		if i == maxCallerSearch || len(shown) >= maxCallers {
			break
		}
		if text := textOf(after, file); calls.MatchString(text) {
			shown = append(shown, callersIn(file, text, names, calls)...)
		}
	}
	return strings.Join(shown[:min(len(shown), maxCallers)], "\n")
}

func callersIn(file, text string, changed []string, calls *regexp.Regexp) (shown []string) {
	lines, code := strings.Split(text, "\n"), strings.Split(source.Code(file, text), "\n")
	for _, s := range source.Parse(file, text).Symbols {
		span := code[min(s.From-1, len(code)):min(s.To, len(code), len(lines))]
		call := slices.IndexFunc(span, calls.MatchString)
		if s.Kind != source.Function || call < 0 || slices.Contains(changed, s.Name) {
			continue
		}
		head := slices.IndexFunc(span, func(line string) bool { return strings.Contains(line, s.Name) })
		part := lines[s.From-1+max(head, 0) : s.From-1+len(span)]
		if len(part) > maxCallerLines {
			part = []string{part[0], "...", lines[s.From-1+call]}
		}
		shown = append(shown, fmt.Sprintf("%s:\n%.600s", file, strings.Join(part, "\n")))
	}
	return shown
}

// changedFunctions names the functions that the work edits, as plain words.
func changedFunctions(ws model.Workspace, work model.Files) (names []string) {
	for _, file := range work.Paths() {
		if !source.Is(file) || scoring.IsTest(file) || work[file].Deleted {
			continue
		}
		old, now := textOf(ws, file), textOf(ws.With(work), file)
		lines := strings.Split(now, "\n")
		for _, s := range source.Parse(file, now).Symbols {
			body := strings.Join(lines[min(s.From-1, len(lines)):min(s.To, len(lines))], "\n")
			if s.Kind == source.Function && s.Name != "" && identifier.FindString(s.Name) == s.Name && !strings.HasPrefix(s.Name, "__") && !strings.Contains(old, body) {
				names = append(names, s.Name)
			}
		}
	}
	return names
}
