package pullrequest

import (
	"html"
	"strings"
	"testing"

	"agentschool/model"
)

const hostile = "a | b \\| `x` <img src=x> @team [l](http://e) 100%\n::set-output name=x::y\n```\n# heading\r\x1b[31m"

func hostileReview() model.ChangeReview {
	return model.ChangeReview{
		Objections: []string{hostile}, RemovedTests: []string{hostile}, Unchecked: []string{hostile},
		Failures:    []model.Failure{{Kind: model.FailedTest, What: hostile, Path: "a,line=1::b.py", Line: 3}},
		Differences: []model.CallDifference{{Call: hostile, Before: "1", After: "2", Path: "m.py", Line: 7}},
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	inFence, rows := false, 0
	for line := range strings.Lines(Markdown(hostileReview())) {
		if strings.HasPrefix(line, "````") {
			inFence = !inFence
		} else if !inFence && (strings.ContainsAny(line, "`@[\\\x1b") || strings.Contains(line, "<img") || strings.HasPrefix(line, "# ")) {
			t.Errorf("markup outside a fence: %q", line)
		}
		if strings.HasPrefix(line, "| 1. <code>") {
			if rows++; strings.Count(line, "|") != 6 || !strings.Contains(html.UnescapeString(line), "a | b \\| `x` <img src=x> @team") {
				t.Errorf("the row is broken, or lost text: %q", line)
			}
		}
	}
	if inFence || rows != 1 {
		t.Errorf("open fence: %t; rows: %d", inFence, rows)
	}
}

func TestEachAnnotationIsOneCommand(t *testing.T) {
	all := Annotations(hostileReview())
	if len(all) != 3 || strings.ContainsAny(strings.Join(all, ""), "\r\n\x1b") {
		t.Fatalf("got %q", all)
	}
	if want := "::error title=Seen to fail,file=a%2Cline=1%3A%3Ab.py,line=3::a | b"; !strings.HasPrefix(all[0], want) || !strings.Contains(all[0], "100%25%0A") {
		t.Errorf("got %q", all[0])
	}
	if got := Log("a::b\n  ::add-mask::x\nsee ##[error]"); got != "a::b\n  : :add-mask::x\nsee ## [error]" {
		t.Errorf("got %q", got)
	}
}
