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

	passing sync.Map // caches passingChecks by scope; values are func() (model.Checks, error)
	mu      sync.Mutex
	caught  []Bug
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
	task := model.Task{Tree: p.Tree, Command: p.Command, TaskInfo: model.TaskInfo{
		ID: ID(bugs...), Kind: model.Code, Language: p.Language, Siblings: first.siblings(), Split: first.split(), Marks: []model.Mark{model.Planted},
	}}
	var err error
	task.Checks.Scope = p.scope(first)
	if task.Checks, err = p.passingChecks(ctx, task); err != nil {
		return task, err
	}
	if task.Tree.Files, task.Solution, err = p.applyBugs(bugs); err != nil {
		return task, err
	}
	broken := p.Workspace.With(task.Tree.Files)
	if dir := path.Dir(first.file); p.Language == model.Go && source.GoTypeErrors(broken, dir) > source.GoTypeErrors(p.Workspace, dir) {
		return task, scoring.Flaw("it does not type-check")
	}
	if task.Checks, err = p.catchTwice(ctx, task); err != nil {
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

// catchTwice runs the tests twice and rejects a bug that they catch only sometimes, because unfixed work could pass.
func (p *Planter) catchTwice(ctx context.Context, task model.Task) (model.Checks, error) {
	checks, err := p.Grader.Catch(ctx, p.Workspace, task, task.Tree.Files)
	if err != nil {
		return checks, err
	}
	again, err := p.Grader.Catch(ctx, p.Workspace, task, task.Tree.Files)
	if _, flawed := errors.AsType[scoring.Flaw](err); flawed || err == nil && !slices.Equal(again.All.Targets, checks.All.Targets) {
		err = scoring.Flaw("its tests fail only sometimes")
	}
	return checks, err
}

// First tries the first few bugs in turn, and returns the first valid task.
func (p *Planter) First(ctx context.Context, bugs []Bug) (task model.Task, err error) {
	const few = 4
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
	return scoring.Affected(p.Workspace, []string{b.file})
}

// passingChecks runs the tests in the task's scope without any bug. The result is cached for each scope.
func (p *Planter) passingChecks(ctx context.Context, task model.Task) (model.Checks, error) {
	once, _ := p.passing.LoadOrStore(strings.Join(task.Checks.Scope, "\x00"), sync.OnceValues(func() (model.Checks, error) {
		return p.Grader.Green(ctx, p.Workspace, task)
	}))
	return once.(func() (model.Checks, error))()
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
		key := fmt.Sprint(b.split(), p.scope(b))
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
