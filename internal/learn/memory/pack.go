package memory

import (
	"slices"

	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

const (
	// smallFile is the largest file that is shown whole, provided that it uses a small part of the budget.
	smallFile = 2500
	// weakest is the fraction of the best score below which a piece is not worth showing.
	weakest = 0.12
	// leading is how many of the best pieces come with their imports and their receiver's type.
	leading = 3
)

type packer struct {
	page
	budget int
	clues  *clues
	// quiet is set when tests are omitted on purpose, so the brief does not list them as omitted.
	quiet bool
}

// packAll shows every file whole, if all the non-test code fits. Tests get the room that is left.
func (k *packer) packAll(t *tree, pieces []*piece, failure bool) bool {
	var ranked, code, tests []*file
	for _, p := range pieces {
		ranked = append(ranked, p.file)
	}
	size, seen := 0, map[*file]bool{}
	for _, f := range append(ranked, t.sources...) {
		switch {
		case seen[f], f.foreign():
		case f.test, !f.loaded && scoring.IsTest(f.path):
			tests = append(tests, f)
		case !f.loaded:
			return false
		default:
			code, size = append(code, f), size+len(f.text)
		}
		seen[f] = true
	}
	if size > k.budget || len(code) == 0 {
		return false
	}
	// With one small source file and failure output, omit the tests: a small model that is shown them copies them.
	if k.quiet = len(code) == 1 && failure; k.quiet {
		tests = nil
	}
	for _, f := range code {
		k.addWhole(f, k.room)
	}
	for _, f := range tests {
		if f.loaded && !k.addWhole(f, k.room) {
			k.addFailing(k.room, f)
		}
	}
	return true
}

// packBest shows the best pieces. Tests take at most a quarter of the budget.
func (k *packer) packBest(pieces []*piece, written bool) {
	best := 0.0
	for _, p := range pieces {
		if !p.file.test && p.rank != foreign {
			best = max(best, p.score)
		}
	}
	forTests, placed := k.budget/4, 0
	for _, p := range pieces {
		limit, room := k.room, k.room
		if p.rank == foreign && placed > 0 {
			continue
		}
		if p.rank < changed {
			if p.score < weakest*best || p.file.test && !written {
				continue
			}
			if p.file.test {
				limit = forTests
			}
		}
		if !k.addPiece(p, limit, placed < leading) && (placed > 0 || !k.addWindow(p, limit)) {
			continue
		}
		if p.file.test {
			forTests -= room - k.room
		} else if placed++; placed == 1 {
			room = k.room
			k.addFailing(forTests, nil)
			forTests -= room - k.room
		}
	}
	slices.SortStableFunc(k.files, func(a, b *file) int { return lateTest(a) - lateTest(b) })
}

// lateTest is a sort key that puts test files after the code.
func lateTest(f *file) int {
	if f.test {
		return 1
	}
	return 0
}

// addPiece shows a piece with its enclosing class, or its whole file if that is small.
func (k *packer) addPiece(p *piece, limit int, inContext bool) bool {
	if k.shows(p) || len(p.file.text) <= min(smallFile, k.budget/5) && k.addWhole(p.file, limit) {
		return true
	}
	room := k.room
	if p.To-p.From > limit || !k.add(p.file, limit, append(slices.Clone(p.Within), p.Span)...) {
		return false
	}
	if !inContext {
		return true
	}
	var imports, owner []model.Span
	for _, s := range p.file.outline.Symbols {
		if s.Kind == source.Import && s.Within == nil {
			imports = append(imports, s.Span)
		} else if s.Kind.IsType() && s.Name == p.Owner {
			owner = append(append(owner, s.Span), s.Within...)
		}
	}
	for _, spans := range [][]model.Span{imports, owner} {
		if spans != nil {
			k.add(p.file, min(limit-(room-k.room), max(k.budget/12, 200)), spans...)
		}
	}
	return true
}

// addFailing shows the first two failing tests that fit, from the given file, or from any file if that is nil.
func (k *packer) addFailing(limit int, of *file) {
	floor, shown := k.room-limit, 0
	for _, p := range k.clues.failing {
		if shown < 2 && (of == nil || of == p.file) && k.add(p.file, k.room-floor, append(slices.Clone(p.Within), p.Span)...) {
			shown++
		}
	}
}

// addWindow shows the first line of a function that is too long to fit, and the lines around its best clue.
func (k *packer) addWindow(p *piece, limit int) bool {
	if !source.Is(p.file.path) {
		return false
	}
	centre, best := p.From, 0.0
	for n := p.From; n <= p.To; n++ {
		weight := 0.0
		for word := range k.clues.words.terms(p.file.slice(model.Span{From: n, To: n})) {
			weight += k.clues.weights[word]
		}
		if slices.Contains(k.clues.places[p.file], n) {
			weight += 100
		}
		if weight > best {
			centre, best = n, weight
		}
	}
	for reach := p.To - p.From; reach > 0; reach = reach * 3 / 4 {
		window := model.Span{From: max(centre-reach, p.From), To: min(centre+reach, p.To)}
		if k.add(p.file, limit*2/3, append(slices.Clone(p.Within), model.Span{From: p.From, To: p.From}, window)...) {
			x := k.excerpts[p.file]
			x.Cut = true
			k.excerpts[p.file] = x
			return true
		}
	}
	return false
}
