package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strings"

	"agentschool/model"
)

// GoTypeErrors counts a Go package's type errors. Imports are not resolved, so only a rise in the count matters.
func GoTypeErrors(ws model.Workspace, dir string) (count int) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range ws.Paths() {
		if path.Dir(name) != dir || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, _ := ws.Read(name) // an unreadable file counts as a parse error
		if parsed, err := parser.ParseFile(fset, name, file.Data, parser.SkipObjectResolution); err != nil {
			count++
		} else {
			files = append(files, parsed)
		}
	}
	config := types.Config{Error: func(error) { count++ }}
	_, _ = config.Check(dir, fset, files, nil) // each error has been counted
	return count
}
