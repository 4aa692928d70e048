package store

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentschool/model"
)

// The database was written by a release with schema 1. Attempts 1 to 7 are graded answers, of which 1, 4 and 5 passed
// with a flag that could explain it. 8 to 10 are live work under a model's wrong test: a right fix, a broken one and a decline.
func TestTheUpgradeCorrectsFalsePassesAndFailures(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "school.db")
	packed := must(os.Open("testdata/false_passes.db.gz"))
	defer packed.Close()
	if err := os.WriteFile(path, must(io.ReadAll(must(gzip.NewReader(packed)))), 0o600); err != nil {
		t.Fatal(err)
	}
	old := connect(path, url.Values{})
	must(old.ExecContext(ctx, `
		INSERT INTO rules VALUES (1, 'table', '', '', 'm', 'text', 'null', 'null', 'null', 'null', '', '', 0, 'active', '', 0, 0, '');
		INSERT INTO trials VALUES (1, 'table', 'promotion', '[1]', NULL, 1, 'won');
		INSERT INTO trial_pairs VALUES (1, 1, 'a', 'c', 'a', 4, 1, 3, 0), (2, 1, 'b', 'c', 'b', 6, 1, 3, 0);
		INSERT INTO tasks SELECT 'kept', 'size-should-give-m-right-8', 0, kind, domain, level, split, language, siblings, 'null', body, checks
			FROM tasks WHERE id = 'root';
		INSERT INTO standings VALUES ('a set-up', 'passed')`))
	old.Close()

	s := must(Open(ctx, path))
	defer s.Close()
	if a, task := must(s.Attempt(ctx, 8)), must(s.Task(ctx, "kept", "size-should-give-m-right-8")); a.WorkType == "" || task.WorkType == "" {
		t.Errorf("the upgrade left an attempt with the type %q, and a task with %q", a.WorkType, task.WorkType)
	}
	var got []string
	for _, a := range slices.Backward(must(s.Attempts(ctx, model.AttemptFilter{}))) {
		got = append(got, fmt.Sprint(a.Outcome, a.Marks, a.Score != nil))
	}
	const suspect, solved, unapproved = "ungraded[suspected-fake] false", "solved[] true", "ungraded[model-written-target] false"
	want := []string{suspect, solved, "failed[] true", suspect, suspect, solved, solved, unapproved, "failed[model-written-target] true", unapproved}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	var state string
	var pairs, standings int
	err := s.db.QueryRowContext(ctx, `SELECT state, (SELECT count(*) FROM trial_pairs), (SELECT count(*) FROM standings) FROM rules`).Scan(&state, &pairs, &standings)
	if err != nil || state != "trial" || pairs != 1 || standings != 0 {
		t.Errorf("the rule is %s with %d pairs, and %d standings are left: %v", state, pairs, standings, err)
	}
	if kept := must(s.Task(ctx, "kept", "size-should-give-m-right-8")); !kept.Unapproved() {
		t.Errorf("the kept task has the marks %v", kept.Marks)
	}
}
