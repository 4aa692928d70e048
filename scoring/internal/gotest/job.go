// Package gotest runs Go's tests and reads the events of `go test -json`.
package gotest

import (
	"cmp"
	"go/parser"
	"go/token"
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
)

// HoldsTests reports whether `go test` would read tests from the file.
func HoldsTests(file string) bool {
	return strings.HasSuffix(file, "_test.go") && !slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		return part == "testdata" || part == "vendor" || strings.HasPrefix(part, "_") || strings.HasPrefix(part, ".")
	})
}

// Job builds the packages in scope and runs their tests.
func Job(req run.Request) model.Job {
	// Go's build tools are short-lived, so less garbage collection speeds them up. The tests run with the default.
	ours := []string{"go", "test", "-json", "-count=1", "-exec=env -u GOGC", "-timeout=" + packageTimeout(req).String()}
	ours = append(ours, shortcuts(req)...)
	job := model.Job{
		Workspace: req.Workspace.With(sentinelFiles(req.Workspace)),
		Toolchain: model.Go,
		Argv:      slices.Concat(ours, options(req.Suite), packages(req)),
		Env:       slices.Concat(req.Sentinels.Env(), []string{"GOGC=400"}, req.Suite.Env),
		Timeout:   req.Timeout + compileTime,
	}
	if req.Twice { // compiling is most of the cost
		job.Argv, job.Timeout = append([]string{"sh", "-c", `"$@"; echo ` + again + `; "$@"`, "sh"}, job.Argv...), 2*job.Timeout
	}
	return job
}

// shortcuts returns options for the runs that make tasks, where one package is built only to be thrown away.
func shortcuts(req run.Request) (args []string) {
	if len(req.Scope) == 0 || len(packages(req)) > 1 || req.Only == nil && !req.Twice {
		return nil
	}
	if len(req.Workspace.Files) > 0 { // an unchanged package is already in the cache, with the default flags
		args = []string{"-gcflags=-dwarf=false"}
	}
	if req.Twice { // go test does not link again if its output is up to date
		args = append(args, "-ldflags=-s -w", "-o="+path.Join(run.Tree, req.Suite.Dir, run.Dir, "twice.test"))
	}
	const most = 500 // the pattern must fit in one argument
	tests := map[string]bool{sentinelTest: true}
	for _, name := range req.Own(req.Only) {
		_, test, _ := strings.Cut(name, run.Separator)
		test, _, _ = strings.Cut(test, "/")
		tests[regexp.QuoteMeta(test)] = true
	}
	if req.Only != nil && len(tests) <= most {
		args = append(args, "-run=^("+strings.Join(slices.Sorted(maps.Keys(tests)), "|")+")$")
	}
	return args
}

// packageTimeout allows for a few slow tests, since go test can limit only a whole package.
func packageTimeout(req run.Request) time.Duration { return cmp.Or(3*req.TestTimeout, req.Timeout) }

// again separates the output of two runs. go test wraps test output in JSON, so a test cannot forge this line.
const again = "school: again"

func isPattern(arg string) bool { return strings.HasPrefix(arg, "./") }

// options returns the project's options for go test, and adds the sentinels to any -run pattern.
func options(suite model.Suite) []string {
	args := slices.DeleteFunc(slices.Clone(suite.Args), isPattern)
	for i, arg := range args {
		if strings.HasPrefix(arg, "-run=") {
			args[i] += "|^" + sentinelTest + "$"
		}
	}
	return args
}

// packages turns the scope into go test's package patterns. A file or folder selects one package, without sub-packages.
func packages(req run.Request) []string {
	if len(req.Scope) == 0 || req.Load != nil {
		if first := slices.IndexFunc(req.Suite.Args, isPattern); first >= 0 {
			return req.Suite.Args[first:]
		}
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

// Scoped returns a suite's arguments, with its packages replaced by those of a scope.
func Scoped(suite model.Suite, scope []string) []string {
	return append(slices.DeleteFunc(slices.Clone(suite.Args), isPattern), packages(run.Request{Scope: scope})...)
}

// Warm fills the build cache. It compiles the starting tree, some common standard packages, and the packages imported
// by secret (the reference and hidden tests). It runs nothing, and does not compile the secret files themselves,
// because later work could read them from the cache.
func Warm(req run.Request, secret model.Files) model.Job {
	ws, source := req.Workspace, "package warm\n"
	for _, pkg := range imports(secret, ModulePath(ws)) {
		source += "import _ " + pkg + "\n"
	}
	files := sentinelFiles(ws).With(model.TextFiles(map[string]string{run.Dir + "/warm_test.go": source}))
	return model.Job{
		Workspace: ws.With(files),
		Toolchain: model.Go,
		Argv:      slices.Concat([]string{"go", "test", "-count=1", "-exec=true"}, options(req.Suite), packages(req), []string{"./" + run.Dir}),
		Env:       req.Suite.Env,
		Timeout:   warmTime,
		Trusted:   true,
	}
}

// imports returns the files' quoted import paths from outside the module, plus a few that solutions often use. Most
// other common packages are compiled anyway, as dependencies of testing.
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

var moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

// ModulePath is the name of the module at the workspace's top, or empty.
func ModulePath(ws model.Workspace) string {
	file, err := ws.Read("go.mod")
	if match := moduleLine.FindSubmatch(file.Data); err == nil && match != nil {
		return string(match[1])
	}
	return ""
}
