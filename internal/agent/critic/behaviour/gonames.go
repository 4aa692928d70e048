package behaviour

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
)

// maxGenerics is how many generic declarations get instances just in case, since each takes time to compile.
const maxGenerics = 24

// goNames writes the file that hands a package's names to the worker.
type goNames struct {
	order
	worker, path string // import paths
	sites        []int
}

var testFunction = lazy.Regexp(`^(?:init|main|_|(?:Test|Benchmark|Example|Fuzz).*)$`)

// needsTests reports whether a given call names something that only a test file declares.
func (n *goNames) needsTests(files []goFile) bool {
	words := identifier().FindAllString(strings.Join(n.Calls, " "), -1)
	return slices.ContainsFunc(files, func(file goFile) bool {
		return file.isTest() && slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
			return slices.ContainsFunc(source.GoNames(decl), func(name string) bool { return slices.Contains(words, name) })
		})
	})
}

// list puts each name on a line of its own, so that one that does not compile can be dropped.
func (n *goNames) list(files []goFile, tests bool) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, "package %s\n\nimport schoolprobe %q\n\nfunc init() {\nschoolprobe.Main(schoolprobe.Package{Name: %[1]q, Path: %[3]q, Tests: %t,\n", files[0].Name.Name, n.worker, n.path, tests)
	fmt.Fprintf(&text, "Paths: %#v,\nSites: %#v,\nNames: []schoolprobe.Name{\n", n.Paths, n.sites)
	generics, calls := 0, strings.Join(n.Calls, " ")
	add := func(kind, name, format string, parameters *ast.FieldList, wanted bool) {
		if parameters != nil && !wanted && !strings.Contains(calls, name) {
			if generics++; generics > maxGenerics {
				return
			}
		}
		for _, instance := range instances(parameters) {
			label := name
			if kind == "type" {
				label += instance
			}
			fmt.Fprintf(&text, "{Kind: %q, Name: %q, Value: %s},\n", kind, label, fmt.Sprintf(format, name+instance))
		}
	}
	for _, file := range files {
		here := slices.Contains(n.Paths, file.path)
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && f.Body != nil && (!testFunction().MatchString(f.Name.Name) || f.Name.IsExported() && !file.isTest()) {
				changed, kind := n.isChanged(file, f), "func"
				if changed || f.Name.IsExported() && !file.isTest() && (here || f.Type.Results != nil) {
					kind = "guess"
				}
				add(kind, f.Name.Name, "%s", f.Type.TypeParams, changed)
			}
			group, _ := decl.(*ast.GenDecl)
			for i := 0; group != nil && i < len(group.Specs); i++ {
				switch spec := group.Specs[i].(type) {
				case *ast.TypeSpec:
					if spec.Name.Name != "_" && !isConstraint(spec.Type) && !spec.Assign.IsValid() {
						add("type", spec.Name.Name, "(*%s)(nil)", spec.TypeParams, here)
					}
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						if name.IsExported() && (group.Tok == token.VAR || strings.Contains(calls, name.Name)) {
							add(group.Tok.String(), name.Name, map[token.Token]string{token.VAR: "&%s", token.CONST: "%s"}[group.Tok], nil, true)
						}
					}
				}
			}
		}
	}
	return []byte(text.String() + "}})\n}\n")
}

func isConstraint(t ast.Expr) bool {
	methods, ok := t.(*ast.InterfaceType)
	return ok && slices.ContainsFunc(methods.Methods.List, func(field *ast.Field) bool {
		return field.Names == nil && strings.ContainsAny(types.ExprString(field.Type), "~|")
	})
}

var (
	numeric     = lazy.Regexp(`(?i)int|signed|num|real`)
	underlying  = lazy.Regexp(`^~?((?:\[\]|map\[)[^|]*)$`)
	anyOrdering = lazy.Regexp(`^(?:any|comparable|interface\{\}|(?:\w+\.)?Ordered)$`)
)

// instances guesses type arguments from the text of the constraints: int where it fits, and then string.
func instances(parameters *ast.FieldList) []string {
	if parameters == nil {
		return []string{""}
	}
	var lists []string
	for _, free := range [][]string{{"int"}, {"string"}, {"string", "int"}} {
		chosen, used := map[string]string{}, 0
		var names []string
		for _, field := range parameters.List {
			constraint := types.ExprString(field.Type)
			for _, name := range field.Names {
				names = append(names, name.Name)
				switch m := underlying().FindStringSubmatch(constraint); {
				case m != nil:
					chosen[name.Name] = m[1]
				case anyOrdering().MatchString(constraint):
					chosen[name.Name], used = free[min(used, len(free)-1)], used+1
				case numeric().MatchString(constraint):
					chosen[name.Name] = "int"
				case strings.Contains(strings.ToLower(constraint), "float"):
					chosen[name.Name] = "float64"
				default:
					chosen[name.Name] = either(strings.Contains(constraint, "string"), "string", free[0])
				}
			}
		}
		for i, name := range names {
			names[i] = identifier().ReplaceAllStringFunc(chosen[name], func(word string) string { return cmp.Or(chosen[word], word) })
		}
		if list := "[" + strings.Join(names, ", ") + "]"; !slices.Contains(lists, list) {
			lists = append(lists, list)
		}
	}
	return lists
}
