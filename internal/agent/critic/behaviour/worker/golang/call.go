//go:build go1.21 && unix

package probe

import (
	"fmt"
	"go/ast"
	"go/parser"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
)

const maxYields = 200

// call runs a script, and says what its last statement did.
func call(text string) (seen reply) {
	const opening = "func() {"
	parsed, err := parser.ParseExpr(opening + text + "\n}")
	body, ok := parsed.(*ast.FuncLit)
	if err != nil || !ok || len(body.Body.List) == 0 {
		return reply{"outcome": "invalid", "error": "it is not a call in Go"}
	}
	seen = reply{"outcome": "returned", "imports": importsOf(body)}
	defer func() {
		if value := recover(); value != nil {
			explain(value, seen)
		}
	}()
	s := &scope{vars: map[string]reflect.Value{}}
	var results []reflect.Value
	for i, statement := range body.Body.List {
		s.receiver, s.args = reflect.Value{}, nil
		results = s.run(statement)
		n := len(results)
		if n == 0 || results[n-1].Type() != errorType || results[n-1].IsNil() || i == len(body.Body.List)-1 {
			continue
		}
		if assign, ok := statement.(*ast.AssignStmt); !ok {
			seen["ignored_error"] = true
		} else if n > 1 { // no caller would go on with the other results
			at := func(position int) int { return position - 1 - len(opening) }
			instead := text[:at(int(assign.Pos()))] + text[at(int(assign.Rhs[0].Pos())):at(int(assign.End()))]
			return reply{"outcome": "invalid", "error": "a step before the call returns an error", "instead": instead}
		}
	}
	if len(results) == 1 && isSequence(results[0].Type()) && !results[0].IsNil() {
		results[0], seen["wrap"] = collect(results[0]), "slices.Collect(%s)"
	}
	s.describe(results, body.Body.List[len(body.Body.List)-1], seen)
	return seen
}

func importsOf(body ast.Node) (lines []string) {
	ast.Inspect(body, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok && imports[nameOf(selector.X)] != "" {
			lines = append(lines, strconv.Quote(imports[nameOf(selector.X)]))
		}
		return true
	})
	return lines
}

// isSequence reports whether t is an iter.Seq.
func isSequence(t reflect.Type) bool {
	return t.Kind() == reflect.Func && t.NumIn() == 1 && t.NumOut() == 0 && t.In(0).Kind() == reflect.Func &&
		t.In(0).NumIn() == 1 && t.In(0).NumOut() == 1 && t.In(0).Out(0).Kind() == reflect.Bool
}

func collect(sequence reflect.Value) reflect.Value {
	yield := sequence.Type().In(0)
	items := reflect.Zero(reflect.SliceOf(yield.In(0)))
	sequence.Call([]reflect.Value{reflect.MakeFunc(yield, func(args []reflect.Value) []reflect.Value {
		items = reflect.Append(items, args[0])
		return []reflect.Value{reflect.ValueOf(items.Len() < maxYields)}
	})})
	return items
}

func (s *scope) describe(results []reflect.Value, last ast.Stmt, seen reply) {
	var roots, given []part
	for i, result := range results {
		roots = append(roots, part{"result" + strings.TrimPrefix(strconv.Itoa(i+1), "1"), result})
	}
	if statement, ok := last.(*ast.ExprStmt); ok {
		if e, ok := statement.X.(*ast.CallExpr); ok && len(e.Args) == len(s.args) {
			if selector, ok := e.Fun.(*ast.SelectorExpr); ok && s.receiver.IsValid() && !isName(selector.X) {
				given = append(given, part{"receiver", s.receiver})
			}
			for i, arg := range s.args {
				if arg.Kind() == reflect.Interface {
					arg = arg.Elem()
				}
				if kind := arg.Kind(); (kind == reflect.Slice || kind == reflect.Map || kind == reflect.Pointer) && !isName(e.Args[i]) {
					given = append(given, part{"arg" + strconv.Itoa(i+1), arg})
				}
			}
		}
	}
	var variables []part
	for name, v := range s.vars {
		variables = append(variables, part{name, v})
	}
	sort.Slice(variables, func(i, j int) bool { return variables[i].name < variables[j].name })
	given = append(given, variables...)
	found := describe(append(slices.Clone(roots), given...))
	for _, p := range given {
		if p.Kind() == reflect.Slice && p.Cap() > p.Len() && strings.HasPrefix(p.name, "arg") {
			found.facts = append(found.facts, describe([]part{{p.name + "[:cap(" + p.name + ")]", p.Slice(0, p.Cap())}}).facts...)
		}
		if len(results) > 0 && results[0].Kind() == p.Kind() && (p.Kind() == reflect.Slice || p.Kind() == reflect.Map) && p.Len() > 0 && results[0].Len() > 0 {
			found.facts = append(found.facts, [2]string{"sharesMemory(result, " + p.name + ")", strconv.FormatBool(shares(results[0], p.Value))})
		}
	}
	objects, members := map[string]string{}, map[string][]string{}
	for _, p := range append(roots[:min(len(roots), 1)], variables...) {
		if t := p.Type(); (t.NumMethod() > 0 || t.Kind() == reflect.Func || t.Kind() == reflect.Struct) && t != errorType && seen["wrap"] == nil {
			if objects[p.name] = t.String(); !described[t] {
				described[t], members[t.String()] = true, membersOf(t)
			}
		}
	}
	for i := range found.facts {
		found.facts[i][1] = withoutCodeAddresses(found.facts[i][1])
	}
	seen["facts"], seen["hidden"], seen["objects"], seen["members"] = found.facts, found.hidden>>12, objects, members
}

var hexNumber = regexp.MustCompile(`0x[0-9a-f]{5,}`)

// withoutCodeAddresses hides a printed function, whose address is the same in every run but not in every build.
func withoutCodeAddresses(text string) string {
	if !strings.Contains(text, "0x") {
		return text
	}
	return hexNumber.ReplaceAllStringFunc(text, func(number string) string {
		at, _ := strconv.ParseUint(number, 0, 64)
		if f := runtime.FuncForPC(uintptr(at)); f != nil && f.Entry() == uintptr(at) {
			return "0x..."
		}
		return number
	})
}

var described = map[reflect.Type]bool{}

func shares(result, given reflect.Value) bool {
	if given.Kind() == reflect.Map {
		return result.Pointer() == given.Pointer()
	}
	return result.Pointer()-given.Pointer() < uintptr(given.Cap())*given.Type().Elem().Size()
}

// explain says where a panic came from. If that is a panic statement in the project, the code meant it.
func explain(value any, seen reply) {
	seen["outcome"], seen["error"] = "invalid", fmt.Sprint(value)
	if _, ours := value.(invalid); ours {
		return
	}
	_, accident := value.(runtime.Error)
	callers := make([]uintptr, 200)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		inModule := strings.HasPrefix(frame.File, root+"/") || strings.HasPrefix(frame.File, pkg.Path+"/") // the second with -trimpath
		if !inModule || strings.HasSuffix(path.Dir(frame.File), "/schoolprobe") {
			accident = accident || !strings.HasPrefix(frame.Function, "runtime.")
			continue
		}
		if seen["outcome"] == "invalid" {
			seen["outcome"], seen["error"] = either(accident, "crashed", "refused"), fmt.Sprintf("panic: %.2000v", withoutCodeAddresses(fmt.Sprint(value)))
		}
		if at := slices.IndexFunc(pkg.Paths, func(p string) bool { return path.Base(p) == path.Base(frame.File) }); at >= 0 {
			seen["file"], seen["line"] = at, frame.Line
			return
		}
	}
}
