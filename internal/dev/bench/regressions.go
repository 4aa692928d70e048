package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"agentschool/model"
)

// pastChange is a folder with meta.json and bug.patch, which undoes one commit of a checkout, tests and all.
type pastChange struct {
	failingBug
	Subject string `json:"subject"`
}

// The ways in which a pastChange is put up for review.
const (
	regression = "regression" // the fix is undone, and neither version has its tests
	realFix    = "fix"
	rewritten  = "generated refactoring"
	refactored = "real refactoring"
)

type reviewCase struct {
	pastChange
	kind string
}

// reviewRun is what `school review` made of one case.
type reviewRun struct {
	Name, Kind string
	// Unusable says why the case is left out.
	Unusable      string `json:",omitempty"`
	Exit          int
	Differences   []model.CallDifference
	Objections    []string
	Note          string
	Review, Tests float64 // seconds
}

func readChanges(variable string, kinds ...string) (cases []reviewCase, err error) {
	metas, _ := filepath.Glob(filepath.Join(os.Getenv(variable), "*", "meta.json")) // the pattern is valid
	for _, kind := range kinds {
		for i := 0; i < len(metas) && os.Getenv(variable) != ""; i++ {
			read, err := readFile[pastChange](metas[i])
			if err != nil {
				return nil, err
			}
			if read[0].folder, err = filepath.Abs(filepath.Dir(metas[i])); err != nil {
				return nil, err
			}
			cases = append(cases, reviewCase{read[0], kind})
		}
	}
	return cases, nil
}

// regressions reviews real regressions, their fixes and refactorings, with no model. Results are kept in the lab, so a run
// can resume. SCHOOL_JOBS reviews several at once, which spoils the times.
func (s *session) regressions(ctx context.Context) error {
	cases, err := readChanges("SCHOOL_REGRESSIONS", regression, realFix, rewritten)
	if err != nil {
		return err
	}
	if len(cases) == 0 {
		return skipped("set SCHOOL_REGRESSIONS to a folder of past fixes; see docs/benchmarks.md")
	}
	published, err := readChanges("SCHOOL_REFACTORINGS", refactored)
	if err != nil {
		return err
	}
	jobs, err := strconv.Atoi(cmp.Or(os.Getenv("SCHOOL_JOBS"), "1"))
	if err != nil {
		return err
	}
	l, err := s.openLab(ctx, "regressions")
	if err != nil {
		return err
	}
	cases = slices.Insert(cases, len(cases)*2/3, published...)
	runs := make([]reviewRun, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(jobs, 1))
	var bareTests sync.Map
	for i, c := range cases {
		group.Go(func() (err error) {
			if runs[i], err = l.reviewOnce(ctx, c, &bareTests); err != nil {
				return fmt.Errorf("%s of %s: %w", c.kind, c.folder, err)
			}
			r := runs[i]
			fmt.Fprintf(os.Stderr, "  %s %s: exit %d, %d differences, %.1f s beside %.1f s %s\n", r.Kind, r.Name, r.Exit, len(r.Differences), r.Review, r.Tests, r.Unusable)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	s.reportReviews(slices.DeleteFunc(runs, func(r reviewRun) bool { return r.Unusable != "" }))
	return nil
}

func (s *session) reportReviews(runs []reviewRun) {
	all, shown, failed := map[string]int{}, map[string]int{}, map[string]int{}
	var over []float64
	for _, r := range runs {
		all[r.Kind]++
		shown[r.Kind] += count(slices.ContainsFunc(r.Differences, func(d model.CallDifference) bool { return d.Kind != model.ChangedExpectation }))
		failed[r.Kind] += count(r.Exit != 0)
		over = append(over, r.Review-2*r.Tests)
	}
	for _, kind := range []string{regression, realFix, rewritten, refactored} {
		fmt.Printf("  %s: %d reviewed, %d with a difference, %d failed\n", kind, all[kind], shown[kind], failed[kind])
	}
	s.report(fmt.Sprintf("%d of %d regressions shown", shown[regression], all[regression]), "at least half", 2*shown[regression] >= all[regression])
	wrongly := failed[realFix] + failed[rewritten] + failed[refactored]
	s.report(fmt.Sprintf("%d of %d fixes and refactorings failed", wrongly, len(runs)-all[regression]), "at most 2", wrongly <= 2)
	s.report(fmt.Sprintf("%d generated refactorings showed a difference", shown[rewritten]), "none", shown[rewritten] == 0)
	s.report(fmt.Sprintf("the median review took twice the bare tests plus %.1f s", median(over)), "at most 5 s", median(over) <= 5)
}

// prepare commits the version before the change in a copy of the checkout, and leaves the change uncommitted.
func (c reviewCase) prepare(ctx context.Context, tree string) error {
	const start = `rm -rf "$1" && cp -a "$2" "$1" && cd "$1" && git apply "$3/bug.patch" && commit() {
		git add -A && git -c user.name=bench -c user.email=bench@localhost commit -qm Base --no-verify --allow-empty; } && `
	rest := map[string]string{
		regression: `git apply -R --include="$4" "$3/bug.patch" && commit && git apply --include="$4" "$3/bug.patch"`,
		rewritten:  `commit`,
	}[c.kind]
	if err := command(ctx, "", "sh", "-c", start+cmp.Or(rest, `commit && git apply -R "$3/bug.patch"`), "sh", tree, c.Checkout, c.folder, c.File); err != nil || c.kind != rewritten {
		return err
	}
	text, err := os.ReadFile(filepath.Join(tree, c.File))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(tree, c.File), []byte(refactor(c.File, string(text), c.Lines)), 0o644)
}

func (l lab) reviewOnce(ctx context.Context, c reviewCase, bareTests *sync.Map) (reviewRun, error) {
	run := reviewRun{Name: filepath.Base(c.folder), Kind: c.kind}
	kept := filepath.Join(l.dir, c.kind+" "+run.Name+".json")
	if runs, err := readFile[reviewRun](kept); err == nil {
		return runs[0], nil
	}
	tree := filepath.Join(l.dir, fmt.Sprintf("tree-%s-%.3s", run.Name, model.Hash(c.kind)))
	defer os.RemoveAll(tree)
	if err := c.prepare(ctx, tree); err != nil {
		return run, err
	}
	// A checkout's tests are timed once, with a warm build cache but no cached results, as after an edit.
	timeTests, _ := bareTests.LoadOrStore(c.Checkout, sync.OnceValue(func() float64 {
		bare := failingBug{Command: "GOFLAGS=-count=1 " + c.Command}
		bare.passes(ctx, tree)
		took, _ := timed(func() error { bare.passes(ctx, tree); return nil })
		return took.wall
	}))
	run.Tests = timeTests.(func() float64)()
	args := []string{"review", "--json"}
	if c.kind != regression {
		args = append(args, "--statement", map[bool]string{true: "Tidy the code.", false: c.Subject}[c.kind == rewritten])
	}
	var stdout, stderr bytes.Buffer
	cmd := endsWithChildren(l.command(ctx, args...))
	cmd.Dir, cmd.Stdout, cmd.Stderr = tree, &stdout, &stderr
	took, err := timed(cmd.Run)
	var review model.ChangeReview
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return run, cmp.Or(ctx.Err(), err)
	} else if json.Unmarshal(stdout.Bytes(), &review) != nil {
		review.Objections = []string{stderr.String()}
	}
	run.Exit, run.Review, run.Differences, run.Objections = cmd.ProcessState.ExitCode(), took.wall, review.Differences, review.Objections
	if len(review.Reviews) > 0 {
		run.Note = review.Reviews[0].Note
	}
	if c.kind == refactored && len(review.Tests.FailWithout) > 0 {
		run.Unusable = "today's tests fail once it is undone"
	}
	return run, writeLines(kept, []reviewRun{run})
}
