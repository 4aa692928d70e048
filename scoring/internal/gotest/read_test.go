package gotest

import (
	"encoding/json"
	"testing"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// FuzzRead checks that nothing which a test prints, or which stands between the events, makes a failed test or an unfinished package pass.
func FuzzRead(f *testing.F) {
	f.Add("panic: runtime error: index out of range [1]\n\ngoroutine 1 [running]:\np.F()\n\t/w/a.go:3 +0x1\n", "a.go:1:2: undefined: x\n")
	f.Add("    a_test.go:3: got 1\nFAIL\n", `{"Action":"pass","Package":"p","Test":"TestA"}`+"\n"+`{"Action":"fail","Package":"q","FailedBuild":"q"}`)
	f.Add("panic: test timed out after 1s\n\trunning tests:\n\t\tTestA (1s)\n", `{"Action":"build-output","ImportPath":"q","Output":"./a.go:1:1: x"}`)
	req := run.Request{Sentinels: run.NewSentinels(), Workspace: model.Workspace{Files: model.TextFiles(map[string]string{"a.go": "package p\n"})}}
	f.Fuzz(func(t *testing.T, printed, stray string) {
		output, _ := json.Marshal(event{Action: "output", Package: "p", Test: "TestA", Output: printed})
		failed, _ := json.Marshal(event{Action: "fail", Package: "p", Test: "TestA"})
		for _, stdout := range []string{stray + "\n" + string(output) + "\n" + string(failed), stray} {
			report, err := Read(req, model.JobResult{Stdout: []byte(stdout), Stderr: []byte(stray)})
			if err != nil || stdout != stray && report.Passed("p::TestA") {
				t.Errorf("got %+v, %v", report, err)
			}
			if len(report.Tests) > 0 && len(report.Broken) == 0 {
				t.Errorf("a run with no sentinels ended properly: %+v", report)
			}
		}
	})
}
