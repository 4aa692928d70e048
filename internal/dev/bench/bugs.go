package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentschool/internal/config"
	"agentschool/model"
	"agentschool/scoring"
	"agentschool/store"
)

// failingBug is a folder with bug.patch, which makes a test of a checkout fail, and meta.json.
type failingBug struct {
	folder   string
	Checkout string   `json:"checkout"`
	Command  string   `json:"test_command"`
	Failing  []string `json:"failing_tests"`
	// File and Lines are where the fault is, once the patch is applied.
	File  string `json:"file"`
	Lines []int  `json:"lines"`
}

// statement tells only what the tests show.
func (b failingBug) statement() string {
	return fmt.Sprintf("The test %s fails. Fix the bug in the code, and leave the tests as they are.", b.Failing[0])
}

// fixRun is one tool's result on one bug.
type fixRun struct {
	Fixed   bool
	Seconds float64
	Diff    string
	// Attempt is school's last, and Rank is where its brief put the faulty declaration, from 1. Zero means nowhere.
	Attempt model.Attempt
	Rank    int
}

func readBugs() (bugs []failingBug, err error) {
	metas, _ := filepath.Glob(filepath.Join(os.Getenv("SCHOOL_BUGS"), "*", "meta.json")) // the pattern is valid
	if os.Getenv("SCHOOL_BUGS") == "" || len(metas) == 0 {
		return nil, skipped("set SCHOOL_BUGS to a folder of bugs; see docs/benchmarks.md")
	}
	for _, meta := range metas {
		read, err := readFile[failingBug](meta)
		if err != nil {
			return nil, err
		}
		if read[0].folder, err = filepath.Abs(filepath.Dir(meta)); err != nil {
			return nil, err
		}
		bugs = append(bugs, read[0])
	}
	return bugs, nil
}

// fixer works on a bug in a tree until ctx ends, and leaves its fix there.
type fixer func(ctx context.Context, b failingBug, tree string, run *fixRun) error

// fixBugs gives each tool in SCHOOL_TOOLS the same time for each bug. Results are kept in the lab, so a run can resume.
func (s *session) fixBugs(ctx context.Context) error {
	bugs, err := readBugs()
	if err != nil {
		return err
	}
	limit, err := time.ParseDuration(cmp.Or(os.Getenv("SCHOOL_BUG_TIME"), "3m"))
	if err != nil {
		return err
	}
	l, err := s.openLab(ctx, "bugs")
	if err != nil {
		return err
	}
	tools := map[string]fixer{"school": l.fixer(), "model": l.fixer("--student", "junior"), "baseline": l.fixer("--student", "baseline"), "aider": aider}
	fixed := map[string]int{}
	for _, name := range strings.Fields(cmp.Or(os.Getenv("SCHOOL_TOOLS"), "school aider")) {
		if tools[name] == nil {
			return fmt.Errorf("SCHOOL_TOOLS may hold %v, and not %q", slices.Sorted(maps.Keys(tools)), name)
		}
		var runs []fixRun
		for _, b := range bugs {
			run, err := l.fixOnce(ctx, name, tools[name], b, limit)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", name, b.folder, err)
			}
			fmt.Fprintf(os.Stderr, "  %s %s: fixed %v in %.0f s, %s %s, rank %d\n", name, filepath.Base(b.folder), run.Fixed, run.Seconds, run.Attempt.Student, run.Attempt.Tactic, run.Rank)
			runs, fixed[name] = append(runs, run), fixed[name]+count(run.Fixed)
		}
		fmt.Printf("  %s: %s\n", name, summariseFixes(runs))
	}
	if _, compared := fixed["aider"]; compared && fixed["school"] > 0 {
		s.report(fmt.Sprintf("school fixed %d and aider %d", fixed["school"], fixed["aider"]), "twice as many", fixed["school"] >= 2*fixed["aider"])
	}
	return nil
}

func summariseFixes(runs []fixRun) string {
	var fixed, byBaseline, topThree, tokens int
	for _, r := range runs {
		fixed, byBaseline = fixed+count(r.Fixed), byBaseline+count(r.Fixed && r.Attempt.Student == "baseline")
		topThree += count(r.Rank >= 1 && r.Rank <= 3)
		if r.Fixed {
			tokens += int(model.Output{Usage: r.Attempt.Usage}.Spending().Tokens)
		}
	}
	return fmt.Sprintf("fixed %d of %d, %d of them by baseline; %d tokens for each fix by the model; fault among the first three for %d",
		fixed, len(runs), byBaseline, tokens/max(fixed-byBaseline, 1), topThree)
}

func (l lab) fixOnce(ctx context.Context, name string, fix fixer, b failingBug, limit time.Duration) (run fixRun, err error) {
	kept := filepath.Join(l.dir, name+"-"+filepath.Base(b.folder)+".json")
	if runs, err := readFile[fixRun](kept); err == nil {
		return runs[0], nil
	}
	tree := filepath.Join(l.dir, "tree")
	if err := b.checkOut(ctx, tree); err != nil {
		return run, err
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	began := time.Now()
	if err := cmp.Or(fix(limited, b, tree, &run), ctx.Err()); err != nil {
		return run, err
	}
	run.Seconds = cmp.Or(run.Seconds, time.Since(began).Seconds())
	changed, err := exec.CommandContext(ctx, "git", "-C", tree, "diff", "--name-only").Output()
	for _, file := range strings.Fields(string(changed)) {
		if scoring.IsTest(file) {
			err = errors.Join(err, command(ctx, tree, "git", "checkout", file))
		}
	}
	diff, diffErr := exec.CommandContext(ctx, "git", "-C", tree, "diff").Output()
	if err := errors.Join(err, diffErr); err != nil {
		return run, err
	}
	run.Diff, run.Fixed = string(diff), len(diff) > 0 && b.passes(ctx, tree)
	return run, cmp.Or(ctx.Err(), writeLines(kept, []fixRun{run}))
}

// checkOut copies the checkout to tree, and commits the bug there.
func (b failingBug) checkOut(ctx context.Context, tree string) error {
	// The tests run first, so that every tool finds the build cache as a developer would have it.
	const prepare = `rm -rf "$1" && cp -a "$2" "$1" && cd "$1" && git apply "$3/bug.patch" &&
		git -c user.name=bench -c user.email=bench@localhost commit -qam Work --no-verify`
	if err := command(ctx, "", "sh", "-c", prepare, "sh", tree, b.Checkout, b.folder); err != nil {
		return err
	}
	if b.passes(ctx, tree) {
		return errors.New("its tests pass with the bug")
	}
	return nil
}

func (b failingBug) passes(ctx context.Context, tree string) bool {
	limited, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(limited, "sh", "-c", b.Command)
	cmd.Dir = tree
	return endsWithChildren(cmd).Run() == nil
}

// endsWithChildren makes a command's context interrupt its whole process group, as Ctrl+C would.
func endsWithChildren(cmd *exec.Cmd) *exec.Cmd {
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, 5*time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd
}

// fixer runs a live task with a fresh database, so that no bug's result helps another. A patch counts only if the command
// ended in time and called it solved.
func (l lab) fixer(flags ...string) fixer {
	return func(ctx context.Context, b failingBug, tree string, run *fixRun) error {
		databases, _ := filepath.Glob(filepath.Join(l.dir, "school.db*")) // the pattern is valid
		for _, file := range databases {
			if err := os.Remove(file); err != nil {
				return err
			}
		}
		var said bytes.Buffer
		inTree := func(ctx context.Context, args ...string) []byte {
			cmd := l.command(ctx, append(args, "--json")...)
			cmd.Dir, cmd.Stderr = tree, &said
			out, _ := endsWithChildren(cmd).Output() // a task that is not solved has its own exit code
			return out
		}
		began := time.Now()
		attempts, err := readLines[model.Attempt](bytes.NewReader(inTree(ctx, append([]string{"run", b.statement()}, flags...)...)))
		run.Seconds = time.Since(began).Seconds()
		inTime, ctx := ctx.Err() == nil, context.WithoutCancel(ctx)
		if err == nil && inTime && len(attempts) == 0 {
			err = fmt.Errorf("it made no attempt: %s", &said)
		} else if err == nil {
			run.Rank, err = l.rankOfFault(ctx, b)
		}
		if err != nil || len(attempts) == 0 {
			return err
		}
		if run.Attempt = attempts[len(attempts)-1]; inTime && run.Attempt.Outcome == model.Solved {
			inTree(ctx, "apply", fmt.Sprint(run.Attempt.ID))
		}
		return nil
	}
}

// rankOfFault reads the first brief of the only plan.
func (l lab) rankOfFault(ctx context.Context, b failingBug) (int, error) {
	db, err := store.Open(ctx, config.PlacesUnder(l.dir).Database())
	if err != nil {
		return 0, err
	}
	defer db.Close()
	records, err := db.Records(ctx, 1)
	for _, r := range records {
		if r.Output.Brief != nil {
			return 1 + slices.IndexFunc(r.Output.Brief.Suspects, func(s model.Suspect) bool {
				return s.Path == b.File && slices.ContainsFunc(b.Lines, s.Contains)
			}), nil
		}
	}
	return 0, err
}

// aider runs the tests, is shown their failure, and runs them again after each edit. Unlike school, it is told the faulty file.
// It takes its server from OPENAI_API_BASE and its model from AIDER_MODEL.
func aider(ctx context.Context, b failingBug, tree string, _ *fixRun) error {
	if _, err := exec.LookPath("aider"); err != nil || os.Getenv("AIDER_MODEL") == "" {
		return skipped("put aider on PATH, and set AIDER_MODEL")
	}
	info, err := os.Stat(filepath.Join(tree, b.File))
	if err != nil {
		return err
	}
	const largestWhole = 3000 // a small model does best with whole files, but cannot write a large one in time
	format := "whole"
	if info.Size() > largestWhole {
		format = "diff"
	}
	cmd := exec.CommandContext(ctx, "aider", b.File, "--test", "--auto-test", "--test-cmd", b.Command, "--edit-format", format,
		"--map-tokens", "0", "--yes-always", "--no-auto-commits", "--no-gitignore", "--no-detect-urls", "--no-suggest-shell-commands",
		"--no-show-model-warnings", "--no-check-update", "--no-show-release-notes", "--no-analytics", "--no-pretty")
	cmd.Dir, cmd.Env = tree, append(os.Environ(), "LITELLM_LOCAL_MODEL_COST_MAP=True")
	out, _ := endsWithChildren(cmd).CombinedOutput() // it is judged by its edit
	return os.WriteFile(filepath.Join(tree, "..", "aider-"+filepath.Base(b.folder)+".log"), out, 0o644)
}
