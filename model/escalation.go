package model

import (
	"fmt"
	"time"
)

// Queue names the last stop of every escalation: the list of tasks that wait for the user.
const Queue = "queue"

// Rung is one level of an escalation ladder: a student, and the guidance that it would get.
type Rung struct {
	Student  Worker   `json:"student"`
	Guidance Guidance `json:"guidance,omitzero"`
}

// Routing holds the user's escalation settings.
type Routing struct {
	// A task whose chance of success is below Threshold is escalated without a try. Explore is the fraction
	// of such tasks that are tried anyway.
	Threshold float64 `json:"threshold" yaml:"threshold"`
	Explore   float64 `json:"explore" yaml:"explore"`
	// DailyCap limits the escalations to paid students per day.
	DailyCap int `json:"daily_cap" yaml:"daily_cap"`
}

// Reason is why a task was escalated.
type Reason string

// The reasons for escalating.
const (
	Unlikely   Reason = "unlikely"
	GaveUp     Reason = "declined"
	OutOfTries Reason = "out-of-tries"
)

// Claim is a student's prediction about a task, made before starting it.
type Claim struct {
	// Confidence is the stated chance of solving the task, from 0 to 1, or nil if the reply had no number.
	Confidence *float64 `json:"confidence"`
	Reply      string   `json:"reply,omitempty"`
}

// Route is the decision on which student works on a task next.
type Route struct {
	// Record is the chance of success based only on the student's history. Estimate also takes Confidence into account.
	Record     float64  `json:"record"`
	Confidence *float64 `json:"confidence"`
	Estimate   float64  `json:"estimate"`
	// BreakEven is the chance below which the student's try costs more than it saves, or nil if costs are unknown.
	BreakEven *float64 `json:"break_even,omitempty"`
	// Explored is set if an unlikely task is tried anyway. Capped is set if the daily cap prevented
	// escalation to the next student.
	Explored bool `json:"explored,omitempty"`
	Capped   bool `json:"capped,omitempty"`
	// To and Reason are empty while the task stays with the student.
	To     string `json:"to,omitempty"`
	Reason Reason `json:"reason,omitempty"`
}

// The extra outcomes that an escalation can have, besides those of an attempt.
const (
	Waiting   Outcome = "waiting"   // in the user's queue
	Dismissed Outcome = "dismissed" // removed from the user's queue
	PassedOn  Outcome = "passed-on" // escalated again without a try
	Pending   Outcome = "pending"   // the next student has not finished yet
)

// Escalation is one hand-over of a task to the next student, or to the user's queue.
type Escalation struct {
	ID     int64  `json:"escalation"`
	Plan   int64  `json:"plan"`
	Course string `json:"course"`
	Task   string `json:"task"`
	From   string `json:"from"`
	Route
	Result Outcome `json:"result"`
	// Attempt is the attempt of the student that gave up the task, or 0 if that student did not try.
	Attempt int64 `json:"attempt,omitempty"`
	// Feedback is what failed in that attempt, or why the student declined.
	Feedback string    `json:"feedback,omitempty"`
	At       time.Time `json:"at"`
}

// EscalationRate counts one week's tasks that could have been escalated (Offered) and those that were (Passed).
type EscalationRate struct {
	Week    string `json:"week"` // the date of the week's Monday
	Offered int    `json:"offered"`
	Passed  int    `json:"passed"`
}

// LadderCost compares two costs for the same tasks: starting with one student and escalating, or giving
// them all to the top student of that ladder.
type LadderCost struct {
	Student string   `json:"student"`
	Top     string   `json:"top"`
	Tasks   int      `json:"tasks"`
	Solved  int      `json:"solved"`
	Spent   Spending `json:"spent"`
	// TopAlone estimates the cost of using only the top student: its actual cost on each task that it attempted, or else its mean
	// cost on that course. It is nil if the top student has no attempts on the course.
	TopAlone *Spending `json:"top_alone"`
	// Unpriced is set if a paid student's cost is unknown. The USD totals then omit that cost.
	Unpriced bool `json:"unpriced"`
	// Promised is set if the ladder came from applied advice.
	Promised *Promise `json:"promised,omitempty"`
}

// Promise is the saving that the advice expected of a ladder, as a share of what its best student spends alone.
type Promise struct {
	Ladder []string `json:"ladder"`
	// Against is that best student. InSeconds is set if the saving is in time, because no student has a price.
	Against   string    `json:"against"`
	InSeconds bool      `json:"in_seconds"`
	Saving    float64   `json:"saving"`
	At        time.Time `json:"at"`
	// Made is the saving on the Tasks that the ladder has finished since, or nil if there are none.
	Made  *float64 `json:"saving_made"`
	Tasks int      `json:"tasks"`
}

func (p Promise) String() string {
	measure := "money"
	if p.InSeconds {
		measure = "time"
	}
	text := fmt.Sprintf("The advice promised to save %.0f%% of the %s that %s spends alone", 100*p.Saving, measure, p.Against)
	switch {
	case p.Made == nil:
		return text + "; no task has finished on this ladder since."
	case *p.Made < 0:
		return text + fmt.Sprintf("; it has spent %.0f%% more (tasks: %d).", -100**p.Made, p.Tasks)
	}
	return text + fmt.Sprintf("; it has saved %.0f%% (tasks: %d).", 100**p.Made, p.Tasks)
}

// String explains the routing decision, made either before a student starts or after it fails.
func (r Route) String() string {
	chance := fmt.Sprintf("its chance is %.0f%%", 100*r.Estimate)
	if r.Confidence != nil {
		chance += fmt.Sprintf(" (its record gives %.0f%%, and it says %.0f%%)", 100*r.Record, 100**r.Confidence)
	}
	const capped = "today's cap on paid escalations is reached"
	to := "goes up to " + r.To
	if r.To == Queue {
		to = "waits in your queue"
	}
	if r.Capped {
		to += ", as " + capped
	}
	switch {
	case r.Reason == Unlikely && r.BreakEven != nil:
		return fmt.Sprintf("%s, and a try pays only above %.0f%%, so the task %s", chance, 100*min(*r.BreakEven, 1), to)
	case r.Reason == Unlikely:
		return chance + ", so the task " + to
	case r.Reason == GaveUp:
		return "it declined, so the task " + to
	case r.Reason == OutOfTries:
		return "it is out of tries, so the task " + to
	case r.Explored:
		return chance + "; it tries anyway, in case it has grown"
	case r.Capped:
		return chance + "; it tries anyway, as " + capped
	}
	return chance
}

func (c LadderCost) String() string {
	if p := c.Promised; p != nil {
		if c.Promised = nil; c.Tasks == 0 {
			return p.String()
		}
		return c.String() + " " + p.String()
	}
	words := func(s Spending) string {
		if c.Unpriced {
			s.USD = 0 // String omits a zero cost
		}
		return s.String()
	}
	text := fmt.Sprintf("%s up to %s solved %d of %d for %s. ", c.Student, c.Top, c.Solved, c.Tasks, words(c.Spent))
	if c.Unpriced {
		text += "The cost in money is unknown, as a paid student has no price. "
	}
	if c.TopAlone == nil {
		return text + c.Top + " has no attempts in those courses to set against that."
	}
	return text + fmt.Sprintf("%s alone would have spent about %s.", c.Top, words(*c.TopAlone))
}
