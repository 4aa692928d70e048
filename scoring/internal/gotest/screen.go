package gotest

import (
	_ "embed" // the driver
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/run"
)

//go:embed driver.go.txt
var driver []byte

// ScreenJob builds variants into one test binary, which then runs itself once for each. All must have their first test in
// the same package; tests of other packages are left out. alone lists the variants that cannot share a binary. If
// applied is set, there is one variant, and it is already in the workspace.
func ScreenJob(req run.Request, variants map[int]run.Variant, applied bool) (job model.Job, alone []int) {
	ids := slices.Sorted(maps.Keys(variants))
	ws, module := req.Workspace, ModulePath(req.Workspace)
	pkg, _, _ := strings.Cut(variants[ids[0]].Stages[0][0], run.Separator)
	imported := path.Join(module, run.Dir, "driver")

	files, plan, switches := model.Files{run.Dir + "/driver/driver.go": {Data: driver}}, run.NewPlan(req), map[string]*switcher{}
	patterns := map[string][]string{}
	for _, id := range ids {
		v := variants[id]
		if switches[v.Path] == nil {
			switches[v.Path] = newSwitcher(run.Text(ws, v.Path))
		}
		if !applied && !switches[v.Path].add(id, v) {
			alone = append(alone, id)
			continue
		}
		var stages [][]string
		for _, tests := range v.Stages {
			key := strings.Join(tests, "\n")
			if patterns[key] == nil {
				patterns[key] = []string{runPattern(pkg, tests), pkg + run.Separator}
			}
			stages = append(stages, patterns[key])
		}
		plan.Add(id, stages, nil)
	}
	if len(plan.Variants) == 0 {
		return model.Job{}, alone
	}
	// -e reports every error, so that all the variants that do not build are found at once.
	argv := []string{"go", "test", "-count=1", "-exec=env -u GOGC"}
	for name, s := range switches {
		if !applied {
			files[name] = model.File{Data: []byte(s.text(imported))}
			argv = append(argv, "-gcflags="+path.Join(module, path.Dir(name))+"=-e -N -l")
		}
	}
	folder := Folder(ws, pkg)
	for name, sentinel := range sentinelFiles(ws) {
		if path.Dir(name) == folder { // it has the right package clause and build tags
			head, _, _ := strings.Cut(string(sentinel.Data), "import (")
			files[name] = model.File{Data: fmt.Appendf(nil, "%simport _ %q\n", head, imported)}
		}
	}
	options := slices.DeleteFunc(options(req.Suite), func(arg string) bool { return strings.HasPrefix(arg, "-run=") || strings.HasPrefix(arg, "-cover") })
	return plan.Attach(model.Job{
		Workspace: ws.With(files),
		Toolchain: model.Go,
		Argv:      slices.Concat(argv, options, []string{"-timeout=0", "./" + folder}),
		Env:       append([]string{"GOGC=400"}, req.Suite.Env...),
		Timeout:   req.Timeout + compileTime,
	}), alone
}

// runPattern returns the -run pattern that selects the tests of a package. A test that is not named in full, such as the
// package itself, selects them all.
func runPattern(pkg string, tests []string) string {
	// The pattern is one argument, and is matched against every test.
	const most = 300
	var alternatives []string
	listed := map[string]bool{}
	for _, test := range slices.Sorted(slices.Values(tests)) {
		name, ok := strings.CutPrefix(test, pkg+run.Separator)
		if test == pkg {
			return ""
		}
		if listed[name] = ok; !ok || listed[path.Dir(name)] || len(alternatives) == most {
			continue
		}
		alternatives = append(alternatives, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
	}
	return strings.Join(append(alternatives, "^$"), "|")
}

var variantError = lazy.Regexp(`(?m)^\S*schoolvariant(\d+)\.go:\d+(?::\d+)?: (.*)`)

// Unbuilt returns the compiler's first error for each variant that it blames.
func Unbuilt(res model.JobResult) map[int]string {
	blamed := map[int]string{}
	for _, match := range slices.Backward(variantError().FindAllStringSubmatch(string(res.Stdout)+"\n"+string(res.Stderr), -1)) {
		id, _ := strconv.Atoi(match[1])
		blamed[id] = match[2]
	}
	return blamed
}

// ScreenedReport holds the failures of a variant that asked for Every, as Read would give them.
func ScreenedReport(req run.Request, s run.Screened) run.Report {
	report := run.NewReport()
	for name, output := range s.Failures {
		pkg, test, _ := strings.Cut(name, run.Separator)
		var events []event
		for line := range strings.Lines(output) {
			events = append(events, event{Test: test, Output: line})
		}
		report.Tests[name] = run.Result{Status: model.Failed, Problem: testProblem(events)}
		if s.Output != "" {
			report.Broken[pkg], _ = crashProblem(req, s.Output)
		}
	}
	return report
}
