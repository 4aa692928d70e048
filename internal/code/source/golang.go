package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
)

var (
	goKinds   = map[token.Token]Kind{token.IMPORT: Import, token.CONST: Variable, token.VAR: Variable, token.TYPE: Type}
	goPackage = lazy.Regexp(`^\s*package +(\w+)\s*(;|$)`)
)

// ParseGoDecl parses as much of one declaration as it can, or returns nil. Subtract base from a position to get its offset.
func ParseGoDecl(text string) (decl ast.Decl, base token.Pos) {
	const clause = "package p\n"
	file, _ := parser.ParseFile(token.NewFileSet(), "", clause+text, parser.SkipObjectResolution|parser.AllErrors)
	if file == nil || len(file.Decls) == 0 {
		return nil, 0
	}
	return file.Decls[0], file.FileStart + token.Pos(len(clause))
}

func goDeclares(d Decl) (Kind, []string) {
	if match := goPackage().FindStringSubmatch(d.Code); match != nil {
		return Preamble, match[1:2]
	}
	text := d.Text
	// The names come before any body, and parsing bodies would be most of the cost of indexing.
	if at := strings.Index(d.Code, "{\n"); at >= 0 && Opened(d.Code[:at]) == 0 {
		text = text[:at] + "{}"
	}
	decl, _ := ParseGoDecl(text)
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Name.Name != "_" && strings.Contains(d.Code, "{") {
			return Function, []string{Symbol{Owner: GoReceiver(decl), Name: decl.Name.Name}.FullName()}
		}
	case *ast.GenDecl:
		return goKinds[decl.Tok], GoNames(decl)
	}
	return Statement, nil
}

// GoNames lists the names, except _, that a declaration or one entry of a grouped declaration defines.
func GoNames(node ast.Node) (names []string) {
	switch node := node.(type) {
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			names = append(names, GoNames(spec)...)
		}
	case *ast.FuncDecl:
		names = append(names, node.Name.Name)
	case *ast.TypeSpec:
		names = append(names, node.Name.Name)
	case *ast.ValueSpec:
		for _, name := range node.Names {
			names = append(names, name.Name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// GoReceiver returns T for a method of T or *T, and "" for a function.
func GoReceiver(d *ast.FuncDecl) string {
	if d.Recv == nil || len(d.Recv.List) == 0 {
		return ""
	}
	for n := range ast.Preorder(d.Recv.List[0].Type) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// GoStatements returns the statements directly in a block or a case. A switch's own block holds only cases, so it has none.
func GoStatements(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.CaseClause:
		return node.Body
	case *ast.CommClause:
		return node.Body
	case *ast.BlockStmt:
		if len(node.List) > 0 {
			switch node.List[0].(type) {
			case *ast.CaseClause, *ast.CommClause:
				return nil
			}
		}
		return node.List
	}
	return nil
}

// GoLocalImports returns the folders of the packages that a file imports from its own module.
func GoLocalImports(file *ast.File, module string) (folders []string) {
	for _, spec := range file.Imports {
		if rest, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, "\"`")+"/", module+"/"); ok {
			folders = append(folders, path.Clean(rest))
		}
	}
	return folders
}
