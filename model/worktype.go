package model

// WorkType is what a developer would call a code task. It is known before the work is done.
type WorkType string

// The types of work.
const (
	FixWork         WorkType = "fix"
	FeatureWork     WorkType = "feature"
	TestsWork       WorkType = "tests"
	RefactoringWork WorkType = "refactoring"
)

// WorkTypes lists every type of work.
func WorkTypes() []WorkType { return []WorkType{FixWork, FeatureWork, TestsWork, RefactoringWork} }

// Size returns "small", "medium" or "large" from a task's level, or "" if the level is unknown. A live attempt's
// level may come from the student's own diff, so it says nothing about the task beforehand.
func (t TaskInfo) Size() string {
	switch {
	case t.Level == 0, t.Course == LiveCourse:
		return ""
	case t.Level <= 2:
		return "small"
	case t.Level == 3:
		return "medium"
	}
	return "large"
}
