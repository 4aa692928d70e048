package behaviour

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring"
)

// function is a function that a change touches, or that uses a value that it touches.
type function struct {
	model.Span
	name, fullName string
	// focus are its lines to steer toward.
	focus []int
	// fresh is set if the old version lacks it, or has only a stub.
	fresh, stub bool
}

func (f *function) label() string { return cmp.Or(f.fullName, f.name) }

// version is one side of a changed file.
type version struct {
	path        string
	lines, code []string // code has comments and literals masked
	symbols     []source.Symbol
	functions   []*function
}

// change is what differs between two versions of some files.
type change struct {
	old, new []*version
	// wide is set if code outside functions changed, which any call may depend on.
	wide bool
	// changedText is the changed lines, and nearbyText the rest of their functions.
	changedText, nearbyText string
}

func readChange(req Request, paths []string) *change {
	c := &change{}
	for _, file := range paths {
		old, now := readVersion(req.Old, file), readVersion(req.New, file)
		c.old, c.new = append(c.old, old), append(c.new, now)
		oldTexts, oldNumbers := old.statements()
		newTexts, newNumbers := now.statements()
		for _, d := range lcs.DiffLines(oldTexts, newTexts) {
			c.touch(old, now, oldNumbers, d.Start, d.End)
			c.touch(now, old, newNumbers, d.ReplStart, d.ReplEnd)
		}
		for _, f := range now.functions {
			at := slices.IndexFunc(old.symbols, func(s source.Symbol) bool { return s.FullName() == f.fullName })
			f.stub = at >= 0 && req.Unfinished && isStub(old.code, old.symbols[at].Span)
			f.fresh = f.stub || at < 0 && (f.fullName != "" || len(oldTexts) == 0)
		}
	}
	return c
}

// touch notes that the statements from one index up to another changed. If there are none, some were removed there.
func (c *change) touch(v, other *version, numbers []int, from, to int) {
	if from == to {
		// Only a place inside a function counts, not one between two.
		if from > 0 && from < len(numbers) && v.symbolAt(numbers[from-1]).Span == v.symbolAt(numbers[from]).Span && v.isFunction(v.symbolAt(numbers[from])) {
			c.focusOn(v, numbers[from])
		}
		return
	}
	// The comments just above often give an example.
	first := numbers[from]
	if from > 0 {
		first = max(numbers[from-1]+1, first-6)
	}
	for _, line := range v.lines[first-1 : numbers[from]-1] {
		for _, quoted := range codeInComment().FindAllString(line, -1) {
			c.changedText += "`" + strings.Trim(quoted, "`") + "`\n"
		}
	}
	for _, line := range numbers[from:to] {
		c.changedText += v.lines[line-1] + "\n"
		symbol := v.symbolAt(line)
		switch {
		case v.isFunction(symbol):
			c.focusOn(v, line)
			c.readDefinitions(v, line)
		case !importLine().MatchString(v.lines[symbol.From-1]):
			c.wide = c.wide || slices.ContainsFunc(other.symbols, func(s source.Symbol) bool { return s.Name == symbol.Name || symbol.Name == "" })
			c.focusOnUses(v, line, symbol)
		}
	}
}

var (
	codeInComment = lazy.Regexp("`[^` ]+`")
	importLine    = lazy.Regexp(`^\s*(?:import|from|package)\b`)
	assigned      = lazy.Regexp(`([\w$]+)\s*(?::[^=]+)?=[^=>]`)
	identifier    = lazy.Regexp(`[\pL_$][\w$]*`)
	bodyOpening   = lazy.Regexp(`(?m)[:{][ \t]*$|\): | \{ `)
	stubBody      = lazy.Regexp(`^[\s"]*(pass|\.\.\.|raise NotImplementedError[(")]*|(panic|throw new Error)\("+\)|return( (None|nil|null|-?[\d.]+|(?i:false|true)|"+|\[\]|[\w\[\]]*\{\}),?)*)?[\s;}]*$`)
)

func (c *change) focusOn(v *version, line int) {
	s := v.symbolAt(line)
	at := slices.IndexFunc(v.functions, func(f *function) bool { return f.Span == s.Span })
	if at < 0 {
		f := &function{Span: s.Span, name: s.Name, fullName: s.FullName()}
		if m := assigned().FindStringSubmatch(v.code[s.From-1]); f.name == "" && m != nil {
			f.name = m[1]
		}
		at, v.functions = len(v.functions), append(v.functions, f)
		c.nearbyText += v.text(v.lines, s.Span) + "\n"
	}
	v.functions[at].focus = append(v.functions[at].focus, line)
}

// focusOnUses steers toward the lines that use a changed constant, variable or type.
func (c *change) focusOnUses(v *version, line int, s source.Symbol) {
	name := s.Name
	if m := assigned().FindStringSubmatch(v.code[line-1]); m != nil {
		name = m[1]
	}
	for i, code := range v.code {
		if name != "" && strings.Contains(code, name) && slices.Contains(identifier().FindAllString(code, -1), name) && v.isFunction(v.symbolAt(i+1)) {
			c.focusOn(v, i+1)
		}
	}
}

// readDefinitions takes in the values of the named constants that a changed line uses.
func (c *change) readDefinitions(v *version, line int) {
	const maxLines = 12
	names := identifier().FindAllString(v.code[line-1], -1)
	for _, s := range v.symbols {
		if s.Kind == source.Variable && s.To-s.From < maxLines && slices.Contains(names, s.Name) {
			c.changedText += v.text(v.lines, s.Span) + "\n"
		}
	}
}

// functions lists the changed functions of the new version.
func (c *change) functions() []*function {
	var all []*function
	for _, v := range c.new {
		all = append(all, v.functions...)
	}
	return all
}

func orderFor(versions []*version) order {
	o := order{Spans: make([][][2]int, len(versions))}
	for i, v := range versions {
		o.Paths, o.Spans[i] = append(o.Paths, v.path), [][2]int{}
		for _, f := range v.functions {
			o.Spans[i], o.Functions = append(o.Spans[i], [2]int{f.From, f.To}), append(o.Functions, f.name)
		}
	}
	return o
}

// tests lists the test files worth recording, first those that name the most changed functions and files.
func (c *change) tests(ws model.Workspace) []string {
	const maxTests, maxRead = 40, 2000
	var tests []string
	scores := map[string]int{}
	for _, file := range ws.Paths() {
		if !Supports(file) || !scoring.IsTest(file) || unitOf(file) != unitOf(c.new[0].path) || len(tests) == maxRead {
			continue
		}
		tests = append(tests, file)
		text := file + textOf(ws, file)
		for _, v := range c.new {
			stem := strings.TrimSuffix(path.Base(v.path), path.Ext(v.path))
			scores[file] += 8*strings.Count(file, stem) + min(strings.Count(text, stem), 1)
			for _, f := range v.functions {
				if f.name != "" {
					scores[file] += 2 * min(strings.Count(text, f.name), 5)
				}
			}
		}
	}
	slices.SortStableFunc(tests, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return tests[:min(len(tests), maxTests)]
}

// nearest returns the changed function that holds a hit, its changed line nearest to the hit, and how far that is.
func nearest(versions []*version, h hit) (in *function, line, distance int) {
	file, at := h.place()
	if file < 0 || file >= len(versions) {
		return nil, 0, 0
	}
	for _, f := range versions[file].functions {
		if f.From <= at && at <= f.To {
			away := func(line int) int { return max(line-at, at-line) }
			line = slices.MinFunc(f.focus, func(a, b int) int { return away(a) - away(b) })
			return f, line, away(line)
		}
	}
	return nil, 0, 0
}
