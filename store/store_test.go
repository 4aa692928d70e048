package store

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"agentschool/model"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fresh(t *testing.T) (*Store, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my é?#% folder", "school.db")
	s := must(Open(t.Context(), path))
	t.Cleanup(func() { s.Close() })
	return s, path
}

func TestAnAttemptComesBackWholeAndItsRecordStays(t *testing.T) {
	s, path := fresh(t)
	ctx := t.Context()
	plan := must(s.AddPlan(ctx, must(s.OpenBatch(ctx, "r", nil)).ID, 0, model.Plan{}))
	at := time.UnixMilli(1_700_000_000_123)
	want := model.Attempt{
		Plan: plan, TaskInfo: model.TaskInfo{Course: "c", ID: "t", Level: 2}, Student: "x'; DROP TABLE attempts; --",
		Score: new(50), Flags: []string{"stub"}, Usage: model.Usage{CostUSD: new(0.5)}, ReviewPassed: true, At: at,
	}
	record := model.Record{Step: model.Step{Try: 1, Phase: model.GatePhase}, Output: model.Output{Fault: "f"}, At: at}
	if err := s.Append(ctx, plan, record, &want); err != nil {
		t.Fatal(err)
	}
	if err := s.Append(ctx, plan, record, new(want)); err == nil {
		t.Error("a step was recorded twice")
	}
	if got := must(s.Attempts(ctx, model.AttemptFilter{Student: want.Student})); !reflect.DeepEqual(got, []model.Attempt{want}) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, change := range []string{`UPDATE records SET author = 'x'`, `DELETE FROM records`} {
		if _, err := s.db.ExecContext(ctx, change); err == nil {
			t.Errorf("%s was allowed", change)
		}
	}
	if got := must(s.Records(ctx, plan)); !reflect.DeepEqual(got, []model.Record{record}) {
		t.Errorf("got %+v", got)
	}
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 {
		t.Errorf("the database has mode %o", mode)
	}
}

func TestABatchIsResumedOnlyWhenUnfinishedAndNobodyRunsIt(t *testing.T) {
	s, _ := fresh(t)
	ctx := t.Context()
	first := must(s.OpenBatch(ctx, "r", []string{"a"}))
	if second := must(s.OpenBatch(ctx, "r", nil)); second.Resumed {
		t.Error("a running batch was taken over")
	}
	first.Release()
	resumed := must(s.OpenBatch(ctx, "r", []string{"b"}))
	if resumed.ID != first.ID || resumed.Tasks[0] != "a" {
		t.Errorf("got %+v", resumed)
	}
	if err := s.FinishBatch(ctx, resumed); err != nil {
		t.Fatal(err)
	}
	resumed.Release()
	if must(s.OpenBatch(ctx, "r", nil)).Resumed {
		t.Error("a finished batch was resumed")
	}
}

func TestChecksLastUntilTheirTaskChanges(t *testing.T) {
	s, _ := fresh(t)
	ctx := t.Context()
	task := model.Task{TaskInfo: model.TaskInfo{Course: "c", ID: "t"}, Statement: "one"}
	add := func() string {
		if _, _, err := s.AddTasks(ctx, []model.Task{task}); err != nil {
			t.Fatal(err)
		}
		return must(s.Task(ctx, "c", "t")).Checks.Runner
	}
	add()
	if err := s.SetChecks(ctx, must(s.Task(ctx, "c", "t")), model.Checks{Runner: "go"}); err != nil {
		t.Fatal(err)
	}
	if add() != "go" {
		t.Error("importing again lost the checks")
	}
	if task.Statement = "two"; add() != "" {
		t.Error("a changed task kept its checks")
	}
	if _, err := s.Task(ctx, "c", "other"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
