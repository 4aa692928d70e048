package trust

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"agentschool/model"
)

func attempt(student string, task model.TaskInfo, solved bool) model.Attempt {
	a := model.Attempt{Student: student, TaskInfo: task, Project: "p", Purpose: model.Exam, Outcome: model.Unsolved, At: time.Unix(1e9, 0)}
	if solved {
		a.Outcome = model.Solved
	}
	return a
}

// give adds results on n tasks that are named after their prefix, of which the first are solved.
func give(r *Results, student, prefix string, solved, n int, change func(*model.Attempt)) {
	for i := range n {
		a := attempt(student, model.TaskInfo{Course: "c", ID: fmt.Sprint(prefix, i), WorkType: model.FixWork}, i < solved)
		if change != nil {
			change(&a)
		}
		r.Add(a)
	}
}

func cells(r *Results) map[string]Cell {
	found := map[string]Cell{}
	for _, row := range r.Map(Scope{}, []string{"s"}, func(string) bool { return true }).Cells {
		found[row[0].Work] = row[0]
	}
	return found
}

func TestTheWordComesFromTheInterval(t *testing.T) {
	for _, c := range []struct {
		solved, n int
		want      Word
	}{{2, 2, Unknown}, {0, 2, Unknown}, {10, 10, Check}, {17, 17, Check}, {18, 18, Trust}, {34, 40, Check}, {38, 40, Trust}, {12, 24, Check}, {3, 24, Avoid}, {870, 1000, Trust}} {
		r := &Results{}
		give(r, "s", "t", c.solved, c.n, nil)
		if got := cells(r)["fixes"]; got.Trust != c.want || got.Solved != c.solved || got.Attempted != c.n {
			t.Errorf("%d of %d: got %+v, want %s", c.solved, c.n, got, c.want)
		}
	}
}

func TestWhatCannotEarnTrust(t *testing.T) {
	for name, change := range map[string]func(*model.Attempt){
		"one task many times": func(a *model.Attempt) { a.TaskInfo.ID = "same" },
		"siblings":            func(a *model.Attempt) { a.Siblings = "one function" },
		"hints":               func(a *model.Attempt) { a.Marks = []model.Mark{model.Hinted} },
		"planted bugs":        func(a *model.Attempt) { a.Marks = []model.Mark{model.Planted} },
		"another part":        func(a *model.Attempt) { a.WorkType = model.FeatureWork },
	} {
		r := &Results{}
		give(r, "s", "real", 1, 1, nil)
		give(r, "s", "t", 60, 60, change)
		if got := cells(r)["fixes"]; got.Trust != Unknown {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestTheBaselinesLiveSuccessesAreLeftOut(t *testing.T) {
	r := &Results{}
	give(r, "baseline", "t", 30, 30, func(a *model.Attempt) { a.Marks = []model.Mark{model.FoundFirst} })
	if r.Has(Scope{}) {
		t.Errorf("got %+v", r.Students)
	}
}

func TestAThinCellBorrowsAndSaysSo(t *testing.T) {
	r := &Results{}
	give(r, "s", "fix", 58, 60, nil)
	give(r, "s", "feature", 0, 1, func(a *model.Attempt) { a.WorkType = model.FeatureWork })
	got := cells(r)
	if thin := got["features"]; !thin.Borrowed || *thin.Chance < 0.5 || thin.Trust != Unknown || got["fixes"].Borrowed {
		t.Errorf("got %+v", got)
	}
}

func TestSmallTasksDoNotVouchForLargeOnes(t *testing.T) {
	r := &Results{}
	give(r, "s", "small", 30, 30, func(a *model.Attempt) { a.Level = 1 })
	if got := cells(r); len(got) != 1 || got["small fixes"].Trust != Trust {
		t.Errorf("alone: got %+v", got)
	}
	give(r, "other", "large", 5, 20, func(a *model.Attempt) { a.Level = 5 })
	if got := cells(r); got["fixes"].Trust != Check || got["small fixes"].Trust != Trust {
		t.Errorf("beside large ones: got %+v", got)
	}
}

func TestANewSetupReplacesOldResultsAndPracticeCountsOnce(t *testing.T) {
	r := &Results{}
	practice := func(a *model.Attempt) { a.Purpose = model.Practice }
	give(r, "s", "t", 0, 20, practice)
	give(r, "s", "t", 20, 20, practice)
	if got := cells(r)["fixes"]; got.Trust != Avoid {
		t.Errorf("repeated practice: got %+v", got)
	}
	give(r, "s", "t", 20, 20, func(a *model.Attempt) { a.Setup, a.CostUSD = "new", new(0.5) })
	if got := cells(r)["fixes"]; got.Trust != Trust || got.Attempted != 20 || *got.CostUSD != 0.5 {
		t.Errorf("a new setup: got %+v", got)
	}
}

func TestPartsSplitAFolderThatHoldsMostTasks(t *testing.T) {
	parts := divide(map[string]int{"src/lib/a.py": 4, "src/lib/b/c.py": 2, "src/lib/b/d.py": 2, "tools/x.py": 1, "src/lib": 1})
	if got := []string{parts["src/lib/a.py"], parts["src/lib/b/c.py"], parts["tools/x.py"], parts["src/lib"]}; !slices.Equal(got, []string{"src/lib/a.py", "src/lib/b", "tools", ""}) {
		t.Errorf("got %q", got)
	}
}

// assess runs Next to its end for one student on a course that grows as it goes, and calls look after every few attempts.
// Each part has one chance, and as many tasks as any other.
func assess(random *rand.Rand, chances []float64, tasks int, look func(map[string]Cell)) (attempts int) {
	r, s := &Results{}, Survey{Project: "p", Students: []string{"s"}, Barred: func(Pick) bool { return false }}
	chance := map[string]float64{}
	for ; ; attempts++ {
		for range min(4, tasks-len(s.Tasks)) {
			part := random.IntN(len(chances))
			task := model.TaskInfo{Course: "c", ID: fmt.Sprint(random.Uint64()), WorkType: model.FixWork, Part: fmt.Sprint(part)}
			s.Tasks, chance[task.ID] = append(s.Tasks, task), chances[part]
		}
		pick, found := r.Next(s)
		if !found || attempts%4 == 3 {
			look(cells(r))
		}
		if !found && len(s.Tasks) == tasks {
			return attempts
		}
		if found {
			r.Add(attempt("s", pick.Task, random.Float64() < chance[pick.Task.ID]))
		}
	}
}

var runs = flag.Int("runs", 100, "assessments to simulate in each setting")

// A cell counts as trusted if it is at any look, as if the user stopped the run there.
func TestTrustIsWrongAtMostOneTimeInTwenty(t *testing.T) {
	var random *rand.Rand
	for name, draw := range map[string]func() []float64{
		"every part just under the threshold": func() []float64 { return []float64{0.799, 0.799} },
		"one hopeless part among easy ones":   func() []float64 { return []float64{0.99, 0.99, 0.99, 0.99, 0.03} },
		"parts from 60% to 100%":              func() []float64 { return []float64{0.6 + 0.4*random.Float64(), 0.6 + 0.4*random.Float64()} },
	} {
		var under, trusted, wrong int
		random = rand.New(rand.NewPCG(21, 21))
		for range *runs {
			chances, ever := draw(), map[string]bool{}
			assess(random, chances, 100, func(cells map[string]Cell) {
				for work, c := range cells {
					ever[work] = ever[work] || c.Trust == Trust
				}
			})
			truth := map[string]float64{"fixes": mean(chances)}
			for part, chance := range chances {
				truth[fmt.Sprint("work in ", part)] = chance
			}
			for work, chance := range truth {
				under, trusted, wrong = under+family(chance < Threshold), trusted+family(ever[work]), wrong+family(chance < Threshold && ever[work])
			}
		}
		t.Logf("%s: %d cells under the threshold, %d trusted, %d both", name, under, trusted, wrong)
		if 20*wrong > under || trusted > wrong && 20*wrong > trusted {
			t.Errorf("%s: %d wrongly trusted, of %d under the threshold and %d trusted", name, wrong, under, trusted)
		}
	}
}

func TestAClearStudentIsSettledEarly(t *testing.T) {
	for chance, want := range map[float64]Word{0: Avoid, 1: Trust} {
		var last Word
		if n := assess(rand.New(rand.NewPCG(1, 1)), []float64{chance}, 40, func(c map[string]Cell) { last = c["fixes"].Trust }); n > 20 || last != want {
			t.Errorf("a chance of %v ended as %s after %d attempts", chance, last, n)
		}
	}
}

func TestAttemptsGoWhereTheAnswerIsLeastCertain(t *testing.T) {
	r, s := &Results{}, Survey{Project: "p", Students: []string{"sure", "doubtful"}, Barred: func(Pick) bool { return false }}
	for i := range 40 {
		s.Tasks = append(s.Tasks, model.TaskInfo{Course: "c", ID: fmt.Sprint("t", i), WorkType: model.FixWork})
	}
	give(r, "sure", "t", 12, 12, nil)
	give(r, "doubtful", "t", 7, 12, nil)
	if pick, _ := r.Next(s); pick.Student != "doubtful" {
		t.Errorf("got %+v", pick)
	}
}
