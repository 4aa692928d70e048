package runs

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/invariants"
	"agentschool/internal/config"
	"agentschool/internal/loop/batch"
	"agentschool/internal/task/course"
	"agentschool/model"
	"agentschool/store"
)

// GradeRun asks for answers made elsewhere to be graded. They are reviewed only if Critics names any.
type GradeRun struct {
	Course  string
	Path    string `json:"-"`
	Jobs    int    `json:"-"`
	Timeout time.Duration
	Critics []string
	// Student is the author of the answers that name no model.
	Student              string
	courses.ImportChoice `json:"-"`
}

// GradeAnswers grades a file of answers. An event's position is its answer's position in the file. The
// whole file is read first, so a file with a bad line stores nothing. An answer that was graded before
// stays in its original sitting, and only its new grade counts.
func (svc *PracticeService) GradeAnswers(ctx context.Context, run GradeRun, sink model.Sink) error {
	s := svc.Settings()
	tasks, err := svc.CourseSvc.Tasks(ctx, run.Course)
	if err != nil {
		return err
	}
	plan := s.PlanDefaults()
	plan.Purpose, plan.Limits.Timeout = model.Exam, run.Timeout
	if err := svc.InvariantSvc.AttachInvariants(ctx, &plan, core.PlanInvariants{}, invariants.Location{}, false, sink); err != nil {
		return err
	}
	if len(run.Critics) > 0 {
		if plan.Critics, err = s.Roster.Critics(run.Critics); err != nil {
			return core.Usage(err)
		}
	}
	from, err := svc.CourseSvc.ImportSource(ctx, run.ImportChoice, model.AnswersFile, run.Path)
	if err != nil {
		return err
	}
	path, remove, err := courses.Rereadable(run.Path)
	if err != nil {
		return err
	}
	defer remove()
	file, err := scanAnswers(s, run.answers(path, tasks), len(plan.Critics) > 0)
	if err != nil {
		return err
	}
	if file.answers == 0 {
		return fmt.Errorf(`%s holds no answers; write one to a line, such as {"task_id": %q, "solution": "..."}`, run.Path, tasks[0].ID)
	}
	for _, student := range file.students {
		if err := core.CheckFamilies(student, plan.Critics, sink); err != nil {
			return err
		}
	}
	if err := s.ReachCritics(ctx, plan.Critics); err != nil {
		return err
	}
	if err := svc.Settings().CanRun(ctx); err != nil {
		return err
	}
	key := model.Hash([]any{run, plan, file.hash})
	sittings, err := svc.Store.OpenAnswers(ctx, store.Answers{ImportSource: from, Course: run.Course, Request: key, Given: file.given})
	if err != nil {
		return err
	}
	if sittings.Again+sittings.Replaced > 0 {
		core.Notify(sink, "Answers that were graded before, and count once: %d. Earlier answers that this file replaces: %d.", sittings.Again, sittings.Replaced)
	}
	items := func(yield func(batch.Item, error) bool) {
		for answer, err := range run.answers(path, tasks) {
			plan.Student, plan.Answer, plan.Sitting = file.students[answer.Model], &answer.Answer, sittings.ByStudent[answer.Model]
			plan.Peers = slices.DeleteFunc(slices.Clone(file.peers[answer.Task]), func(p model.Peer) bool { return p.Student == answer.Model })
			if !yield(batch.Item{Course: run.Course, Task: answer.Task, Plan: plan}, err) {
				return
			}
		}
	}
	return s.Runner.Run(ctx, batch.Request{
		Key: key, Jobs: cmp.Or(run.Jobs, s.DefaultJobs()),
		Items: func([]string) (int, iter.Seq2[batch.Item, error]) { return file.answers, items },
	}, sink)
}

type answersFile struct {
	answers  int
	hash     string
	students map[string]model.Worker
	// given holds the hashes of each student's answers, by task.
	given map[string]map[string][]string
	// peers holds, by task, the first answer of the first few students, if the answers are reviewed.
	peers map[string][]model.Peer
}

// answers streams a file's answers, with each task ID translated to the ID that the course uses.
func (run GradeRun) answers(path string, tasks []model.TaskInfo) iter.Seq2[course.Answer, error] {
	known := map[string]string{}
	for _, t := range tasks {
		known[course.OtherID(t.ID)] = t.ID
	}
	for _, t := range tasks {
		known[t.ID] = t.ID
	}
	return func(yield func(course.Answer, error) bool) {
		for answer, err := range course.Answers(path) {
			if answer.Model == course.Unnamed {
				answer.Model = cmp.Or(strings.TrimSpace(run.Student), answer.Model)
			}
			switch {
			case err != nil:
			case known[answer.Task] == "":
				err = fmt.Errorf("%s:%d: %s", run.Path, answer.Line, courses.UnknownTask(run.Course, answer.Task, tasks))
			case config.BuiltIn(answer.Model):
				err = fmt.Errorf("%s:%d: %q is a built-in name, whose record must stay its own; give the model another", run.Path, answer.Line, answer.Model)
			}
			if answer.Task = known[answer.Task]; !yield(answer, err) || err != nil {
				return
			}
		}
	}
}

func scanAnswers(s *core.Settings, answers iter.Seq2[course.Answer, error], reviewed bool) (answersFile, error) {
	file := answersFile{students: map[string]model.Worker{}, given: map[string]map[string][]string{}, peers: map[string][]model.Peer{}}
	for answer, err := range answers {
		if err != nil {
			return file, err
		}
		if _, seen := file.students[answer.Model]; !seen {
			file.students[answer.Model], file.given[answer.Model] = s.Roster.Imported(answer.Model), map[string][]string{}
		}
		file.answers++
		hash, given := model.Hash(answer.Answer), file.given[answer.Model]
		if peers := file.peers[answer.Task]; reviewed && given[answer.Task] == nil && len(peers) <= model.MaxPeers {
			file.peers[answer.Task] = append(peers, model.Peer{Student: answer.Model, Answer: answer.Answer})
		}
		given[answer.Task] = append(given[answer.Task], hash)
		file.hash = model.Hash([]any{file.hash, answer.Model, answer.Task, hash})
	}
	return file, nil
}
