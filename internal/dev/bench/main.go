// Command bench measures Agent School, often against other tools, and prints each figure with its target.
// Arguments select benchmarks by name; with none, it runs them all.
//
// Run it from the repository's root. SCHOOL_DATA names the folder of public data, and other tools are found
// on PATH. A benchmark that lacks either is skipped.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
)

type benchmark struct {
	name string
	run  func(*session, context.Context) error
}

var benchmarks = []benchmark{
	{"start", (*session).start},
	{"go", (*session).oneMoreGoGrade},
	{"pytest", (*session).oneMorePytestGrade},
	{"agreement", (*session).agreement},
	{"peer", (*session).againstPeer},
	{"jobs", (*session).twoJobs},
	{"memory", (*session).flatMemory},
	{"cluster", (*session).cluster},
	{"briefs", (*session).briefRecall},
	{"bugs", (*session).fixBugs},
	{"reject", (*session).rejectCandidates},
	{"searches", (*session).searches},
	{"index", (*session).indexSpeed},
	{"abilities", (*session).abilities},
	{"profile", (*session).profileSpeed},
	{"map", (*session).mapSpeed},
	{"advice", (*session).advice},
	{"dashboard", (*session).dashboard},
	{"commands", (*session).everyCommand},
	{"hook", (*session).stopHook},
	{"regressions", (*session).regressions},
	{"history", (*session).historyMemory},
	{"crashes", (*session).crashes},
	{"disturbed", (*session).disturbedDay},
	{"clusters", (*session).clusters},
	{"tasks", (*session).taskSpeed},
	{"mutants", (*session).mutantSpeed},
	{"ladder", (*session).ladder},
	{"growth-mbpp", (*session).growthOnMBPP},
	{"growth-repo", (*session).growthOnRepository},
	{"janitor", (*session).janitor},
}

// recorders rewrite files of the repository, so they run only when they are named.
var recorders = []benchmark{
	{"demo", (*session).recordDemo},
	{"scenes", (*session).recordScenes},
	{"picture", (*session).takePicture},
}

// session is what the benchmarks of one run share.
type session struct {
	scratch string
	grading *grading // set up on first use
	missed  int
}

// skipped is the error of a benchmark that cannot run. It names what this machine lacks.
type skipped string

func (s skipped) Error() string { return string(s) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "school-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	fmt.Printf("%s/%s, %d CPUs, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	s := &session{scratch: scratch}
	for _, b := range chosen {
		fmt.Printf("\n%s\n", b.name)
		var why skipped
		if err := b.run(s, ctx); errors.As(err, &why) {
			fmt.Println("  skipped:", why)
		} else if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	if s.missed > 0 {
		return fmt.Errorf("targets missed: %d; wall times mean little unless the machine is otherwise idle", s.missed)
	}
	return nil
}

func choose(names []string) ([]benchmark, error) {
	if len(names) == 0 {
		return benchmarks, nil
	}
	var known []string
	all := slices.Concat(benchmarks, recorders)
	for _, b := range all {
		known = append(known, b.name)
	}
	var chosen []benchmark
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no benchmark %q; choose from %v", name, known)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (s *session) report(figure, target string, met bool) {
	verdict := "met"
	if !met {
		verdict = "MISSED"
		s.missed++
	}
	fmt.Printf("  %s; target %s: %s\n", figure, target, verdict)
}
