//go:build go1.21 && unix

package probe

import (
	"fmt"
	"hash/fnv"
	"math"
	"reflect"
	"regexp"
	"sort"
	"strings"
)

const (
	maxFacts   = 120
	maxItems   = 24
	maxLiteral = 4000 // characters
)

var address = regexp.MustCompile(`0x[0-9a-f]{9,}`)

// part is a value, and an expression that gives it.
type part struct {
	name string
	reflect.Value
}

// description has the facts that a caller could check, and a hash of all that it could not.
type description struct {
	facts  [][2]string
	hidden uint64
}

// describe walks values breadth first, so that the limit on facts cuts the deepest ones.
func describe(queue []part) (d description) {
	roots, seen := len(queue), map[uintptr]bool{}
	for i := 0; i < len(queue) && len(d.facts) < maxFacts; i++ {
		p := queue[i]
		if text, ok := plainText(p.Value); ok {
			d.facts = append(d.facts, [2]string{p.name, text})
			continue
		}
		if i < roots {
			d.hidden = d.hidden*31 + hash(p.Value)
		}
		if p.Kind() == reflect.Pointer && i >= roots && seen[p.Pointer()] {
			continue
		} else if p.Kind() == reflect.Pointer {
			seen[p.Pointer()] = true
		}
		d.facts, queue = append(d.facts, summary(p)...), append(queue, inside(p)...)
	}
	return d
}

// plainText writes a value that is made only of numbers, strings and bools.
func plainText(v reflect.Value) (text string, ok bool) {
	if nillable(v.Type()) && v.IsNil() {
		return "nil", true
	}
	budget := maxLiteral
	if !isPlain(v, &budget) {
		return "", false
	}
	ok = try(func() { text = (&writer{}).write(v, typed) })
	return text, ok && len(text) <= maxLiteral
}

func isPlain(v reflect.Value, budget *int) bool {
	if *budget--; *budget < 0 || v.Type().Implements(errorType) && v.Kind() != reflect.Interface {
		return false
	}
	switch v.Kind() {
	case reflect.Interface:
		// What is behind an interface with methods is private.
		return v.IsNil() || v.NumMethod() == 0 && isPlain(v.Elem(), budget)
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len(); i++ {
			if !isPlain(v.Index(i), budget) {
				return false
			}
		}
		return true
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			if !isPlain(entries.Key(), budget) || !isPlain(entries.Value(), budget) {
				return false
			}
		}
		return true
	}
	return constantOf(v) != nil && (!v.CanFloat() || !math.IsNaN(v.Float()))
}

func summary(p part) [][2]string {
	v := p.Value
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	label := strings.TrimPrefix(strings.TrimLeft(v.Type().String(), "*"), pkg.Name+".")
	if !v.CanInterface() {
		return nil
	}
	switch value := v.Interface().(type) {
	case error, fmt.Stringer:
		if _, failed := value.(error); failed {
			label = "error"
		}
		text := fmt.Sprint(value)
		if text = text[:min(len(text), maxLiteral)]; !address.MatchString(text) && !strings.Contains(text, "PANIC=") {
			return [][2]string{{p.name, fmt.Sprintf("<%s %q>", label, text)}, {"fmt.Sprint(" + p.name + ")", fmt.Sprintf("%q", text)}}
		}
	case float64:
		return [][2]string{{p.name, "<NaN>"}}
	}
	return [][2]string{{p.name, "<" + label + ">"}}
}

// inside lists the parts of a value that a caller can reach.
func inside(p part) (parts []part) {
	length := func() part { return part{"len(" + p.name + ")", reflect.ValueOf(p.Len())} }
	switch p.Kind() {
	case reflect.Interface:
		if name := ""; p.NumMethod() == 0 && try(func() { name = typeText(p.Elem().Type(), 0) }) {
			return inside(part{p.name + ".(" + name + ")", p.Elem()})
		}
	case reflect.Pointer:
		if p.Elem().Kind() == reflect.Struct {
			return inside(part{p.name, p.Elem()})
		}
		return []part{{"(*" + p.name + ")", p.Elem()}}
	case reflect.String:
		size := min(maxLiteral/8, p.Len())
		return []part{length(), {fmt.Sprintf("%s[:%d]", p.name, size), p.Slice(0, size)}, {fmt.Sprintf("%s[len(%[1]s)-%d:]", p.name, size), p.Slice(p.Len()-size, p.Len())}}
	case reflect.Struct:
		for i := 0; i < p.NumField(); i++ {
			if field := p.Type().Field(i); field.IsExported() {
				parts = append(parts, part{p.name + "." + field.Name, p.Field(i)})
			}
		}
	case reflect.Slice, reflect.Array:
		parts = append(parts, length())
		for i := 0; i < min(p.Len(), maxItems); i++ {
			parts = append(parts, part{fmt.Sprintf("%s[%d]", p.name, i), p.Index(i)})
		}
	case reflect.Map:
		for entries := p.MapRange(); entries.Next(); {
			if key, ok := plainText(entries.Key()); ok {
				parts = append(parts, part{p.name + "[" + key + "]", entries.Value()})
			}
		}
		sort.Slice(parts, func(i, j int) bool { return parts[i].name < parts[j].name })
		parts = append([]part{length()}, parts[:min(len(parts), maxItems)]...)
	}
	return parts
}

// hash covers all of a value's content down to a depth, private fields too, and none of its addresses.
func hash(v reflect.Value) uint64 { return hashWithin(v, 2000) }

// hashWithin shares its budget of values evenly between the parts, so that a map's order does not matter.
func hashWithin(v reflect.Value, budget int) (sum uint64) {
	if !v.IsValid() || budget < 1 {
		return 0
	}
	mix := func(sum, next uint64) uint64 { return (sum ^ next ^ next>>29) * 0x9e3779b97f4a7c15 }
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return 1 + hashWithin(v.Elem(), budget*3/4)
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			sum = mix(sum, hashWithin(v.Field(i), max(budget/v.NumField(), min(budget-1, 3))))
		}
		return sum
	case reflect.Slice, reflect.Array:
		for i := 0; i < min(v.Len(), 64); i++ {
			sum = mix(sum, hashWithin(v.Index(i), max(budget/(v.Len()+1), min(budget-1, 1))))
		}
		return sum + uint64(v.Len())
	case reflect.Map:
		for entries := v.MapRange(); v.Len() <= 64 && entries.Next(); {
			sum += mix(hashWithin(entries.Key(), 1), hashWithin(entries.Value(), max(budget/(v.Len()+1), min(budget-1, 1))))
		}
		return sum + uint64(v.Len())
	case reflect.Func:
		return either[uint64](v.IsNil(), 0, 1)
	}
	if c := constantOf(v); c != nil {
		h := fnv.New64a()
		h.Write([]byte(c.ExactString()))
		return h.Sum64()
	}
	return 0
}
