//go:build go1.21 && unix

package probe

import (
	"reflect"
	"strings"
)

var sampleByName = map[string]string{
	"time.Time": "time.Date(2024, 2, 29, 12, 30, 0, 0, time.UTC)", "context.Context": "context.Background()", "error": `errors.New("failed")`,
	"io.Reader": `strings.NewReader("ab c")`, "io.Writer": `bytes.NewBufferString("")`, "interface {}": `"12"`, "[]uint8": `[]byte("ab c")`,
}

// sample writes a typical value of a type, or panics. n varies it.
func sample(t reflect.Type, in setting, n int) string {
	if text := sampleByName[t.String()]; text != "" {
		return text
	}
	if n > 40 {
		fail("the type %s is too deep", t)
	}
	name := ""
	if t.Kind() >= reflect.Array && t.Kind() != reflect.String && in != element {
		name = typeText(t, 0)
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt() || zero.CanUint():
		return []string{"3", "1", "2"}[n%3]
	case zero.CanFloat():
		return []string{"2.5", "1.0", "3.25"}[n%3]
	case t.Kind() == reflect.Bool:
		return "true"
	case t.Kind() == reflect.String:
		return []string{`"ab c"`, `"12"`, `"a"`}[n%3]
	case t.Kind() == reflect.Func:
		return standIn(t)
	case t.Kind() == reflect.Slice:
		return name + "{" + sample(t.Elem(), element, n+12) + ", " + sample(t.Elem(), element, n+13) + ", " + sample(t.Elem(), element, n+14) + "}"
	case t.Kind() == reflect.Map:
		return name + "{" + sample(t.Key(), typed, n+12) + ": " + sample(t.Elem(), element, n+13) + "}"
	case t.Kind() == reflect.Array:
		return name + "{}"
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
		return "&" + sample(t.Elem(), typed, n)
	case t.Kind() == reflect.Pointer:
		return "new(" + typeText(t.Elem(), 0) + ")"
	case t.Kind() == reflect.Struct && t.Name() != "" && typeNames[t] != "":
		fields := fieldSamples(t, n+12)
		return name + "{" + strings.Join(fields[:min(len(fields), 3)], ", ") + "}"
	}
	fail("there is no sample of %s", t)
	return ""
}

func fieldSamples(t reflect.Type, n int) (fields []string) {
	for i := 0; i < t.NumField(); i++ {
		if field := t.Field(i); field.IsExported() && (n < 12 || field.Type.Kind() < reflect.Array || field.Type.Kind() == reflect.String) {
			try(func() { fields = append(fields, field.Name+": "+sample(field.Type, typed, n+i%3)) })
		}
	}
	return fields
}

// sampleArguments writes arguments for a function's parameters after the first skip. guessed is set if one is an object,
// which may have to be made in a particular way.
func sampleArguments(t reflect.Type, skip, n int) (list string, guessed bool) {
	var args []string
	for i := skip; i < t.NumIn(); i++ {
		in := t.In(i)
		if t.IsVariadic() && i == t.NumIn()-1 {
			if in = in.Elem(); constantOf(reflect.Zero(in)) == nil && in != anyType {
				break
			}
		}
		args = append(args, sample(in, typed, n+i-skip))
		guessed = guessed || in.Kind() == reflect.Pointer || in.Kind() == reflect.Struct || in.Kind() == reflect.Interface
	}
	return "(" + strings.Join(args, ", ") + ")", guessed
}

// membersOf lists ways to use an object, such as ".Add(3)".
func membersOf(t reflect.Type) (members []string) {
	add := func(name string, method reflect.Type, skip int) {
		try(func() { args, _ := sampleArguments(method, skip, 0); members = append(members, name+args) })
	}
	if t.Kind() == reflect.Func {
		add("", t, 0)
	}
	skip := 0
	if t.Kind() != reflect.Interface {
		if skip = 1; t.Kind() != reflect.Pointer {
			t = reflect.PointerTo(t)
		}
	}
	for i := 0; i < t.NumMethod(); i++ {
		if method := t.Method(i); method.IsExported() {
			add("."+method.Name, method.Type, skip)
		}
	}
	return members
}

// guess sends calls made up from signatures, for code that no test reaches, and the fields that a literal may set.
func guess() {
	optional := map[string][]string{}
	for _, n := range pkg.Names {
		t := reflect.TypeOf(n.Value)
		for variant := 0; variant < 2 && n.Kind == "guess"; variant++ {
			try(func() {
				args, guessed := sampleArguments(t, 0, variant)
				send(reply{"seed": n.Name + args, "made": true, "guessed": guessed})
			})
		}
		if n.Kind != "type" || !exported(n.Name) || t.Elem().Kind() == reflect.Interface {
			continue
		}
		if t.Elem().Kind() == reflect.Struct {
			optional[n.Name] = fieldSamples(t.Elem(), 0)
		}
		if t.NumMethod() > 0 {
			try(func() {
				made := sample(t.Elem(), typed, 0)
				if !strings.HasSuffix(made, "}") {
					made = n.Name + "(" + made + ")"
				}
				send(reply{"seed": made, "made": true, "guessed": t.Elem().Kind() == reflect.Struct})
			})
		}
	}
	send(reply{"optional": optional})
}
