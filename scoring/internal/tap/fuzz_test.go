package tap

import (
	"strings"
	"testing"

	"agentschool/scoring/internal/run"
)

// FuzzAdd checks that each point is one test, so that no pass takes the place of a failure.
func FuzzAdd(f *testing.F) {
	f.Add("TAP version 13\n# adds\nok 1 is equal\nnot ok 2 is equal\n  ---\n    expected: 1\n  ...\n\n1..2\n")
	f.Add("# Subtest: a\n    # Subtest: b\n    not ok 1 - b # time=2ms\n    ok 2 # SKIP later\n    1..2\nnot ok 1 - a\n1..1\n")
	f.Add("1..3\nnot ok 1 - case #2\nok 2 - case\nok 3 - case\n")
	f.Fuzz(func(t *testing.T, output string) {
		report, points, failures := run.NewReport(), 0, 0
		isTAP := Add(report, run.Numbering{}, output, func(text string) run.Problem { return run.Problem{Text: text} })
		for line := range strings.SplitSeq(output, "\n") {
			if m := point().FindStringSubmatch(line); isTAP && m != nil {
				if points++; m[2] != "" && m[4] == "" {
					failures++
				}
			}
		}
		if len(report.Tests) != points || len(report.Failed()) != failures+len(report.Broken) {
			t.Errorf("%d points with %d failures gave %+v", points, failures, report)
		}
	})
}
