package store

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"agentschool/model"
)

func TestPagesHoldTheWholeListInOrder(t *testing.T) {
	s, _ := fresh(t)
	results := make([]model.Result, 2*attemptPage)
	for i := range results {
		results[i].Attempt = model.Attempt{TaskInfo: model.TaskInfo{Course: "c", ID: fmt.Sprint(i)}, Student: "s", Outcome: model.Solved, Score: new(100), Purpose: model.Exam, At: time.Now()}
	}
	must(s.AddResults(t.Context(), results, model.ImportSource{}))
	for _, f := range []model.AttemptFilter{{}, {OldestFirst: true}, {Limit: attemptPage + 1}, {Limit: attemptPage}, {Student: "nobody"}} {
		var got []model.Attempt
		for page, err := range s.AttemptPages(t.Context(), f) {
			if got = append(got, page...); err != nil || len(page) == 0 {
				t.Fatalf("%+v: a page of %d, %v", f, len(page), err)
			}
		}
		if want := must(s.Attempts(t.Context(), f)); !slices.EqualFunc(got, want, func(a, b model.Attempt) bool { return a.ID == b.ID }) {
			t.Errorf("%+v: got %d attempts, want %d in the same order", f, len(got), len(want))
		}
	}
}
