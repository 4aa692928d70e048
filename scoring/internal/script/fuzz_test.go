package script

import (
	"testing"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// FuzzRead checks that a command which exits 1 is never read as all passing, whatever it prints or reports.
func FuzzRead(f *testing.F) {
	f.Add("TAP version 13\nok 1 - adds\n1..1\n")
	f.Add("not ok 1 - adds # TODO\nok 2 # SKIP\nBail out!\n")
	req := run.Request{Sentinels: run.NewSentinels(), Suite: model.Suite{Commands: []model.SuiteCommand{{Role: model.TestCommand, Line: "prove"}}}}
	f.Fuzz(func(t *testing.T, output string) {
		report, err := Read(req, model.JobResult{Stdout: []byte(output + "\n" + req.Sentinels.Pass + " 0 1\n")})
		if err == nil && report.Fatal == nil && len(report.Failed()) == 0 {
			t.Errorf("nothing failed: %+v", report)
		}
	})
}
