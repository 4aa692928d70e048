//go:build go1.21 && unix

package probe

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"sort"
	"strconv"
	"strings"
	"time"
)

// setting is what the code around a value says of its type.
type setting int

const (
	loose   setting = iota // nothing: it is in an interface
	typed                  // a constant or nil takes the right type
	element                // a composite literal may leave out its type too
)

// writer writes values as source text, and panics if it cannot.
type writer struct {
	// known returns the expression for an object that a recorded call made, or "".
	known func(reflect.Value) string
	count int
}

func (w *writer) write(v reflect.Value, in setting) string {
	if w.count++; w.count > 600 {
		fail("the value is too large")
	}
	t := v.Type()
	if nillable(t) && v.IsNil() {
		if in == loose && t.Kind() != reflect.Interface {
			return "(" + typeText(t, 0) + ")(nil)"
		}
		return "nil"
	}
	if t.Kind() == reflect.Interface {
		return w.write(v.Elem(), loose)
	}
	if w.known != nil {
		if text := w.known(v); text != "" {
			return text
		}
		if text := standard(v); text != "" {
			return text
		}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return w.pointer(v)
	case reflect.Func:
		return function(v)
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Struct:
		if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 {
			return typeText(t, 0) + "(" + strconv.Quote(string(v.Bytes())) + ")"
		}
		if in == element {
			return w.items(v)
		}
		return typeText(t, 0) + w.items(v)
	}
	text := basic(v)
	if name := typeText(t, 0); in == loose && name != "int" && name != "string" && name != "bool" && name != "float64" {
		return name + "(" + text + ")"
	}
	return text
}

func basic(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String())
	case constantOf(v) == nil:
		fail("a %s cannot be written", v.Type())
	case !v.CanFloat():
		return constantOf(v).ExactString()
	case math.IsNaN(v.Float()):
		return "math.NaN()"
	case math.IsInf(v.Float(), 0):
		return fmt.Sprintf("math.Inf(%.0f)", math.Copysign(1, v.Float()))
	}
	text := strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func (w *writer) pointer(v reflect.Value) string {
	switch to := v.Elem(); {
	case to.Kind() == reflect.Struct:
		text := w.write(to, typed)
		if !strings.HasSuffix(text, "}") && !isVariable.MatchString(text) {
			return "&[]" + typeText(to.Type(), 0) + "{" + text + "}[0]"
		}
		return "&" + text
	case to.IsZero():
		return "new(" + typeText(to.Type(), 0) + ")"
	default:
		return "&[]" + typeText(to.Type(), 0) + "{" + w.write(to, element) + "}[0]"
	}
}

func (w *writer) items(v reflect.Value) string {
	var items []string
	switch v.Kind() {
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			items = append(items, w.write(entries.Key(), typed)+": "+w.write(entries.Value(), element))
		}
		sort.Strings(items)
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			field, named := v.Type().Field(i), typeNames[v.Type()] != ""
			switch {
			case v.Field(i).IsZero() || !field.IsExported() && !named && v.Type().PkgPath() == pkg.Path:
			case !field.IsExported() && v.Type().PkgPath() != pkg.Path:
				fail("a %s has private fields", v.Type())
			default:
				items = append(items, field.Name+": "+w.write(open(v.Field(i)), typed))
			}
		}
	default:
		for i := 0; i < v.Len(); i++ {
			items = append(items, w.write(v.Index(i), element))
		}
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// standard writes the standard library's common objects, whose fields are private.
func standard(v reflect.Value) string {
	if !v.CanInterface() {
		return ""
	}
	switch value := v.Interface().(type) {
	case time.Time:
		zone := "time.UTC"
		if name, offset := value.Zone(); offset != 0 {
			zone = fmt.Sprintf("time.FixedZone(%q, %d)", name, offset)
		}
		return fmt.Sprintf("time.Date(%d, %d, %d, %d, %d, %d, %d, %s)", value.Year(), value.Month(), value.Day(), value.Hour(), value.Minute(), value.Second(), value.Nanosecond(), zone)
	case *bytes.Buffer:
		return fmt.Sprintf("bytes.NewBufferString(%q)", value.String())
	case *strings.Reader:
		text, _ := io.ReadAll(io.NewSectionReader(value, 0, maxLiteral))
		return fmt.Sprintf("strings.NewReader(%q)", text)
	case *bytes.Reader:
		text, _ := io.ReadAll(io.NewSectionReader(value, 0, maxLiteral))
		return fmt.Sprintf("bytes.NewReader([]byte(%q))", text)
	case context.Context:
		return "context.Background()"
	case error:
		if name := v.Type().String(); strings.HasPrefix(name, "*errors.") || strings.HasPrefix(name, "*fmt.") {
			return fmt.Sprintf("errors.New(%q)", value.Error())
		}
	case io.Writer:
		if name := v.Type().String(); name == "*os.File" || name == "io.discard" {
			return `bytes.NewBufferString("")`
		}
	}
	return ""
}

// function names a function of the package. Any other cannot be read back, so a simple one of its type stands in.
func function(v reflect.Value) string {
	name := strings.TrimPrefix(runtime.FuncForPC(v.Pointer()).Name(), pkg.Path+".")
	if len(functions[name]) == 1 {
		return name
	}
	return standIn(v.Type())
}

func standIn(t reflect.Type) string {
	var results []string
	for i := 0; i < t.NumOut(); i++ {
		out, text := t.Out(i), ""
		ordered := t.NumIn() > 0 && constantOf(reflect.Zero(t.In(0))) != nil && t.In(0).Kind() != reflect.Bool
		switch {
		case out.Kind() == reflect.Bool && ordered && t.NumIn() == 2 && t.In(0) == t.In(1):
			text = "a0 < a1"
		case out.Kind() == reflect.Bool && ordered && t.In(0).Kind() == reflect.String:
			text = "len(a0) > 1"
		case out.Kind() == reflect.Bool && ordered:
			text = "a0 > 1"
		case t.NumIn() > 0 && out == t.In(0):
			text = "a0"
		case nillable(out):
			text = "nil"
		default:
			text = sample(out, typed, 1)
		}
		results = append(results, text)
	}
	if results == nil {
		return signature(t, "a", 0) + " {}"
	}
	return signature(t, "a", 0) + " { return " + strings.Join(results, ", ") + " }"
}
