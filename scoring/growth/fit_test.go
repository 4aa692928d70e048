package growth

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"agentschool/model"
)

var aMonday = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func resultOf(student string, task, level int, solved bool) model.Attempt {
	a := model.Attempt{
		Student: student, TaskInfo: model.TaskInfo{Course: "c", ID: fmt.Sprint(task), Level: level},
		Outcome: model.Unsolved, Purpose: model.Exam, At: aMonday,
	}
	if solved {
		a.Outcome = model.Solved
	}
	return a
}

// sitIn gives a sitting in some week, in which the first of 20 tasks of level 3 are solved.
func sitIn(week, solved int) (attempts []model.Attempt) {
	for task := range 20 {
		a := resultOf("s", task, 3, task < solved)
		a.Sitting, a.At = int64(week+1), aMonday.AddDate(0, 0, 7*week)
		attempts = append(attempts, a)
	}
	return attempts
}

func fitOf(attempts ...[]model.Attempt) *Fit {
	var e Evidence
	for _, a := range slices.Concat(attempts...) {
		e.Add(a)
	}
	return e.Fit()
}

// The simulated world is off the priors' centres, but tasks do scatter around their levels as assumed.
func TestAbilityIntervalsCover(t *testing.T) {
	for _, c := range []struct {
		name                   string
		students, tasks, weeks int
		domainSD               float64
	}{
		{"alone on 15 tasks", 1, 15, 1, 0}, {"alone on 100 tasks", 1, 100, 1, 0},
		{"3 students on 50 tasks", 3, 50, 1, 0}, {"20 students on 50 tasks", 20, 50, 1, 0},
		{"drifting over 6 weeks", 2, 15, 6, 0}, {"in one of 4 domains", 2, 60, 1, 0.7},
	} {
		rng := rand.New(rand.NewPCG(1, 2))
		covered, all := 0, 0
		for all < 2000 {
			abilities, offsets := make([]float64, c.students), make([][4]float64, c.students)
			for s := range abilities {
				abilities[s] = 0.3 + 1.5*rng.NormFloat64()
				for d := range offsets[s] {
					offsets[s][d] = c.domainSD * rng.NormFloat64()
				}
			}
			var attempts []model.Attempt
			for task := range c.tasks * c.weeks {
				level := 1 + rng.IntN(5)
				difficulty := float64(level-3) + rng.NormFloat64()
				for s := range abilities {
					if task > 0 && task%c.tasks == 0 {
						abilities[s] += 0.15 * rng.NormFloat64()
					}
					a := resultOf(fmt.Sprint(s), task, level, rng.Float64() < logistic(abilities[s]+offsets[s][task%4]-difficulty))
					a.Domain, a.At = fmt.Sprint(task%4), aMonday.AddDate(0, 0, 7*(task/c.tasks))
					attempts = append(attempts, a)
				}
			}
			fit, domain := fitOf(attempts), ""
			if c.domainSD > 0 {
				domain = "0"
			}
			for s, ability := range abilities {
				e, truth := fit.Estimates(fmt.Sprint(s)).Ability(domain), ability+offsets[s][0]
				if all++; e.Low <= truth && truth <= e.High {
					covered++
				}
			}
		}
		share := float64(covered) / float64(all)
		t.Logf("%s: %.1f%% of %d", c.name, 100*share, all)
		if share < 0.93 || share > 0.97 {
			t.Errorf("%s: the intervals cover %.1f%%, want 93-97%%", c.name, 100*share)
		}
	}
}

func TestRepeatsAreNeitherGrowthNorPrecision(t *testing.T) {
	once := fitOf(sitIn(0, 16)).Estimates("s").Ability("")
	var weekly, sameWeek, siblings []model.Attempt
	for i := range 10 {
		weekly = append(weekly, sitIn(i, 16)...)
		for _, a := range sitIn(0, 16) {
			a.Sitting = int64(i)
			sameWeek = append(sameWeek, a)
			a.Siblings, a.TaskInfo.ID = a.TaskInfo.ID, fmt.Sprint(a.TaskInfo.ID, "/", i)
			siblings = append(siblings, a)
		}
	}
	for name, attempts := range map[string][]model.Attempt{"weekly": weekly, "in one week": sameWeek, "siblings": siblings} {
		got := fitOf(attempts).Estimates("s").Ability("")
		if math.Abs(got.Value-once.Value) > 0.05 || math.Abs(got.SD-once.SD) > 0.02 || got.N != 20 {
			t.Errorf("%s: got %+v, want about %+v", name, got, once)
		}
	}
}

func TestAbilityFollowsARealGain(t *testing.T) {
	after := sitIn(3, 18)
	for i := range after {
		after[i].Setup = "new"
	}
	s := fitOf(sitIn(0, 4), sitIn(1, 4), sitIn(2, 4), after).Estimates("s")
	points, weekly := s.Trajectory()
	if !weekly || len(points) != 4 || points[2].SetupChanged || !points[3].SetupChanged || points[3].Estimate != s.Ability("") {
		t.Errorf("got the trajectory %+v", points)
	}
	if change, ok := s.Change(aMonday.AddDate(0, 0, 20)); !ok || change.Low <= 0 || change.N != 20 {
		t.Errorf("from 4 to 18 of 20 is a change of %+v", change)
	}
	if _, ok := s.Change(aMonday.AddDate(0, 0, -1)); ok {
		t.Error("there is a change from before the first result")
	}
}

func TestOverlapCountsTasksOnBothSides(t *testing.T) {
	var e Evidence
	for _, a := range slices.Concat(sitIn(0, 5), sitIn(1, 5)[:3]) {
		e.Add(a)
	}
	if tasks, both := e.Overlap("s", aMonday.AddDate(0, 0, 1)); tasks != 20 || both != 3 {
		t.Errorf("got %d of %d tasks, want 3 of 20", both, tasks)
	}
}

func TestLaterPracticeAndHelpedWorkDoNotCount(t *testing.T) {
	first := sitIn(0, 5)
	for i := range first {
		first[i].Purpose = model.Practice
	}
	want := fitOf(first).Estimates("s").Ability("")
	for name, change := range map[string]func(*model.Attempt){
		"a second attempt": func(a *model.Attempt) { a.Course, a.Purpose, a.At = "c", model.Practice, a.At.Add(time.Second) },
		"hinted":           func(a *model.Attempt) { a.Marks = []model.Mark{model.Hinted} },
		"not comparable":   func(a *model.Attempt) { a.Marks = []model.Mark{model.NotComparable} },
		"a trial":          func(a *model.Attempt) { a.Purpose = model.Trial },
		"ungraded":         func(a *model.Attempt) { a.Outcome = model.Ungraded },
	} {
		extra := sitIn(0, 20)
		for i := range extra {
			extra[i].Course = "other"
			change(&extra[i])
		}
		if got := fitOf(extra, first).Estimates("s").Ability(""); got != want {
			t.Errorf("%s counted: got %+v, want %+v", name, got, want)
		}
	}
}

func TestAFailedLiveAttemptDoesNotMakeItsTaskLookEasier(t *testing.T) {
	var attempts []model.Attempt
	for task := range 100 {
		attempts = append(attempts, resultOf("cheap", task, 3, task < 55), resultOf("mid", task, 3, task < 75))
	}
	failed := resultOf("cheap", 0, 1, false)
	failed.Course, failed.Purpose = model.LiveCourse, model.Live
	task := model.TaskInfo{Course: model.LiveCourse, ID: failed.TaskInfo.ID}
	before := fitOf(attempts).Estimates("mid").Chance(task)
	if after := fitOf(attempts, []model.Attempt{failed}).Estimates("mid").Chance(task); after >= before {
		t.Errorf("the next student's chance went from %.2f to %.2f", before, after)
	}
}

func TestHarderTasksCountForMore(t *testing.T) {
	var attempts []model.Attempt
	for task := range 20 {
		attempts = append(attempts, resultOf("easy", task, 1, task < 10), resultOf("hard", 20+task, 5, task < 10))
	}
	fit := fitOf(attempts)
	easy, hard, unseen := fit.Estimates("easy"), fit.Estimates("hard"), model.TaskInfo{ID: "new", Level: 3}
	if easy.Ability("").High > hard.Ability("").Low || easy.Chance(unseen) > 0.3 || hard.Chance(unseen) < 0.7 {
		t.Errorf("half of level 1 gives %+v, and half of level 5 %+v", easy.Ability(""), hard.Ability(""))
	}
	if nobody := fit.Estimates("nobody"); nobody.Chance(unseen) != 0.5 || nobody.Ability("").N != 0 {
		t.Errorf("a student without results has %+v", nobody.Ability(""))
	}
	if !easy.WeaklyLinked() {
		t.Error("students with no task in common are linked")
	}
	for task := range 10 {
		attempts = append(attempts, resultOf("hard", task, 1, true))
	}
	if fitOf(attempts).Estimates("easy").WeaklyLinked() {
		t.Error("ten shared tasks are no link")
	}
}

func TestWeaknessesNeedEvidence(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	named := func(gap float64) (runs int) {
		for range 300 {
			var attempts []model.Attempt
			for task := range 120 {
				a := resultOf("s", task, 3, rng.Float64() < logistic(rng.NormFloat64()-gap*float64(task%4/3)))
				a.Domain = fmt.Sprint(task % 4)
				attempts = append(attempts, a)
			}
			strong, weak := fitOf(attempts).Estimates("s").Notable()
			if gap == 0 && len(strong)+len(weak) > 0 || slices.Contains(weak, "3") {
				runs++
			}
		}
		return runs
	}
	if alarms, found := named(0), named(3); alarms > 21 || found < 240 {
		t.Errorf("of 300 runs, %d named a domain where none differs, and %d found a gap of 3 logits", alarms, found)
	}
}
