package sleep

import (
	"strings"
	"testing"
	"time"

	"agentschool/model"
)

func TestAMissedHelperIsCitedUntilItIsGone(t *testing.T) {
	files := func(name, text string) model.Files { return model.TextFiles(map[string]string{name: text}) }
	start := model.Workspace{Files: files("text.py", "def slug(s):\n    return s.lower()\n").With(files("f.py", "def f(s):\n    pass\n"))}
	better := files("f.py", "from text import slug\ndef f(s):\n    return slug(str(s))\n")
	trace := wrongTotal(1)
	trace.Attempt.Project = "p"
	rule := helperRule(trace, start, better)
	if rule == nil || *rule.Cites != (model.Citation{Path: "text.py", Name: "slug"}) || !strings.Contains(rule.Example.Code, "+    return slug(") {
		t.Fatalf("%+v", rule)
	}
	if trace.Tries[0].Work.Files = files("f.py", "def f(s):\n    return slug(1)\n"); missedHelper(model.Python, start, trace.Tries[0].Work.Files, better) != nil {
		t.Error("a helper that the student called was missed")
	}
	n := newNight(t, nil)
	if _, err := n.Store.ProposeRule(t.Context(), rule); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		here Checkout
		want model.RuleState
	}{{Checkout{ID: "other"}, model.Candidate}, {Checkout{ID: "p", Code: start}, model.Candidate}, {Checkout{ID: "p", Code: start.With(files("text.py", "# slug\n"))}, model.Demoted}} {
		n.Now, n.Here = time.Now, func() (Checkout, error) { return c.here, nil }
		if err := n.dropStale(t.Context()); err != nil {
			t.Fatal(err)
		}
		if rules, _ := n.Store.Rules(t.Context(), model.RuleFilter{}); rules[0].State != c.want {
			t.Errorf("in %+v: %+v", c.here, rules)
		}
	}
}
