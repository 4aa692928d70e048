//go:build go1.21 && unix

package probe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Package is what generated code says about the package under review.
type Package struct {
	// Names holds each function, once for each instance if it is generic, each constant, and a pointer to each variable.
	Names []Name
	// Paths are the changed files, and Sites has the hit for each entry of Hits.
	Paths []string
	Sites []int
	// Path is the import path, and Tests is set if the package's tests are linked in.
	Name, Path string
	Tests      bool
}

// Name is a package-level name. Kind is "func", "guess" for a function to make up calls of, "const", "var" or "type".
type Name struct {
	Kind, Name string
	Value      any
}

// Hits is set by the instrumented code.
var Hits [1 << 16]bool

// Hit notes that part of a condition was evaluated, and returns value.
func Hit(site int, value bool) bool {
	Hits[site] = true
	return value
}

var (
	root      = os.Getenv("SCHOOL_ROOT")
	pkg       Package
	sites     []int
	functions = map[string][]reflect.Value{}
	values    = map[string]reflect.Value{}
	types     = map[string]reflect.Type{}
	typeNames = map[reflect.Type]string{}
	// imports has the path of each package that a call may name.
	imports = map[string]string{"json": "encoding/json"}

	anyType   = reflect.TypeOf((*any)(nil)).Elem()
	errorType = reflect.TypeOf((*error)(nil)).Elem()
)

// library is the part of the standard library that calls may use to build their arguments.
var library = map[string]any{
	"bytes.NewBufferString": bytes.NewBufferString, "bytes.NewBuffer": bytes.NewBuffer, "bytes.NewReader": bytes.NewReader,
	"context.Background": context.Background, "errors.New": errors.New, "errors.Is": errors.Is, "fmt.Sprint": fmt.Sprint, "fmt.Sprintf": fmt.Sprintf,
	"io.EOF": io.EOF, "math.Inf": math.Inf, "math.NaN": math.NaN, "math.Pi": math.Pi, "math.MaxFloat64": math.MaxFloat64,
	"math.MaxInt": math.MaxInt, "math.MinInt": math.MinInt, "math.MaxInt32": math.MaxInt32, "math.MinInt32": math.MinInt32,
	"math.MaxInt64": int64(math.MaxInt64), "math.MinInt64": int64(math.MinInt64), "math.MaxUint64": uint64(math.MaxUint64),
	"strconv.Itoa": strconv.Itoa, "strings.Join": strings.Join, "strings.NewReader": strings.NewReader, "strings.Repeat": strings.Repeat, "strings.Split": strings.Split,
	"time.Date": time.Date, "time.Unix": time.Unix, "time.FixedZone": time.FixedZone, "time.UTC": time.UTC, "time.Nanosecond": time.Nanosecond,
	"time.Millisecond": time.Millisecond, "time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour,
}

func register(p Package) {
	pkg, sites = p, p.Sites
	for _, zero := range []any{false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0} {
		nameType(reflect.TypeOf(zero).Name(), reflect.TypeOf(zero))
	}
	nameType("byte", types["uint8"])
	nameType("error", errorType)
	types["rune"], types["any"] = types["int32"], anyType
	for name, value := range library {
		qualifier, _, _ := strings.Cut(name, ".")
		values[name], imports[qualifier] = reflect.ValueOf(value), qualifier
		learn(reflect.TypeOf(value), 0)
	}
	for _, zero := range []any{json.Number(""), json.RawMessage{}, strings.Builder{}} {
		learn(reflect.TypeOf(zero), 0)
	}
	for _, n := range p.Names {
		switch v := reflect.ValueOf(n.Value); n.Kind {
		case "type":
			nameType(n.Name, v.Type().Elem())
		case "const":
			values[n.Name] = v
		case "var":
			values[n.Name] = v.Elem()
		default:
			functions[n.Name] = append(functions[n.Name], v)
		}
	}
	for _, n := range p.Names {
		learn(reflect.TypeOf(n.Value), 0)
	}
}

func nameType(name string, t reflect.Type) { types[name], typeNames[t] = t, name }

var learned = map[reflect.Type]bool{}

// learn names the other packages' types that t mentions.
func learn(t reflect.Type, depth int) {
	if learned[t] || depth > 6 {
		return
	}
	learned[t] = true
	ours := t.PkgPath() == pkg.Path || t.Kind() == reflect.Pointer && t.Elem().PkgPath() == pkg.Path
	if t.PkgPath() != "" && !ours && exported(t.Name()) && !strings.Contains(t.Name(), "[") && path.Base(path.Dir(t.PkgPath())) != "internal" {
		qualifier, _, _ := strings.Cut(t.String(), ".")
		if known := imports[qualifier]; known == "" || known == t.PkgPath() {
			imports[qualifier] = t.PkgPath()
			nameType(t.String(), t)
		}
	}
	for _, part := range partsOf(t, ours) {
		learn(part, depth+1)
	}
}

func partsOf(t reflect.Type, withMethods bool) (parts []reflect.Type) {
	switch t.Kind() {
	case reflect.Map:
		parts = append(parts, t.Key(), t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		parts = append(parts, t.Elem())
	case reflect.Struct:
		for i := 0; i < t.NumField(); i++ {
			if t.Field(i).IsExported() {
				parts = append(parts, t.Field(i).Type)
			}
		}
	case reflect.Func:
		for i := 0; i < t.NumIn(); i++ {
			parts = append(parts, t.In(i))
		}
		for i := 0; i < t.NumOut(); i++ {
			parts = append(parts, t.Out(i))
		}
	}
	for i := 0; withMethods && i < t.NumMethod(); i++ {
		parts = append(parts, t.Method(i).Type)
	}
	return parts
}

func exported(name string) bool { return name != "" && name[:1] != strings.ToLower(name[:1]) }

// invalid is the panic for a call that cannot be made, or a value that cannot be written.
type invalid string

func fail(format string, args ...any) { panic(invalid(fmt.Sprintf(format, args...))) }

// try reports whether f ends without a panic.
func try(f func()) (ok bool) {
	defer func() { ok = recover() == nil }()
	f()
	return true
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
