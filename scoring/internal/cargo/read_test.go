package cargo

import (
	"testing"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// FuzzRead checks that no output passes a test without the sentinels' names.
func FuzzRead(f *testing.F) {
	f.Add("     Running unittests src/lib.rs (target/debug/deps/a-0f)\n\nrunning 2 tests\ntest a ... ok\ntest b ... FAILED\n\nfailures:\n\n"+
		"---- b stdout ----\nthread 'b' panicked at src/lib.rs:1:5:\nno\n\ntest result: FAILED. 1 passed; 1 failed\n", built+"\n")
	f.Add("test a ... ", built+"\n"+timedOut+"\n")
	f.Add("", "src/lib.rs:1:5: error[E0425]: cannot find value `x`\nerror: could not compile `a`\n")
	req := run.Request{Sentinels: run.NewSentinels(), Workspace: model.Workspace{Files: model.TextFiles(map[string]string{"src/lib.rs": "fn a() {}\n"})}}
	f.Fuzz(func(t *testing.T, stdout, stderr string) {
		report, err := Read(req, model.JobResult{Stdout: []byte(stdout), Stderr: []byte(stderr)})
		for _, name := range report.Names() {
			if err != nil || report.Passed(name) {
				t.Errorf("%s passed: %+v, %v", name, report, err)
			}
		}
	})
}
