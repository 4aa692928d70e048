package results

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"agentschool/model"
)

// FuzzRead checks that whatever is imported can be exported, and imports again to the same results.
func FuzzRead(f *testing.F) {
	f.Add("title\nModel;Task ID;solved;score;date\n'=a;7;yes;0,5;3 Feb 2026\n\"b;\";8;0;25%;46056.25\n")
	f.Add(`[{"model": "a", "task": 7.0, "solved": true, "sitting": "x", "tries": 2, "at": 1770076800}]`)
	f.Fuzz(func(t *testing.T, text string) {
		results, err := read(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f") {
				t.Errorf("%q does not name the file", err)
			}
			return
		}
		if slices.ContainsFunc(results, func(r model.Result) bool { return r.Outcome == model.Solved && *r.Score == 1 }) &&
			!slices.ContainsFunc(results, func(r model.Result) bool { return *r.Score > 1 }) {
			t.Skip("with no higher score, 1 of 100 for a solved task cannot be told from full marks as a fraction")
		}
		export := func(results []model.Result, format Format) string {
			var attempts []model.Attempt
			for _, r := range results {
				attempts = append(attempts, r.Attempt)
			}
			var out bytes.Buffer
			if err := Write(&out, format, slices.Values(attempts)); err != nil {
				t.Fatal(err)
			}
			return out.String()
		}
		for _, format := range []Format{{}, {JSON: true}} {
			first := export(results, format)
			if again, err := read(first); err != nil || export(again, format) != first {
				t.Errorf("%s\nbecame %s, %v", first, export(again, format), err)
			}
		}
	})
}
