//go:build go1.21 && unix

package probe

import (
	"go/ast"
	"go/constant"
	"go/token"
	"reflect"
)

// constantOf returns the value of a number, a string or a bool, and nil for anything else.
func constantOf(v reflect.Value) constant.Value {
	switch {
	case v.CanInt():
		return constant.MakeInt64(v.Int())
	case v.CanUint():
		return constant.MakeUint64(v.Uint())
	case v.CanFloat():
		return constant.MakeFloat64(v.Float())
	case v.Kind() == reflect.String:
		return constant.MakeString(v.String())
	case v.Kind() == reflect.Bool:
		return constant.MakeBool(v.Bool())
	}
	return nil
}

// fromConstant gives a constant the wanted type, or else its default one. As in the compiler, it must fit.
func fromConstant(c constant.Value, want reflect.Type) reflect.Value {
	if want == nil || constantOf(reflect.Zero(want)) == nil {
		want = types[map[constant.Kind]string{constant.Bool: "bool", constant.String: "string", constant.Int: "int", constant.Float: "float64"}[c.Kind()]]
	}
	v, whole, fits := reflect.New(want).Elem(), constant.ToInt(c), false
	switch number := c.Kind() == constant.Int || c.Kind() == constant.Float; {
	case v.CanInt() && whole.Kind() == constant.Int:
		n, exact := constant.Int64Val(whole)
		v.SetInt(n)
		fits = exact && !v.OverflowInt(n)
	case v.CanUint() && whole.Kind() == constant.Int:
		n, exact := constant.Uint64Val(whole)
		v.SetUint(n)
		fits = exact && !v.OverflowUint(n)
	case v.CanFloat() && number:
		n, _ := constant.Float64Val(c)
		v.SetFloat(n)
		fits = !v.OverflowFloat(n)
	case v.Kind() == reflect.String && c.Kind() == constant.String, v.Kind() == reflect.Bool && c.Kind() == constant.Bool:
		v.Set(reflect.ValueOf(constant.Val(c)).Convert(want))
		fits = true
	}
	if !fits {
		fail("cannot use %s as a %s", c, want)
	}
	return v
}

// operand returns an operand's exact value, and its type unless it is a literal.
func (s *scope) operand(e ast.Expr) (constant.Value, reflect.Type) {
	if literal, ok := e.(*ast.BasicLit); ok {
		return constant.MakeFromLiteral(literal.Value, literal.Kind, 0), nil
	}
	v := s.value(e, nil)
	return constantOf(v), v.Type()
}

func (s *scope) unary(e *ast.UnaryExpr, want reflect.Type) reflect.Value {
	if e.Op == token.AND {
		return s.value(e.X, nil).Addr()
	}
	x, t := s.operand(e.X)
	if t != nil && !isName(e.X) || want == nil || want.Kind() == reflect.Interface {
		want = t
	}
	return fromConstant(constant.UnaryOp(e.Op, x, 0), want)
}

func (s *scope) binary(e *ast.BinaryExpr, want reflect.Type) reflect.Value {
	x, left := s.operand(e.X)
	y, right := s.operand(e.Y)
	if want == nil || want.Kind() == reflect.Interface {
		if want = left; left == nil {
			want = right
		}
	}
	switch op := e.Op; {
	case op.Precedence() == token.EQL.Precedence():
		return reflect.ValueOf(constant.Compare(x, op, y))
	case op == token.SHL || op == token.SHR:
		by, _ := constant.Uint64Val(y)
		return fromConstant(constant.Shift(x, op, uint(min(by, 128))), want)
	case op == token.QUO && x.Kind() == constant.Int && y.Kind() == constant.Int:
		return fromConstant(constant.BinaryOp(x, token.QUO_ASSIGN, y), want) // which stands for whole division
	default:
		return fromConstant(constant.BinaryOp(x, op, y), want)
	}
}
