//go:build go1.21 && unix

package probe

import (
	"go/ast"
	"reflect"
	"strconv"
)

func isType(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.ArrayType, *ast.MapType, *ast.FuncType, *ast.InterfaceType, *ast.StructType:
		return true
	case *ast.ParenExpr:
		return isType(e.X)
	case *ast.StarExpr:
		return isType(e.X)
	}
	return types[nameOf(e)] != nil
}

func (s *scope) typeOf(e ast.Expr) reflect.Type {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.typeOf(e.X)
	case *ast.StarExpr:
		return reflect.PointerTo(s.typeOf(e.X))
	case *ast.Ellipsis:
		return reflect.SliceOf(s.typeOf(e.Elt))
	case *ast.ArrayType:
		if e.Len != nil {
			return reflect.ArrayOf(s.index(e.Len, 0), s.typeOf(e.Elt))
		}
		return reflect.SliceOf(s.typeOf(e.Elt))
	case *ast.MapType:
		return reflect.MapOf(s.typeOf(e.Key), s.typeOf(e.Value))
	case *ast.InterfaceType:
		return anyType
	case *ast.IndexExpr:
		if t := types[nameOf(e.X)+"["+nameOf(e.Index)+"]"]; t != nil {
			return t
		}
	case *ast.IndexListExpr:
		if t := types[nameOf(e.X)+"["+nameOf(e.Indices[0])+", "+nameOf(e.Indices[1])+"]"]; t != nil {
			return t
		}
	case *ast.StructType:
		return reflect.StructOf(s.fields(e.Fields))
	case *ast.FuncType:
		var lists [2][]reflect.Type
		variadic := false
		for i, list := range []*ast.FieldList{e.Params, e.Results} {
			for _, field := range s.fields(list) {
				lists[i] = append(lists[i], field.Type)
			}
		}
		if n := len(e.Params.List); n > 0 {
			_, variadic = e.Params.List[n-1].Type.(*ast.Ellipsis)
		}
		return reflect.FuncOf(lists[0], lists[1], variadic)
	}
	if types[nameOf(e)] == nil {
		fail("undefined type: %s", nameOf(e))
	}
	return types[nameOf(e)]
}

func (s *scope) fields(list *ast.FieldList) (fields []reflect.StructField) {
	for i := 0; list != nil && i < len(list.List); i++ {
		field := list.List[i]
		made := reflect.StructField{Type: s.typeOf(field.Type)}
		if field.Tag != nil {
			tag, _ := strconv.Unquote(field.Tag.Value) // the parser has checked it
			made.Tag = reflect.StructTag(tag)
		}
		for _, name := range field.Names {
			made.Name = name.Name
			fields = append(fields, made)
		}
		if made.Anonymous = field.Names == nil; made.Anonymous {
			if made.Name = made.Type.Name(); made.Type.Kind() == reflect.Pointer {
				made.Name = made.Type.Elem().Name()
			}
			fields = append(fields, made)
		}
	}
	return fields
}
