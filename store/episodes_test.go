package store

import (
	"fmt"
	"testing"
	"time"

	"agentschool/model"
)

func TestEpisodes(t *testing.T) {
	s, _ := fresh(t)
	ctx := t.Context()
	plan := must(s.AddPlan(ctx, must(s.OpenBatch(ctx, "r", nil)).ID, 0, model.Plan{}))
	add := func(try int, split model.Split, siblings, project, text string) error {
		e := model.Episode{Plan: plan, Try: try, Student: "s", Project: project, Text: text, At: time.UnixMilli(int64(try)),
			TaskInfo: model.TaskInfo{ID: fmt.Sprint("t", try), Siblings: siblings, Split: split}}
		return s.Append(ctx, plan, model.Record{Step: model.Step{Try: try}, Episode: &e}, nil)
	}
	must(0, add(1, model.PracticeSplit, "kin", "", `"fmt" imported AND not used`))
	must(0, add(2, model.PracticeSplit, "", "p", "parsing a café's imports"))
	if add(3, model.ExamSplit, "", "", "secret") == nil || len(must(s.Records(ctx, plan))) != 2 {
		t.Error("an exam's episode was stored, or its record without it")
	}
	for _, c := range []struct {
		want string
		f    model.EpisodeFilter
	}{
		{"[2 1]", model.EpisodeFilter{Student: "s"}},
		{"[]", model.EpisodeFilter{Student: "other"}},
		{"[2]", model.EpisodeFilter{Words: []string{"import"}, Projects: []string{"p"}}},
		{"[2]", model.EpisodeFilter{Words: []string{"CAFE"}}},
		{"[1]", model.EpisodeFilter{Words: []string{"AND"}}},
		{"[1]", model.EpisodeFilter{Words: []string{`"fmt`}}},
		{"[]", model.EpisodeFilter{Words: []string{"pa*", "x:y", `"`, "(", "NEAR(", "\x00", "-", ""}}},
		{"[1]", model.EpisodeFilter{Until: time.UnixMilli(1)}},
		{"[2]", model.EpisodeFilter{Except: model.TaskInfo{ID: "t9", Siblings: "kin"}}},
		{"[1]", model.EpisodeFilter{Except: model.TaskInfo{ID: "t2"}}},
	} {
		ids := []int64{}
		for _, e := range must(s.Episodes(ctx, c.f)) {
			ids = append(ids, e.ID)
		}
		if fmt.Sprint(ids) != c.want {
			t.Errorf("%+v selects %v, want %s", c.f, ids, c.want)
		}
	}
	must(0, s.Consolidate(ctx, "s", 1))
	if size, kept := must(s.UnconsolidatedSize(ctx, "s")), must(s.Episodes(ctx, model.EpisodeFilter{})); size != 24 || len(kept) != 2 {
		t.Errorf("%d characters wait, and %d episodes are kept", size, len(kept))
	}
}

func TestSealedFeedbackIsFoundOnATaskAndItsSiblings(t *testing.T) {
	s, _ := fresh(t)
	ctx := t.Context()
	batch := must(s.OpenBatch(ctx, "r", nil)).ID
	for i, task := range []model.TaskInfo{{ID: "sealed", Siblings: "kin"}, {ID: "visible"}} {
		plan := must(s.AddPlan(ctx, batch, i, model.Plan{}))
		r := model.Record{Step: model.Step{Phase: model.GradePhase}, Output: model.Output{Grade: &model.Grade{Sealed: i == 0}}}
		must(0, s.Append(ctx, plan, r, &model.Attempt{Plan: plan, TaskInfo: task, Student: "human"}))
	}
	sibling := model.TaskInfo{ID: "new", Siblings: "kin"}
	if !must(s.SealedBefore(ctx, "human", sibling)) || must(s.SealedBefore(ctx, "other", sibling)) || must(s.SealedBefore(ctx, "human", model.TaskInfo{ID: "visible"})) {
		t.Error("want only the student's own sealed grade, on the task or a sibling")
	}
}
