package tui

import (
	"cmp"
	"strconv"

	"agentschool/tui/internal/widget"
)

// The scopes that are not a screen's title.
const (
	always     = "Always"
	anyScreen  = "On any screen"
	moving     = "Moving"
	onAttempt  = "On an attempt"
	inQuestion = "In a question"
	inForm     = "In a form"
	inFilter   = "In the filter"
	inHelp     = "In the help"
)

// keyTable drives the keys, the footer, the help and the list in docs/dashboard.md.
func keyTable() []binding {
	digits := binding{scope: anyScreen, help: "Go to a screen", do: func(r *root, key string) { r.goTo(tabs[key[0]-'1']) }}
	for i := range tabs {
		digits.keys = append(digits.keys, strconv.Itoa(i+1))
	}
	motion := func(keys, help string, m widget.Motion) binding {
		return bind(moving, keys, "", help, func(r *root) { r.move(m) })
	}
	return []binding{
		quickStartKey(setupTitle),
		bind(setupTitle, "enter", "use offer", "Use the selected offer, after asking if it needs a download", func(r *root) { r.setup.choose() }).
			guarded(func(r *root) string { return r.setup.whyNoChoice() }),
		bind(setupTitle, "r", "look again", "Look again for servers and keys", func(r *root) { r.setup.look() }),
		bind(setupTitle, "u", "address", "Look for a server at an address that you type", func(r *root) { r.setup.askWhere() }),

		quickStartKey(sessionTitle),

		bind(attemptsTitle, "o", "older", "Load older attempts", func(r *root) { r.current.(*attemptsScreen).older() }).
			guarded(func(r *root) string { return when(!r.current.(*attemptsScreen).more, "Every attempt is listed.") }),

		bind(anyScreen, "x", "cancel", "Cancel the work shown above the footer", func(r *root) { r.newestJob().Cancel() }).
			guarded(func(r *root) string { return when(r.newestJob() == nil, "Nothing is running.") }),
		bind(anyScreen, "enter", "open", "Open the selected figure, or give the detail the whole screen", func(r *root) { r.move(widget.In) }).
			guarded(func(r *root) string { return when(!r.current.list().CanOpen(), "There is nothing to open.") }),
		bind(anyScreen, "esc", "back", "Go back to the list, clear the filter, or return to the screen before", (*root).goBack).
			guarded(func(r *root) string {
				if r.current == r.session && r.session.question() != nil {
					return "The question waits for an answer. Press n for no."
				}
				return when(!r.current.list().CanGoBack() && len(r.trail) == 0, "There is nothing to go back to. Press q to leave.")
			}),
		bind(anyScreen, "m", "models", "Connect a model: open Setup", (*root).showSetup).
			guarded(func(r *root) string { return when(r.current == r.setup, "This is Setup. Press r to look again.") }),
		bind(anyScreen, "/", "filter", "Filter the list", func(r *root) { r.filter = widget.NewInput(r.current.list().Filter()) }).
			guarded(func(r *root) string { return when(!r.current.list().CanFilter(), "There is nothing to filter.") }),
		sleepKey(anyScreen),
		digits,
		bind(anyScreen, "tab", "", "Go to the next screen", func(r *root) { r.turn(1) }),
		bind(anyScreen, "shift+tab", "", "Go to the previous screen", func(r *root) { r.turn(-1) }),
		bind(anyScreen, "r", "", "Read the screen's data again", func(r *root) { r.current.refresh() }),
		bind(anyScreen, "?", "help", "Show the keys", func(r *root) { r.help = &widget.Pane{} }),
		bind(anyScreen, "q", "quit", "Cancel all work, wait for it and quit; or leave the recording", (*root).quit),

		motion("up k", "Up", widget.Up),
		motion("down j", "Down", widget.Down),
		motion("pgup ctrl+u", "Up a page", widget.PageUp),
		motion("pgdown ctrl+d", "Down a page", widget.PageDown),
		motion("home g", "To the top", widget.Top),
		motion("end G", "To the bottom", widget.Bottom),

		bind(inForm, "enter", "go", "Submit the form", func(r *root) {
			if r.form.Send() {
				r.form = nil
			}
		}),
		bind(inForm, "tab down", "next field", "Go to the next field", func(r *root) { r.form.Step(1) }),
		bind(inForm, "shift+tab up", "", "Go to the previous field", func(r *root) { r.form.Step(-1) }),
		bind(inForm, "esc", "close", "Close the form", func(r *root) { r.form.Close(); r.form = nil }),

		bind(inFilter, "enter", "keep", "Keep the filter", func(r *root) { r.filter = nil }),
		bind(inFilter, "esc", "clear", "Clear the filter", func(r *root) { r.filter = nil; r.current.list().SetFilter("") }),

		bind(inHelp, "esc ? q", "close", "Close the help", func(r *root) { r.help = nil }),

		bind(always, "ctrl+c", "", "Quit, even from a form", func(r *root) { r.quits++ }),
	}
}

func quickStartKey(scope string) binding {
	return bind(scope, "s", "start now", "Start the starter course with baseline and prober",
		func(r *root) { r.session.runCourse(starterRun); r.show(r.session) }).
		guarded(func(r *root) string {
			under := r.session.count(func(run *run) bool { return run.title == runTitle(starterRun) && !run.ended() })
			return cmp.Or(when(under > 0, "That run has been started already. Press x to cancel it."), sessionBusy(r))
		})
}
