package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"agentschool/internal/learn/sleep"
	"agentschool/model"
	"agentschool/store"
)

// failureToLabel is a line of failures.jsonl. It holds nothing of what sleep found, so that the labels are blind.
type failureToLabel struct {
	Attempt   int64  `json:"attempt"`
	Statement string `json:"statement"`
	Diff      string `json:"diff"`
	Failure   string `json:"failure"`
}

// label is a line of labels.jsonl. An empty cause means that no other failure shares it.
type label struct {
	Attempt int64  `json:"attempt"`
	Cause   string `json:"cause"`
}

// janitor reports how often the janitor showed a cause in the growth benchmarks' sleeps, and how precise their clusters were.
func (s *session) janitor(ctx context.Context) error {
	sleeps, _ := filepath.Glob(filepath.Join(os.Getenv("SCHOOL_LAB"), "growth-*", "sleep.jsonl"))
	if os.Getenv("SCHOOL_LAB") == "" || len(sleeps) == 0 {
		return skipped("set SCHOOL_LAB to the folder in which a growth benchmark has slept; see docs/benchmarks.md")
	}
	var both, clustered, labels int
	for _, file := range sleeps {
		failures, err := labelledPractice(ctx, filepath.Dir(file))
		if err != nil {
			return err
		}
		p := countPairs(failures)
		both, clustered, labels = both+p.both, clustered+p.clustered, labels+len(failures)
	}
	if labels == 0 {
		return skipped("have a model label each failures.jsonl, as labels.jsonl beside it")
	}
	precision := float64(both) / float64(max(clustered, 1))
	s.report(fmt.Sprintf("%d labelled failures; precision %d/%d = %.2f", labels, both, clustered, precision), "0.8 on 100 failures", precision >= 0.8 && labels >= 100)
	return nil
}

// labelledPractice prints the janitor's share in one lab, writes its failures.jsonl, and returns the failures that have a label.
func labelledPractice(ctx context.Context, dir string) (found []labelled, err error) {
	sleeps, err := readFile[model.Sleep](filepath.Join(dir, "sleep.jsonl"))
	if err != nil || len(sleeps) == 0 {
		return nil, err
	}
	labels, err := readFile[label](filepath.Join(dir, "labels.jsonl"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	st, err := store.Open(ctx, filepath.Join(dir, "school.db"))
	if err != nil {
		return nil, err
	}
	defer st.Close()
	attempts, err := st.Attempts(ctx, model.AttemptFilter{Purposes: []model.Purpose{model.Practice}})
	if err != nil {
		return nil, err
	}
	var failures []failureToLabel
	var asked, shown int
	for _, a := range attempts {
		t, err := sleep.ReadTrace(ctx, st, a)
		if err != nil {
			return nil, err
		}
		if a.Outcome == model.Solved || len(t.Tries) == 0 {
			continue
		}
		cause, analysed, err := sleep.JanitorsCause(ctx, st, &t)
		if err != nil {
			return nil, err
		}
		asked, shown = asked+count(analysed), shown+count(cause != nil && cause.Basis == model.Shown)
		last := t.Tries[0]
		failures = append(failures, failureToLabel{a.ID, t.Task.Statement, last.Work.Diff, last.Work.Refusal + last.Grade.Feedback})
		if i := slices.IndexFunc(labels, func(l label) bool { return l.Attempt == a.ID }); i >= 0 {
			explained := cause != nil || len(sleep.Stated(t)) > 0
			cluster := 1 + slices.IndexFunc(sleeps[0].Clusters, func(c model.Cluster) bool { return explained && slices.Contains(c.Attempts, a.ID) })
			found = append(found, labelled{cause: labels[i].Cause, cluster: cluster})
		}
	}
	fmt.Printf("  %s: %d failures; the janitor was given %d, and showed a cause for %d\n", filepath.Base(dir), len(failures), asked, shown)
	return found, writeLines(filepath.Join(dir, "failures.jsonl"), failures)
}
