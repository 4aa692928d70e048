package trust

import (
	"math"
	"slices"
	"testing"
)

// student solves the tasks from first up to last of 100, each at the same price.
func student(name string, first, last int, usd float64) Entry {
	e := Entry{Student: name, Solved: make([]float64, 100), USD: slices.Repeat([]float64{usd}, 100)}
	for i := first; i < last; i++ {
		e.Solved[i] = 1
	}
	return e
}

func TestChoosingALadder(t *testing.T) {
	top, cheap := student("top", 0, 80, 1), student("cheap", 0, 50, 0.1)
	unpriced := Entry{Student: "top", Solved: top.Solved}
	slow := func(e Entry, seconds float64) Entry { e.Seconds = slices.Repeat([]float64{seconds}, 100); return e }
	for name, c := range map[string]struct {
		students  []Entry
		falsePass float64
		ladder    []string
		saving    float64
	}{
		"a cheap student pays":        {[]Entry{top, cheap}, 0, []string{"cheap", "top"}, 0.4},
		"it solves too little to pay": {[]Entry{top, student("weak", 0, 8, 0.38)}, 0, []string{"top"}, 0},
		"wrong answers get through":   {[]Entry{top, cheap}, 0.2, []string{"top"}, 0},
		"a tie goes to the cheaper":   {[]Entry{top, student("twin", 0, 80, 0.5)}, 0, []string{"twin"}, 0},
		"two cover more than the top": {[]Entry{top, cheap, student("other", 50, 95, 0.1)}, 0, []string{"cheap", "other"}, 0.85},
		"no cost is known":            {[]Entry{unpriced, cheap}, 0, []string{"top"}, 0},
		"free students save time":     {[]Entry{slow(student("top", 0, 80, 0), 100), slow(student("quick", 0, 50, 0), 10)}, 0, []string{"quick", "top"}, 0.4},
		"time is not bought":          {[]Entry{slow(student("top", 0, 80, 0), 100), slow(cheap, 10)}, 0, []string{"top"}, 0},
	} {
		got := Choose(c.students, c.falsePass)
		if !slices.Equal(got.Ladder, c.ladder) || math.Abs(got.Saving.Value-c.saving) > 1e-9 || got.Saving.Low > got.Saving.Value || got.SolveRate < got.Against.SolveRate {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAStudentWithOtherTasksIsLeftOut(t *testing.T) {
	r := &Results{}
	give(r, "elsewhere", "other", 200, 200, nil)
	give(r, "a", "t", 10, 40, nil)
	give(r, "b", "t", 20, 30, nil)
	got := r.Shared(Scope{}, []string{"elsewhere", "a", "b", "idle"})
	if got.Tasks != 30 || len(got.Students) != 2 || !slices.Equal(got.LeftOut, []string{"elsewhere"}) {
		t.Errorf("got %d tasks, %d students, and %v left out", got.Tasks, len(got.Students), got.LeftOut)
	}
}

func TestRealWrongAnswersOutweighPlantedBugs(t *testing.T) {
	c := Checker{Planted: Count{300, 1000}}
	if got := c.FalsePass(); math.Abs(got-0.3) > 1e-9 {
		t.Errorf("planted bugs alone give %v", got)
	}
	if c.Hidden = (Count{0, 90}); math.Abs(c.FalsePass()-0.03) > 1e-9 {
		t.Errorf("with hidden tests: %v", c.FalsePass())
	}
	if c.Review = (Count{1, 10}); c.FalsePass() != 0.1 {
		t.Errorf("with review: %v", c.FalsePass())
	}
}
