package edit

import (
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
)

var (
	testFile = lazy.Regexp(`(^|/)(test_[^/]*\.py|[^/]*(_test|\.test|\.spec|Tests?)\.\w+)$|(^|/)(tests|__tests__)/`)
	testCode = lazy.Regexp(`^\s*(func (Test|Benchmark|Fuzz)\w*\(\w+ \*testing\.|func Example\w*\(\)|(@.*\s+)*def test(_\w*)?\(|class Test[A-Z_]|class \w+\(.*TestCase|(describe|test|it)\()`)
	showing  = lazy.Regexp(`\b(print|input|prompt|alert) *\(|\b(console|doctest|unittest|document)\.|\bassert\b|^\s*>>> `)
	// sentence is a line of prose that strayed into code.
	sentence = lazy.Regexp(`^\s*(\p{Lu}\p{Ll}*( [\pL']+){2}|\p{Lu}[\pL ]*:\s*$)`)
)

func (d decl) isTest() bool { return testCode().MatchString(d.Code) }

// isUsage reports whether a block is only an example that calls old's functions. Its variables must not replace
// declarations in old that have the same names.
func isUsage(code, old statements) bool {
	return !code.hasFunctions() && slices.ContainsFunc(code.decls, func(d decl) bool {
		shadows := slices.ContainsFunc(old.decls, func(e decl) bool { return e.Kind == source.Function && d.replaces(e) })
		return d.Kind == source.Statement && showing().MatchString(d.Code) || shadows && strings.Contains(d.Code, d.Names[0]+"(")
	})
}

// withoutExamples drops the tests and usage examples that a reply adds to a file, and the imports and variables that
// only they use. Anything already in the file stays.
func (l *language) withoutExamples(code, old statements) statements {
	var callable []string
	for _, d := range slices.Concat(code.decls, old.decls) {
		if d.Kind >= source.Function {
			callable = append(callable, d.Names...)
		}
	}
	dropped := make([]bool, len(code.decls))
	for i, d := range code.decls {
		dropped[i] = !old.declares(d) && !old.repeats(d) && l.isExample(d, old, callable)
	}
	codeOf := func(wanted bool, except int) string {
		var out strings.Builder
		for i, d := range code.decls {
			if i != except && dropped[i] == wanted {
				out.WriteString(d.Text)
			}
		}
		return out.String()
	}
	for i, d := range slices.Backward(code.decls) {
		serves := d.isData() || d.Kind == source.Import || slices.Equal(d.Names, []string{"main"})
		if !serves || dropped[i] || l == golang || old.declares(d) || old.repeats(d) || isPublic(d) {
			continue
		}
		// The kept code is searched last, since doing so for every import of a long reply takes quadratic time.
		forExample := slices.Contains(dropped, true) && d.usedIn(codeOf(true, i)) || d.isData() && decl{Names: callable}.usedIn(d.Code)
		dropped[i] = forExample && !d.usedIn(codeOf(false, i)+old.String())
	}
	if !slices.Contains(dropped, true) {
		return code
	}
	var kept statements
	for i, d := range code.decls {
		if !dropped[i] {
			kept.decls = append(kept.decls, d)
		}
	}
	if l == golang {
		return kept.withoutOrphans(code, nil)
	}
	return kept
}

var public = lazy.Regexp(`^\s*(export\b|(module\.)?exports\b|__all__|[A-Z][A-Z\d_]+\b)`)

// isPublic reports whether a variable is meant for other files, used here or not.
func isPublic(d decl) bool { return public().MatchString(d.Code) }

func (l *language) isExample(d decl, old statements, callable []string) bool {
	switch {
	case d.isTest():
		return !slices.ContainsFunc(old.decls, decl.isTest)
	case slices.Equal(d.Names, []string{"main"}):
		return l == golang && old.packageName() != "main"
	case slices.Equal(d.Names, []string{"__name__"}):
		return true
	case d.Kind != source.Statement:
		return false
	case sentence().MatchString(d.Code):
		return true
	}
	// Prints and calls count as examples, unless the file already has top-level statements and so is a script.
	return !old.has(source.Statement) && (showing().MatchString(d.Code) || decl{Names: callable}.usedIn(d.Code) && !strings.Contains(d.Code, "] ="))
}

func (s statements) packageName() string {
	if len(s.decls) > 0 && s.decls[0].Kind == source.Preamble && len(s.decls[0].Names) > 0 {
		return s.decls[0].Names[0]
	}
	return ""
}
