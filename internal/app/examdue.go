package app

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"agentschool/model"
)

const (
	defaultRepeats = 3
	placement      = "starter"
)

// ExamDue says why a student should sit an exam, and which. It is empty if none is due, and calls no server.
func (a *App) ExamDue(ctx context.Context, student string) (reason string, err error) {
	offline := a.settings().offlineSetup(student)
	if offline == "" {
		return "", nil
	}
	queued, err := a.store.Queued(ctx)
	if err != nil {
		return "", err
	}
	for _, q := range queued {
		var r request
		if json.Unmarshal(q.Request, &r) == nil && r.Exam != nil && r.Student == student {
			return fmt.Sprintf("An exam on %s is unfinished, and does not count yet. Finish it with `school wake --student %s`.", r.Exam.Course, shellWord(student)), nil
		}
	}
	results, err := a.store.ExamResults(ctx, student, time.Time{}, time.Time{}, 1)
	if err != nil {
		return "", err
	}
	exam := examLike(student, results)
	if len(results) == 0 {
		return "No exam has been sat yet. Place this student with " + exam + ".", nil
	}
	last := results[0]
	if last.Setup == "" {
		return "", nil // its results are made elsewhere
	}
	examined, err := a.store.Setting(ctx, examSetupKey(student))
	if err != nil {
		return "", err
	}
	// A new version of a model, an agent or a role shows only once the student has worked with it.
	worked, err := a.store.SetupSince(ctx, student, last.ID)
	switch age := time.Since(last.At); {
	case examined != "" && examined != offline, worked != "" && worked != last.Setup:
		reason = "The set-up has changed since the last exam. Sit it again with " + exam + "."
	case age >= examInterval:
		reason = fmt.Sprintf("The last exam was %d days ago. Sit it again with %s.", age/(24*time.Hour), exam)
	}
	return reason, err
}

func examSetupKey(student string) string { return "exam-setup/" + student }

// offlineSetup is as much of a student's set-up as the config shows, or empty if it cannot be given work.
func (s *settings) offlineSetup(student string) string {
	worker, err := s.roster.Student(student)
	if err != nil {
		return ""
	}
	return model.Hash([]string{worker.Setup, s.Students[student].Role})
}

// examLike names the exam whose results would pair with the newest of these, or else the placement exam.
func examLike(student string, results []model.Attempt) string {
	if len(results) == 0 {
		return fmt.Sprintf("`school exam --course %s --student %s`", placement, shellWord(student))
	}
	last := results[0]
	if last.Setup == "" {
		return "`school results import` or `school grade` with more results on the same tasks"
	}
	return fmt.Sprintf("`school exam --course %s --student %s --tries %d`", shellWord(last.Course), shellWord(student), last.TriesAllowed)
}

var bareWord = regexp.MustCompile(`^[\w./:@+-]+$`)

// shellWord quotes a name for a command that the user may paste.
func shellWord(name string) string {
	if bareWord.MatchString(name) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
