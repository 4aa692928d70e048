package tui

import (
	"cmp"
	"context"
	"slices"

	"agentschool/model"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

const attemptsPage, largestPage = 200, 5000

// refresh reads the newest page. Attempts are only ever added, so the older ones that are listed still stand.
func (s *attemptsScreen) refresh() {
	filter := s.filter
	filter.Limit = cmp.Or(filter.Limit, attemptsPage)
	s.load(&s.query, filter, func(page []model.Attempt) {
		listed := s.rows.Items()
		joint := slices.IndexFunc(listed, func(a model.Attempt) bool { return len(page) == attemptsPage && a.ID == page[attemptsPage-1].ID })
		if joint >= 0 {
			page = append(page, listed[joint+1:]...)
		} else {
			s.more = len(page) == attemptsPage
		}
		if s.rows.SetItems(page); s.single() {
			s.rows.Move(widget.In)
		}
	})
	if a, ok := s.rows.Selected(); ok && s.traceQuery.Err != nil {
		s.read(a)
	}
}

// older reads the next page, which grows with the list.
func (s *attemptsScreen) older() {
	listed, filter := s.rows.Items(), s.filter
	if !s.more || s.olderQuery.Pending {
		return
	}
	filter.Before, filter.Limit = listed[len(listed)-1].ID, min(len(listed), largestPage)
	s.load(&s.olderQuery, filter, func(page []model.Attempt) {
		if listed := s.rows.Items(); len(listed) > 0 && listed[len(listed)-1].ID == filter.Before {
			s.more = len(page) == filter.Limit
			s.rows.SetItems(append(listed, page...))
		}
	})
}

func (s *attemptsScreen) load(q *work.Query, filter model.AttemptFilter, use func([]model.Attempt)) {
	work.Load(s.pool, q, func(ctx context.Context) ([]model.Attempt, error) { return s.backend.Attempts(ctx, filter) }, use)
}

// reached reads an attempt that has been selected, and the next page if the list is about to end.
func (s *attemptsScreen) reached(a model.Attempt) {
	s.read(a)
	if listed := s.rows.Items(); a.ID <= listed[max(len(listed)-attemptsPage/4, 0)].ID {
		s.older()
	}
}
