//go:build go1.21 && unix

package probe

import (
	"go/ast"
	"go/token"
	"reflect"
)

// call evaluates a call or a conversion. Of a generic function it takes the first instance that the arguments fit.
func (s *scope) call(e *ast.CallExpr) []reflect.Value {
	name := nameOf(e.Fun)
	if instance, ok := e.Fun.(*ast.IndexExpr); ok && functions[nameOf(instance.X)] != nil {
		name = nameOf(instance.X)
	}
	candidates, receiver := functions[name], reflect.Value{}
	selector, isMember := e.Fun.(*ast.SelectorExpr)
	switch {
	case candidates != nil:
	case name == "new":
		return []reflect.Value{reflect.New(s.typeOf(e.Args[0]))}
	case name == "len":
		return []reflect.Value{reflect.ValueOf(s.value(e.Args[0], nil).Len())}
	case name == "make" && len(e.Args) > 1:
		size := s.index(e.Args[1], 0)
		return []reflect.Value{reflect.MakeSlice(s.typeOf(e.Args[0]), size, max(size, s.index(e.Args[len(e.Args)-1], 0)))}
	case isType(e.Fun) && len(e.Args) == 1:
		t := s.typeOf(e.Fun)
		return []reflect.Value{s.untyped(e.Args[0], t).Convert(t)}
	case isMember && !values[name].IsValid() && name != selector.Sel.Name:
		receiver = s.value(selector.X, nil)
		candidates = []reflect.Value{member(receiver, selector.Sel.Name)}
	default:
		candidates = []reflect.Value{s.value(e.Fun, nil)}
	}
	for len(candidates) > 1 && !try(func() { s.arguments(e, candidates[0].Type()) }) {
		candidates = candidates[1:]
	}
	args := s.arguments(e, candidates[0].Type())
	s.receiver, s.args = receiver, args
	if e.Ellipsis.IsValid() {
		return candidates[0].CallSlice(args)
	}
	return candidates[0].Call(args)
}

func (s *scope) arguments(e *ast.CallExpr, t reflect.Type) []reflect.Value {
	spread, last := t.IsVariadic() && !e.Ellipsis.IsValid(), t.NumIn()-1
	if len(e.Args) != t.NumIn() && (!spread || len(e.Args) < last) {
		fail("the call has %d arguments, which do not fit %s", len(e.Args), t)
	}
	args := make([]reflect.Value, len(e.Args))
	for i, arg := range e.Args {
		if spread && i >= last {
			args[i] = s.value(arg, t.In(last).Elem())
		} else {
			args[i] = s.value(arg, t.In(i))
		}
	}
	return args
}

// run executes a statement, and returns the values of its expression.
func (s *scope) run(statement ast.Stmt) []reflect.Value {
	results := func(e ast.Expr) []reflect.Value {
		if call, ok := e.(*ast.CallExpr); ok {
			return s.call(call)
		}
		return []reflect.Value{s.value(e, nil)}
	}
	assign, ok := statement.(*ast.AssignStmt)
	if plain, isPlain := statement.(*ast.ExprStmt); isPlain {
		return results(plain.X)
	} else if !ok || len(assign.Rhs) != 1 || assign.Tok != token.DEFINE && assign.Tok != token.ASSIGN {
		fail("only calls and assignments can be run")
	}
	if assign.Tok == token.ASSIGN {
		target := s.value(assign.Lhs[0], nil)
		target.Set(s.value(assign.Rhs[0], target.Type()))
		return nil
	}
	got := results(assign.Rhs[0])
	if len(got) != len(assign.Lhs) {
		fail("an assignment has %d names for %d values", len(assign.Lhs), len(got))
	}
	for i, name := range assign.Lhs {
		if nameOf(name) != "_" {
			s.vars[nameOf(name)] = variable(got[i])
		}
	}
	return got
}
