package plant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentschool/internal/code/edit"
	"agentschool/internal/code/source"
	"agentschool/internal/task/classify"
	"agentschool/model"
	"agentschool/scoring"
)

// Planter plants bugs in one tree. It is safe for concurrent use.
type Planter struct {
	Grader    *scoring.Grader
	Tree      model.Tree
	Workspace model.Workspace
	Language  string
	// Command is the project's own test command, if any.
	Command string

	baselines sync.Map // by scope; values are func() (*baseline, error)
	scopes    sync.Map // by file; values are func() []string

	choose sync.Once
	// whole is the baseline of all the tests, if every task is to run them all.
	whole *baseline

	mu       sync.Mutex
	expected []Bug
	batches  map[string]*batch // by the id of each bug in them
	caught   []Bug
	missed   int
}

// ID returns the id of the task that the bugs would make. It does not reveal where they are.
func ID(bugs ...Bug) string {
	ids := make([]string, len(bugs))
	for i, b := range bugs {
		ids[i] = b.id
	}
	return "bug-" + model.Hash(ids)[:10]
}

// Task plants one bug, or one group from Combinations, and returns a validated task with no course. If the
// bugs are unsuitable, the error wraps a scoring.Flaw.
func (p *Planter) Task(ctx context.Context, bugs ...Bug) (model.Task, error) {
	first := bugs[0]
	task := p.newTask()
	task.ID, task.Siblings, task.Split = ID(bugs...), first.siblings(), first.split()
	base, err := p.baselineOf(ctx, first)
	if err != nil {
		return task, err
	}
	if task.Tree.Files, task.Solution, err = p.applyBugs(bugs); err != nil {
		return task, err
	}
	broken := p.Workspace.With(task.Tree.Files)
	task.Checks = base.checks
	if task.Checks, err = p.catch(ctx, base, task, bugs); err != nil {
		if errors.Is(err, scoring.Missed) && len(bugs) == 1 {
			p.mu.Lock()
			p.missed++
			p.mu.Unlock()
		}
		return task, err
	}
	task.Checks.Failure = withoutPlaces(task.Checks.Failure)
	opening := "A bug makes tests fail. Find it and fix it"
	if len(bugs) > 1 {
		opening = fmt.Sprintf("%d bugs in different functions make tests fail. Find them and fix them", len(bugs))
	} else {
		p.mu.Lock()
		p.caught = append(p.caught, first)
		p.mu.Unlock()
	}
	task.Statement = opening + ", without changing the tests.\n\n" + task.Checks.Failure
	task.Domain, task.Level = classify.Change("", edit.Diff(broken, task.Solution))
	return task, nil
}

func (p *Planter) newTask() model.Task {
	info := model.TaskInfo{Kind: model.Code, Language: p.Language, Marks: []model.Mark{model.Planted}}
	return model.Task{TaskInfo: info, Tree: p.Tree, Command: p.Command}
}

// Tally counts the single bugs that the tests caught, and those that they ran and missed.
func (p *Planter) Tally() (caught, missed int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.caught), p.missed
}

const sometimes scoring.Flaw = "its tests fail only sometimes"

// catch finds the tests that fail with the bugs. Most single bugs need no job of their own.
func (p *Planter) catch(ctx context.Context, base *baseline, task model.Task, bugs []Bug) (model.Checks, error) {
	bug := bugs[0]
	switch {
	case base.tests != nil && len(base.covering(bug)) == 0:
		return task.Checks, notRun
	case len(bugs) > 1:
		return p.catchCombined(ctx, base, task, bugs)
	case !base.screens(bug) || p.mayNotBuild(bug, task):
		return p.catchTwice(ctx, task, path.Dir(bug.file))
	}
	switch result, err := p.screen(ctx, base, bug); {
	case err != nil:
		return task.Checks, err
	case result.Flaw != "":
		return task.Checks, result.Flaw
	case result.Unsure:
		return p.catchTwice(ctx, task, path.Dir(bug.file))
	default:
		return result.Checks, nil
	}
}

// catchCombined runs the tests that cover several bugs. One run is enough if a test fails that screening saw fail with one
// of the bugs alone.
func (p *Planter) catchCombined(ctx context.Context, base *baseline, task model.Task, bugs []Bug) (model.Checks, error) {
	var covering, known []string
	p.mu.Lock()
	for _, bug := range bugs {
		covering = append(covering, base.covering(bug)...)
		if b := p.batches[bug.id]; b != nil && !b.results[bug.id].Unsure {
			known = append(known, b.results[bug.id].Checks.All.Targets...)
		}
	}
	p.mu.Unlock()
	if len(known) > 0 {
		checks, err := p.Grader.Catch(ctx, p.Workspace, task, task.Tree.Files, covering)
		if err != nil || slices.ContainsFunc(checks.All.Targets, func(test string) bool { return slices.Contains(known, test) }) {
			return checks, err
		}
	}
	return p.catchTwice(ctx, task, path.Dir(bugs[0].file))
}

// catchTwice runs all the task's tests twice. It rejects a bug that they catch only sometimes, because unfixed work could pass.
func (p *Planter) catchTwice(ctx context.Context, task model.Task, dir string) (model.Checks, error) {
	if p.Language == model.Go && source.GoTypeErrors(p.Workspace.With(task.Tree.Files), dir) > source.GoTypeErrors(p.Workspace, dir) {
		return task.Checks, scoring.Unbuilt
	}
	checks, err := p.Grader.Catch(ctx, p.Workspace, task, task.Tree.Files, nil)
	if err != nil {
		return checks, err
	}
	again, err := p.Grader.Catch(ctx, p.Workspace, task, task.Tree.Files, nil)
	if _, flawed := errors.AsType[scoring.Flaw](err); flawed || err == nil && !slices.Equal(again.All.Targets, checks.All.Targets) {
		err = sometimes
	}
	return checks, err
}

// First tries the first few bugs in turn, and returns the first valid task.
func (p *Planter) First(ctx context.Context, bugs []Bug) (task model.Task, err error) {
	const few = 4
	p.Expect(bugs[:min(few, len(bugs))])
	for _, bug := range bugs[:min(few, len(bugs))] {
		task, err = p.Task(ctx, bug)
		if _, flawed := errors.AsType[scoring.Flaw](err); !flawed {
			break
		}
	}
	return task, err
}

func (p *Planter) applyBugs(bugs []Bug) (broken, whole model.Files, err error) {
	broken, whole = model.Files{}, model.Files{}
	// Apply the edits from last to first, so that the remaining offsets stay valid.
	for _, b := range slices.SortedFunc(slices.Values(bugs), func(a, b Bug) int { return b.edit.Start - a.edit.Start }) {
		file, begun := broken[b.file]
		if !begun {
			if file, err = p.Workspace.Read(b.file); err != nil {
				return nil, nil, err
			}
			whole[b.file] = file
		}
		file.Data = []byte(b.edit.Apply(string(file.Data)))
		broken[b.file] = file
	}
	return broken, whole, nil
}

func (p *Planter) scope(b Bug) []string {
	if p.Command != "" {
		return nil
	}
	once, _ := p.scopes.LoadOrStore(b.file, sync.OnceValue(func() []string { return scoring.Affected(p.Workspace, []string{b.file}) }))
	return once.(func() []string)()
}

var place = regexp.MustCompile(`(?m)^\s*at (\S.*?):\d+.*\n?`)

// withoutPlaces removes the stack trace lines that are not in a test, because they often point at the bug.
func withoutPlaces(failure string) string {
	return strings.TrimSpace(place.ReplaceAllStringFunc(failure, func(line string) string {
		if scoring.IsTest(place.FindStringSubmatch(line)[1]) {
			return line
		}
		return ""
	}))
}

// Combinations groups the bugs that the tests caught into sets of two to four, using each bug once. A set's bugs are in different
// functions, but run the same tests. They also share a split, so that a practice task never reveals the fix for an exam task.
func (p *Planter) Combinations() [][]Bug {
	p.mu.Lock()
	caught := slices.Clone(p.caught)
	p.mu.Unlock()
	slices.SortFunc(caught, func(a, b Bug) int { return cmp.Compare(model.Hash(a.id), model.Hash(b.id)) })
	var groups [][]Bug
	open := map[string][]Bug{}
	for _, b := range caught {
		key := string(b.split())
		if p.whole == nil {
			key += fmt.Sprint(p.scope(b))
		}
		if slices.ContainsFunc(open[key], func(other Bug) bool { return other.siblings() == b.siblings() }) {
			continue
		}
		// Favour small groups, so that the bugs make more tasks.
		sizes := []int{2, 3, 2, 4}
		if open[key] = append(open[key], b); len(open[key]) >= sizes[len(groups)%len(sizes)] {
			groups = append(groups, open[key])
			delete(open, key)
		}
	}
	return groups
}
