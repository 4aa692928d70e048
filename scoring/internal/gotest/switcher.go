package gotest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/scoring/internal/run"
)

// switcher writes many variants into one Go file. Each is a copy of the smallest block around its edit, which runs in
// place of the original if the driver has selected that variant.
type switcher struct {
	source string
	file   *ast.File
	blocks []*block
}

// block is the statements between two offsets.
type block struct {
	from, to int
	// results is set for a function's body, to the function's results. A variant of a body is a closure, because the
	// body shares its scope with them.
	results *string
	// jumps is set if the block has a label or ends a case by falling through. Neither can be copied into an if statement.
	jumps  bool
	copies []string
}

func newSwitcher(text string) *switcher {
	s := &switcher{source: text}
	var err error
	if s.file, err = parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution); err != nil {
		return s
	}
	bodies := map[ast.Node]*string{}
	for node := range ast.Preorder(s.file) {
		switch fn := node.(type) {
		case *ast.FuncDecl:
			bodies[fn.Body] = new(s.results(fn.Type))
		case *ast.FuncLit:
			bodies[fn.Body] = new(s.results(fn.Type))
		}
		if list := source.GoStatements(node); len(list) > 0 {
			b := &block{from: s.offset(list[0].Pos()), to: s.offset(list[len(list)-1].End()), results: bodies[node]}
			if braces, ok := node.(*ast.BlockStmt); ok {
				b.from, b.to = s.offset(braces.Lbrace)+1, s.offset(braces.Rbrace)
			}
			b.jumps = b.results == nil && jumps(node)
			s.blocks = append(s.blocks, b)
		}
	}
	return s
}

func (s *switcher) offset(at token.Pos) int { return int(at - s.file.FileStart) }

func (s *switcher) results(signature *ast.FuncType) string {
	if signature.Results == nil {
		return ""
	}
	return s.source[s.offset(signature.Results.Pos()):s.offset(signature.Results.End())]
}

func jumps(node ast.Node) bool {
	for inner := range ast.Preorder(node) {
		if _, ok := inner.(*ast.LabeledStmt); ok {
			return true
		}
	}
	list := source.GoStatements(node)
	last, ok := list[len(list)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

// add reports whether the edit lies within a block. A variant that does not parse is kept as a type error, since a
// syntax error would hide the errors of all the others.
func (s *switcher) add(id int, v run.Variant) bool {
	for _, b := range slices.Backward(s.blocks) {
		if b.from > v.Start || v.End > b.to || b.jumps {
			continue
		}
		body := s.source[b.from:v.Start] + v.New + s.source[v.End:b.to]
		if _, err := parser.ParseExpr("func() {" + body + "\n}"); err != nil {
			if b.results == nil {
				continue // the edit may move a brace of this block
			}
			body = "syntaxError()"
		}
		blame := fmt.Sprintf("/*line schoolvariant%d.go:1*/", id)
		switch {
		case b.results == nil:
			body = blame + body
		case *b.results == "":
			body = fmt.Sprintf("func() {%s%s\n}(); return", blame, body)
		default:
			body = fmt.Sprintf("return func() %s {%s%s\n}()", *b.results, blame, body)
		}
		b.copies = append(b.copies, fmt.Sprintf("if schooldriver.Variant == %d {%s\n}/*line original.go:1*/", id, body))
		return true
	}
	return false
}

// text returns the file with all its variants.
func (s *switcher) text(driver string) string {
	var insertions []source.Insertion
	for _, b := range s.blocks {
		switch {
		case len(b.copies) == 0:
		case b.results != nil:
			insertions = append(insertions, source.Insertion{At: b.from, Text: strings.Join(b.copies, "; ") + "; "})
		default:
			insertions = append(insertions,
				source.Insertion{At: b.from, Text: strings.Join(b.copies, " else ") + " else {"}, source.Insertion{At: b.to, Text: "}"})
		}
	}
	if len(insertions) == 0 {
		return s.source
	}
	// A variant may drop the return that ends its function. The compiler would blame the function, not the variant.
	for _, b := range s.blocks {
		if b.results != nil && *b.results != "" {
			insertions = append(insertions, source.Insertion{At: b.to, Text: `; panic("missing return")`})
		}
	}
	insertions = append(insertions, source.Insertion{At: s.offset(s.file.Name.End()), Text: fmt.Sprintf("; import schooldriver %q", driver)})
	return source.Insert(s.source, insertions)
}
