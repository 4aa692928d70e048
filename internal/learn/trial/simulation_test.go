package trial

import (
	"flag"
	"fmt"
	"testing"

	"agentschool/model"
)

var runs = flag.Int("runs", 200, "seeds for each simulation")

// share runs a story on every seed, and holds the share in which it comes true between two bounds.
func share(t *testing.T, name string, least, most float64, story func(seed int) (*school, bool)) {
	t.Helper()
	hits, attempts := 0, 0
	for seed := range *runs {
		s, hit := story(seed)
		if attempts += s.attempts; hit {
			hits++
		}
	}
	got := float64(hits) / float64(*runs)
	t.Logf("%-62s %5.1f%%  %4d attempts", name, 100*got, attempts / *runs)
	if got < least || got > most {
		t.Errorf("%s: want between %g and %g", name, least, most)
	}
}

func TestSimulatedUselessRules(t *testing.T) {
	for _, c := range []struct {
		name                       string
		tasks, more, sleeps, rules int
		deterministic              bool
	}{
		{"200 tasks, one sleep", 200, 0, 1, 1, false},
		{"10 more tasks before each of 40 sleeps", 0, 10, 40, 1, false},
		{"15 tasks, 40 sleeps", 15, 0, 40, 1, false},
		{"15 tasks, 40 sleeps, deterministic", 15, 0, 40, 1, true},
		{"200 tasks, 5 sleeps, deterministic", 200, 0, 5, 1, true},
		{"one of 3 useless rules, 200 tasks, 5 sleeps", 200, 0, 5, 3, false},
	} {
		share(t, "useless: "+c.name, 0, 0.05, func(seed int) (*school, bool) {
			s := newSchool(t, seed, c.tasks, make([]float64, c.rules)...)
			s.deterministic = c.deterministic
			for night := 0; night < c.sleeps && s.state(1) != model.Active; night++ {
				s.addTasks(c.more)
				s.rules[0].Text = fmt.Sprint("Wording ", night)
				s.sleep()
			}
			return s, s.state(1) == model.Active
		})
	}
}

func TestSimulatedHelpfulRules(t *testing.T) {
	for _, c := range []struct {
		tasks  int
		worths []float64
		least  float64
	}{
		{200, []float64{0.2}, 0.9}, {100, []float64{0.2}, 0.9}, {50, []float64{0.2}, 0.8}, {30, []float64{0.2}, 0.5},
		{100, []float64{0.07}, 0.05}, {50, []float64{0.2, -0.5}, 0.8},
	} {
		share(t, fmt.Sprintf("first promoted: worth %v, %d tasks", c.worths, c.tasks), c.least, 1, func(seed int) (*school, bool) {
			s := newSchool(t, seed, c.tasks, c.worths...)
			s.sleep()
			return s, s.state(1) == model.Active
		})
	}
	share(t, "first promoted: worth [0.2], 50 tasks, deterministic", 0.2, 1, func(seed int) (*school, bool) {
		s := newSchool(t, seed, 50, 0.2)
		s.deterministic = true
		s.sleep(func(j *Judge) { j.Deterministic = true })
		return s, s.state(1) == model.Active
	})
}

func TestSimulatedRetests(t *testing.T) {
	for _, c := range []struct {
		worth       float64
		least, most float64
	}{{-0.2, 0.98, 1}, {0, 0.8, 1}, {0.2, 0, 0.08}} {
		share(t, fmt.Sprintf("demoted within 3 sleeps: now worth %g", c.worth), c.least, c.most, func(seed int) (*school, bool) {
			s := promoted(t, seed)
			s.worth[1] = c.worth
			s.addTasks(round * rounds)
			for range rounds {
				s.sleep()
			}
			return s, s.state(1) == model.Demoted
		})
	}
}

// promoted has a rule that won on all of the quiz that it had, and is due for a re-test.
func promoted(t *testing.T, seed int) *school {
	s := newSchool(t, seed, 100, 0.6)
	s.sleep()
	if s.state(1) != model.Active {
		t.Fatalf("seed %d: a rule that solves everything is %s", seed, s.state(1))
	}
	s.quiz = s.quiz[:len(s.trials[0].Pairs)]
	s.age()
	return s
}

func TestSimulatedPassenger(t *testing.T) {
	for _, tasks := range []int{50, 400} {
		for useless, worths := range [][]float64{{0, 0.2}, {0.2, 0}} {
			share(t, fmt.Sprintf("useless one of %v promoted, %d tasks", worths, tasks), 0, 0.05, func(seed int) (*school, bool) {
				s := newSchool(t, seed, tasks, worths...)
				s.sleep()
				return s, s.state(useless+1) == model.Active
			})
		}
	}
}

func TestSimulatedPlacebos(t *testing.T) {
	for _, c := range []struct{ placebo, least, most float64 }{{0, 0.6, 1}, {0.2, 0, 0.05}} {
		share(t, fmt.Sprintf("content mattered: worth 0.2, placebo worth %g", c.placebo), c.least, c.most, func(seed int) (*school, bool) {
			s := newSchool(t, seed, 200, 0.2)
			s.worth[0] = c.placebo
			results := s.sleep(withPlacebo)
			return s, len(results) == 2 && results[1].Verdict == model.Won
		})
	}
}

func withPlacebo(j *Judge) { j.Placebo = true }
