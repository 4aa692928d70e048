package growth

import (
	"math"
	"slices"

	"agentschool/model"
)

func (b belief) estimate(n int) model.Estimate {
	const z95 = 1.959964
	sd := math.Sqrt(b.variance)
	return model.Estimate{Value: b.mean, SD: sd, Low: b.mean - z95*sd, High: b.mean + z95*sd, N: n}
}

// Estimates holds one student's current abilities from a Fit. Its zero value gives the priors.
type Estimates struct {
	fit     *Fit
	history *history // nil without results
	overall model.Estimate
	domains map[string]residual
	all     residual
	shared  int     // items that others have tried too
	origin  float64 // extra variance in this student's ability, because the scale's zero point is uncertain
}

// residual sums the differences between results and what the overall ability predicts.
type residual struct {
	surprise, precision float64
	n                   int
}

func (r *residual) add(surprise, precision float64) {
	r.surprise, r.precision, r.n = r.surprise+surprise, r.precision+precision, r.n+1
}

// Estimates returns a student's estimates as of its latest result.
func (f *Fit) Estimates(student string) Estimates {
	s := Estimates{fit: f, history: f.histories[student], domains: map[string]residual{}}
	if s.history == nil {
		return s
	}
	cells := s.history.cells
	replaced := make([]bool, len(cells))
	domains := map[int32]*residual{}
	learned := 0.0
	for i := len(cells) - 1; i >= 0; i-- {
		x, it := &cells[i], &f.items[cells[i].item]
		if x.replaces >= 0 {
			replaced[x.replaces] = true
		}
		if replaced[i] {
			continue
		}
		if domains[x.domain] == nil {
			domains[x.domain] = &residual{}
		}
		domains[x.domain].add(x.surprise, s.precision(x))
		s.all.add(x.surprise, s.precision(x))
		if it.students > 1 {
			s.shared++
			learned += 1 - it.variance/it.prior.variance
		}
	}
	for label, r := range domains {
		s.domains[f.labels[label]] = *r
	}
	s.origin = learned / float64(s.all.n) / f.groups[s.history.group].precision
	s.overall = s.replay([]int{len(cells)})[0].Estimate
	return s
}

// precision is a cell's information about ability, minus the part used to estimate its item's difficulty.
func (s Estimates) precision(x *cell) float64 {
	const least = 0.2 // a floor, because for a repeated task the factor below can be negative
	return x.precision * max(1-x.precision*s.fit.items[x.item].variance, least)
}

// Ability is the student's current ability in a domain, or overall for "". A domain's estimate is shrunk
// toward the overall ability, and equals it until the domain has results.
func (s Estimates) Ability(domain string) model.Estimate {
	overall := s.overall
	if s.history == nil {
		overall = belief{0, abilityVariance}.estimate(0)
	}
	if domain == "" {
		return overall
	}
	excess, others := s.contrast(domain)
	r := s.domains[domain]
	variance := 1 / (r.precision + 1/domainVariance)
	return belief{overall.Value + excess*variance, overall.SD*overall.SD + variance*others}.estimate(r.n)
}

// contrast returns how many more of a domain's tasks were solved than the student's overall results predict. others is
// the share of the student's total precision that comes from the other domains.
func (s Estimates) contrast(domain string) (excess, others float64) {
	r := s.domains[domain]
	if r.n == 0 {
		return 0, 1
	}
	share := r.precision / s.all.precision
	return r.surprise - share*s.all.surprise, 1 - share
}

// Notable names the domains that differ significantly from the rest, at the 5% level for all domains
// together. It skips domains with fewer than five tasks.
func (s Estimates) Notable() (strengths, weaknesses []string) {
	const fewest = 5
	strengths, weaknesses = []string{}, []string{}
	for domain, r := range s.domains {
		excess, others := s.contrast(domain)
		if domain == "" || r.n < fewest || s.all.n-r.n < fewest {
			continue
		}
		switch p := math.Erfc(math.Abs(excess) / math.Sqrt(2*r.precision*others)); {
		case p*float64(len(s.domains)) >= 0.05:
		case excess > 0:
			strengths = append(strengths, domain)
		default:
			weaknesses = append(weaknesses, domain)
		}
	}
	slices.Sort(strengths)
	slices.Sort(weaknesses)
	return strengths, weaknesses
}

// difficulty is a task's difficulty; N counts the students who have tried it or a sibling.
func (s Estimates) difficulty(t model.TaskInfo) model.Estimate {
	if s.fit != nil {
		if i, ok := s.fit.index()[clusterKey(t)]; ok {
			return s.fit.items[i].estimate(int(s.fit.items[i].students))
		}
	}
	return levelPrior(t.Level).estimate(0)
}

// Chance is the chance that the student solves a task, allowing for the uncertainty in ability and difficulty.
func (s Estimates) Chance(t model.TaskInfo) float64 {
	a, d := s.Ability(t.Domain), s.difficulty(t)
	return logistic(flattening(a.SD*a.SD+d.SD*d.SD) * (a.Value - d.Value))
}

// Typical turns an ability into the chance of solving a task of medium difficulty, which is how people read it.
func Typical(ability float64) float64 { return logistic(ability) }
