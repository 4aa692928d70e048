package sandbox

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"agentschool/model"
)

var (
	goModule  = regexp.MustCompile(`(?m)^\s*module\s+"?([\w.~/-]+?)(?:[/.]v\d+)?"?\s*(?://.*)?$`)
	crateName = regexp.MustCompile(`(?m)^\[package\][^\[]*?^name\s*=\s*"([\w-]+)"`)
	npmName   = regexp.MustCompile(`^(@[\w.-]+/)?\w[\w.-]*$`)
	capital   = regexp.MustCompile(`[A-Z]`)
	// pythonTop matches the path of a top-level package or module, relative to its project's folder.
	pythonTop = regexp.MustCompile(`^((?:src/|lib/)?(\w+))(?:/__init__\.py|(\.py))$`)
)

// hideReleased takes the workspace's released copies out of the view, along with other private paths.
func (v *view) hideReleased(ws model.Workspace, private []string) {
	paths := slices.Concat(v.shared, resolved(v.tools.Shared))
	copies := releasedCopies(ws, paths)
	v.hide(paths, slices.Concat(private, slices.Collect(maps.Keys(copies))))
	for name, instead := range copies {
		if instead != "" {
			v.links[name] = instead
		}
	}
}

// releasedCopies finds published versions of the workspace's own modules under the shared paths, because they may
// contain the solution. It maps each to the path in the tree that should replace it, or to "" if there is none.
func releasedCopies(ws model.Workspace, shared []string) map[string]string {
	patterns, paths := map[string]string{}, ws.Paths()
	for _, name := range paths {
		if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
			return part == "vendor" || part == "node_modules" || part == "testdata"
		}) {
			continue
		}
		for _, pattern := range cachedAs(ws, name) {
			patterns[pattern] = ""
		}
		if base := path.Base(name); base == "pyproject.toml" || base == "setup.py" || base == "setup.cfg" {
			installedAs(patterns, paths, strings.TrimSuffix(name, base))
		}
	}
	copies := map[string]string{}
	for _, folder := range shared {
		for pattern, instead := range patterns {
			// The shared folder may itself be the node_modules or site-packages that a pattern starts with.
			first, rest, _ := strings.Cut(pattern, "/")
			if itself, _ := path.Match(first, path.Base(folder)); itself && (first == "node_modules" || first == "*-packages") {
				pattern = rest
			}
			matches, _ := fs.Glob(os.DirFS(folder), pattern) // the names in patterns hold no special characters
			for _, match := range matches {
				for _, name := range resolved([]string{path.Join(folder, match)}) {
					copies[name] = instead
				}
			}
		}
	}
	return copies
}

// cachedAs returns patterns for the folders in which Go, cargo and npm cache the package that a manifest describes.
func cachedAs(ws model.Workspace, manifest string) []string {
	read := func() []byte {
		file, _ := ws.Read(manifest) // an unreadable manifest names nothing
		return file.Data
	}
	switch path.Base(manifest) {
	case "go.mod":
		if m := goModule.FindSubmatch(read()); m != nil {
			name := strings.ToLower(capital.ReplaceAllString(string(m[1]), "!$0"))
			patterns := []string{"cache/vcs"}
			for _, major := range []string{name, name + "/v[0-9]*", name + ".v[0-9]*"} {
				patterns = append(patterns, major+"@*", "cache/download/"+major+"/@v")
			}
			return under(patterns, "", "pkg/mod/", "go/pkg/mod/")
		}
	case "Cargo.toml":
		if m := crateName.FindSubmatch(read()); m != nil {
			name := string(m[1])
			return []string{"src/*/" + name + "-[0-9]*", "cache/*/" + name + "-[0-9]*.crate", name + "-" + strings.Repeat("[0-9a-f]", 16)}
		}
	case "package.json":
		var p struct{ Name string }
		if json.Unmarshal(read(), &p) == nil && npmName.MatchString(p.Name) {
			return under([]string{"node_modules/" + p.Name}, "", "*/", "@*/*/", ".pnpm/*/")
		}
	}
	return nil
}

// installedAs adds patterns for the places where pip installs the project in folder. The agent's program may import
// that package itself, so the task's version replaces it.
func installedAs(patterns map[string]string, paths []string, folder string) {
	sites := []string{"*-packages/", "python*/*-packages/", "lib/python*/*-packages/"}
	for _, name := range paths {
		rest, inside := strings.CutPrefix(name, folder)
		m := pythonTop.FindStringSubmatch(rest)
		if !inside || m == nil || slices.Contains([]string{"setup", "conftest", "test", "tests"}, m[2]) {
			continue
		}
		for _, pattern := range under(under([]string{m[2] + m[3]}, "", "*/_vendor/"), sites...) {
			patterns[pattern] = path.Join(Tree, folder, m[1]+m[3])
		}
		for _, pattern := range under([]string{"__pycache__/" + m[2] + ".*"}, sites...) {
			patterns[pattern] = ""
		}
	}
}

func under(patterns []string, folders ...string) []string {
	var all []string
	for _, folder := range folders {
		for _, pattern := range patterns {
			all = append(all, folder+pattern)
		}
	}
	return all
}
