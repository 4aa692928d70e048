package courses

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"agentschool/internal/app/core"
	"agentschool/internal/task/course/plant"
	"agentschool/model"
)

const (
	defaultPlanted = 100
	noBugPlanted   = "no bug could be planted, which takes a function with a passing test that covers it"
)

// Mutate adds tasks by planting bugs in a snapshot of the working tree. About a quarter of the tasks
// combine several bugs. Each task is stored as soon as it is ready.
func (svc *CourseService) Mutate(ctx context.Context, req GenerateRequest, progress func(core.Progress)) (Generated, error) {
	m, err := svc.newGenerator(ctx, req, "-planted", progress)
	if err != nil {
		return Generated{}, err
	}
	return m.finish(ctx, m.plantBugs(ctx, cmp.Or(req.Limit, defaultPlanted)), noBugPlanted)
}

func (m *generator) plantBugs(ctx context.Context, limit int) error {
	p := m.project
	if p.Language() == "" {
		return fmt.Errorf("%s holds no Go, Python, JavaScript or Rust to plant bugs in", p.Root)
	}
	planter := m.planter(p.Language())
	defer func() { m.result.Caught, m.result.Missed = planter.Tally() }()
	next, stop := iter.Pull(plant.Bugs(p.Workspace, planter.Language, func(string) bool { return true }))
	defer stop()
	var singles []plant.Bug
	plantSingles := func(stage string, limit int) error {
		for m.result.Added < limit {
			if len(singles) == 0 {
				found, more := next()
				if !more {
					break
				}
				singles = slices.DeleteFunc(found, func(b plant.Bug) bool { return m.triedBugs(b) })
			}
			planter.Expect(singles)
			left, err := m.tryCandidates(ctx, stage, m.bugCandidates(planter, slices.Chunk(singles, 1)), limit)
			if singles, m.result.Left = singles[len(singles)-len(left):], len(left); err != nil {
				return err
			}
		}
		return nil
	}
	if err := plantSingles("planting bugs", limit-(limit-m.result.Added)/4); err != nil {
		return err
	}
	groups := slices.DeleteFunc(planter.Combinations(), func(bugs []plant.Bug) bool { return m.triedBugs(bugs...) })
	if len(groups) > 0 && m.result.Added < limit {
		if _, err := m.tryCandidates(ctx, "combining bugs", m.bugCandidates(planter, slices.Values(groups)), limit); err != nil {
			return err
		}
	}
	return plantSingles("planting more bugs", limit)
}

func (m *generator) bugCandidates(planter *plant.Planter, groups iter.Seq[[]plant.Bug]) (candidates []candidate) {
	for bugs := range groups {
		candidates = append(candidates, candidate{key: m.bugKey(bugs...), task: func(ctx context.Context) (model.Task, error) { return planter.Task(ctx, bugs...) }})
	}
	return candidates
}

func (m *generator) planter(language string) *plant.Planter {
	p := m.project
	return &plant.Planter{Grader: m.Grader, Tree: p.Tree, Workspace: p.Workspace, Language: language, Command: p.Config.Test}
}

// bugKey includes the tree in the key, since a bug that this tree's tests miss may be caught by a later tree's tests.
func (m *generator) bugKey(bugs ...plant.Bug) string {
	return plant.ID(bugs...) + "@" + m.project.Tree.Base
}

func (m *generator) triedBugs(bugs ...plant.Bug) bool {
	return m.tried[plant.ID(bugs...)] || m.tried[m.bugKey(bugs...)]
}

// QuizRequest asks for more quiz tasks for a trial.
type QuizRequest struct {
	Course, Language string
	// Files are where bugs may go, and Spent the groups of siblings that already have a quiz task.
	Files, Spent map[string]bool
	Count, Jobs  int
}

// PlantQuiz adds quiz tasks by planting bugs in the current project.
func (svc *CourseService) PlantQuiz(ctx context.Context, req QuizRequest, sink model.Sink) error {
	m, err := svc.newGenerator(ctx, GenerateRequest{Name: req.Course, Jobs: req.Jobs}, "-planted", func(core.Progress) {})
	if err != nil {
		return err
	}
	planter := m.planter(cmp.Or(req.Language, m.project.Language()))
	bugs := slices.Concat(slices.Collect(plant.Bugs(m.project.Workspace, planter.Language, func(file string) bool { return req.Files[file] }))...)
	bugs = slices.DeleteFunc(bugs, func(b plant.Bug) bool {
		task := b.Place()
		return task.Split != model.QuizSplit || req.Spent[task.Cluster()] || m.triedBugs(b)
	})
	if len(bugs) == 0 {
		return nil
	}
	core.Notify(sink, "The quiz has run low: planting up to %d bugs in the files where the mistakes were made.", req.Count)
	// Bugs in one function are siblings, which count as one task, so keep only the first bug that the tests catch.
	byFunction := map[string][]plant.Bug{}
	var candidates []candidate
	for _, bug := range bugs {
		task := bug.Place()
		if byFunction[task.Cluster()] = append(byFunction[task.Cluster()], bug); len(byFunction[task.Cluster()]) == 1 {
			candidates = append(candidates, candidate{key: m.bugKey(bug), task: func(ctx context.Context) (model.Task, error) {
				return planter.First(ctx, byFunction[task.Cluster()])
			}})
		}
	}
	if _, err := m.tryCandidates(ctx, "planting bugs", candidates, req.Count); err != nil {
		return err
	}
	core.Notify(sink, "Planted %d in the course %s.", m.result.Added, m.result.Name)
	return nil
}
