package behaviour

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/agent/critic/behaviour/vary"
)

// CPU seconds. A search is bounded by these and by a number of calls, so that a busy machine finds what an idle one does.
const (
	recordSeconds = 4
	searchSeconds = 2.5  // for each version
	quickSeconds  = 0.05 // for a random variant
	callSeconds   = 1    // for any other call
)

const (
	maxCalls    = 24000
	maxSeeds    = 4000
	maxEdges    = 300
	batchSize   = 400
	maxCallText = 4000
	// searchTime ends a search whose calls wait rather than compute. It is long, so that a busy machine does not.
	searchTime = 3 * time.Minute
)

// search compares the two versions of one unit's files.
type search struct {
	req     Request
	lang    *language
	change  *change
	mutator *vary.Mutator
	corpus  *corpus
	// old is nil if there is nothing to compare with.
	old, new *worker
	// seconds is the budget. Without vary, only the tests' and examples' own calls are made.
	seconds float64
	vary    bool

	report   *Report
	tried    map[string]bool
	suspects map[string][]suspect
	// followUps are calls that may bring out a difference in private state.
	followUps []trial
	followed  int
	hangs     int
}

func (s *search) run(ctx context.Context) error {
	seeds, err := s.begin(ctx)
	if err != nil {
		return err
	}
	known, err := s.tryExamples(ctx)
	if err != nil {
		return err
	}
	recorded, err := s.trySeeds(ctx, seeds)
	if err != nil {
		return err
	}
	if s.vary {
		if err := s.tryEdges(ctx, append(known, recorded...)); err != nil {
			return err
		}
	}
	if s.vary && s.old != nil && !s.req.FaultsOnly {
		if err := s.explore(ctx); err != nil {
			return err
		}
	}
	return s.conclude(ctx)
}

// begin records the tests on the new version while the old one starts.
func (s *search) begin(ctx context.Context) (seeds []reply, err error) {
	s.new.warm(ctx)
	var group errgroup.Group
	if s.old != nil {
		group.Go(func() error { return s.old.start(ctx) })
	}
	seeds, _, err = s.new.ask(ctx, request{Record: true, Total: recordSeconds, Each: callSeconds})
	oldErr := group.Wait()
	if why, broken := errors.AsType[unloadable](oldErr); broken && err == nil {
		s.report.Skipped = append(s.report.Skipped, s.change.old[0].path+" before the change: "+string(why))
		s.old, oldErr = nil, nil
	}
	// The tests may have set globals, so they are linked into both versions or neither.
	for _, w := range []*worker{s.old, s.new} {
		if s.old != nil && w.tests && s.old.tests != s.new.tests {
			_, w.order.Tests, w.order.Record = w.stop(), nil, false
		}
	}
	return seeds, cmp.Or(err, oldErr)
}

// both makes calls on both versions at once. It returns the trials that both had time for.
func (s *search) both(ctx context.Context, trials []trial, each, total float64) ([]trial, error) {
	calls := make([]string, len(trials))
	for i, t := range trials {
		calls[i] = t.call
	}
	before := slices.Repeat([]observation{{Outcome: Invalid}}, len(calls))
	var group errgroup.Group
	if s.old != nil {
		group.Go(func() (err error) { before, err = s.old.call(ctx, calls, each, total); return err })
	}
	after, err := s.new.call(ctx, calls, each, total)
	if err := cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	done := slices.Clone(trials[:min(len(before), len(after))])
	for i := range done {
		done[i].before, done[i].after = before[i], after[i]
	}
	return done, nil
}

// try makes the calls that are new, learns from them, and returns those that ran a changed function.
func (s *search) try(ctx context.Context, trials []trial, each, total float64, keep bool) (near []trial, err error) {
	trials = slices.DeleteFunc(trials, func(t trial) bool {
		// A call that names the tree reads files that differ between the versions, as does their order in a folder.
		again := s.tried[t.call] || strings.Contains(t.call, treePath) || len(t.call) > maxCallText || script.IsBlank(t.call)
		s.tried[t.call] = true
		return again
	})
	if trials, err = s.both(ctx, trials, each, total); err != nil {
		return nil, err
	}
	for _, t := range trials {
		if instead := cmp.Or(t.after.Instead, t.before.Instead); instead != "" && t.after.Instead != t.before.Instead {
			s.followUps = append(s.followUps, trial{call: instead, origin: max(t.origin, varied)})
		}
		if t.after.Outcome == Invalid {
			continue
		}
		s.mutator.Offer(nil, t.after.Members)
		if t.before.Outcome == Hung || t.after.Outcome == Hung {
			s.hangs++
			s.mutator.Careful = s.hangs > 3
		}
		if keep && t.origin < unusual {
			s.mutator.Learn(s.lang.Parse(t.call), t.after.Objects)
		}
		hidden := s.follow(t)
		// A process that was ended reports no lines.
		if t.after.Outcome == Hung || t.after.Error == ended || t.before.Outcome != Hung && s.corpus.add(&t, keep || hidden) || s.change.wide {
			near = append(near, t)
		}
		s.suspect(t)
	}
	s.report.Calls += len(near)
	return near, nil
}

func (s *search) known(t *trial) vary.Known {
	return vary.Known{Script: s.lang.Parse(t.call), Objects: t.after.Objects, Results: len(t.after.values())}
}

// follow plans further uses of a call's objects if only their private state differs.
func (s *search) follow(t trial) bool {
	const most = 12
	if t.before.Outcome != Returned || t.before.Hidden == t.after.Hidden || s.followed == most || t.before.differs(s.lang.Dialect, t.after) {
		return false
	}
	s.followed++
	s.followUps = append(s.followUps, s.uses(&t, false)...)
	return true
}

// uses returns a trial's script followed by each use of its objects, or with changed only by the changed methods.
func (s *search) uses(t *trial, changed bool) (trials []trial) {
	calls, guessed := s.mutator.FollowUps(s.known(t), changed)
	for i, call := range append(calls, guessed...) {
		trials = append(trials, trial{call: call, origin: either(i < len(calls), max(t.origin, varied), unusual)})
	}
	return trials
}

// explore makes random variants until the budget is spent. The more functions have a difference, the less of it is used.
func (s *search) explore(ctx context.Context) error {
	began := time.Now()
	for stale := 0; len(s.corpus.all) > 0 && stale < 3; {
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < concludeTime {
			return nil // Compare lists the files as unchecked
		}
		if time.Since(began) > searchTime {
			s.report.Skipped = append(s.report.Skipped, s.change.new[0].path+": the search was cut after "+searchTime.String())
			return nil
		}
		share := 1 - 0.75*min(float64(len(s.corpus.shown))/float64(max(len(s.change.functions()), 1)), 1)
		left := share*s.seconds - max(s.old.cpu, s.new.cpu)
		if left <= 0 || float64(len(s.tried)) >= share*maxCalls {
			return nil
		}
		taken := min(len(s.followUps), batchSize/2)
		batch := slices.Clone(s.followUps[:taken])
		s.followUps = s.followUps[taken:]
		for tries := 0; len(batch) < batchSize && tries < 3*batchSize; tries++ {
			from := s.corpus.draw()
			if call, odd := s.mutator.Mutate(s.known(from)); !s.tried[call] {
				batch = append(batch, trial{call: call, origin: max(from.origin, either(odd, unusual, varied))})
			}
		}
		if len(batch) < batchSize/10 {
			stale++
		}
		if _, err := s.try(ctx, batch, quickSeconds, min(left, s.seconds/8), false); err != nil {
			return err
		}
	}
	return nil
}
