package workkind

import (
	"testing"

	"agentschool/model"
)

func TestTypeComesFromTheSubject(t *testing.T) {
	for statement, want := range map[string]model.WorkType{
		"Fix the crash on empty input\n\nAdd tests for it.":    model.FixWork,
		"parser: add support for tabs":                         model.FeatureWork,
		"feat(cli): quiet mode":                                model.FeatureWork,
		"Write SafeCell. It avoids formulas.":                  model.FeatureWork,
		"Policy checks a path. Add inheritance.":               model.FeatureWork,
		"Clamp should return n, but returns lo. Fix it.":       model.FixWork,
		"Add unit tests for Wrap":                              model.TestsWork,
		"Rename Foo to Bar":                                    model.RefactoringWork,
		"refactor: split the lexer":                            model.RefactoringWork,
		"Addresses with a port lose their host when formatted": model.FixWork,
	} {
		if got := Type(statement); got != want {
			t.Errorf("%q is a %s, want %s", statement, got, want)
		}
	}
}

func TestPartIsWhereTheReferenceOrTheRequestLies(t *testing.T) {
	task := model.Task{Tree: model.Tree{Project: "p"}, Solution: model.Files{"a/b/x.go": {}, "a/bc/y.go": {}, "CHANGES.txt": {}}}
	if _, part := Of(task); part != "a" {
		t.Errorf("two folders give %q, want their parent", part)
	}
	if task.Tree.Project = ""; func() string { _, part := Of(task); return part }() != "" {
		t.Error("an exercise has a part of a repository")
	}
	if part := Named("Fix `x.go`.", []string{"a/b/x.go", "y.go"}); part != "a/b/x.go" {
		t.Errorf("a named file gives %q", part)
	}
}
