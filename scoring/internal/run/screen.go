package run

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"agentschool/model"
)

// Variant is one small edit to screen: New replaces the bytes of a file from Start to End.
type Variant struct {
	Path       string
	Start, End int
	New        string
	// Stages are lists of tests to run, in order, until one fails.
	Stages [][]string
	// Every asks for all the failures of a stage, and not only the first. The variants of one job must agree on it.
	Every bool
}

// Screened is how a variant did. It only says which variants deserve a grade: the run has no sentinels.
type Screened struct {
	// Passed counts the stages that passed.
	Passed int
	// Broken is set if the variant does not build or load.
	Broken, TimedOut bool
	// Failed is the first test that failed, and Output is what it reported.
	Failed, Output string
	// Failures holds what each failed test reported, if the variant asked for Every. Only the first few have any text.
	Failures map[string]string
}

// The files of a screening job. The driver reads the plan, and appends a line of JSON to the results for each variant.
const (
	ScreenPlan    = Dir + "/plan.json"
	ScreenResults = Dir + "/screened.jsonl"
)

// Plan tells a driver which variants to run.
type Plan struct {
	// Stages holds each distinct stage once, since most variants share theirs.
	Stages   [][]string
	Variants []Planned
	// Least is the processor time that a stage may take, in seconds. If a variant needs more, the driver times the unchanged
	// code for up to Most seconds, and allows three times that.
	Least, Most float64
	// Every is as in Variant. Least is then the only limit.
	Every bool

	known map[string]int
}

// Planned is a variant as a driver sees it.
type Planned struct {
	ID     int
	Stages []int
	// Function is for a driver that swaps functions in a running process. If it is nil, nothing is swapped.
	Function *Function `json:",omitempty"`
}

// Function is the new source of a function or method. From and To are its lines before the edit.
type Function struct {
	Path, Class, Name, Source string
	From, To                  int
}

// NewPlan returns an empty plan. Many variants loop for ever, so the time limits are short.
func NewPlan(req Request) *Plan {
	return &Plan{Every: req.EveryWithin > 0, Least: 0.3 + req.EveryWithin.Seconds(), Most: min(req.Timeout, 10*time.Second).Seconds(), known: map[string]int{}}
}

// Add appends a variant.
func (p *Plan) Add(id int, stages [][]string, function *Function) {
	planned := Planned{ID: id, Stages: []int{}, Function: function}
	for _, stage := range stages {
		key := strings.Join(stage, "\n")
		if _, known := p.known[key]; !known {
			p.known[key], p.Stages = len(p.Stages), append(p.Stages, append([]string{}, stage...))
		}
		planned.Stages = append(planned.Stages, p.known[key])
	}
	p.Variants = append(p.Variants, planned)
}

// Attach adds the plan to a job.
func (p *Plan) Attach(job model.Job) model.Job {
	data, _ := json.Marshal(p) // plain data cannot fail
	job.Workspace = job.Workspace.With(model.Files{ScreenPlan: {Data: data}})
	job.Collect, job.Warm = []string{ScreenResults}, false
	job.Timeout += time.Minute + time.Duration(float64(len(p.Variants))*(1+2*p.Least))*time.Second
	return job
}

// Verdict is a driver's result for one variant.
type Verdict struct {
	ID int
	Screened
	// Alone is set if the variant could not be swapped in, and needs a job of its own.
	Alone bool
}

// Verdicts reads a screening job's results. started is false if the driver never ran.
func Verdicts(res model.JobResult) (verdicts []Verdict, started bool) {
	data, started := res.Files[ScreenResults]
	for line := range bytes.Lines(data) {
		var v Verdict
		if json.Unmarshal(line, &v) == nil {
			v.Output = Clean(v.Output)
			verdicts = append(verdicts, v)
		}
	}
	return verdicts, started
}
