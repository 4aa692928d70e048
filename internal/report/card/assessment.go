package card

import (
	"cmp"
	"fmt"
	"strings"

	"agentschool/internal/report/words"
	"agentschool/model"
)

// Forecast is what an assessment may take.
type Forecast struct {
	Course string `json:"course"`
	// Tasks counts the course's tasks, and ToMake those that may be added.
	Tasks  int `json:"tasks"`
	ToMake int `json:"to_make"`
	// Seconds and CostUSD are the budget.
	Seconds  float64           `json:"max_seconds"`
	CostUSD  float64           `json:"max_cost_usd"`
	Students []StudentForecast `json:"students"`
}

// StudentForecast estimates one attempt. A figure is nil if unknown.
type StudentForecast struct {
	Student string   `json:"student"`
	CostUSD *float64 `json:"cost_usd"`
	Seconds *float64 `json:"seconds"`
	// Attempted counts the tasks of the course that the student has done already.
	Attempted int `json:"attempted"`
	// Unpriced is set if the student may cost money that the budget cannot count.
	Unpriced bool `json:"unpriced"`
}

func (f Forecast) String() string {
	lines := []string{fmt.Sprintf("The course %s has %s.", f.Course, words.Count(f.Tasks, "task"))}
	if f.ToMake > 0 {
		lines[0] += fmt.Sprintf(" Up to %d more will be made from this repository.", f.ToMake)
	}
	most, known, every := 0.0, true, "Every task for every student"
	for _, s := range f.Students {
		cost := cmp.Or(Money(s.CostUSD), "cost unknown")
		if s.Unpriced {
			cost = "it may cost money, but has no `price`, so only the time limit bounds it"
		}
		lines = append(lines, fmt.Sprintf("  %s, an attempt: %s; %s", s.Student, cmp.Or(Time(s.Seconds), "time unknown"), cost))
		if s.Attempted > 0 {
			lines[len(lines)-1] += fmt.Sprintf("; %s done", words.Count(s.Attempted, "task"))
			every = "All remaining attempts"
		}
		most, known = most+*cmp.Or(s.CostUSD, new(0.0))*float64(f.Tasks+f.ToMake-s.Attempted), known && s.CostUSD != nil
	}
	limit := fmt.Sprintf("It stops after %s or %s, or once the map is settled.", Time(&f.Seconds), Money(&f.CostUSD))
	switch {
	case known && most == 0:
		limit = fmt.Sprintf("It costs no money, and stops after %s, or once the map is settled.", Time(&f.Seconds))
	case known:
		limit = fmt.Sprintf("%s would cost about %s. %s", every, Money(&most), limit)
	}
	return strings.Join(append(lines, limit), "\n")
}

// Ending is how an assessment ended. If no flag says why, it ran out of tasks.
type Ending struct {
	Attempts, Tasks int
	Spent           model.Spending
	// Dropped is set if no student could go on, and CanGrow if a larger course could be asked for.
	OutOfBudget, Settled, Dropped, CanGrow bool
	// FewReal is set if the repository's course has too few real tasks for any student to earn trust on them.
	FewReal bool
}

func (e Ending) String() string {
	why := "Every task that can be used has been attempted."
	switch {
	case e.Dropped:
		why = "No student could go on."
	case e.OutOfBudget:
		why = "The budget is spent; the same command goes on from here."
	case e.Settled:
		why = "More attempts on these tasks are unlikely to change the map."
	case e.CanGrow:
		why += " A larger number of tasks would settle more of the map."
	}
	if e.FewReal && !e.Dropped && !e.OutOfBudget {
		why += " It has too few real tasks to earn trust on; `school course mine` may add some from older commits."
	}
	return fmt.Sprintf("Made %s on a course of %s (%s). %s", words.Count(e.Attempts, "attempt"), words.Count(e.Tasks, "task"),
		Expense(&e.Spent.USD, &e.Spent.Seconds), why)
}
