package cover

import (
	"slices"
	"testing"
)

// FuzzRead checks that each test is listed once, with sorted lines of known files, and that its cases ran only those lines.
func FuzzRead(f *testing.F) {
	f.Add("3\nT test_a\n1000004\n5\nP\n5\nF\n7\nT \n9\nT test_a\n2\n")
	f.Add("T TestA/b\n-1\n99999999999999999999\n2000001\nP\nP\n1")
	sources := []string{"a.py", "b.py"}
	_, places := Python(sources, "d")
	f.Fuzz(func(t *testing.T, text string) {
		trace, seen := Read([]byte(text), places), map[string]bool{}
		for _, test := range trace.Tests {
			for path, lines := range test.Lines {
				if !slices.Contains(sources, path) || !slices.IsSorted(lines) || len(slices.Compact(slices.Clone(lines))) != len(lines) {
					t.Errorf("%q ran %s %v", test.Name, path, lines)
				}
			}
			for _, ran := range test.Cases {
				for path, lines := range ran {
					if slices.ContainsFunc(lines, func(line int) bool { return !slices.Contains(test.Lines[path], line) }) {
						t.Errorf("a case ran more than its test: %+v", test)
					}
				}
			}
			seen[test.Name] = true
		}
		if len(seen) != len(trace.Tests) || !seen[trace.Last] {
			t.Errorf("got %+v", trace)
		}
	})
}
