package cover

import (
	_ "embed" // the recorder
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
)

//go:embed recorder.go.txt
var goRecorder string

// Go returns files that make a module's tests write traces into the folder dir. They replace the packages in the given
// folders, and the packages of the module that those import. Every line keeps its number.
//
// Go's own cover profile would not do: it does not tell tests apart, and is not written after a panic or a timeout.
func Go(ws model.Workspace, module string, folders []string, dir string) (model.Files, Places) {
	byFolder := map[string][]string{}
	for _, file := range ws.Paths() {
		if path.Ext(file) == ".go" || path.Base(file) == "go.mod" {
			byFolder[path.Dir(file)] = append(byFolder[path.Dir(file)], file)
		}
	}
	var places []Place
	files, queue := model.Files{}, slices.Clone(folders)
	for i := 0; i < len(queue); i++ {
		folder := queue[i]
		if folder != "." && slices.Contains(byFolder[folder], folder+"/go.mod") {
			continue // another module, which could not import the recorder
		}
		for _, name := range byFolder[folder] {
			isTest := strings.HasSuffix(name, "_test.go")
			file, err := ws.Read(name)
			if err != nil || isTest && i >= len(folders) {
				continue
			}
			f := goFile{path: name, set: token.NewFileSet(), places: &places}
			parsed, err := parser.ParseFile(f.set, name, file.Data, parser.SkipObjectResolution)
			if err != nil {
				continue
			}
			for _, imported := range source.GoLocalImports(parsed, module) {
				if !slices.Contains(queue, imported) {
					queue = append(queue, imported)
				}
			}
			if isTest {
				f.markTests(parsed, path.Join(module, folder))
			} else {
				f.markStatements(parsed)
			}
			if len(f.insertions) > 0 {
				f.insert(parsed.Name.End(), "; import schoolcover %q", path.Join(module, dir, "recorder"))
				files[name] = model.File{Data: []byte(source.Insert(string(file.Data), f.insertions))}
			}
		}
	}
	settings := fmt.Sprintf("\nconst folder, places = %q, %d\n", dir, len(places))
	files[path.Join(dir, "recorder/recorder.go")] = model.File{Data: []byte(goRecorder + settings)}
	return files, func(number int) Place {
		if number < 0 || number >= len(places) {
			return Place{}
		}
		return places[number]
	}
}

// goFile collects the calls to add to one file.
type goFile struct {
	path       string
	set        *token.FileSet
	places     *[]Place
	insertions []source.Insertion
}

func (f *goFile) insert(at token.Pos, format string, args ...any) {
	f.insertions = append(f.insertions, source.Insertion{At: f.set.File(at).Offset(at), Text: fmt.Sprintf(format, args...)})
}

// line ignores //line comments, which would give a line of some other file.
func (f *goFile) line(at token.Pos) int { return f.set.PositionFor(at, false).Line }

// markStatements records each statement before it runs. A line belongs to the statements that begin on it, or else to the
// innermost one around it.
func (f *goFile) markStatements(file *ast.File) {
	owners := map[int]int{}
	mark := func(at, from, to token.Pos) {
		number, first := len(*f.places), f.line(from)
		f.insert(at, "schoolcover.Ran(%d); ", number)
		*f.places = append(*f.places, Place{f.path, []int{first}})
		delete(owners, first)
		for line := first + 1; line <= f.line(to); line++ {
			owners[line] = number
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if fn, ok := node.(*ast.FuncDecl); ok && fn.Body != nil {
			mark(fn.Body.Lbrace+1, fn.Pos(), fn.Body.Lbrace)
		}
		for _, s := range source.GoStatements(node) {
			mark(s.Pos(), s.Pos(), s.End())
		}
		return true
	})
	for line, number := range owners {
		(*f.places)[number].Lines = append((*f.places)[number].Lines, line)
	}
}

// markTests records where each test and sub-test begins and ends, and each assertion.
func (f *goFile) markTests(file *ast.File, pkg string) {
	ast.Inspect(file, func(node ast.Node) bool {
		var signature *ast.FuncType
		var body *ast.BlockStmt
		name := ""
		switch fn := node.(type) {
		case *ast.FuncDecl:
			if signature, body = fn.Type, fn.Body; fn.Recv == nil && isGoTest(fn.Name.Name) {
				name = strconv.Quote(fn.Name.Name)
			}
		case *ast.FuncLit:
			signature, body = fn.Type, fn.Body
		}
		switch t := testParameter(signature); {
		case body == nil:
		case t != "":
			f.insert(body.Lbrace+1, "schoolT := schoolcover.Begin(%q+%s.Name(), %[2]s.Failed); defer schoolT.End(); ", pkg+"::", t)
			f.markAssertions(body, t)
		case name != "":
			f.insert(body.Lbrace+1, "defer schoolcover.Begin(%q+%s, nil).End(); ", pkg+"::", name)
		}
		return true
	})
}

func isGoTest(name string) bool {
	return name != "TestMain" && (strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "Example") || strings.HasPrefix(name, "Fuzz"))
}

// testParameter returns the name of a function's only parameter, if that is a *testing.T.
func testParameter(signature *ast.FuncType) string {
	if signature == nil || signature.Params.NumFields() != 1 {
		return ""
	}
	param := signature.Params.List[0]
	if len(param.Names) == 0 || param.Names[0].Name == "_" || types.ExprString(param.Type) != "*testing.T" {
		return ""
	}
	return param.Names[0].Name
}

// markAssertions takes any call or if statement that mentions t as an assertion. That includes t.Parallel and t.Run, after
// which the test has to be marked as running again.
func (f *goFile) markAssertions(body *ast.BlockStmt, t string) {
	ast.Inspect(body, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.FuncLit, *ast.IfStmt:
			return false
		}
		for _, s := range source.GoStatements(node) {
			if mentions(s, t) && s != body.List[len(body.List)-1] { // the last one may have to end a function with results
				switch s.(type) {
				case *ast.ExprStmt, *ast.IfStmt:
					f.insert(s.End(), "; schoolT.Asserted()")
				}
			}
		}
		return true
	})
}

func mentions(node ast.Node, name string) bool {
	for inner := range ast.Preorder(node) {
		if ident, ok := inner.(*ast.Ident); ok && ident.Name == name {
			return true
		}
	}
	return false
}
