package exams

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"agentschool/internal/app/core"
	"agentschool/model"
	"agentschool/scoring/growth"
)

// CompareStudents compares two students task by task, on their latest exam results and on the practice in which memory played no part.
func (svc *ExamService) CompareStudents(ctx context.Context, student, other string) (c model.Comparison, err error) {
	if student == other {
		return c, core.Usagef("name two students, or %s alone to compare its last two exams", student)
	}
	var sides [2][]model.Attempt
	for i, name := range []string{student, other} {
		if sides[i], err = svc.comparable(ctx, name); err != nil {
			return c, err
		}
	}
	if c = growth.Compare(sides[0], sides[1]); c.Verdict == model.Unclear {
		c.Advice, err = svc.settle(ctx, c, [2]string{student, other}, slices.Concat(sides[0], sides[1]))
	}
	return c, err
}

// comparable returns a student's results for a comparison. A student on this machine that has no price is free.
func (svc *ExamService) comparable(ctx context.Context, student string) ([]model.Attempt, error) {
	if err := svc.StudentSvc.CheckStudent(ctx, student); err != nil {
		return nil, err
	}
	results, err := svc.Store.ExamResults(ctx, student, time.Time{}, time.Time{}, 1)
	if err != nil {
		return nil, err
	}
	practice, err := svc.Store.UnaidedPractice(ctx, student)
	examined := map[[2]string]bool{}
	for _, r := range results {
		examined[[2]string{r.Course, r.TaskInfo.ID}] = true
	}
	results = append(results, slices.DeleteFunc(practice, func(r model.Attempt) bool { return examined[[2]string{r.Course, r.TaskInfo.ID}] })...)
	for i := range results {
		results[i].Student = student
	}
	if worker, unknown := svc.Settings().Roster.Student(student); unknown == nil && !worker.Paid {
		for i := range results {
			if results[i].CostUSD == nil && results[i].Setup != "" {
				results[i].CostUSD = new(0.0)
			}
		}
	}
	return results, err
}

// settle names a step that would bring enough shared tasks to decide an unclear comparison.
func (svc *ExamService) settle(ctx context.Context, c model.Comparison, students [2]string, results []model.Attempt) (string, error) {
	const smallestOfInterest, largestExpected = 0.1, 0.3 // a large gap on few tasks is mostly luck
	gain := min(max(math.Abs(c.Effect), smallestOfInterest), largestExpected)
	if c.N < growth.FewestPairs {
		gain = largestExpected
	} else if max(-c.Low, c.High) < smallestOfInterest {
		return fmt.Sprintf("Any difference is under %.0f points, so choose by cost.", 100*smallestOfInterest), nil
	}
	needed := max(growth.TasksToDetect(gain, 1), 2*c.N)
	lead := fmt.Sprintf("%s and %s share %d tasks at equal tries, and a difference of %.0f points takes about %d. ", students[0], students[1], c.N, 100*gain, needed)
	if c.N < growth.FewestPairs {
		lead = fmt.Sprintf("%s and %s share too few tasks to compare: %d at equal tries. Even a difference of %.0f points takes about %d. ",
			students[0], students[1], c.N, 100*gain, needed)
	}
	workers := svc.Settings().Roster
	if slices.ContainsFunc(students[:], func(name string) bool { w, err := workers.Student(name); return err != nil || w.Kind == model.Human }) {
		return lead + "Add results on the same tasks with `school results import`, `school grade` or `school exam`.", nil
	}
	command := fmt.Sprintf("school assess --student %s --student %s --all", core.ShellWord(students[0]), core.ShellWord(students[1]))
	if i := slices.IndexFunc(results, func(r model.Attempt) bool { return r.Setup != "" && r.Student != string(model.Baseline) }); i >= 0 && results[i].TriesAllowed != svc.Settings().Tries {
		command += fmt.Sprint(" --tries ", results[i].TriesAllowed)
	}
	for _, name := range courseNames(results) {
		tasks, err := svc.Store.Tasks(ctx, name)
		clusters := map[string]bool{}
		for _, t := range tasks {
			clusters[t.Cluster()] = true
		}
		if err != nil || len(clusters) >= needed {
			return fmt.Sprintf("%sThe course %s has enough: `%s --course %s`.", lead, name, command, core.ShellWord(name)), err
		}
	}
	// Planted bugs in one function count as one task, so ask for more than are needed.
	return fmt.Sprintf("%sNo course that they have worked on is that large. In your repository, `%s --tasks %d` makes the tasks and runs them.", lead, command, 2*needed), nil
}

func courseNames(results []model.Attempt) (names []string) {
	for _, r := range results {
		if !slices.Contains(names, r.Course) {
			names = append(names, r.Course)
		}
	}
	return names
}
