package script

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var dialects = []Dialect{Go, Python, JavaScript}

// FuzzParse checks that each node is the text at its place, inside its parent and after the node before it.
func FuzzParse(f *testing.F) {
	f.Add("v1 := New(`a`, -1.5e3); v1.Add([]int{1, 2}, map[string]bool{\"a\": true})")
	f.Add("v2 = Box(size=(1,), name=rb'\\x00')\nv2.get(lambda x: x")
	f.Add("const v3 = /[/]+/g; f(v3, {a: b ? 1 : 2}, x => x / 2))")
	f.Fuzz(func(t *testing.T, text string) {
		var check func(nodes []*Node, from, to int)
		check = func(nodes []*Node, from, to int) {
			for _, n := range nodes {
				if n.From < from || n.To > to || n.From >= n.To || n.Text != text[n.From:n.To] {
					t.Fatalf("%+v is not the text within %d to %d", n, from, to)
				}
				if _, value := n.Entry(); value.Text != text[value.From:value.To] {
					t.Fatalf("the value of %q is %+v", n.Text, value)
				}
				check(n.Kids, n.From, n.To)
				from = n.To
			}
		}
		for _, d := range dialects {
			s := d.Parse(text)
			check(s.Statements, 0, len(text))
			if once := d.Renumber(text); d.Renumber(once) != once || !strings.Contains(text, s.Callee()) {
				t.Errorf("%s: renumbered it is %q, and it calls %q", d, once, s.Callee())
			}
		}
	})
}

// FuzzLiteral checks that a value equals itself, and that a quoted string reads back the same.
func FuzzLiteral(f *testing.F) {
	f.Add(`{'a': [1, 2.5e-3, None], "b\n": (True,), 3: set()}`)
	f.Add("map[string][]byte{`a`: []byte(nil), \"b\": {'\\x00', 0x1_0}}, int64(-7)")
	f.Add("[1e999, 1__0.5]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range dialects {
			if value, ok := d.Literal(text); ok && !d.Equal(value, value) {
				t.Errorf("%s: %+v differs from itself", d, value)
			}
			if got, ok := d.Literal(d.Quote(text)); !ok || got.text != text && utf8.ValidString(text) && !strings.Contains(text, "\a") {
				t.Errorf("%s: %s is read as %+v", d, d.Quote(text), got)
			}
		}
	})
}
