package records

import (
	"context"
	"slices"

	"agentschool/model"
)

// Highlights picks the conversations that the demo replays, from the latest reviewed attempts: a task, and then a review.
// The task is the user's own if any is, or else a solved one; more turns break a tie. The review is of a change, or else it is
// other work that a critic objected to. Either is left out if there is none.
func (svc *RecordService) Highlights(ctx context.Context) ([]Conversation, error) {
	const searched = 50
	judged, err := svc.Store.Verdicts(ctx, model.VerdictFilter{Limit: searched})
	if err != nil {
		return nil, err
	}
	var picked [2]Conversation
	var best [2]int
	for _, j := range judged {
		c, err := svc.Conversation(ctx, j.ID)
		if err != nil {
			return nil, err
		}
		objected := slices.ContainsFunc(c.Turns, func(t Turn) bool { return t.Attempt.Verdict == model.Fail })
		scene, merit, last := 0, len(c.Turns), c.Turns[len(c.Turns)-1].Attempt
		switch {
		case c.Review:
			scene, merit = 1, 100
			if objected {
				merit++
			}
		case last.Purpose == model.Live:
			merit += 100
		case objected:
			scene = 1
		case last.Outcome != model.Solved:
			continue
		}
		if merit > best[scene] {
			picked[scene], best[scene] = c, merit
		}
	}
	return slices.DeleteFunc(picked[:], func(c Conversation) bool { return c.ID == 0 }), nil
}
