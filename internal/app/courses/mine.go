package courses

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"agentschool/internal/app/core"
	"agentschool/internal/host/repo"
	"agentschool/internal/task/course/mine"
	"agentschool/model"
)

const (
	defaultMined = 30
	// undoDepth limits the search for commits to undo. Older ones have mostly been written over.
	undoDepth = 2000
	// commitsPerRead is how many commits one git process describes.
	commitsPerRead = 200
)

// Mine adds tasks from the commits that a course has not yet tried, newest first. Commits that can be undone on the
// current tree come before the others, since they are quicker. Each task is stored as it arrives, so stopping loses none.
func (svc *CourseService) Mine(ctx context.Context, req GenerateRequest, progress func(core.Progress)) (Generated, error) {
	m, err := svc.newGenerator(ctx, req, "", progress)
	if err != nil {
		return Generated{}, err
	}
	history, err := m.untriedCommits(ctx)
	if errors.Is(err, repo.ErrNoCommits) {
		err = core.WithAdvice(fmt.Errorf("%w, so there is nothing to mine", err), model.PlantBugs, nil)
	}
	if err != nil {
		return m.result, err
	}
	limit, miner := cmp.Or(req.Limit, defaultMined), m.miner()
	err = m.undoCommits(ctx, history, limit)
	if err == nil {
		history = slices.DeleteFunc(history, m.triedCommit)
		var left []candidate
		left, err = m.tryCandidates(ctx, "trying commits", m.commitCandidates(history, miner.Task), limit)
		m.result.Left = len(left)
	}
	return m.finish(ctx, err, "no commit makes a task, which takes a change to code with a test that fails without it")
}

func (m *generator) miner() mine.Miner {
	p := m.project
	return mine.Miner{Project: p.Project, Trees: m.Trees, Grader: m.Grader, Tree: p.Tree, Today: p.Workspace, Command: p.Config.Test}
}

func (m *generator) triedCommit(r repo.Revision) bool {
	return r.Parent == "" || m.tried[r.Hash] || m.tried[mine.ID(r)]
}

func (m *generator) untriedCommits(ctx context.Context) ([]repo.Revision, error) {
	history, err := m.project.History(ctx)
	if err != nil {
		return nil, err
	}
	shallow, err := m.project.Shallow(ctx)
	if shallow {
		m.note("This is a shallow clone; `git fetch --unshallow` brings the older commits.")
	}
	return slices.DeleteFunc(history, m.triedCommit), err
}

func (m *generator) undoCommits(ctx context.Context, history []repo.Revision, limit int) error {
	candidates := m.commitCandidates(history[:min(len(history), undoDepth)], m.miner().Undone)
	for i := range candidates {
		// A commit that cannot be undone on this tree may be undone on a later one.
		candidates[i].key += "@" + m.project.Tree.Base
		candidates[i].quiet = true
	}
	_, err := m.tryCandidates(ctx, "undoing commits", slices.DeleteFunc(candidates, func(c candidate) bool { return m.tried[c.key] }), limit)
	return err
}

// commitCandidates makes a candidate of each commit. The commits' sizes are read in batches, when first needed.
func (m *generator) commitCandidates(commits []repo.Revision, task func(context.Context, repo.Revision) (model.Task, error)) []candidate {
	var candidates []candidate
	for batch := range slices.Chunk(commits, commitsPerRead) {
		var (
			read  sync.Once
			churn map[string]map[string]int
			err   error
		)
		for _, r := range batch {
			candidates = append(candidates, candidate{key: r.Hash, task: func(ctx context.Context) (model.Task, error) {
				read.Do(func() { churn, err = m.project.Churn(ctx, batch) })
				if err := cmp.Or(err, m.miner().Screen(churn[r.Hash])); err != nil {
					return model.Task{}, err
				}
				return task(ctx, r)
			}})
		}
	}
	return candidates
}
