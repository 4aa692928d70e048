package memory

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
)

// piece is one symbol of a loaded file, or a whole file that has no symbols.
type piece struct {
	file *file
	source.Symbol
	score float64
	// rank is compared before score when pieces are sorted.
	rank rank
}

type rank int

const (
	foreign rank = iota - 1
	ordinary
	changed
)

func (p *piece) text() string { return p.file.slice(p.Span) }

func (t *tree) pieces() (all []*piece) {
	for _, f := range t.loaded() {
		own := ordinary
		if f.foreign() {
			own = foreign
		}
		before := len(all)
		for _, s := range f.outline.Symbols {
			if s.Kind != source.Import {
				all = append(all, &piece{file: f, Symbol: s, rank: own})
			}
		}
		if len(all) == before && f.text != "" {
			all = append(all, &piece{file: f, Symbol: source.Symbol{Span: model.Span{From: 1, To: f.lines()}}, rank: own})
		}
	}
	return all
}

// What each clue adds to a piece's score. The best keyword match alone scores 1.
const (
	forName   = 1.0  // the task mentions its name
	forLine   = 1.5  // the failing output cites a line in it
	forFile   = 0.2  // the task names its file
	forImport = 0.1  // a failing test or a named file imports its file
	forTested = 1.0  // a failing test calls it
	forCalled = 0.45 // the fraction of a caller's score that it inherits
)

func score(pieces []*piece, c *clues) {
	matchWords(pieces, c)
	graph, near := newGraph(pieces), neighbours(c)
	for _, p := range pieces {
		if p.Name != "" {
			p.score += forName * c.names[p.Name] / math.Sqrt(float64(max(len(graph[p.Name]), 1)))
		}
		if lines, named := c.places[p.file]; named {
			p.score += forFile
			if slices.ContainsFunc(lines, p.Contains) {
				p.score += forLine
			}
		}
		if near.contains(p.file) {
			p.score += forImport
		}
	}
	graph.fromTests(c.failing)
	graph.spread(pieces)
	for _, p := range pieces {
		if p.Kind != source.Function && source.Is(p.file.path) {
			p.score *= 0.6 // most changes are to functions
		}
		// A long piece takes the room of several short ones, so it needs a higher score.
		const usual = 400
		p.score /= math.Pow(max(float64(len(p.text()))/usual, 1), 0.25)
	}
	raiseCovered(pieces, c)
}

// matchWords gives each piece its BM25 score, scaled so that the best non-test piece has 1. A term in a name
// counts as several in the body.
func matchWords(pieces []*piece, c *clues) {
	const (
		inName, inOwner, inPath = 3, 1.5, 0.7
		saturation, lengthBias  = 1.2, 0.5
	)
	counts, having, meanSize := make([]map[string]float64, len(pieces)), map[string]int{}, 1.0
	for i, p := range pieces {
		counts[i] = map[string]float64{}
		meanSize += float64(len(p.text())) / float64(len(pieces))
	}
	for i, p := range pieces {
		count := func(text string, each float64) {
			for word := range c.words.terms(text) {
				if c.weights[word] > 0 {
					counts[i][word] += each
				}
			}
		}
		count(p.text(), 1/(1-lengthBias+lengthBias*float64(len(p.text()))/meanSize))
		count(p.Name, inName)
		count(p.Owner, inOwner)
		count(p.file.path, inPath)
		for word := range counts[i] {
			having[word]++
		}
	}
	best, words := 0.0, c.strongest(len(c.weights)) // sorted, so that floating-point sums are repeatable
	for i, p := range pieces {
		for _, word := range words {
			if n := counts[i][word]; n > 0 {
				p.score += c.weights[word] * rarity(having[word], len(pieces)) * n / (n + saturation)
			}
		}
		if !p.file.test && p.rank != foreign {
			best = max(best, p.score)
		}
	}
	for _, p := range pieces {
		p.score /= cmp.Or(best, 1)
	}
}

func byRelevance(a, b *piece) int {
	return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(b.score, a.score),
		cmp.Compare(b.file.prior, a.file.prior), strings.Compare(a.file.path, b.file.path), a.From-b.From)
}
