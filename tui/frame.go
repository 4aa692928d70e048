package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"agentschool/tui/internal/look"
	"agentschool/tui/internal/work"
)

const minWidth, minHeight = 40, 10

func (r *root) View() tea.View {
	view := tea.NewView(strings.Join(look.Box(r.front().frame(), r.width, r.height), "\n"))
	view.AltScreen, view.WindowTitle = true, "Agent School"
	return view
}

func (r *root) frame() string {
	if r.width < minWidth || r.height < minHeight {
		return look.Plain.Block(fmt.Sprintf("Enlarge the terminal to %dx%d, or press q.", minWidth, minHeight), 0, r.width)
	}
	bottom := append([]string{r.bottomRule()}, r.status()...)
	height := max(r.height-3-len(bottom), 0)
	body := make([]string, height)
	copy(body, strings.Split(r.body(height), "\n"))
	// The footer is drawn last, as a screen knows what can be opened only once it is drawn.
	return strings.Join(slices.Concat(r.header(), body, bottom, []string{r.footer()}), "\n")
}

// bottomRule carries a recording's label, so that no screen passes for the user's own.
func (r *root) bottomRule() string {
	if r.recording == "" {
		return look.Rule(r.width)
	}
	label := look.Rule(2) + " " + look.Warn.Line(r.recording) + " "
	return label + look.Rule(r.width-look.Width(label))
}

func (r *root) body(height int) string {
	switch {
	case r.form != nil:
		return r.form.View(r.width)
	case r.help != nil:
		return r.help.View(r.helpText(), false, r.width, height)
	}
	return r.current.view(r.width, height)
}

// status draws the notice, the newest job and the filter, where there are any.
func (r *root) status() []string {
	if r.quits > 0 {
		return []string{look.Warn("Stopping the work in progress…")}
	}
	var lines []string
	if r.notice != "" {
		p := look.Page{Width: r.width}
		if r.failed {
			p.Item(look.Bad("✗"), look.Bad, r.notice)
		} else {
			p.Text(look.Accent, 0, r.notice)
		}
		lines = strings.Split(p.String(), "\n")
		lines = lines[:min(len(lines), r.height/3)]
	}
	if r.session.question() != nil && r.current != r.session {
		lines = append(lines, look.Warn.Line("The run waits for you. Press 2 for Session."))
	}
	if job := r.newestJob(); job != nil {
		lines = append(lines, progress(job, r.width))
	}
	if r.filter != nil {
		lines = append(lines, look.Key("/")+r.filter.View(r.width-1))
	} else if filter := r.current.list().Filter(); filter != "" {
		lines = append(lines, look.Faint.Line("Filter: "+filter))
	}
	return lines
}

func (r *root) newestJob() *work.Job {
	jobs := r.pool.Jobs()
	if len(jobs) == 0 {
		return nil
	}
	return jobs[len(jobs)-1]
}

func progress(job *work.Job, width int) string {
	title, right := job.Title, job.Elapsed().Truncate(time.Second).String()
	if job.Cancelled {
		title = "Cancelling: " + title
	}
	if job.Total > 0 {
		right = fmt.Sprintf("%s %3d%%  %s", look.Bar(job.Done, job.Total, width/5), 100*job.Done/job.Total, right)
	}
	return look.Spread(look.Bold.Line(title)+"  "+look.Plain.Line(job.Stage), right, width)
}

// footer lists the keys that can be used now. When they do not fit, the last
// two, help and quit, are kept.
func (r *root) footer() string {
	var hints []string
	for _, b := range r.bindings(r.scopes()) {
		if b.hint != "" && b.whyNot(r) == "" && (b.idle == nil || !b.idle(r)) {
			hints = append(hints, look.Key(b.keys[0])+" "+b.hint)
		}
	}
	for len(hints) > 2 && lipgloss.Width(strings.Join(hints, "  ")) > r.width {
		hints = slices.Delete(hints, len(hints)-3, len(hints)-2)
	}
	return strings.Join(hints, "  ")
}

func (r *root) helpText() string {
	p := look.Page{Width: r.width}
	const indent = 15
	scope := ""
	for _, b := range r.bindings(r.screenScopes()) {
		if b.scope != scope {
			scope = b.scope
			p.Section(scope)
		}
		p.Add(look.Key.Cell(b.label(), indent) + look.Plain.Block(b.help, indent, r.width)[indent:])
	}
	return p.String()
}
