package memory

import (
	"maps"
	"slices"

	"agentschool/internal/code/source"
	"agentschool/model"
)

// How coverage weighs against the clues in words.
const (
	forCovered = 3.0 // the failing tests ran it, and passing ones did not
	// notCovered scales the score of a function that no failing test ran. It may still have run at start-up.
	notCovered = 0.3
)

// mostSuspects is how many suspects a brief names.
const mostSuspects = 8

// covered returns what coverage found of a piece, if anything. It goes by name, since work may have moved the lines.
func (c *clues) covered(p *piece) (model.Suspect, bool) {
	same := func(s model.Suspect) bool { return s.Path == p.file.path && s.Name == p.FullName() }
	i := slices.IndexFunc(c.located, func(s model.Suspect) bool { return same(s) && s.From == p.From })
	if i < 0 && !slices.Contains(c.changed, p.file.path) {
		return model.Suspect{}, false
	}
	if i < 0 {
		i = slices.IndexFunc(c.located, same)
	}
	if i < 0 {
		return model.Suspect{}, false
	}
	return c.located[i], true
}

// raiseCovered adds the evidence of coverage to the scores.
func raiseCovered(pieces []*piece, c *clues) {
	if len(c.located) == 0 {
		return
	}
	for _, p := range pieces {
		if s, ok := c.covered(p); ok {
			p.score += forCovered * s.Score / c.located[0].Score
		} else if p.Kind == source.Function && !p.file.test {
			p.score *= notCovered
		}
	}
}

// suspects names the best pieces of source that are not tests. pieces must be sorted.
func suspects(pieces []*piece, c *clues) (list []model.Suspect) {
	for _, p := range pieces {
		if len(list) == mostSuspects {
			break
		}
		if p.file.test || p.rank == foreign || !source.Is(p.file.path) {
			continue
		}
		s := p.suspect()
		if found, ok := c.covered(p); ok && found.Span == p.Span {
			s.Lines = maps.Clone(found.Lines)
		}
		for _, line := range c.places[p.file] {
			if s.Lines[line] > 0 { // the stack names it
				s.Lines[line] = min(1.5*s.Lines[line], 1)
			}
		}
		list = append(list, s)
	}
	return list
}

func (p *piece) suspect() model.Suspect {
	return model.Suspect{Path: p.file.path, Name: p.FullName(), Span: p.Span, Function: p.Kind == source.Function}
}
