package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentschool/model"
)

func TestPruningHidesNoAlterationAndSparesWhatIsShared(t *testing.T) {
	s, _ := fresh(t)
	ctx := t.Context()
	batch := must(s.OpenBatch(ctx, "r", nil))
	defer batch.Release()
	var plans []int64
	for i, reply := range []string{"plain", "altered before", "altered after", "shared", "shared"} {
		plans = append(plans, must(s.AddPlan(ctx, batch.ID, i, model.Plan{})))
		work := model.Output{Work: &model.Work{Reply: reply, Diff: reply}}
		check(s.Append(ctx, plans[i], model.Record{Step: model.Step{Try: 1, Phase: model.WorkPhase}, Output: work, At: time.UnixMilli(int64(i))}, nil))
	}
	alter := func(text string) {
		must(s.db.ExecContext(ctx, `UPDATE blobs SET body = CAST(replace(CAST(body AS TEXT), ?, 'x') AS BLOB)`, text))
	}
	alter("altered before")
	check(s.Prune(ctx, must(s.PlansBefore(ctx, time.UnixMilli(4)))))
	alter("altered after")
	var got []string
	for _, plan := range plans {
		l := must(s.Chain(ctx, plan)).Links[0]
		got = append(got, fmt.Sprint(l.Output.Work.Reply, " ", l.Pruned, l.Altered, l.Broken))
	}
	want := "[pruned] true false false, x false true false, [pruned] true true false, shared false false false, shared false false false"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}
