package steps

import (
	"reflect"
	"slices"
	"testing"

	"agentschool/model"
	"agentschool/scoring/internal/facts"
)

var spellings = []string{
	"Step 2: Cap it\nFiles: q.go, cap.go (new)\nSymbols: Q.Push\nAfter: 1\nVerify: TestCap\nServes: R1, R2\n\nThat covers R3.",
	"My plan:\r\n### **Step 2:** Cap it\r\n- **Files:** `q.go` and `cap.go` (new)\r\n- **Symbols**: `(*Q).Push(job, n)`\r\n- Depends on: Step 1\r\n- Verify: `TestCap`\r\n- Serves: r1 and r2",
	"2. Cap it | files: q.go, new file cap.go | symbols: func Q.Push | after: 1 | verify: TestCap | serves: R1 R2",
	"```\nStep 2. Cap it\nFiles:\n  - q.go\n  - cap.go(new)\nSymbols: Q.Push\nAfter:\n  - Step 1\nVerify: TestCap\nServes: R1, R2\n```",
}

func TestStepsAreReadHoweverTheyAreDressed(t *testing.T) {
	want := []model.PlanStep{{
		Number: 2, Text: "Cap it", Files: []string{"q.go", "cap.go"}, Symbols: []string{"Q.Push"}, New: []string{"cap.go"},
		After: []int{1}, Verify: "TestCap", Serves: []string{"R1", "R2"},
	}}
	for _, answer := range spellings {
		if got := Read(answer); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", answer, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, answer := range spellings {
		f.Add(answer)
	}
	f.Add("Step 1: a\nAfter: 2\nStep 2: b\nAfter: 1\nStep 3: c\nFiles: q.go\nVerify: go test")
	ws := model.Workspace{Files: model.TextFiles(map[string]string{"q.go": "package q\n\nfunc (Q) Push() {}\n"})}
	f.Fuzz(func(t *testing.T, answer string) {
		read := Read(answer)
		index, err := facts.Load(t.Context(), nil, ws, Names(read))
		if err != nil {
			t.Fatal(err)
		}
		results := Check(index, read, nil)
		if len(results) != len(read) {
			t.Errorf("%d steps gave %d results", len(read), len(results))
		}
		var earlier []int
		for _, r := range results {
			early := slices.ContainsFunc(r.Step.After, func(n int) bool { return !slices.Contains(earlier, n) })
			if len(r.Faults) == 0 && (early || len(r.Touches) == 0) {
				t.Errorf("%+v holds, though it touches nothing or comes too early", r.Step)
			}
			earlier = append(earlier, r.Step.Number)
		}
	})
}
