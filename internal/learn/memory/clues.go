package memory

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/store/index"
)

// clues holds the hints in a task about which code is relevant.
type clues struct {
	words lexicon
	// weights holds the terms to search for.
	weights map[string]float64
	// names holds the identifiers in the task, weighted by how much they look like code.
	names map[string]float64
	// places holds the files that the task names, with any line numbers given.
	places map[*file][]int
	// failing are the tests that fail, in order of mention.
	failing []*piece
	// located is what coverage showed on the starting tree, and changed lists the files that work has changed since.
	located []model.Suspect
	changed []string
}

// The weight of a word, by where it appears.
const (
	inTitle     = 1.0
	inStatement = 0.5
	inOutput    = 0.4
	inTest      = 0.3
)

// maxClues limits the files and tests that are followed up, because a failing suite can name hundreds.
const maxClues = 12

func (t *tree) gather(ctx context.Context, e model.Envelope) (*clues, error) {
	c := &clues{words: lexicon{}, weights: map[string]float64{}, names: map[string]float64{}, places: map[*file][]int{}}
	c.located, c.changed = e.Suspects, e.Work.Files.Paths()
	for _, s := range c.located[:min(len(c.located), 2*maxClues)] {
		for _, f := range t.named(s.Path) {
			if err := t.load(ctx, f); err != nil {
				return nil, err
			}
		}
	}
	statement := strings.TrimSpace(e.Task.Statement)
	title, _, _ := strings.Cut(statement, "\n")
	targets := e.Task.Checks.Visible.Targets
	output := strings.Join(append([]string{e.Feedback, e.Task.Checks.Failure}, targets[:min(len(targets), maxClues)]...), "\n")
	c.read(title, inTitle)
	c.read(statement, inStatement)
	c.read(output, inOutput)
	all := statement + "\n" + output
	if err := t.findPlaces(ctx, c, all); err != nil {
		return nil, err
	}
	if err := t.findTests(ctx, c, all); err != nil {
		return nil, err
	}
	for _, test := range c.failing {
		for word := range c.words.terms(test.text()) {
			c.weigh(word, inTest)
		}
	}
	return c, nil
}

func (c *clues) weigh(word string, weight float64) {
	if !filler[word] {
		c.weights[word] = max(c.weights[word], weight)
	}
}

func (c *clues) read(text string, weight float64) {
	for word := range c.words.terms(text) {
		c.weigh(word, weight)
	}
	for at, name := range identifiers(text) {
		before, after := text[:at], text[at+len(name):]
		code := len(c.words[name]) > 1 || strings.HasPrefix(name, "_") || strings.HasPrefix(after, "(") ||
			strings.HasSuffix(before, "`") || strings.HasSuffix(before, ".")
		const plainWord = 0.3
		if code {
			c.names[name] = max(c.names[name], weight)
		} else if !filler[term(name)] {
			c.names[name] = max(c.names[name], plainWord*weight)
		}
	}
}

func (c *clues) strongest(n int) []string {
	words := slices.SortedFunc(maps.Keys(c.weights), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.weights[b], c.weights[a]), len(b)-len(a), strings.Compare(a, b))
	})
	return words[:min(len(words), n)]
}

// place matches a path with an optional line number, as compilers, Python and stack traces print them.
var place = regexp.MustCompile(`(?:"([^"\n]+\.\w+)"|([\pL\pN_./\\@+-]*\.\pL\w*|\b\w+file))(?:(?::|, line |\()(\d+))?`)

// elsewhere matches the paths of installed libraries, whose file names may also occur in the project.
var elsewhere = regexp.MustCompile(`/(site-packages|node_modules|pkg/mod|lib/python[\d.]+|go[\d.]*/src|rustc)/`)

func (t *tree) findPlaces(ctx context.Context, c *clues, text string) error {
	const mostPaths, mostNamesakes = 200, 3
	for _, m := range place.FindAllStringSubmatch(text, mostPaths) {
		files := t.named(m[1] + m[2])
		if len(files) > mostNamesakes || elsewhere.MatchString(m[0]) {
			continue
		}
		for _, f := range files {
			if _, known := c.places[f]; !known && len(c.places) >= maxClues {
				continue
			}
			if err := t.load(ctx, f); err != nil {
				return err
			}
			line, _ := strconv.Atoi(m[3]) // 0 if no line is given, which matches no symbol
			c.places[f] = append(c.places[f], line)
		}
	}
	return nil
}

// findTests finds the tests that a text names, or that contain a line that it cites.
func (t *tree) findTests(ctx context.Context, c *clues, text string) error {
	named := map[string]bool{}
	for _, name := range identifiers(text) {
		if len(name) > len("tests") && strings.EqualFold(name[:4], "test") && !named[name] && len(named) < maxClues {
			named[name] = true
			if err := t.loadDefining(ctx, name); err != nil {
				return err
			}
		}
	}
	for _, f := range t.loaded() {
		for _, s := range f.outline.Symbols {
			titled := strings.Contains(s.Name, " ") && strings.Contains(text, s.Name)
			if s.Kind == source.Function && (named[s.Name] || f.test && (titled || slices.ContainsFunc(c.places[f], s.Contains))) {
				c.failing = append(c.failing, &piece{file: f, Symbol: s})
			}
		}
	}
	// If several files have a test with this name, keep the one in the file that the text names.
	placed := map[string]bool{}
	for _, p := range c.failing {
		placed[p.Name] = placed[p.Name] || c.places[p.file] != nil
	}
	c.failing = slices.DeleteFunc(c.failing, func(p *piece) bool { return placed[p.Name] && c.places[p.file] == nil })
	slices.SortStableFunc(c.failing, func(a, b *piece) int {
		return cmp.Compare(uint(strings.Index(text, a.Name)), uint(strings.Index(text, b.Name))) // -1 comes last
	})
	c.failing = c.failing[:min(len(c.failing), maxClues)]
	return nil
}

// loadDefining loads the few stored files that may define a name, the likeliest first.
func (t *tree) loadDefining(ctx context.Context, name string) error {
	files, err := t.match(ctx, index.Names, term(name))
	if err != nil {
		return err
	}
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Or(cmp.Compare(b.prior, a.prior), len(a.path)-len(b.path)) })
	const few = 6
	for _, f := range files[:min(len(files), few)] {
		if err := t.load(ctx, f); err != nil {
			return err
		}
	}
	return nil
}
