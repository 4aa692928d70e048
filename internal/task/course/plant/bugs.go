// Package plant makes tasks by planting bugs that a project's tests catch.
package plant

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/code/mutate"
	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

// Bug is one edit to a function.
type Bug struct {
	// id is unaffected by changes to other lines. It is a hash, so sorting by id is a repeatable shuffle.
	id       string
	file     string
	function string
	edit     mutate.Edit
}

// siblings returns the sibling id, which all bugs in one function share.
func (b Bug) siblings() string { return b.file + ":" + b.function }

func (b Bug) split() model.Split { return model.TaskInfo{Siblings: b.siblings()}.HashedSplit() }

// Place returns the sibling id and split that the bug's task would have.
func (b Bug) Place() model.TaskInfo { return model.TaskInfo{Siblings: b.siblings(), Split: b.split()} }

var (
	generated = regexp.MustCompile(`(?m)^\W+(?:Code generated .* DO NOT EDIT|@generated)`)
	aside     = regexp.MustCompile(`(?:^|/)(?:docs?|examples?|benches|benchmarks?|third_party|vendor|dist|\.[^/]+)/|\.min\.js$|\.d\.ts$|(?:^|/)setup\.py$`)
	word      = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
)

// filesPerRead is about how many source files are read before the first bug is tried.
const filesPerRead = 200

// Bugs lists the bugs that could be planted in the files of ws that wanted accepts, with one bug from every function before
// a second from any. Functions that no test seems to reach come last. A large tree is read a few folders at a time, and each
// list holds what has been found since the last.
func Bugs(ws model.Workspace, language string, wanted func(file string) bool) iter.Seq[[]Bug] {
	return func(yield func([]Bug) bool) {
		var later []Bug
		parts := divide(ws, language, wanted)
		for i, part := range parts {
			first, rest := read(ws, part)
			if later = append(later, rest...); i == len(parts)-1 {
				first = append(first, later...)
			}
			if !yield(first) {
				return
			}
		}
	}
}

// divide shares out the source files and tests among parts, keeping each folder whole. The order is a repeatable shuffle.
func divide(ws model.Workspace, language string, wanted func(string) bool) [][]string {
	folders := map[string][]string{}
	for _, name := range ws.Paths() {
		local, inside := strings.CutPrefix(name, strings.TrimPrefix(ws.Dir+"/", "/"))
		if inside && scoring.Language([]string{name}) == language && (wanted(name) || isTest(ws, name)) && !aside.MatchString(local) {
			folders[path.Dir(name)] = append(folders[path.Dir(name)], name)
		}
	}
	byHash := map[string][]string{}
	for folder, files := range folders {
		byHash[model.Hash(folder)] = files
	}
	parts := [][]string{nil}
	for _, hash := range slices.Sorted(maps.Keys(byHash)) {
		for files := range slices.Chunk(byHash[hash], filesPerRead) {
			if len(parts[len(parts)-1]) >= filesPerRead {
				parts = append(parts, nil)
			}
			parts[len(parts)-1] = append(parts[len(parts)-1], files...)
		}
	}
	return parts
}

func isTest(ws model.Workspace, name string) bool {
	return scoring.IsTest(name) || scoring.IsTest(strings.TrimPrefix(name, ws.Dir+"/"))
}

// read returns the first bug of each function that the files' tests seem to reach, and the other bugs. Both are in order.
func read(ws model.Workspace, files []string) (first, rest []Bug) {
	var bugs []Bug
	uses := map[string][]string{} // the names used by each function; under "", by tests and top-level code
	tested := false
	for _, name := range files {
		file, err := ws.Read(name)
		if err != nil || generated.Match(file.Data) {
			continue // a broken symlink, or generated code
		}
		text := string(file.Data)
		code := source.Code(name, text)
		if isTest(ws, name) {
			tested, uses[""] = true, append(uses[""], word.FindAllString(code, -1)...)
			continue
		}
		owners := functions(name, text)
		for i, line := range strings.Split(code, "\n") {
			owner := bare(owners[i])
			uses[owner] = append(uses[owner], word.FindAllString(line, -1)...)
		}
		bugs = append(bugs, bugsIn(name, text, owners)...)
	}
	reached := reach(uses)
	return spread(bugs, func(b Bug) bool { return !tested || reached[bare(b.function)] }) // its tests may be in another part
}

func bugsIn(name, text string, owners []string) []Bug {
	var bugs []Bug
	lines, count := strings.Split(text, "\n"), map[string]int{}
	for _, e := range mutate.Find(name, text) {
		function := owners[e.Line-1]
		if function == "" {
			continue
		}
		key := fmt.Sprint(name, function, strings.TrimSpace(lines[e.Line-1]), e.New)
		count[key]++
		bugs = append(bugs, Bug{model.Hash([]any{key, count[key]}), name, function, traceless(name, text, e)})
	}
	return bugs
}

// traceless widens a deletion so that it leaves no blank line, lone `pass` or double space to reveal it.
func traceless(name, text string, e mutate.Edit) mutate.Edit {
	if e.Operator != mutate.Drop {
		if e.New == "" && text[e.Start:e.End] == "not" && strings.HasPrefix(text[e.End:], " ") {
			e.End++
		}
		return e
	}
	start := strings.LastIndexByte(text[:e.Start], '\n') + 1
	rest, after, _ := strings.Cut(text[e.End:], "\n")
	opens := strings.HasSuffix(strings.TrimSpace(text[:start]), ":")
	if path.Ext(name) == ".py" && opens && !strings.HasPrefix(after, text[start:e.Start]) {
		return e // the block would be empty
	}
	e.Start, e.End, e.New = start, min(e.End+len(rest)+1, len(text)), ""
	return e
}

// reach returns the names reachable from the tests. It is approximate, so it is used only to order bugs, never to drop them.
func reach(uses map[string][]string) map[string]bool {
	reached := map[string]bool{}
	queue := []string{""}
	for name := range uses {
		if strings.HasPrefix(name, "__") { // Python calls these without naming them
			queue = append(queue, name)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, uses[queue[0]]...)
		}
	}
	return reached
}

func spread(bugs []Bug, reached func(Bug) bool) (first, rest []Bug) {
	slices.SortFunc(bugs, func(a, b Bug) int { return cmp.Compare(a.id, b.id) })
	round, count, firsts := map[string]int{}, map[string]int{}, 0
	for _, b := range bugs {
		round[b.id] = count[b.siblings()]
		if count[b.siblings()]++; !reached(b) {
			round[b.id] += len(bugs)
		}
		if round[b.id] == 0 {
			firsts++
		}
	}
	slices.SortStableFunc(bugs, func(a, b Bug) int { return round[a.id] - round[b.id] })
	return bugs[:firsts:firsts], bugs[firsts:]
}

// functions returns, for each line, the name of the outermost function around it (Type.name for a method), or "" if none.
// In a Rust file, it stops where the inline tests begin.
func functions(file, text string) []string {
	owners := make([]string, strings.Count(text, "\n")+1)
	for _, d := range source.Definitions(file, source.WithoutRustTests(file, text)) {
		if d.Kind != source.Function || d.Local {
			continue
		}
		for line := d.From; line <= d.To; line++ {
			owners[line-1] = strings.Join(append(d.Owners, d.Name), ".")
		}
	}
	return owners
}

// bare is a function's name without its type.
func bare(function string) string { return function[strings.LastIndexByte(function, '.')+1:] }
