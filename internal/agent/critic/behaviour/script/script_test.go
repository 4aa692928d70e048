package script

import "testing"

func TestLiteralsAreComparedLeniently(t *testing.T) {
	for _, c := range []struct {
		d         Dialect
		got, want string
		equal     bool
	}{
		{Python, "[1, 2.0000001]", "(1, 2)", true},
		{Python, "{'a': True, 'b': None}", `{"b": null, "a": true}`, true},
		{Python, "(1,)", "1", false},
		{Python, "'1'", "1", false},
		{Python, "100000000000000000001", "100000000000000000000", false},
		{Go, "nil", "[]string{}", true},
		{Go, "98", "'b'", true},
		{Go, "[]int{1, 2}", "[]int{2, 1}", false},
		{Go, "int64(16), nil", "(0x10, nil)", true},
		{JavaScript, `{a: "x"}`, `{"a": 'x'}`, true},
	} {
		got, okGot := c.d.Literal(c.got)
		want, okWant := c.d.Literal(c.want)
		if !okGot || !okWant || c.d.Equal(got, want) != c.equal {
			t.Errorf("%+v: read %v and %v", c, okGot, okWant)
		}
	}
	for _, text := range []string{"", "an error", "x", "f(1)", "1 + 1", "<Foo>"} {
		if _, ok := Python.Literal(text); ok {
			t.Errorf("%q is no literal", text)
		}
	}
}

func TestOnlyFloatsMayDifferInTheirLastDigits(t *testing.T) {
	if !Python.Same("[0.30000000000000004]", "[0.3]") || Python.Same("1.0", "1") || Python.Same("0.31", "0.3") || Python.Same("'0.30000000000000004'", "'0.3'") {
		t.Error("wrong")
	}
}

func TestRenumberLeavesStringsAlone(t *testing.T) {
	if got := Go.Renumber(`v7 := New("v9"); v7.Add(v3)`); got != `v1 := New("v9"); v1.Add(v2)` {
		t.Errorf("got %s", got)
	}
}
