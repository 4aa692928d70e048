package behaviour

import (
	"testing"
)

func TestSpellingsOfAnExample(t *testing.T) {
	for statement, want := range map[string]string{
		"    >>> f(1)\n    [1, 2]\n":          "[1, 2]",
		">>> f(1) == 2":                       "2",
		"assert f(1) == 'a, b'":               "'a, b'",
		"* f(1) => true":                      "true",
		"f(1)==>-2.5":                         "-2.5",
		"f(1) ->19 - 5 - 6 = 8":               "8",
		"f(1) ➞ (None, 1)":                    "(None, 1)",
		"f(1) evaluates to 3":                 "3",
		"f(1) = 3":                            "3",
		`f(1) # returns "db1"`:                `"db1"`,
		"f(1) # => 'No' (it is odd)":          "'No'",
		"f(1) should return 16.":              "16",
		"`f(1)` returns `2`, as before":       "2",
		`f(1) == []string{"a", "b"}`:          `[]string{"a", "b"}`,
		"f(1) == map[int]int{1: 2} // counts": "map[int]int{1: 2}",
		"f(1) == 3, true":                     "3, true",
		"f(1) == 3, f(2) == 4":                "3",
		"f(1) == [\n 1,\n]":                   "[\n 1,\n]",

		">>> f(1)\n>>> f(2)\n3":             "",
		"f(1) == 1 + n / 2":                 "",
		"f(1) returns 2 items":              "",
		"2 * f(1) == 4":                     "",
		"x[0].f(1) == 4":                    "",
		"f(1) != 4":                         "",
		"Currently f(1) returns 5.":         "",
		"f(1) returns 5, but should give 3": "",
		"f(1) == 'unclosed":                 "",
	} {
		if got := Examples(statement)[0]; got != (Case{Call: "f(1)", Expect: want}) {
			t.Errorf("%q: got %+v, want %q", statement, got, want)
		}
	}
}

func TestExamplesWithoutAFunctionName(t *testing.T) {
	for text, want := range map[string]Case{
		`For s = "a", n = 2, the result should be 1.`:     {Call: `f(s="a", n = 2)`, Expect: "1"},
		"Input:\n  grid : [1]\n  size : 2\n  Output: 6\n": {Call: "f(grid=[1],\nsize=2)", Expect: "6"},
	} {
		if got := Examples("def f(x):\n" + text); got[len(got)-1] != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestCallsThatShouldFailAreNoExamples(t *testing.T) {
	if got := Examples("f(0) raises ValueError\n>>> f(1)\nTraceback (most recent call last):\nF(2) panics\nf(3"); got != nil {
		t.Errorf("got %+v", got)
	}
}
