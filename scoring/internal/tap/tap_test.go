package tap

import (
	"slices"
	"testing"

	"agentschool/scoring/internal/run"
)

func TestAPointNeedsNoNumber(t *testing.T) {
	report := run.NewReport()
	Add(report, run.Numbering{}, "1..4\nok - one\nnot ok two\nokay then\nnot ok\nok 4 four\n", func(text string) run.Problem { return run.Problem{Text: text} })
	if !slices.Equal(report.Failed(), []string{"tap::two", "tap::unnamed"}) || !slices.Equal(report.Names(), []string{"tap::four", "tap::one", "tap::two", "tap::unnamed"}) {
		t.Errorf("got %+v", report.Tests)
	}
}
