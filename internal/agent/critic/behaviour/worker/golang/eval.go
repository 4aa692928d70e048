//go:build go1.21 && unix

package probe

import (
	"go/ast"
	"go/constant"
	"go/token"
	"reflect"
	"unsafe"
)

// scope evaluates the part of Go that calls are written in: literals, names, selectors, calls and simple operators.
// Compiling each call would take a thousand times as long.
type scope struct {
	vars map[string]reflect.Value
	// receiver and args are those of the last call that began.
	receiver reflect.Value
	args     []reflect.Value
}

// value evaluates e as a want, which is nil if any type will do.
func (s *scope) value(e ast.Expr, want reflect.Type) reflect.Value {
	v := s.untyped(e, want)
	switch {
	case want == nil || v.Type() == want:
		return v
	case v.Type().AssignableTo(want):
		return v.Convert(want)
	case !v.CanAddr() && isName(e) && constantOf(v) != nil: // a constant, which may have been untyped
		return fromConstant(constantOf(v), want)
	}
	fail("cannot use a %s as a %s", v.Type(), want)
	return v
}

func isName(e ast.Expr) bool { return nameOf(e) != "" }

// nameOf returns "x" or "x.y" for such an expression, and otherwise "".
func nameOf(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if left, ok := selector.X.(*ast.Ident); ok && left.Name == pkg.Name {
			return selector.Sel.Name
		} else if ok {
			return left.Name + "." + selector.Sel.Name
		}
	}
	if ident, ok := e.(*ast.Ident); ok {
		return ident.Name
	}
	return ""
}

func (s *scope) untyped(e ast.Expr, want reflect.Type) reflect.Value {
	name := nameOf(e)
	switch {
	case s.vars[name].IsValid():
		return s.vars[name]
	case values[name].IsValid():
		return values[name]
	case functions[name] != nil:
		return functions[name][0]
	case name == "true" || name == "false":
		return fromConstant(constant.MakeBool(name == "true"), want)
	case name == "nil" && want != nil && nillable(want):
		return reflect.Zero(want)
	}
	switch e := e.(type) {
	case *ast.BasicLit:
		if e.Kind == token.CHAR && (want == nil || want.Kind() == reflect.Interface) {
			want = types["rune"]
		}
		return fromConstant(constant.MakeFromLiteral(e.Value, e.Kind, 0), want)
	case *ast.ParenExpr:
		return s.untyped(e.X, want)
	case *ast.StarExpr:
		return s.value(e.X, nil).Elem()
	case *ast.UnaryExpr:
		return s.unary(e, want)
	case *ast.BinaryExpr:
		return s.binary(e, want)
	case *ast.CompositeLit:
		return s.composite(e, want)
	case *ast.FuncLit:
		return s.function(e)
	case *ast.SelectorExpr:
		return member(s.value(e.X, nil), e.Sel.Name)
	case *ast.TypeAssertExpr:
		return s.value(e.X, nil).Elem()
	case *ast.IndexExpr:
		v := s.value(e.X, nil)
		if v.Kind() == reflect.Map {
			return v.MapIndex(s.value(e.Index, v.Type().Key()))
		}
		return v.Index(s.index(e.Index, 0))
	case *ast.SliceExpr:
		v := s.value(e.X, nil)
		return v.Slice(s.index(e.Low, 0), s.index(e.High, v.Len()))
	case *ast.CallExpr:
		if results := s.call(e); len(results) == 1 {
			return results[0]
		}
		fail("a call that has not one result is used as a value")
	}
	fail("undefined: %s", name)
	return reflect.Value{}
}

func nillable(t reflect.Type) bool { return t.Kind() >= reflect.Chan && t.Kind() <= reflect.Slice }

func (s *scope) index(e ast.Expr, missing int) int {
	if e == nil {
		return missing
	}
	return int(s.value(e, types["int"]).Int())
}

// open makes an unexported field usable, as it is for a test in the package.
func open(field reflect.Value) reflect.Value {
	if field.CanInterface() || !field.CanAddr() {
		return field
	}
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

// variable returns an addressable copy of v.
func variable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func member(v reflect.Value, name string) reflect.Value {
	if method := v.MethodByName(name); method.IsValid() {
		return method
	}
	if v.CanAddr() && v.Addr().MethodByName(name).IsValid() {
		return v.Addr().MethodByName(name)
	}
	if v = reflect.Indirect(v); v.Kind() != reflect.Struct || !v.FieldByName(name).IsValid() {
		fail("there is no field or exported method %s", name)
	}
	return open(v.FieldByName(name))
}

func (s *scope) composite(e *ast.CompositeLit, want reflect.Type) reflect.Value {
	t := want
	if e.Type != nil {
		t = s.typeOf(e.Type)
	} else if want != nil && want.Kind() == reflect.Pointer {
		return s.composite(e, want.Elem()).Addr()
	}
	if t == nil {
		fail("a literal has no type")
	}
	v := reflect.New(t).Elem()
	if t.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(t, len(e.Elts), len(e.Elts)))
	} else if t.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(t))
	}
	set := map[string]bool{}
	for i, element := range e.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		switch {
		case t.Kind() == reflect.Map:
			key := s.value(pair.Key, t.Key())
			if v.MapIndex(key).IsValid() {
				fail("a key is repeated")
			}
			v.SetMapIndex(key, s.value(pair.Value, t.Elem()))
		case t.Kind() != reflect.Struct:
			v.Index(i).Set(s.value(element, t.Elem()))
		case keyed && !set[nameOf(pair.Key)]:
			field := open(v.FieldByName(nameOf(pair.Key)))
			field.Set(s.value(pair.Value, field.Type()))
			set[nameOf(pair.Key)] = true
		case len(e.Elts) != t.NumField():
			fail("a literal of %s has the wrong fields", t)
		default:
			open(v.Field(i)).Set(s.value(element, t.Field(i).Type))
		}
	}
	return v
}

// function makes a function literal whose body is simple statements and a return.
func (s *scope) function(e *ast.FuncLit) reflect.Value {
	t := s.typeOf(e.Type)
	return reflect.MakeFunc(t, func(args []reflect.Value) (results []reflect.Value) {
		inner := &scope{vars: map[string]reflect.Value{}}
		for name, v := range s.vars {
			inner.vars[name] = v
		}
		for _, field := range e.Type.Params.List {
			for _, name := range field.Names {
				inner.vars[name.Name], args = variable(args[0]), args[1:]
			}
		}
		for _, statement := range e.Body.List {
			if last, ok := statement.(*ast.ReturnStmt); ok {
				for i, result := range last.Results {
					results = append(results, inner.value(result, t.Out(i)))
				}
				break
			}
			inner.run(statement)
		}
		if len(results) != t.NumOut() {
			fail("a function literal lacks a result")
		}
		return results
	})
}
