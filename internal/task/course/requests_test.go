package course

import (
	"fmt"
	"testing"
)

func TestRequestsAreAStatementOrIssues(t *testing.T) {
	for text, want := range map[string]string{
		"[Fagan Inspection] Fix it\n":                                  "[{fagan-inspection-fix-it [Fagan Inspection] Fix it}]",
		`{"number": 3, "title": "Fix it", "body": ""}`:                 "[{3-fix-it Fix it}]",
		`[{"title": "A", "body": "b\r\nc"}, {"title": "Été"}]`:         "[{a A\n\nb\nc} {été Été}]",
		`{"author": {"login": "a"}, "number": 3.0, "title": "Fix it"}`: "[{3-fix-it Fix it}]",
		`{"number": "3", "title": "A"}` + "\n" + `{"title": "B"}`:      "[{3-a A} {b B}]",
		`{"a": 1} is read as {}`:                                       `[{a-1-is-read-as {"a": 1} is read as {}}]`,
		"E\u0301te\u0301":                                              "[{été E\u0301te\u0301}]",
		"[]":                                                           "", " ": "", `[{"number": 3}]`: "", `[{"title": `: "",
	} {
		if got, err := Requests(text); (err != nil) != (want == "") || err == nil && fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
