package commands

import (
	"context"
	"strings"

	"agentschool/internal/agent/connect"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/everyday"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/browse"
	"agentschool/tui/internal/shell"
)

func (t table) agents() []command {
	agent := fields{{Label: "Agent", Choices: shell.Named(connect.Agents())}}
	return []command{
		{ID: "connect", Name: "Connect my coding agent", About: "Review its work whenever it says “done”", Fields: agent,
			Intro: "You see what would change in its settings before anything does.",
			Open: func(v values) {
				t.previewed("Connect "+v["Agent"], v["Agent"], t.Connect, func(c everyday.Connected) string { return c.Connecting() + "\n" + c.Checked() })
			}},
		{ID: "disconnect", Name: "Disconnect my coding agent", About: "Remove what connecting added", Fields: agent, Open: func(v values) {
			disconnect := func(_ context.Context, r everyday.ConnectRequest) (everyday.Connected, error) { return t.Disconnect(r) }
			t.previewed("Disconnect "+v["Agent"], v["Agent"], disconnect, everyday.Connected.Disconnecting)
		}},
		{ID: "history import", Name: "Import my coding agents' history", About: "This project's Claude Code and Codex transcripts", Open: t.importHistory,
			Fields: fields{shell.Text("Path", "a transcript or a folder; empty for the agents' own folders")}},
		{ID: "history tasks", Name: "Make tasks from imported history", About: "From conversations that led to a commit with tests", Open: func(values) {
			shell.Do(t.sh, "Looking for commits", t.HistoryOffers, func(offers []model.HistoryCommit) {
				if t.offerTasks(offers); len(offers) == 0 {
					t.sh.Say("No imported conversation has led to a new commit with tests.")
				}
			})
		}},
		opens("history", "Imported history", "What you asked of your agents, and your corrections", func() { browse.History(t.sh, t.App) }),
		{ID: "history remove", Name: "Remove the imported history", Intro: "This project's imported episodes are deleted. The transcripts, and tasks made from them, stay.",
			Do: func(ctx context.Context, _ values, _ progress) (string, error) {
				n, err := t.RemoveHistory(ctx)
				return "Removed " + words.Count(n, "episode") + ".", err
			}},
		opens("everyday", "My coding agent's work", "What the Stop hook caught, and what held", func() { browse.Everyday(t.sh, t.App) }),
	}
}

// previewed shows a dry run of a change to an agent's settings, and makes the change if the user agrees.
func (t table) previewed(name, agent string, change func(context.Context, everyday.ConnectRequest) (everyday.Connected, error), describe func(everyday.Connected) string) {
	shell.Do(t.sh, "Reading its settings", func(ctx context.Context) (everyday.Connected, error) {
		return change(ctx, everyday.ConnectRequest{Agent: agent, DryRun: true})
	}, func(preview everyday.Connected) {
		t.sh.Begin(command{Name: name, Intro: strings.TrimSpace(describe(preview)), Do: func(ctx context.Context, _ values, _ progress) (string, error) {
			done, err := change(ctx, everyday.ConnectRequest{Agent: agent})
			return describe(done), err
		}}, nil)
	})
}

// importHistory asks before it stores anything, and again before it makes tasks.
func (t table) importHistory(v values) {
	shell.Do(t.sh, "Looking for transcripts", func(ctx context.Context) (words.HistoryFound, error) { return t.FindHistory(ctx, v.Path("Path")) }, func(found words.HistoryFound) {
		var done words.HistoryImported
		t.sh.Begin(command{Name: "Import this history", Intro: found.String(), Then: func() { t.offerTasks(done.Offers) },
			Do: func(ctx context.Context, _ values, report progress) (_ string, err error) {
				done, err = t.ImportHistory(ctx, found, report)
				return done.String(), err
			}}, nil)
	})
}

func (t table) offerTasks(offers []model.HistoryCommit) {
	if len(offers) > 0 {
		t.sh.Begin(command{Name: "Make tasks of them", Intro: words.HistoryOffers(offers) + "\n\n" + words.HistoryOfferQuestion,
			Do: makes(func(ctx context.Context, request courses.GenerateRequest, report progress) (courses.Generated, error) {
				return t.AcceptOffers(ctx, offers, request, report)
			})}, nil)
	}
}
