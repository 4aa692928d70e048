package trust

import (
	"slices"
	"testing"

	"agentschool/model"
)

func costing(usd float64) func(*model.Attempt) {
	return func(a *model.Attempt) { a.CostUSD = &usd }
}

func advise(r *Results) Advice {
	return r.Advise(Scope{}, []string{"cheap", "mid", "top"}, func(string) bool { return false }, 0)
}

func TestAStudentWithFewTasksDoesNotDecideBetweenTheOthers(t *testing.T) {
	for name, c := range map[string]struct {
		cheapSolves, midSolves, tasks int
		ladder                        []string
	}{
		"it solves nothing":                {0, 8, 30, []string{"top"}},
		"it would displace the best":       {3, 8, 30, []string{"top"}},
		"the others make a ladder of them": {0, 25, 30, []string{"mid", "top"}},
	} {
		// mid and top both solve the six tasks that cheap has tried.
		r := &Results{}
		give(r, "cheap", "t", c.cheapSolves, 6, costing(0.01))
		give(r, "mid", "t", c.midSolves, 30, costing(0.5))
		give(r, "top", "t", 30, 30, costing(1))
		if got := advise(r); !slices.Equal(got.Ladder, c.ladder) || got.Tasks != c.tasks || !slices.Equal(got.SetAside, []string{"cheap"}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAStudentWithFewTasksMayAddToTheLadder(t *testing.T) {
	r := &Results{}
	give(r, "cheap", "t", 8, 12, costing(0.01))
	give(r, "mid", "t", 9, 30, costing(0.9))
	give(r, "top", "t", 30, 30, costing(1))
	got := advise(r)
	if !slices.Equal(got.Ladder, []string{"cheap", "top"}) || got.Tasks != 12 {
		t.Errorf("got %+v", got)
	}
	if got.Gain.Low != -0.25 || got.Gain.High != 0 {
		t.Errorf("twelve tasks bound the gain to %+v", got.Gain)
	}
}

func TestFollowingALadderDoesNotTellAgainstIt(t *testing.T) {
	r := &Results{}
	give(r, "cheap", "t", 12, 20, costing(0.3))
	give(r, "top", "t", 20, 20, costing(1))
	live := func(usd float64, passedTo string) func(*model.Attempt) {
		return func(a *model.Attempt) {
			a.Course, a.Purpose, a.CostUSD, a.PassedTo = model.LiveCourse, model.Live, &usd, passedTo
		}
	}
	give(r, "cheap", "easy", 60, 60, live(0.3, ""))
	give(r, "cheap", "hard", 0, 40, live(0.3, "top"))
	give(r, "top", "hard", 40, 40, live(1, ""))
	if got := advise(r); !slices.Equal(got.Ladder, []string{"cheap", "top"}) || got.Tasks != 20 {
		t.Errorf("got %+v", got)
	}
}
