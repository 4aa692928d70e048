package behaviour

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/agent/critic/behaviour/vary"
	"agentschool/internal/text/lazy"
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
	// searchTime ends a search whose calls wait rather than compute.
	searchTime = 40 * time.Second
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
	until   time.Time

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
		again := s.tried[t.call] || len(t.call) > maxCallText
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
		trials = append(trials, trial{call: call, origin: map[bool]origin{true: max(t.origin, varied), false: unusual}[i < len(calls)]})
	}
	return trials
}

var privateCall = lazy.Regexp(`(?:^|[ .(])_[A-Za-z]\w*\(`)

// trySeeds makes the recorded and guessed calls. A private function is called directly only if no caller reaches the
// change, since its callers may have changed with it.
func (s *search) trySeeds(ctx context.Context, seeds []reply) ([]trial, error) {
	for i := range seeds { // shuffled, so that a limit on time does not leave out all of the later tests
		other := s.mutator.Intn(i + 1)
		seeds[i], seeds[other] = seeds[other], seeds[i]
	}
	rank := func(r reply) int { return slices.Index([]bool{r.Reached, r.Made, true}, true) }
	slices.SortStableFunc(seeds, func(a, b reply) int { return rank(a) - rank(b) })
	var public, private []trial
	for _, r := range seeds {
		s.mutator.Offer(r.Optional, nil)
		if r.Call == "" || r.Made && !s.vary {
			continue
		}
		t := trial{origin: origin(slices.Index([]bool{!r.Made, !r.Guessed, true}, true))}
		t.call = s.lang.Renumber(r.Call)
		if parsed := s.lang.Parse(t.call); r.Private || s.lang.isPrivate(parsed.Callee()) || privateCall().MatchString(t.call) {
			s.mutator.Learn(parsed, nil)
			private = append(private, t)
		} else {
			public = append(public, t)
		}
	}
	near, err := s.try(ctx, slices.Clone(public), callSeconds, s.seconds/4, true)
	if err != nil || !s.vary {
		return near, err
	}
	for _, t := range public {
		if t.origin > ordinary { // it may turn out to be an edge case of a real call
			delete(s.tried, t.call)
		}
	}
	// A changed method may need an object that some other test makes.
	var uses []trial
	for _, t := range s.corpus.all[:min(len(s.corpus.all), maxEdges)] {
		uses = append(uses, s.uses(t, true)...)
	}
	if _, err = s.try(ctx, uses[:min(len(uses), batchSize)], quickSeconds, s.seconds/16, false); err != nil || len(s.corpus.places) > 0 {
		return near, err
	}
	return s.try(ctx, private, callSeconds, s.seconds/3, true)
}

// tryEdges makes the simple edge cases of the known calls that return. The functions take turns, so that a limit leaves out none.
func (s *search) tryEdges(ctx context.Context, known []trial) error {
	const richSeeds = 3
	seeds, order := map[string][]script.Script{}, []string{}
	for _, t := range known {
		if parsed := s.lang.Parse(t.call); t.origin == ordinary && t.after.Outcome == Returned && !t.after.returnedError() {
			if seeds[parsed.Callee()] == nil {
				order = append(order, parsed.Callee())
			}
			seeds[parsed.Callee()] = append(seeds[parsed.Callee()], parsed)
		}
	}
	var turns [][]trial
	garbled := map[string]bool{}
	for _, name := range order {
		some := seeds[name][:min(len(seeds[name]), maxEdges/10)]
		// Sequences whose lengths agree in every known call probably have to.
		even := !slices.ContainsFunc(some, func(seed script.Script) bool { return !vary.InStep(seed) })
		var edges []vary.Edge
		for i, seed := range slices.Concat(some, some[:min(len(some), richSeeds)]) {
			edges = append(edges, vary.Edges(seed, s.mutator.Bounds, i >= len(some))...)
		}
		for turn, edge := range slices.DeleteFunc(edges, func(e vary.Edge) bool { return even && !vary.InStep(s.lang.Parse(e.Call)) }) {
			if turn == len(turns) {
				turns = append(turns, nil)
			}
			turns[turn], garbled[edge.Call] = append(turns[turn], trial{call: edge.Call}), edge.Garbled
		}
	}
	trials := slices.Concat(turns...)
	near, err := s.try(ctx, trials[:min(len(trials), maxEdges)], 2*quickSeconds, map[bool]float64{true: s.seconds, false: s.seconds / 8}[s.old == nil || s.req.Unfinished], false)
	if err != nil {
		return err
	}
	return s.findFaults(ctx, near, garbled)
}

// explore makes random variants until the budget is spent. The more functions have a difference, the less of it is used.
func (s *search) explore(ctx context.Context) error {
	for stale := 0; len(s.corpus.all) > 0 && stale < 3 && time.Now().Before(s.until); {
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
				batch = append(batch, trial{call: call, origin: max(from.origin, map[bool]origin{false: varied, true: unusual}[odd])})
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
