// Package assess answers who can be trusted with what and at what cost: the map, the advice, the run that gathers
// their evidence, and the report card.
package assess

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/exams"
	"agentschool/internal/config"
	"agentschool/internal/report/card"
	"agentschool/internal/report/profile"
	"agentschool/internal/text/spell"
	"agentschool/model"
	"agentschool/scoring/trust"
	"agentschool/store"
)

// TrustService draws the map, gives and applies advice, and runs assessments.
type TrustService struct {
	Places     config.Places
	Store      *store.Store
	Settings   func() *core.Settings
	Reload     func() error
	ProjectSvc *core.ProjectService
	StudentSvc *core.StudentService
	CourseSvc  *courses.CourseService
	ExamSvc    *exams.ExamService
}

// view is the results that a map or an advice is drawn from.
type view struct {
	*trust.Results
	scope    trust.Scope
	covers   string
	students []string
	// project is the current project's id, or empty outside one.
	project string
}

// view selects a course's results. With no course it selects the current project's, or all results if the project has none.
func (svc *TrustService) view(ctx context.Context, course string) (v view, err error) {
	if v.Results, err = svc.results(ctx); err != nil {
		return v, err
	}
	if v.students, err = svc.StudentSvc.StudentNames(ctx); err != nil {
		return v, err
	}
	p, noProject := svc.ProjectSvc.FindProject(ctx)
	if noProject == nil {
		v.project = p.ID()
	}
	switch {
	case course != "":
		v.scope, v.covers = trust.Scope{Course: course}, "the course "+course
		if !v.Has(v.scope) {
			err = svc.checkCourse(ctx, course, v.Courses())
		}
	case v.project != "" && v.Has(trust.Scope{Project: v.project}):
		v.scope, v.covers = trust.Scope{Project: v.project}, "the repository "+filepath.Base(p.Root)
	default:
		v.coverAll()
	}
	return v, err
}

func (v *view) coverAll() {
	v.scope, v.covers = trust.Scope{}, "all courses"
	if names := v.Courses(); len(names) > 0 {
		v.covers = fmt.Sprintf("all courses (%s)", model.ShortList(names))
	}
}

// checkCourse refuses an unknown course. It suggests those with results, since an imported one has no stored tasks.
func (svc *TrustService) checkCourse(ctx context.Context, course string, withResults []string) error {
	tasks, err := svc.Store.Tasks(ctx, course)
	if err == nil && len(tasks) == 0 && len(withResults) > 0 {
		return core.Usagef("there is no course %q; %s", course, spell.Hint(course, withResults))
	}
	_, err = svc.CourseSvc.Tasks(ctx, course)
	return err
}

// results loads all results, except those that a student earned while its name stood for another model.
func (svc *TrustService) results(ctx context.Context) (*trust.Results, error) {
	r, err := profile.LoadResults(ctx, svc.Store)
	if err != nil {
		return nil, err
	}
	configured, plans := svc.Settings().Students, []int64{}
	for _, s := range r.Setups {
		if configured[s.Student].Model != "" && s.Plan != 0 {
			plans = append(plans, s.Plan)
		}
	}
	ran, err := svc.Store.PlanStudents(ctx, plans)
	r.Forget(func(s trust.Setup) bool {
		return ran[s.Plan].Name == s.Student && ran[s.Plan].Model != configured[s.Student].Model && slices.Contains(plans, s.Plan)
	})
	return r, err
}

// free reports whether a student costs nothing when no cost is recorded: it runs on this machine.
func (svc *TrustService) free(student string) bool {
	w, err := svc.Settings().Roster.Student(student)
	return err == nil && !w.Paid && w.Kind != model.Human
}

// Map sets the students against the kinds of work in a course. With no course it covers the current repository, or all
// results if the repository has none. Every configured student has a column. It calls no server.
func (svc *TrustService) Map(ctx context.Context, course string) (card.Map, error) {
	v, err := svc.view(ctx, course)
	if err != nil {
		return card.Map{}, err
	}
	known := svc.Settings().Roster.Names()
	return svc.draw(v, func(student string) bool { return slices.Contains(known, student) && !config.BuiltIn(student) }), nil
}

func (svc *TrustService) draw(v view, keep func(student string) bool) card.Map {
	m := card.Map{Map: v.Map(v.scope, v.students, keep), Covers: v.covers}
	for i, column := range m.Students {
		if column.CostUSD != nil || !svc.free(column.Student) {
			continue
		}
		m.Students[i].CostUSD = new(0.0)
		for _, row := range m.Cells {
			if row[i].Solved > 0 {
				row[i].CostUSD = new(0.0)
			}
		}
	}
	return m
}
