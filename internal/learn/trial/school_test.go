package trial

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"agentschool/model"
)

// school is a simulated store, quiz and student for the real Judge.
type school struct {
	t      *testing.T
	seed   uint64
	random *rand.Rand
	now    time.Time
	rules  []model.Rule
	trials []model.RuleTrial
	quiz   []model.TaskInfo
	// worth is what each rule adds to the chance of a solution. Placebos are rule 0.
	worth map[int64]float64
	// deterministic makes one prompt always give one result.
	deterministic bool
	// plantable is how many more tasks can be planted, and fuel how many attempts come before an error.
	plantable, fuel int
	attempts        int
	results         map[string]bool
	observed        map[string]bool
}

var errStopped = errors.New("stopped")

func newSchool(t *testing.T, seed, tasks int, worths ...float64) *school {
	s := &school{t: t, seed: uint64(seed), random: rand.New(rand.NewPCG(uint64(seed), 1)), now: time.Unix(0, 0), fuel: -1,
		worth: map[int64]float64{}, results: map[string]bool{}, observed: map[string]bool{}}
	s.addTasks(tasks)
	s.propose(worths...)
	return s
}

func (s *school) addTasks(count int) {
	for range count {
		s.quiz = append(s.quiz, model.TaskInfo{ID: strconv.Itoa(len(s.quiz))})
	}
}

func (s *school) propose(worths ...float64) {
	for _, worth := range worths {
		id := int64(len(s.rules) + 1)
		s.rules, s.worth[id] = append(s.rules, model.Rule{Guardrail: model.Guardrail{Rule: id, Text: "Do not."}, State: model.Candidate}), worth
	}
}

func (s *school) judge() Judge {
	return Judge{Store: s, Quiz: s, Worker: s, Setup: "first", Jobs: 2, Now: func() time.Time { return s.now }, Progress: func(model.TrialResult) {}}
}

func (s *school) sleep(options ...func(*Judge)) []model.TrialResult {
	s.t.Helper()
	j := s.judge()
	for _, set := range options {
		set(&j)
	}
	results, err := j.Run(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return results
}

func (s *school) state(rule int) model.RuleState { return s.rules[rule-1].State }

func (s *school) Rules(context.Context, model.RuleFilter) ([]model.Rule, error) {
	return slices.Clone(s.rules), nil
}

func (s *school) Trials(context.Context, string) ([]model.RuleTrial, error) {
	trials := slices.Clone(s.trials)
	for i := range trials {
		trials[i].Pairs = slices.Clip(trials[i].Pairs)
	}
	return slices.DeleteFunc(trials, func(t model.RuleTrial) bool { return len(t.Pairs) == 0 }), nil
}

func (s *school) ChangeRules(_ context.Context, changes ...model.RuleChange) error {
	if slices.ContainsFunc(changes, func(c model.RuleChange) bool { return s.rules[c.Rule-1].State != c.From }) {
		return model.ErrRuleMoved
	}
	for _, c := range changes {
		s.rules[c.Rule-1].State, s.rules[c.Rule-1].RuleStatus = c.To, c.RuleStatus
	}
	return nil
}

func (s *school) SaveTrial(ctx context.Context, t *model.RuleTrial, changes ...model.RuleChange) error {
	if err := s.ChangeRules(ctx, changes...); err != nil {
		return err
	}
	if t.ID == 0 {
		t.ID = int64(len(s.trials) + 1)
		s.trials = append(s.trials, *t)
	}
	s.trials[t.ID-1].Verdict = t.Verdict
	return nil
}

func (s *school) AddPair(_ context.Context, t model.RuleTrial, p model.Pair) error {
	for _, rule := range t.Rules {
		key := fmt.Sprint(rule, t.Kind == model.Placebo, p.Cluster)
		if s.observed[key] {
			return fmt.Errorf("rule %d was observed twice on %s", rule, p.Cluster)
		}
		s.observed[key] = true
	}
	s.trials[t.ID-1].Pairs = append(s.trials[t.ID-1].Pairs, p)
	return nil
}

func (s *school) Tasks(context.Context, []model.Rule) ([]model.TaskInfo, error) { return s.quiz, nil }

func (s *school) Plant(_ context.Context, _ []model.Rule, count int, _ map[string]bool) error {
	count = min(count, s.plantable)
	s.plantable -= count
	s.addTasks(count)
	return nil
}

func (s *school) Attempt(_ context.Context, tasks []model.TaskInfo, samples int, with, without []model.Guardrail) (pairs []model.Pair, err error) {
	for _, task := range tasks {
		if s.fuel >= 0 && s.attempts >= s.fuel {
			return nil, errStopped
		}
		pairs = append(pairs, model.Pair{
			Task: task.ID, Cluster: task.Cluster(), Repeats: samples - 1, With: s.arm(task, samples, with), Without: s.arm(task, samples, without),
		})
	}
	return pairs, nil
}

func (s *school) arm(task model.TaskInfo, samples int, rules []model.Guardrail) model.ArmResult {
	r := model.ArmResult{Solved: s.attempt(task, 0, rules)}
	for sample := 1; sample < samples; sample++ {
		if s.attempt(task, sample, rules) {
			r.Again++
		}
	}
	return r
}

// attempt shares results between trials, as the product does. Every task has a chance of 0.4 and no
// sample's luck tells of another's, unless the student is deterministic.
func (s *school) attempt(task model.TaskInfo, sample int, rules []model.Guardrail) bool {
	prompt, chance := task.ID, 0.4
	for _, r := range rules {
		prompt, chance = prompt+" "+strconv.FormatInt(r.Rule, 10)+r.Text, chance+s.worth[r.Rule]
	}
	key := prompt + strconv.Itoa(sample)
	if _, known := s.results[key]; !known {
		luck := s.random
		if s.deterministic {
			hash := fnv.New64a()
			hash.Write([]byte(prompt))
			luck = rand.New(rand.NewPCG(s.seed, hash.Sum64()))
		}
		s.attempts, s.results[key] = s.attempts+1, luck.Float64() < chance
	}
	return s.results[key]
}

// age makes re-tests due, and forgets the attempts that trials shared.
func (s *school) age() {
	s.now = s.now.Add(retestAfter)
	clear(s.results)
}
