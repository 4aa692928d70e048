package vary

import (
	"slices"
	"strings"
	"testing"

	"agentschool/internal/agent/critic/behaviour/script"
)

// Calls come from tests, documents and critics, so any text may arrive.
func TestAnyTextCanBeVaried(t *testing.T) {
	const whole = `v1, _ := F[int](&T{A: "a\n", b: 1}, []int{-1, 2}[:1], k=b'', /[)]/g); v1.g({'x': (1,), ...y}, lambda a, b: .5, "", True)`
	for _, d := range []script.Dialect{script.Go, script.Python, script.JavaScript} {
		m := New(d, whole+` "(?<=a)[^\\d]+|x{2}" o.name`, whole)
		for cut := range len(whole) {
			for _, text := range []string{whole[:cut+1], whole[cut:]} {
				s := d.Parse(text)
				if len(s.Statements) == 0 {
					continue
				}
				m.Learn(s, map[string]string{"v1": "T"})
				Edges(s, Bounds{NoEmpty: true}, cut%2 == 0)
				for range 3 {
					m.Mutate(Known{Script: s, Objects: map[string]string{"v1": "T", "result": "T"}})
				}
				if slices.ContainsFunc(Shorter(s), func(form string) bool { return len(form) >= len(text) }) {
					t.Errorf("a form of %s is no shorter", text)
				}
			}
		}
	}
}

func TestVariantsKeepToBoundsAndLeavePrivateFields(t *testing.T) {
	m := New(script.Go, "n < 0", "")
	m.Bounds = Bounds{NoNegative: true, NoZero: true}
	seed := script.Go.Parse("F(T{size: 7}, 3)")
	for range 500 {
		call, unusual := m.Mutate(Known{Script: seed})
		if !unusual && (!strings.Contains(call, "T{size: 7}") || strings.Contains(call, "-") || strings.Contains(call, " 0)")) {
			t.Fatal(call)
		}
	}
}
