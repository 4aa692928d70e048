package gotest

import (
	"testing"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

func TestTimeoutQuotesTheInnermostLineThatTheTraceShows(t *testing.T) {
	req := run.Request{Timeout: time.Second, Workspace: model.Workspace{Files: model.TextFiles(map[string]string{
		"go.mod":    "module calc\n",
		"a.go":      "package calc\nfor n < 0 {}\n",
		"a_test.go": "package calc\nt.Run(name, sub)\nAbs(-1)\n",
	})}}
	const (
		waiting = "panic: test timed out after 1s\n\ngoroutine 7 [chan receive]:\ncalc.TestAbs(0x1?)\n\t/w/a_test.go:2 +0x26\n\ngoroutine 8 [running]:\n"
		caller  = "calc.TestAbs.func1(0x2?)\n\t/w/a_test.go:3 +0x4d\n"
	)
	for _, c := range []struct{ name, frames, want string }{
		{"in the code", "calc.Abs(...)\n\t/w/a.go:2\n" + caller, "at a.go:2: for n < 0 {}\nat a_test.go:3: Abs(-1)"},
		{"inlined into the test", caller, "at a_test.go:2: t.Run(name, sub)"},
		{"on another thread", "\tgoroutine running on other thread; stack unavailable\n", "at a_test.go:2: t.Run(name, sub)"},
	} {
		got, explained := crashProblem(req, waiting+c.frames)
		if want := run.TimedOut(time.Second, c.want); got != want || !explained {
			t.Errorf("%s: got %+v, %v, want %+v", c.name, got, explained, want)
		}
	}
}
