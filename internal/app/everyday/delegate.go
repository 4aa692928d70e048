package everyday

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/runs"
	"agentschool/internal/code/workkind"
	"agentschool/internal/loop/conductor"
	"agentschool/internal/report/card"
	"agentschool/model"
	"agentschool/scoring/trust"
)

// Delegated is a small task's result.
type Delegated struct {
	// Record is the cell of the map for which the student was chosen.
	Record  trust.Cell
	Attempt model.Attempt
	// Patch is a unified diff against the working tree. It is empty if the student made none.
	Patch string
}

// Delegate gives a small task to the cheapest student that the map trusts with such work, and never to a dearer one after it.
// tests names the targets, as in a live run.
func (svc *EverydayService) Delegate(ctx context.Context, task string, tests []string, sink model.Sink) (d Delegated, err error) {
	if strings.TrimSpace(task) == "" {
		return d, core.Usagef("say what the task is")
	}
	m, err := svc.TrustSvc.Map(ctx, "")
	if err != nil {
		return d, err
	}
	if d.Record, err = svc.cheapestTrusted(m, workkind.Type(task)); err != nil {
		return d, err
	}
	run := runs.LiveRun{RunOptions: core.RunOptions{Student: d.Record.Student}, Text: task, Action: model.Fix, Tests: tests, NoEscalate: true}
	ended := "the task was not attempted"
	err = svc.LiveSvc.RunLive(ctx, run, func(e model.Event) {
		if sink(e); e.Kind == model.AttemptDone {
			d.Attempt = *e.Attempt
		} else if e.Kind == model.TaskSkipped {
			ended += ": " + e.Text
		}
	})
	if err != nil {
		return d, err
	}
	if d.Attempt.ID == 0 {
		return d, errors.New(ended)
	}
	t, plan, err := svc.RecordSvc.TranscriptAndPlan(ctx, d.Attempt.ID)
	_, work := conductor.Result(plan, t.Records)
	d.Patch = work.Diff
	return d, err
}

// cheapestTrusted goes by the narrowest row for the work on which any student here has been tested enough.
func (svc *EverydayService) cheapestTrusted(m card.Map, work model.WorkType) (trust.Cell, error) {
	for _, row := range m.SmallTaskRows(work) {
		cells := slices.DeleteFunc(slices.Clone(m.Cells[row]), func(c trust.Cell) bool {
			worker, err := svc.Settings().Roster.Student(c.Student)
			return err != nil || worker.Kind == model.Human || c.Trust == trust.Unknown
		})
		if cell, found := card.Cheapest(cells); found {
			return cell, nil
		} else if len(cells) > 0 {
			return cell, fmt.Errorf("no student is trusted with %s, so do the task yourself", m.Rows[row].Work)
		}
	}
	return trust.Cell{}, errors.New("no student has been tested enough on such work, so do the task yourself; the user can run `school assess` to find one")
}
