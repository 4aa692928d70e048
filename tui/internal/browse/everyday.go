package browse

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
)

// Agents is what the pages of coding agents' work need.
type Agents interface {
	EverydayWork(ctx context.Context, limit int) ([]model.Piece, error)
	History(context.Context, model.HistoryFilter) ([]model.HistoryEpisode, error)
}

// Everyday lists what connected coding agents did, and what became of each "done".
func Everyday(sh *shell.Shell, b Agents) {
	(&Page{title: "My coding agent's work", empty: "None has been recorded here. Press : and choose “Connect my coding agent”.",
		rows: func(ctx context.Context, limit int) ([]row, error) {
			pieces, err := b.EverydayWork(ctx, limit)
			return each(pieces, func(piece model.Piece) row {
				said := words.Piece(piece)
				return line(fmt.Sprint(piece.ID), look.Mark(said.Tone), cmp.Or(look.Title(piece.Request), piece.Student), string(piece.Outcome),
					keys.Enter.Does("open in Work", func() { sh.To.Attempt(piece.Attempts[0]) }).Unless(len(piece.Attempts) == 0, "It was not reviewed."),
				).with(func(p *look.Page) {
					p.Text(look.Faint, 0, look.Facts(piece.Student, look.Date(piece.At)))
					p.Item(look.Mark(said.Tone), look.Bold, string(piece.Outcome)+": "+said.Text)
					p.Text(look.Plain, 0, words.Failures(piece.Caught))
					p.Section("What you asked")
					p.Add(look.Markdown(piece.Request, p.Width))
				})
			}), err
		}}).open(sh)
}

// History lists the episodes that were imported from coding agents' transcripts.
func History(sh *shell.Shell, b Agents) {
	(&Page{title: "Imported history", empty: "None has been imported here. Press : and choose “Import my coding agents' history”.",
		rows: func(ctx context.Context, limit int) (rows []row, _ error) {
			episodes, err := b.History(ctx, model.HistoryFilter{Limit: limit})
			for i, e := range episodes {
				rows = append(rows, line(strconv.Itoa(i), "", look.Title(e.Request), look.If(e.Correction, "correction")).with(func(p *look.Page) {
					p.Text(look.Faint, 0, look.Facts(e.Student(), look.Date(e.At)))
					p.Text(look.Plain, 0, words.HistoryEpisode(e))
				}))
			}
			return rows, err
		}}).open(sh)
}
