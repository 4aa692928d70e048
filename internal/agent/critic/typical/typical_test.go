package typical

import (
	"reflect"
	"testing"

	"agentschool/internal/agent/critic/behaviour/script"
)

func TestWithinKeepsWhatTheKnownCallsShare(t *testing.T) {
	for code, calls := range map[string]map[string]bool{
		"f(1) f(9) f(30)":                                      {"f(12)": true, "f(0)": false, "f(-2)": false, "f(500)": false, "f('a')": false, "f(n)": false},
		"f([1, 2, 5], 2) f([3, 4, 7, 9], 3)":                   {"f([2, 3, 9], 2)": true, "f([5, 2, 1], 2)": false, "f([2, 2, 3], 2)": false, "f([], 2)": false, "f([1, 2], 3)": false},
		"f([1, 2], [3, 4]) f([5, 1, 1], [6, 2, 2])":            {"f([2, 1], [4, 4])": true, "f([2, 1, 5], [4, 4])": false},
		"f('5 big pears') f('12 big pears') f('1 big quince')": {"f('7 big pears')": true, "f('big 5')": false},
		"f('(())') f('()()()')":                                {"f('()(())')": true, "f('(()')": false, "f('(a)')": false},
		"f('hello world') f('quick fox')":                      {"f(' ox  hole')": true, "f('')": true, "f('x!')": false},
	} {
		known := Read(script.Python, "f", code, false)
		for call, want := range calls {
			if known.Within(call) != want {
				t.Errorf("given %s, %s: want %t", code, call, want)
			}
		}
	}
}

func TestCallsAreRepeatableAndReadBackAsTheyAreMarked(t *testing.T) {
	for d, code := range map[script.Dialect]string{
		script.Python:     `f([(1, "a")], 2.5) f([(3, "b'c"), (4, "d")], 7.0) f(x, 1) f([[], 2`,
		script.Go:         `f([]int{1, 2, 3}, "ab") f([]int{-4}, "cde")`,
		script.JavaScript: `f([[1, 2], [3, 4]], true) f([[5]], false)`,
	} {
		known := Read(d, "f", code, false)
		calls := known.Calls(60)
		if len(known.Given()) != 2 || len(calls) < 20 || !reflect.DeepEqual(calls, known.Calls(60)) {
			t.Errorf("%s: from %q, got %v", d, known.Given(), calls)
		}
		for _, call := range calls {
			if known.Within(call.Text) != call.Within {
				t.Errorf("%s: %+v reads back otherwise", d, call)
			}
		}
	}
}
