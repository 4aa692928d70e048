package behaviour

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"agentschool/internal/code/source"
)

const maxSites = 1 << 16

// instrumenter edits one file without moving any line.
type instrumenter struct {
	goFile
	names *goNames
	index int // in the order's paths, or -1
	edits []source.Insertion
}

func (in *instrumenter) insert(at token.Pos, format string, args ...any) {
	in.edits = append(in.edits, source.Insertion{At: in.lines.Offset(at), Text: fmt.Sprintf(format, args...)})
}

// instrument makes a changed file report the statements that run, and any file report the calls that its tests make.
func (n *goNames) instrument(file goFile) string {
	in := &instrumenter{goFile: file, names: n, index: slices.Index(n.Paths, file.path)}
	for _, decl := range file.Decls {
		f, ok := decl.(*ast.FuncDecl)
		if !ok || f.Body == nil || f.Name.Name == "init" {
			continue
		}
		changed := n.isChanged(file, f)
		if n.Record && (f.Name.IsExported() || f.Recv == nil && (changed || f.Type.Results != nil && strings.HasPrefix(f.Name.Name, "new"))) {
			in.record(f, changed)
		} else if n.Record && changed {
			in.insert(f.Body.Lbrace+1, "schoolprobe.Reach();")
		}
		if in.index >= 0 && len(n.Calls) == 0 {
			in.cover(f.Body)
		}
	}
	if in.edits == nil {
		return file.text
	}
	in.insert(file.Name.End(), "; import schoolprobe %q", n.worker)
	return source.Insert(file.text, in.edits)
}

func (n *goNames) isChanged(file goFile, decl ast.Node) bool {
	index, line := slices.Index(n.Paths, file.path), file.lines.Line(decl.Pos())
	return index >= 0 && slices.ContainsFunc(n.Spans[index], func(span [2]int) bool { return span[0] <= line && line <= span[1] })
}

func (in *instrumenter) site(at token.Pos) int {
	sites := &in.names.sites
	if len(*sites) < maxSites {
		*sites = append(*sites, in.index<<24|in.lines.PositionFor(at, false).Line<<4|len(*sites)&15)
	}
	return len(*sites) - 1
}

func (in *instrumenter) cover(body *ast.BlockStmt) {
	for node := range ast.Preorder(body) {
		for _, statement := range source.GoStatements(node) {
			in.insert(statement.Pos(), "schoolprobe.Hits[%d] = true; ", in.site(statement.Pos()))
		}
		if test, ok := node.(*ast.IfStmt); ok {
			in.coverCondition(test.Cond)
		}
	}
}

func (in *instrumenter) coverCondition(e ast.Expr) {
	if both, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && (both.Op == token.LAND || both.Op == token.LOR) {
		in.coverCondition(both.X)
		// The comparison is an untyped bool, which fits a condition of any boolean type.
		in.insert(both.Y.Pos(), "schoolprobe.Hit(%d, %t) == true %s ", in.site(both.Y.Pos()), both.Op == token.LAND, both.Op)
		in.coverCondition(both.Y)
	}
}

func (in *instrumenter) record(f *ast.FuncDecl, changed bool) {
	variadic := false
	for _, field := range f.Type.Params.List {
		_, variadic = field.Type.(*ast.Ellipsis)
	}
	given := append(in.pointers(f.Recv, "schoolRecv"), in.pointers(f.Type.Params, "schoolArg")...)
	results := f.Type.Results
	bare := results != nil && !results.Opening.IsValid()
	if bare {
		in.insert(results.Pos(), " (")
	}
	returned := in.pointers(results, "schoolResult")
	if bare {
		in.insert(results.End(), ")")
	}
	in.insert(f.Body.Lbrace+1, "if schoolprobe.Recording { defer schoolprobe.Enter(schoolprobe.Function{Name: %q, Method: %t, Variadic: %t, Changed: %t}, %s)(%s) };",
		f.Name.Name, f.Recv != nil, variadic, changed, strings.Join(given, ", "), strings.Join(returned, ", "))
}

// pointers returns the address of each field, and names the fields that have no name.
func (in *instrumenter) pointers(fields *ast.FieldList, prefix string) (list []string) {
	for i := 0; fields != nil && i < len(fields.List); i++ {
		field := fields.List[i]
		if field.Names == nil {
			in.insert(field.Pos(), "%s%d ", prefix, len(list))
			list = append(list, fmt.Sprintf("&%s%d", prefix, len(list)))
		}
		for _, name := range field.Names {
			text := name.Name
			if text == "_" {
				in.insert(name.Pos(), "%s%d", prefix, len(list))
				text = fmt.Sprintf("%s%d_", prefix, len(list))
			}
			list = append(list, "&"+text)
		}
	}
	return list
}
