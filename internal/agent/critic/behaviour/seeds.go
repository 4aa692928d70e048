package behaviour

import (
	"context"
	"slices"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/agent/critic/behaviour/vary"
	"agentschool/internal/text/lazy"
)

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
	near, err := s.try(ctx, trials[:min(len(trials), maxEdges)], 2*quickSeconds, either(s.old == nil || s.req.Unfinished, s.seconds, s.seconds/8), false)
	if err != nil {
		return err
	}
	return s.findFaults(ctx, near, garbled)
}
