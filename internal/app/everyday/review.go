package everyday

import (
	"context"
	"time"

	"agentschool/internal/app/runs"
	"agentschool/model"
)

// ReviewWork reviews all uncommitted work, for an agent that asks before it says "done". It is not recorded as everyday work.
func (svc *EverydayService) ReviewWork(ctx context.Context, statement string, sameBehaviour bool, sink model.Sink) (runs.Reviewed, error) {
	run := svc.agentReview(ctx, "", statement, 0)
	run.SameBehaviour = sameBehaviour
	r, err := svc.LiveSvc.ReviewChange(ctx, run, sink)
	for _, f := range unaskedDrops(r, statement) { // the hook would send the agent back for these
		r.Failures, r.Objections = append(r.Failures, f), append(r.Objections, f.What)
	}
	return r, err
}

// agentReview is how an agent's work is reviewed, by the hook and by the review tool alike. The review applies the
// user's and the project's invariants, and the checks that sleep has learned.
func (svc *EverydayService) agentReview(ctx context.Context, author, request string, maxTime time.Duration) runs.ReviewRun {
	return runs.ReviewRun{Author: author, Statement: request, Critics: svc.freeCritics(ctx, author), MaxTime: maxTime}
}

// freeCritics names the configured critics that cost nothing, are of another family and answer. Nobody is there
// to agree to a cost, and a server that is down must not keep the tests from running.
func (svc *EverydayService) freeCritics(ctx context.Context, author string) []string {
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	roster, names := svc.Settings().Roster, []string{string(model.Prober)}
	panel, _ := roster.Critics(nil) // `school doctor` reports a critic that is set up wrongly
	for _, critic := range panel {
		if critic.Kind != model.Chat || critic.Paid {
			continue
		}
		if critic, err := roster.Reach(ctx, critic); err == nil && !model.SameFamily(critic, roster.Imported(author)) {
			names = append(names, critic.Name)
		}
	}
	return names
}
