package edit

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"agentschool/internal/code/source"
)

// parse splits a block into statements. In an unfenced block it keeps only declarations, because other statements
// cannot be told from prose.
func (l *language) parse(b block) statements {
	text := b.text
	if !b.fenced {
		text = l.skipProse(text)
	}
	code := l.split(text)
	if len(code.decls) > 0 {
		// A stray space before a reply's first line is not the code's indent.
		if first := &code.decls[0]; indentOf(first.Text) == " " {
			first.Text = first.Text[1:]
		}
		code = l.split(l.Reindent(code.String(), indentOf(code.decls[0].Text), ""))
	}
	if !b.fenced {
		code.decls, code.tail = keep(code.decls, func(d decl) bool { return d.Kind != source.Statement }), ""
	}
	return code
}

// skipProse returns text from its first declaration on, with the comment or decorator above that.
func (l *language) skipProse(text string) string {
	lines := splitLines(text)
	for i := range lines {
		head := strings.Join(lines[i:min(i+8, len(lines))], "")
		if code := l.split(head); len(code.decls) > 0 && code.decls[0].Gap == "" && code.decls[0].Kind != source.Statement {
			return strings.Join(lines[i:], "")
		}
	}
	return ""
}

// writeCode applies a block that holds a whole file or whole declarations.
func (r *reader) writeCode(file string, b block) error {
	l, original := languageOf(file), r.original(file)
	if b.unclosed && looksCutOff(l, b.text) {
		return errCutOff
	}
	if r.found = true; squeeze(b.text) == squeeze(original) && r.text(file) != original {
		return nil // the reply only quotes the original file
	}
	return r.rewrite(file, func(text string) (string, error) {
		if l == nil || isBlank(original) && b.fenced && isBlank(text) {
			return wholeText(text, b.text)
		}
		old := l.split(text)
		code := l.parse(b)
		editsTests := testFile().MatchString(file) && slices.Contains(r.editable, file)
		if (old.hasFunctions() || l == golang) && !editsTests {
			code = l.withoutExamples(code, old)
		}
		if err := checkText(file, code.String(), original); err != nil {
			return "", err
		}
		if l == golang && code.packageName() == "main" && old.packageName() != "" {
			code.decls[0].Text, code.decls[0].Names = old.decls[0].Text, old.decls[0].Names
		}
		if text == original && !b.unclosed && r.isWhole(file, old, code) {
			return withHeader(code, old).String(), nil
		}
		if text != original {
			// An earlier block already changed this file. Drop unchanged copies of the original code, which would undo that.
			was := l.split(original)
			code.decls = keep(code.decls, func(d decl) bool { return d.Kind < source.Variable || !was.repeats(d) })
		}
		merged, err := l.merge(old, code)
		return merged.String(), err
	})
}

// wholeText replaces a file that cannot be split into declarations, unless text looks like an excerpt.
func wholeText(old, text string) (string, error) {
	const short = 20
	if had, has := strings.Count(old, "\n"), strings.Count(text, "\n"); had > short && 2*has < had {
		return "", fmt.Errorf("it has %d lines and the block only %d; send the whole file, or a search/replace block", had, has)
	}
	return text, nil
}

// withHeader keeps the licence, build constraint or #! line above a file's code, if the reply has none.
func withHeader(code, old statements) statements {
	if len(code.decls) == 0 || len(old.decls) == 0 {
		return code
	}
	first, was := &code.decls[0], old.decls[0]
	if isBlank(first.Gap + first.Lead) {
		first.Gap = was.Gap
		if was.Kind <= source.Import || was.replaces(*first) {
			first.Lead = was.Lead
		}
	}
	return code
}

// isWhole reports whether code is the whole new file, in which case anything that it leaves out is deleted.
func (r *reader) isWhole(file string, old, code statements) bool {
	l := languageOf(file)
	if !old.hasFunctions() && l != golang {
		return code.has(source.Statement) || code.covers(old)
	}
	text := code.String()
	// A reply that repeats an unchanged function is probably the whole file.
	repeats := slices.ContainsFunc(code.decls, func(d decl) bool { return d.Kind >= source.Function && old.repeats(d) })
	for _, d := range old.decls {
		var accounted bool
		switch {
		case d.Kind == source.Preamble:
			accounted = code.has(source.Preamble)
		case d.Kind == source.Import:
			accounted = l == golang || code.repeats(d) || len(d.Names) > 0 && (!d.usedIn(text) && (repeats || code.has(source.Import)) || code.imports(d, text))
		case d.Kind == source.Statement:
			accounted = slices.ContainsFunc(code.decls, func(e decl) bool {
				return e.Kind == source.Statement && word().FindString(e.Code) == word().FindString(d.Code)
			})
		case code.declares(d):
			accounted = l.keepsParts(code, d)
		default:
			accounted = (repeats || l == golang && isGoPrivate(d)) && !d.runsLast() && !d.usedIn(text) && !r.usedNearby(file, d)
		}
		if !accounted {
			return false
		}
	}
	return true
}

// imports reports whether s has imports that cover every name which d imports and text uses.
func (s statements) imports(d decl, text string) bool {
	own := statements{decls: keep(s.decls, func(e decl) bool { return e.Kind == source.Import })}.String()
	return own != "" && !slices.ContainsFunc(d.Names, func(name string) bool {
		one := decl{Names: []string{name}}
		return one.usedIn(text) && !one.usedIn(own)
	})
}

// keepsParts reports whether the new version of the declaration old, in code, keeps its export keyword and all its members.
func (l *language) keepsParts(code statements, old decl) bool {
	d := code.decls[slices.IndexFunc(code.decls, old.replaces)]
	_, members, _, _ := l.open(old)
	_, sent, _, _ := l.open(d)
	return sent.covers(members) && (exportWord().MatchString(d.Text) || !exportWord().MatchString(old.Text))
}

// isGoPrivate reports whether d is unexported and is not main, init or a method, so that any use must name it in its package.
func isGoPrivate(d decl) bool {
	return !slices.ContainsFunc(d.Names, func(name string) bool {
		return name == "main" || name == "init" || strings.Contains(name, ".") || unicode.IsUpper([]rune(name)[0])
	})
}

// usedNearby reports whether d is mentioned by another editable file, or by a file in the same folder. Files that the
// reply also sends do not count, so that a declaration can be moved or renamed.
func (r *reader) usedNearby(file string, d decl) bool {
	return slices.ContainsFunc(r.paths, func(other string) bool {
		near := path.Dir(other) == path.Dir(file) || slices.Contains(r.editable, other)
		return near && other != file && !slices.Contains(r.named, other) && languageOf(other) == languageOf(file) && d.usedIn(r.text(other))
	})
}
