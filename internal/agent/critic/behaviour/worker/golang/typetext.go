//go:build go1.21 && unix

package probe

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// typeText writes a type. One that has no name that a call could use, such as a test's local struct, is written by its structure.
func typeText(t reflect.Type, depth int) string {
	if name := typeNames[t]; name != "" {
		return name
	}
	if depth++; depth > 8 {
		fail("the type %s is too deep", t)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + typeText(t.Elem(), depth)
	case reflect.Slice:
		return "[]" + typeText(t.Elem(), depth)
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), typeText(t.Elem(), depth))
	case reflect.Map:
		return "map[" + typeText(t.Key(), depth) + "]" + typeText(t.Elem(), depth)
	case reflect.Func:
		return signature(t, "", depth)
	case reflect.Struct:
		return structText(t, depth)
	case reflect.Interface:
		if t.NumMethod() == 0 {
			return "interface{}"
		}
	}
	if types[t.Kind().String()] == nil {
		fail("the type %s cannot be written", t)
	}
	return t.Kind().String()
}

func structText(t reflect.Type, depth int) string {
	var fields []string
	for i := 0; i < t.NumField(); i++ {
		f := t.Field(i)
		text := typeText(f.Type, depth)
		if !f.Anonymous || strings.TrimPrefix(text, "*") != f.Name {
			text = f.Name + " " + text
		}
		if f.Tag != "" {
			text += " `" + string(f.Tag) + "`"
		}
		if f.IsExported() {
			fields = append(fields, text)
		}
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

// signature writes a function's type. With a prefix, its parameters are named by that and their position.
func signature(t reflect.Type, prefix string, depth int) string {
	var in, out []string
	for i := 0; i < t.NumIn(); i++ {
		text := typeText(t.In(i), depth)
		if t.IsVariadic() && i == t.NumIn()-1 {
			text = "..." + typeText(t.In(i).Elem(), depth)
		}
		if prefix != "" {
			text = prefix + strconv.Itoa(i) + " " + text
		}
		in = append(in, text)
	}
	for i := 0; i < t.NumOut(); i++ {
		out = append(out, typeText(t.Out(i), depth))
	}
	results := strings.Join(out, ", ")
	if len(out) > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("func(" + strings.Join(in, ", ") + ") " + results)
}
