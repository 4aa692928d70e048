// Package gotest runs Go's tests and reads the events of `go test -json`.
package gotest

import (
	"bytes"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

const (
	// compileTime is allowed on top of the tests' own timeout.
	compileTime = 2 * time.Minute
	warmTime    = 10 * time.Minute

	// The file's name sorts last, so that the sentinels run after the real tests.
	sentinelFile   = "zzzz_school_test.go"
	sentinelTest   = "TestSchoolSentinels"
	sentinelSource = `package %s

import (
	schoolos "os"
	schooltesting "testing"
)

func ` + sentinelTest + `(t *schooltesting.T) {
	t.Run(schoolos.Getenv("SCHOOL_SENTINEL_A"), func(*schooltesting.T) {})
	t.Run(schoolos.Getenv("SCHOOL_SENTINEL_B"), func(t *schooltesting.T) { t.Fail() })
}
`
)

// Detect reports whether the workspace is a Go module.
func Detect(ws model.Workspace) bool { return modulePath(ws) != "" }

// HoldsTests reports whether `go test` would read tests from the file.
func HoldsTests(file string) bool {
	return strings.HasSuffix(file, "_test.go") && !slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		return part == "testdata" || part == "vendor" || strings.HasPrefix(part, "_") || strings.HasPrefix(part, ".")
	})
}

// Job builds the packages in scope and runs their tests.
func Job(req run.Request) model.Job {
	return model.Job{
		Workspace: req.Workspace.With(sentinelFiles(req.Workspace)),
		Toolchain: model.Go,
		// Go's tools live too briefly to gain from collecting garbage often. The tests themselves run as usual.
		Argv:    append([]string{"go", "test", "-json", "-count=1", "-exec=env -u GOGC", "-timeout=" + req.Timeout.String()}, packages(req)...),
		Env:     append(req.Sentinels.Env(), "GOGC=400"),
		Timeout: req.Timeout + compileTime,
	}
}

// packages turns the scope into patterns. A file or a folder stands for its package alone.
func packages(req run.Request) []string {
	if len(req.Scope) == 0 || req.Load != nil {
		return []string{"./..."}
	}
	var patterns []string
	for _, name := range req.Scope {
		if path.Ext(name) == ".go" {
			name = path.Dir(name)
		}
		patterns = append(patterns, "./"+name)
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns)))
}

// Warm compiles the starting tree, and the packages that the secret files and
// most answers import. It runs nothing, and the secret files themselves stay out
// of the cache, where later work could read them.
func Warm(ws model.Workspace, secret model.Files) model.Job {
	source := "package warm\n"
	for _, pkg := range imports(secret, modulePath(ws)) {
		source += "import _ " + pkg + "\n"
	}
	files := sentinelFiles(ws).With(model.TextFiles(map[string]string{run.Dir + "/warm_test.go": source}))
	return model.Job{
		Workspace: ws.With(files),
		Toolchain: model.Go,
		Argv:      []string{"go", "test", "-count=1", "-exec=true", "./...", "./" + run.Dir},
		Timeout:   warmTime,
		Trusted:   true,
	}
}

// imports returns quoted paths from outside the module. What the testing
// package needs, which is most of the everyday library, is compiled anyway.
func imports(files model.Files, module string) []string {
	found := map[string]bool{`"container/heap"`: true, `"container/list"`: true, `"maps"`: true}
	for name, file := range files {
		parsed, err := parser.ParseFile(token.NewFileSet(), name, file.Data, parser.ImportsOnly)
		if err != nil || path.Ext(name) != ".go" {
			continue
		}
		for _, spec := range parsed.Imports {
			if pkg := strings.Trim(spec.Path.Value, "\"`"); pkg != "C" && !strings.HasPrefix(pkg+"/", module+"/") {
				found[spec.Path.Value] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// sentinelFiles gives each package with tests a file of sentinels. It joins the
// external tests where there are any, as those run last.
func sentinelFiles(ws model.Workspace) model.Files {
	packages := map[string]string{}
	for _, file := range ws.Paths() {
		if dir := path.Dir(file); HoldsTests(file) && !strings.HasSuffix(packages[dir], "_test") {
			if name := packageName(ws, file); name != "" {
				packages[dir] = name
			}
		}
	}
	files := model.Files{}
	for dir, name := range packages {
		files[path.Join(dir, sentinelFile)] = model.File{Data: fmt.Appendf(nil, sentinelSource, name)}
	}
	return files
}

// packageName is empty for a file that is unreadable or not built on this system.
func packageName(ws model.Workspace, name string) string {
	file, err := ws.Read(name)
	if err != nil {
		return ""
	}
	system := build.Default
	system.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(file.Data)), nil }
	if built, err := system.MatchFile(path.Split(name)); err != nil || !built {
		return ""
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), name, file.Data, parser.PackageClauseOnly)
	if err != nil {
		return ""
	}
	return parsed.Name.Name
}

var moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

func modulePath(ws model.Workspace) string {
	file, err := ws.Read("go.mod")
	if match := moduleLine.FindSubmatch(file.Data); err == nil && match != nil {
		return string(match[1])
	}
	return ""
}
