package behaviour

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

var golang = language{
	Dialect:   script.Go,
	job:       goJob,
	warm:      goWarm,
	isPrivate: func(name string) bool { return name != "" && !token.IsExported(name) },
	write:     goTest,
}

// probePackage is the worker's folder in the module. The files that list names are first among the package's tests, so
// that the worker starts before any test's init.
const (
	probePackage = "schoolprobe"
	namesFile    = "0school_test.go"
	bareFile     = "0school.bare"
)

// goStart builds and starts the worker. A name that does not compile, such as a wrong instance of a generic function, is
// dropped. If that is not enough, so are the package's tests.
const goStart = `export SCHOOL_ROOT=$PWD; out=$PWD/` + folder + `; cd "./$1" || exit
build() { GOGC=400 go test -c -vet=off -gcflags='-e -l' -ldflags='-s -w' -o "$out/worker" . </dev/null >"$out/errors" 2>&1; }
retry() {
	drop=$(sed -n 's/^.*` + namesFile + `:\([0-9]*\):.*/\1d/p' "$out/errors")
	[ -n "$drop" ] && sed "$drop" ` + namesFile + ` >"$out/names" && mv "$out/names" ` + namesFile + ` && build
}
bare() { [ -f ` + bareFile + ` ] && rm ./*_test.go && mv ` + bareFile + ` ` + namesFile + ` && { build || retry; }; }
build || retry || bare || { cat "$out/errors" >&2; exit 1; }
exec "$out/worker"`

var moduleLine = lazy.Regexp(`(?m)^\s*module\s+"?([^\s"]+)`)

// moduleOf returns the folder and the path of the module that holds a folder.
func moduleOf(ws model.Workspace, dir string) (root, module string, err error) {
	for root = dir; ; root = path.Dir(root) {
		if m := moduleLine().FindStringSubmatch(textOf(ws, path.Join(root, "go.mod"))); m != nil {
			return root, m[1], nil
		}
		if root == "." {
			return "", "", unloadable("it does not build or load: there is no go.mod")
		}
	}
}

// goWarm compiles the worker alone. That runs nothing and reads none of the project's code, so the result may be cached.
func goWarm(ws model.Workspace, file string) model.Job {
	root, _, _ := moduleOf(ws, path.Dir(file)) // goJob reports it
	files := workerFiles("golang", path.Join(root, probePackage), order{})
	for _, other := range ws.Paths() {
		if strings.HasPrefix(other, path.Join(root, probePackage)+"/") && files[other].Data == nil {
			files[other] = model.File{Deleted: true}
		}
	}
	ws.Dir = ""
	return model.Job{
		Workspace: ws.With(files), Toolchain: model.Go, Trusted: true,
		Argv: []string{"go", "build", "-C", "./" + root, "./" + probePackage, "testing", "testing/internal/testdeps"},
	}
}

// goFile is a parsed file of the package.
type goFile struct {
	*ast.File
	path, text string
	lines      *token.File
}

// readPackage parses the files that this system builds into a folder's package, its internal tests included.
func readPackage(ws model.Workspace, dir string) (files []goFile, tests []string, err error) {
	system := build.Default
	for _, name := range ws.Paths() {
		if path.Dir(name) != dir || path.Ext(name) != ".go" {
			continue
		}
		isTest, text := strings.HasSuffix(name, "_test.go"), textOf(ws, name)
		if isTest {
			tests = append(tests, name)
		}
		system.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewBufferString(text)), nil }
		if built, _ := system.MatchFile(dir, path.Base(name)); !built {
			continue
		}
		set := token.NewFileSet()
		parsed, err := parser.ParseFile(set, name, text, parser.SkipObjectResolution)
		if err != nil && !isTest {
			return nil, nil, unloadable(fmt.Sprintf("it does not build or load: %.200v", err))
		}
		if err == nil && !strings.HasSuffix(parsed.Name.Name, "_test") {
			files = append(files, goFile{parsed, name, text, set.File(parsed.Pos())})
		}
	}
	if !slices.ContainsFunc(files, func(f goFile) bool { return !f.isTest() }) {
		return nil, nil, unloadable("it does not build or load: no file of the package is built on this system")
	}
	return files, tests, nil
}

func (f goFile) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

func goJob(ws model.Workspace, o order) (model.Job, error) {
	dir := path.Dir(o.Paths[0])
	root, module, err := moduleOf(ws, dir)
	if err != nil {
		return model.Job{}, err
	}
	files, tests, err := readPackage(ws, dir)
	if err != nil {
		return model.Job{}, err
	}
	layer := workerFiles("golang", path.Join(root, probePackage), o)
	own := slices.DeleteFunc(slices.Clone(files), goFile.isTest)
	names := goNames{order: o, worker: module + "/" + probePackage, path: path.Join(module, strings.TrimPrefix(dir+"/", root+"/"))}
	for _, file := range own {
		if text := names.instrument(file); text != file.text {
			layer[file.path] = model.File{Data: []byte(text)}
		}
	}
	layer[path.Join(dir, namesFile)] = model.File{Data: names.list(own, false)}
	if len(o.Tests) > 0 || names.needsTests(files) {
		layer[path.Join(dir, bareFile)] = layer[path.Join(dir, namesFile)]
		layer[path.Join(dir, namesFile)] = model.File{Data: names.list(files, true)}
	} else {
		for _, test := range tests {
			layer[test] = model.File{Deleted: true}
		}
	}
	return model.Job{Workspace: ws.With(layer), Argv: []string{"sh", "-c", goStart, "sh", dir}}, nil
}
