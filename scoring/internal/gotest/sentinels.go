package gotest

import (
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"path"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// The file's name sorts last, so that the sentinels run after the real tests. The second sentinel skips instead of
// failing, because a TestMain may run its own checks only if all tests succeed.
const (
	sentinelFile   = "zzzz_school_test.go"
	sentinelTest   = "TestSchoolSentinels"
	sentinelSource = `%spackage %s

import (
	schoolos "os"
	schooltesting "testing"
)

// Read before the tests, which may clear the environment.
var schoolSentinelA, schoolSentinelB = schoolos.Getenv("SCHOOL_SENTINEL_A"), schoolos.Getenv("SCHOOL_SENTINEL_B")

func ` + sentinelTest + `(t *schooltesting.T) {
	t.Run(schoolSentinelA, func(*schooltesting.T) {})
	t.Run(schoolSentinelB, func(t *schooltesting.T) { t.SkipNow() })
}
`
)

var buildLine = lazy.Regexp(`(?m)^//go:build (.*\S)`)

// sentinelFiles returns a file of sentinel tests for each package that has tests. The file goes in the external _test
// package if there is one, because that runs last, and it has the same build tags as the tests.
func sentinelFiles(ws model.Workspace) model.Files {
	packages, tags := map[string]string{}, map[string][]string{}
	for _, file := range ws.Paths() {
		if !HoldsTests(file) {
			continue
		}
		dir := path.Dir(file)
		if strings.HasSuffix(packages[dir], "_test") && slices.Contains(tags[dir], "") {
			continue
		}
		name, constraint := header(ws, file)
		if name == "" {
			continue
		}
		tags[dir] = append(tags[dir], constraint)
		if !strings.HasSuffix(packages[dir], "_test") {
			packages[dir] = name
		}
	}
	files := model.Files{}
	for dir, name := range packages {
		constraint := ""
		if !slices.Contains(tags[dir], "") {
			constraint = "//go:build (" + strings.Join(tags[dir], ") || (") + ")\n\n"
		}
		files[path.Join(dir, sentinelFile)] = model.File{Data: fmt.Appendf(nil, sentinelSource, constraint, name)}
	}
	return files
}

// header returns a file's package name and build constraint. pkg is empty if the file is unreadable, or if its name has
// another platform's suffix, such as _windows.
func header(ws model.Workspace, name string) (pkg, constraint string) {
	system := build.Default
	system.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }
	if built, err := system.MatchFile(path.Split(name)); err != nil || !built {
		return "", ""
	}
	text := run.Text(ws, name)
	parsed, err := parser.ParseFile(token.NewFileSet(), name, text, parser.PackageClauseOnly)
	if err != nil {
		return "", ""
	}
	if match := buildLine().FindStringSubmatch(text[:parsed.Package-1]); match != nil {
		constraint = match[1]
	}
	if constraint == "ignore" {
		return "", ""
	}
	return parsed.Name.Name, constraint
}
