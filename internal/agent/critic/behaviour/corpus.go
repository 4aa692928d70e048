package behaviour

import (
	"slices"

	"agentschool/internal/agent/critic/behaviour/vary"
)

// origin is how far a call is from one that a test or an example makes.
type origin int

const (
	ordinary origin = iota // such a call, or a simple edge case of one
	varied                 // any other with the same types
	unusual                // one with a type that no known call has there
)

// trial is a call that was made on both versions.
type trial struct {
	call          string
	origin        origin
	before, after observation
}

// place is a hit in one version.
type place struct {
	hit
	old bool
}

// corpus keeps the calls worth varying: those that ran something new, or took a new path through a changed function.
// It draws a place first and then a call that reaches it, so that a rare branch gets as many turns as a common one.
type corpus struct {
	change *change
	random *vary.Mutator

	all      []*trial
	reaching map[place][]*trial
	// places are in changed functions. nearest are those by a changed line, each repeated by how near it is.
	places, nearest []place
	seen            map[place]int
	paths           map[uint64]bool // true if a usual call took it
	// shown has the functions that have a difference on usual input, and so get fewer turns.
	shown map[string]bool
}

const (
	maxCorpus   = 4000
	maxPerPlace = 40
)

func (c *corpus) versions(p place) []*version {
	if p.old {
		return c.change.old
	}
	return c.change.new
}

func (c *corpus) functionAt(p place) *function {
	f, _, _ := nearest(c.versions(p), p.hit)
	return f
}

// weight says how much a place is worth, and whether it is new.
func (c *corpus) weight(p place) (weight int, novel bool) {
	weight, known := c.seen[p]
	if known {
		return weight, false
	}
	if f, _, distance := nearest(c.versions(p), p.hit); f != nil {
		weight = 1 + 8/(1+distance*distance)
		c.places, c.nearest = append(c.places, p), append(c.nearest, slices.Repeat([]place{p}, weight-1)...)
	}
	c.seen[p] = weight
	return weight, true
}

// add keeps a trial if it shows something new, or if keep is set. It reports whether the trial ran a changed function.
func (c *corpus) add(t *trial, keep bool) (near bool) {
	var reached []place
	path := uint64(len(t.after.Outcome))
	for side, hits := range [][]hit{t.before.Hits, t.after.Hits} {
		old := side == 0
		for _, h := range hits {
			weight, novel := c.weight(place{h, old})
			if keep = keep || novel; weight > 0 {
				reached = append(reached, place{h, old})
				path += (uint64(h)*0x9e3779b97f4a7c15 ^ uint64(weight)) * (uint64(h) | 1)
			}
		}
	}
	worked := t.before.Outcome == Returned || t.after.Outcome == Returned
	usual, taken := c.paths[path]
	if keep = keep || worked && len(reached) > 0 && (!taken || t.origin < unusual && (!usual || c.random.Intn(40) == 0)); !keep || len(c.all) == maxCorpus {
		return len(reached) > 0
	}
	c.paths[path], c.all = usual || t.origin < unusual, append(c.all, t)
	for _, p := range reached {
		if len(c.reaching[p]) < maxPerPlace {
			c.reaching[p] = append(c.reaching[p], t)
		} else if at := c.random.Intn(3 * maxPerPlace); at < maxPerPlace && t.origin <= max(c.reaching[p][at].origin, varied) {
			c.reaching[p][at] = t
		}
	}
	return len(reached) > 0
}

// draw picks a call to vary. Of two, it prefers the more usual, and then the shorter.
func (c *corpus) draw() *trial {
	from := c.all
	if anywhere := either(c.change.wide, 2, 6); len(c.places) > 0 && c.random.Intn(anywhere) > 0 {
		places := c.places
		if len(c.nearest) > 0 && c.random.Intn(3) > 0 {
			places = c.nearest
		}
		p := places[c.random.Intn(len(places))]
		for tries := 0; tries < 3 && len(c.shown) > 0 && c.shown[c.functionAt(p).label()]; tries++ {
			p = places[c.random.Intn(len(places))]
		}
		if reaching := c.reaching[p]; len(reaching) > 0 {
			from = reaching
		}
	}
	a, b := from[c.random.Intn(len(from))], from[c.random.Intn(len(from))]
	if b.cost() < a.cost() {
		return b
	}
	return a
}

func (t *trial) cost() int {
	cost := len(t.call) + 1000*int(t.origin/unusual)
	if t.before.Outcome != Returned && t.after.Outcome != Returned {
		cost += 500
	}
	return cost
}
