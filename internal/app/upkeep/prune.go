package upkeep

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"agentschool/internal/agent/hook"
	"agentschool/internal/app/core"
	"agentschool/internal/host/repo"
	"agentschool/internal/learn/mcp"
	"agentschool/internal/learn/memory"
	"agentschool/model"
	"agentschool/store"
	"agentschool/store/index"
)

// DefaultKeepDays is how long transcripts are kept by a prune that names no time.
const DefaultKeepDays = 90

// Pruned counts what a prune deleted, or would delete in a dry run.
type Pruned struct {
	DryRun      bool `json:"dry_run"`
	Transcripts int  `json:"transcripts"`
	Trees       int  `json:"trees"`
	Indexes     int  `json:"indexes"`
	// Bytes is the disk space that was freed. In a dry run it excludes the space that transcripts use.
	Bytes int64 `json:"bytes"`
}

func (p Pruned) String() string {
	counts := fmt.Sprintf("transcripts: %d, trees: %d, code indexes: %d", p.Transcripts, p.Trees, p.Indexes)
	if p.DryRun {
		return fmt.Sprintf("A prune would take %s, and free at least %.1f MB.", counts, float64(p.Bytes)/1e6)
	}
	return fmt.Sprintf("Pruned %s. That freed %.1f MB. Every result, diff and grade is kept.", counts, float64(p.Bytes)/1e6)
}

// Prune deletes the prompts, replies and briefs of plans that ended more than keepDays ago.
// It also deletes unused trees, and the code indexes, which are rebuilt on demand.
func (svc *StorageService) Prune(ctx context.Context, keepDays int, dryRun bool) (Pruned, error) {
	const century = 36500
	p := Pruned{DryRun: dryRun}
	if keepDays < 0 {
		return p, core.Usagef("the days to keep cannot be negative; give a number such as %d", DefaultKeepDays)
	}
	lease, err := svc.lockUpkeep()
	if err != nil {
		return p, err
	}
	defer lease.Release()
	plans, err := svc.prunable(ctx, time.Now().AddDate(0, 0, -min(keepDays, century)))
	if err != nil {
		return p, err
	}
	p.Transcripts = len(plans)
	// Delete the indexes first, since compacting the database needs free disk space.
	if p.Indexes, p.Bytes, err = index.Clear(memory.IndexFolder(svc.Places.Cache), dryRun); err != nil {
		return p, err
	}
	if !dryRun {
		before := svc.databaseSize()
		if err := svc.Store.Prune(ctx, plans); err != nil {
			return p, err
		}
		p.Bytes += max(0, before-svc.databaseSize())
	}
	used, err := svc.Store.UsedTrees(ctx, plans)
	if err != nil {
		return p, err
	}
	trees, bytes, err := svc.Trees.Prune(used, dryRun)
	p.Trees, p.Bytes = trees, p.Bytes+bytes
	return p, err
}

// prunable lists the old plans that have ended. A child or a branch is pruned only with its root plan.
func (svc *StorageService) prunable(ctx context.Context, before time.Time) (plans []int64, err error) {
	old, err := svc.Store.PlansBefore(ctx, before)
	if err != nil {
		return nil, err
	}
	for _, id := range old {
		top, err := svc.RecordSvc.RootPlan(ctx, id)
		if err != nil {
			return nil, unreadablePlan(id, err)
		}
		if _, isOld := slices.BinarySearch(old, top.ID); !isOld && !top.Pruned {
			continue
		}
		if ended, err := svc.RecordSvc.PlanEnded(ctx, top); err != nil {
			return nil, unreadablePlan(top.ID, err)
		} else if ended {
			plans = append(plans, id)
		}
	}
	return plans, nil
}

func (svc *StorageService) databaseSize() (size int64) {
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(svc.Places.Database() + suffix); err == nil {
			size += info.Size()
		}
	}
	return size
}

func unreadablePlan(id int64, err error) error {
	return core.WithAdvice(fmt.Errorf("cannot read plan %d, so nothing was pruned: %w", id, err), model.AuditPlan, id)
}

// cacheDays is how long a project's code index, and its copies for MCP back ends, are kept after their last change.
const cacheDays = 30

// Tidy deletes old snapshots and caches. It keeps all records, and everything that undo needs. It ignores
// errors, because a later call tries again and a failed clean-up should not fail the user's command.
func (svc *StorageService) Tidy() {
	_ = svc.Trees.Tidy(func() ([]string, error) { return svc.neededTrees(context.Background()) })
	old := time.Now().AddDate(0, 0, -cacheDays)
	index.Expire(memory.IndexFolder(svc.Places.Cache), old)
	mcp.Expire(svc.Places.Cache, old)
}

// TidyHourly calls Tidy at most once an hour, for a process that stays open, such as the dashboard.
func (svc *StorageService) TidyHourly() {
	last, now := svc.tidied.Load(), time.Now().Unix()-svc.Opened.Unix()
	if time.Duration(now-last)*time.Second >= time.Hour && svc.tidied.CompareAndSwap(last, now) {
		svc.Tidy()
	}
}

// neededTrees lists the pinned trees, each project's latest snapshots, and those of unfinished plans and agents' turns.
func (svc *StorageService) neededTrees(ctx context.Context) ([]string, error) {
	needed, err := svc.Store.PinnedTrees(ctx)
	if err != nil {
		return nil, err
	}
	needed = append(needed, hook.NotesIn(svc.Places.Data).Trees()...)
	snapshots, err := svc.Store.Snapshots(ctx, time.Now().AddDate(0, 0, -DefaultKeepDays))
	if err != nil {
		return nil, err
	}
	kept, counts := map[string]bool{}, map[store.Snapshot]int{}
	for _, s := range snapshots {
		if kept[s.Base] || !svc.Trees.Has(s.Base) {
			continue
		}
		// Apply the limit separately to reviews, queued tasks and other runs, so that one kind cannot evict the others.
		series := store.Snapshot{Project: s.Project, Review: s.Review, Waiting: s.Waiting}
		if counts[series]++; counts[series] > repo.Recent {
			top, err := svc.RecordSvc.RootPlan(ctx, s.Plan)
			if err != nil {
				return nil, err
			}
			if ended, err := svc.RecordSvc.PlanEnded(ctx, top); err != nil {
				return nil, err
			} else if ended {
				continue
			}
		}
		kept[s.Base], needed = true, append(needed, s.Base)
	}
	return needed, nil
}
