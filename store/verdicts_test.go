package store

import (
	"path/filepath"
	"strings"
	"testing"

	"agentschool/model"
)

func TestAPageOfVerdictsWalksAnIndexAndSortsNothing(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "school.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for index, f := range map[string]model.VerdictFilter{
		"attempts_judged": {}, "attempts_flagged": {Flagged: true}, "attempts_by_student": {Student: "junior", Before: 9},
		"reviews_by_critic": {Critic: "prober", Student: "junior"}, "reviews_by_lens": {Lens: "security", Before: 9},
		"reviews_by_verdict": {Verdict: model.Fail}, "reviews_by_evidence": {Evidence: model.Proven, Flagged: true},
	} {
		query, args := verdictPage(f)
		steps, err := list(t.Context(), s.db, func(step *string) []any { return []any{new(int), new(int), new(int), step} }, "EXPLAIN QUERY PLAN "+query, args...)
		if plan := strings.Join(steps, "; "); err != nil || !strings.Contains(plan, index) || strings.Contains(plan, "ORDER BY") {
			t.Errorf("%+v: %s, %v; want %s", f, plan, err, index)
		}
	}
}
