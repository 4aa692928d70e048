package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"agentschool/scoring/trust"
)

const adviceDraws, adviceModels = 500, 10

// advice learns a ladder from half of the tasks of ten random models, and replays it on the other half. SCHOOL_LEADERBOARD
// names data/leaderboards.json of SWE-bench/swe-bench.github.io. SCHOOL_SEED changes the draws; tuning used seed 1 only.
func (s *session) advice(context.Context) error {
	models, err := readLeaderboard(os.Getenv("SCHOOL_LEADERBOARD"))
	if err != nil {
		return err
	}
	seed, err := strconv.ParseUint(os.Getenv("SCHOOL_SEED"), 10, 64)
	if err != nil {
		seed = 2027
	}
	tasks := len(models[0].Solved)
	fmt.Printf("  %d models, %d tasks, %d draws, seed %d\n", len(models), tasks, adviceDraws, seed)
	for _, c := range []struct {
		learn     int
		falsePass float64
	}{{tasks / 2, 0}, {tasks / 2, 0.16}, {tasks / 2, 0.5}, {30, 0}} {
		r := replayAdvice(rand.New(rand.NewPCG(seed, 0)), models, c.learn, c.falsePass)
		figure := fmt.Sprintf("learning from %d tasks, %.0f%% of wrong answers pass: %+.1f points for %.0f%% of the cost (promised %.0f%%; within 1.5 points in %.0f%% of draws)",
			c.learn, 100*c.falsePass, 100*r.gain, 100*r.cost, 100*r.promised, 100*r.within)
		if c.learn == tasks/2 && c.falsePass == 0 {
			s.report(figure, "-1.5 points or better for at most 65%", r.gain >= -0.015 && r.cost <= 0.65)
		} else {
			fmt.Println("  " + figure)
		}
	}
	return nil
}

// replayed holds means over the draws. The best model is the best on the unseen tasks, which nobody could know beforehand.
type replayed struct{ gain, cost, promised, within float64 }

func replayAdvice(random *rand.Rand, models []trust.Entry, learn int, falsePass float64) (r replayed) {
	for range adviceDraws {
		order := random.Perm(len(models[0].Solved))
		var seen []trust.Entry
		var best trust.Figures
		unseen := map[string]trust.Entry{}
		for _, i := range random.Perm(len(models))[:adviceModels] {
			m := models[i]
			seen, unseen[m.Student] = append(seen, onTasks(m, order[:learn])), onTasks(m, order[learn:])
			if alone := trust.Replay([]trust.Entry{unseen[m.Student]}, 0); alone.SolveRate > best.SolveRate {
				best = alone
			}
		}
		choice := trust.Choose(seen, falsePass)
		var ladder []trust.Entry
		for _, name := range choice.Ladder {
			ladder = append(ladder, unseen[name])
		}
		got := trust.Replay(ladder, falsePass)
		r.gain += (got.SolveRate - best.SolveRate) / adviceDraws
		r.cost += *got.CostUSD / *best.CostUSD / adviceDraws
		r.promised += (1 - choice.Saving.Value) / adviceDraws
		if got.SolveRate >= best.SolveRate-0.015 {
			r.within += 1.0 / adviceDraws
		}
	}
	return r
}

func onTasks(m trust.Entry, tasks []int) trust.Entry {
	e := trust.Entry{Student: m.Student}
	for _, task := range tasks {
		e.Solved, e.USD = append(e.Solved, m.Solved[task]), append(e.USD, m.USD[task])
	}
	return e
}

// readLeaderboard returns the models of the bash-only board that have a result and a cost for each task. It drops a
// model whose rows contradict its published score.
func readLeaderboard(path string) (models []trust.Entry, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, skipped("SCHOOL_LEADERBOARD names no file")
	}
	var file struct {
		Leaderboards []struct {
			Name    string
			Results json.RawMessage
		}
	}
	var results []struct {
		Name     string
		Resolved float64
		Details  map[string]struct {
			Resolved bool
			Cost     float64
		} `json:"per_instance_details"`
	}
	err = json.Unmarshal(data, &file)
	for _, board := range file.Leaderboards {
		if board.Name == "bash-only" {
			err = json.Unmarshal(board.Results, &results)
		}
	}
	if err != nil {
		return nil, err
	}
	const tasks = 500
	for _, r := range results {
		e := trust.Entry{Student: r.Name}
		for _, task := range slices.Sorted(maps.Keys(r.Details)) {
			e.Solved, e.USD = append(e.Solved, map[bool]float64{true: 1}[r.Details[task].Resolved]), append(e.USD, r.Details[task].Cost)
		}
		if len(e.Solved) == tasks && math.Abs(100*trust.Replay([]trust.Entry{e}, 0).SolveRate-r.Resolved) < 1 {
			models = append(models, e)
		}
	}
	if len(models) < adviceModels {
		return nil, fmt.Errorf("%s has only %d models with results for each task", path, len(models))
	}
	return models, nil
}

// mapSpeed times the whole `school map` process, each time just after a new attempt was stored.
func (s *session) mapSpeed(ctx context.Context) error {
	for _, of := range histories {
		h, err := s.newHome(ctx)
		if err != nil {
			return err
		}
		rows := of.rows(manyAttempts)
		var first cost
		var walls, cpus []float64
		for round := range 1 + profileRounds {
			if _, err := h.importResults(ctx, rows); err != nil {
				return err
			}
			_, c, err := h.run(ctx, "map")
			if err != nil {
				return err
			}
			if round == 0 {
				first = c
			} else {
				walls, cpus = append(walls, c.wall), append(cpus, c.cpu)
			}
			rows = [][]string{{"student", "task", "solved"}, {"s0", fmt.Sprint("new-", round), "1"}}
		}
		usual := cost{median(walls), median(cpus)}
		s.report(fmt.Sprintf("%s, %d attempts: %s (the first after the import: %s)", of.name, manyAttempts, usual, first), "about 0.1 s", usual.wall < 0.12)
	}
	return nil
}
