package gotest

import (
	"path"
	"slices"
	"strings"

	"agentschool/internal/code/cover"
	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// CoverJob is like Job, but its tests also write traces into run.Dir. It leaves out the tests in skip.
func CoverJob(req run.Request, skip []string) (model.Job, cover.Places) {
	var folders []string
	patterns := packages(req)
	for _, file := range req.Workspace.Paths() {
		if dir := path.Dir(file); HoldsTests(file) && (len(req.Scope) == 0 || slices.Contains(patterns, "./"+dir)) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	files, places := cover.Go(req.Workspace, ModulePath(req.Workspace), slices.Compact(folders), run.Dir)
	// A trace has one running test at a time. The added code runs once, so optimising it would not pay.
	req.Suite.Args = append([]string{"-parallel=1", "-gcflags=-l"}, req.Suite.Args...)
	if len(skip) > 0 && len(req.Scope) > 0 && len(patterns) == 1 { // a pattern cannot name a package, and two may have a test of one name
		pkg := path.Join(ModulePath(req.Workspace), patterns[0])
		req.Suite.Args = append([]string{"-skip=" + runPattern(pkg, req.Own(skip))}, req.Suite.Args...)
	}
	job := Job(req)
	job.Workspace = job.Workspace.With(files)
	return job, places
}

// Folder returns the folder of a test's package.
func Folder(ws model.Workspace, test string) string {
	pkg, _, _ := strings.Cut(test, run.Separator)
	return path.Clean("./" + strings.TrimPrefix(pkg, ModulePath(ws)))
}
