package tui

import (
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
)

type overviewScreen struct {
	*shell
	rows widget.Browser[string]
}

func (s *overviewScreen) title() string { return overviewTitle }
func (s *overviewScreen) list() list    { return &s.rows }
func (s *overviewScreen) refresh()      {}

func (s *overviewScreen) view(width, _ int) string {
	return look.Empty("Agent School", "Press 2 for Session.", width)
}
