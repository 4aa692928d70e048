package python

import (
	_ "embed" // the driver
	"maps"
	"path"
	"slices"
	"strings"

	"agentschool/internal/code/cover"
	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring/internal/run"
)

//go:embed school_screen.py
var screenDriver []byte

// Covering makes a job of this package write a trace into run.Dir, of the files that are not tests.
func Covering(job model.Job, isTest func(string) bool) (model.Job, cover.Places) {
	sources := slices.DeleteFunc(job.Workspace.Paths(), func(name string) bool {
		return path.Ext(name) != ".py" || isTest(name) || strings.HasPrefix(name, run.Dir+"/")
	})
	files, places := cover.Python(sources, run.Dir)
	job.Workspace, job.Env, job.Warm = job.Workspace.With(files), append(job.Env, "SCHOOL_MODE=trace"), false
	return job, places
}

// Screening makes a job of this package screen variants. alone lists the variants that change more than the body of one
// function. If applied is set, there is one variant, and it is already in the workspace.
func Screening(job model.Job, req run.Request, variants map[int]run.Variant, applied bool) (_ model.Job, alone []int) {
	plan, files := run.NewPlan(req), map[string]*sourceFile{}
	for _, id := range slices.Sorted(maps.Keys(variants)) {
		v := variants[id]
		if applied {
			plan.Add(id, v.Stages, nil)
			continue
		}
		if files[v.Path] == nil {
			files[v.Path] = readSource(v.Path, run.Text(req.Workspace, v.Path))
		}
		if function := files[v.Path].edited(v); function != nil {
			plan.Add(id, v.Stages, function)
		} else {
			alone = append(alone, id)
		}
	}
	if len(plan.Variants) == 0 {
		return model.Job{}, alone
	}
	job.Workspace = job.Workspace.With(model.Files{run.Dir + "/school_screen.py": {Data: screenDriver}})
	job.Env = append(job.Env, "SCHOOL_MODE=screen")
	return plan.Attach(job), alone
}

type sourceFile struct {
	text, code string
	// starts holds the offset of each line, and then the file's length.
	starts      []int
	definitions []source.Definition
}

func readSource(name, text string) *sourceFile {
	f := &sourceFile{text: text, code: source.Code(name, text), starts: []int{0}, definitions: source.Definitions(name, text)}
	for line := range strings.Lines(text) {
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
	}
	return f
}

// edited returns the outermost function whose body holds the edit, or nil. Default values are computed at import, so an
// edit to a heading cannot be swapped in.
func (f *sourceFile) edited(v run.Variant) *run.Function {
	for _, d := range f.definitions {
		from, to := f.starts[d.From-1], f.starts[min(d.To, len(f.starts)-1)]
		if d.Kind != source.Function || d.Local || v.Start < from || v.End > to {
			continue
		}
		if heading := f.code[from:v.Start]; source.Opened(heading) > 0 && !strings.Contains(strings.ReplaceAll(heading, "\r", ""), ":\n") || !strings.Contains(heading, "\n") {
			return nil
		}
		function := &run.Function{Path: v.Path, Name: d.Name, Source: f.text[from:v.Start] + v.New + f.text[v.End:to], From: d.From, To: d.To}
		if len(d.Owners) > 0 {
			function.Class = d.Owners[len(d.Owners)-1]
		}
		return function
	}
	return nil
}

// ScreenedReport holds the failures of a variant that asked for Every, as Read would give them.
func ScreenedReport(req run.Request, s run.Screened) run.Report {
	report := run.NewReport()
	for name, output := range s.Failures {
		report.Tests[name] = run.Result{Status: model.Failed, Problem: explain(req.Local(output))}
	}
	return report
}
