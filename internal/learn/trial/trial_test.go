package trial

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"agentschool/model"
)

func (s *school) report(rule int) RuleReport {
	s.t.Helper()
	reports, err := s.judge().Reports(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return reports[rule-1]
}

func (s *school) approve(rule int) {
	c := s.judge().Approve(s.report(rule))
	s.rules[rule-1].State, s.rules[rule-1].RuleStatus = c.To, c.RuleStatus
}

func TestAQuizThatCannotGiveAWinCostsNothing(t *testing.T) {
	s := newSchool(t, 1, 40, 0.6)
	for i := range s.quiz {
		s.quiz[i].Siblings = []string{"a", "b", "c", "d", "e", "f"}[i%6]
	}
	r := s.sleep()[0]
	if s.attempts != 0 || s.state(1) != model.OnTrial || r.Needs == 0 || !strings.Contains(r.Summary, "has 6 fresh tasks") {
		t.Errorf("%d attempts, %s: %+v", s.attempts, s.state(1), r)
	}
	s.propose(0)
	s.plantable = 100
	if r := s.sleep()[0]; r.Verdict != model.Won || len(r.Rules) != 1 {
		t.Errorf("with planted tasks: %+v", r)
	}
}

func TestAutofixesComeFirstAndOneThatOnlyMendsBuildsNeedsNoTrial(t *testing.T) {
	s := newSchool(t, 1, 200, -0.4, 0.3, 0.3)
	s.rules[1].Autofix, s.rules[2].Autofix = "go-imports", "closed-blocks"
	results := s.sleep()
	if !slices.Equal(results[0].Rules, []int64{3}) || s.state(1) != model.Demoted || s.state(2) != model.Active || s.state(3) != model.Active {
		t.Errorf("got %+v", results)
	}
}

func TestAnInterruptedTrialEndsAsAWholeOneDoes(t *testing.T) {
	whole, broken := newSchool(t, 3, 200, 0.2), newSchool(t, 3, 200, 0.2)
	whole.deterministic, broken.deterministic = true, true
	want, stops := whole.sleep(), 0
	for ; ; stops++ {
		broken.fuel = broken.attempts + 80
		got, err := broken.judge().Run(t.Context())
		if !errors.Is(err, errStopped) {
			if err != nil || stops == 0 || got[0].PairTally != want[0].PairTally || broken.attempts != whole.attempts {
				t.Errorf("after %d stops and %d attempts: %+v, %v; want %+v", stops, broken.attempts, got, err, want)
			}
			return
		}
	}
}

func TestARuleThatWonOnlyInASetIsRetestedAlone(t *testing.T) {
	s := newSchool(t, 1, 200, 0.5, -0.3)
	s.trials = []model.RuleTrial{{ID: 1, Kind: model.Promotion, Rules: []int64{1, 2}, Verdict: model.Won, Carried: 1, Pairs: []model.Pair{{}}}}
	for i := range s.rules {
		s.rules[i].State, s.rules[i].Validated, s.rules[i].Setup = model.Active, s.now, "first"
	}
	if s.sleep(); s.state(1) != model.Active || s.state(2) != model.Demoted || len(s.sleep()) != 0 {
		t.Errorf("%+v", s.rules)
	}
}

func TestApproval(t *testing.T) {
	s := newSchool(t, 1, 100, 0.3, 0.3)
	s.sleep(func(j *Judge) { j.Approval = true })
	attempts := s.attempts
	s.sleep()
	if r := s.report(1); r.State != model.OnTrial || r.Explanation != "won; waits for approval" || *r.Confidence < 0.95 || s.attempts != attempts {
		t.Fatalf("%+v", r)
	}
	if s.approve(1); s.state(1) != model.Active || s.rules[0].Unproven || s.rules[0].Validated.IsZero() {
		t.Errorf("%+v", s.rules[0])
	}
}

func TestAnAdoptedRuleIsTriedOnceItCanBe(t *testing.T) {
	for worth, want := range map[float64]model.RuleState{0.6: model.Active, -0.4: model.Demoted} {
		s := newSchool(t, 1, 0, worth)
		s.approve(1)
		s.sleep()
		if r := s.report(1); r.State != model.Active || !strings.HasPrefix(r.Explanation, "unproven") || r.Confidence != nil {
			t.Fatalf("%+v", r)
		}
		s.addTasks(100)
		if s.sleep(); s.state(1) != want || s.rules[0].Unproven {
			t.Errorf("worth %g: %+v", worth, s.rules[0])
		}
	}
}

// meddler rejects the first rule while its trial runs.
type meddler struct{ *school }

func (m meddler) Attempt(ctx context.Context, tasks []model.TaskInfo, samples int, with, without []model.Guardrail) ([]model.Pair, error) {
	m.rules[0].State = model.Rejected
	return m.school.Attempt(ctx, tasks, samples, with, without)
}

func TestARejectedRuleIsNotPromoted(t *testing.T) {
	s := newSchool(t, 1, 60, 0.6)
	s.sleep(func(j *Judge) { j.Worker = meddler{s} })
	if s.state(1) != model.Rejected || s.trials[0].Verdict != model.Dissolved {
		t.Errorf("%+v", s.rules)
	}
}

func TestRetestsFollowAgeAndSetupAndRunningOutIsNotFailing(t *testing.T) {
	s := promoted(t, 1)
	for range 10 {
		if r := s.sleep()[0]; r.Kind != model.Retest || r.Needs == 0 || s.state(1) != model.Active {
			t.Fatalf("%s: %+v", s.state(1), r)
		}
	}
	s.addTasks(100)
	if s.sleep(); !s.rules[0].Validated.Equal(s.now) || len(s.sleep()) != 0 {
		t.Fatalf("%+v", s.rules[0])
	}
	s.worth[1] = -0.4
	clear(s.results)
	if s.sleep(func(j *Judge) { j.Setup = "second" }); s.state(1) != model.Demoted || s.rules[0].Reason != "did harm in a re-test" {
		t.Errorf("%+v", s.rules[0])
	}
}

type ungraded struct{}

func (ungraded) Attempt(context.Context, []model.TaskInfo, int, []model.Guardrail, []model.Guardrail) ([]model.Pair, error) {
	return nil, nil
}

func TestUngradedTasksAreNotSpent(t *testing.T) {
	s := newSchool(t, 1, 30, 0.6)
	j := s.judge()
	j.Worker = ungraded{}
	if _, err := j.Run(t.Context()); err == nil {
		t.Error("no error")
	}
	if s.sleep(); s.state(1) != model.Active {
		t.Errorf("%+v", s.rules[0])
	}
}

func TestAPlaceboIsMetOnceAndDecidesNoState(t *testing.T) {
	s := newSchool(t, 1, 100, 0.6)
	s.worth[0] = 0.6
	s.sleep()
	if r := s.sleep(withPlacebo)[0]; r.Verdict != model.NoGain || s.state(1) != model.Active || len(s.sleep(withPlacebo)) != 0 {
		t.Errorf("%+v", r)
	}
}

func TestAPlaceboHasTheLengthAndNoneOfTheContent(t *testing.T) {
	g := model.Guardrail{Rule: 4, Text: "Do not import “fmt”.", Autofix: "go-imports", Language: model.Go,
		Example: &model.Example{Task: model.TaskInfo{ID: "t"}, Statement: "Add x.", Path: "a.go", Code: "func é() {\n\treturn x\n}\n"}}
	p := placeboFor(g)
	for real, fake := range map[string]string{g.Text: p.Text, g.Example.Code: p.Example.Code, g.Example.Statement: p.Example.Statement} {
		if utf8.RuneCountInString(real) != len(fake) || strings.ContainsAny(fake, "x“{") {
			t.Errorf("%q for %q", fake, real)
		}
	}
	if p.Autofix != "" || p.Rule != 0 || p.Language != g.Language || !reflect.DeepEqual(p.Example.Task, g.Example.Task) {
		t.Errorf("%+v", p)
	}
}

func TestRank(t *testing.T) {
	task := func(course, id, statement, file string) model.Task {
		return model.Task{TaskInfo: model.TaskInfo{Course: course, ID: id}, Statement: statement, Tree: model.Tree{Project: "p"}, Solution: model.Files{file: {}}}
	}
	var got []string
	for _, info := range Rank([]model.Task{
		task("other", "elsewhere", "parse a date", "date.go"), task("c", "unlike", "sort some words", "sort.go"),
		task("c", "words", "parseDate fails", "text.go"), task("c", "file", "leap years", "date.go"),
	}, []model.Task{task("c", "source", "parse a date", "date.go")}) {
		got = append(got, info.ID)
	}
	if want := []string{"file", "words", "unlike", "elsewhere"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
