package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentschool/internal/report/words"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
)

const (
	minWidth, minHeight = 40, 10
	// brief is how long a job may take before it is shown, so that quick ones do not make the screen jump.
	brief = 300 * time.Millisecond
)

// frame draws the header, the screen in sight with any dialog over it, the notices and the footer.
func (r *root) frame(width, height int) []string {
	if width < minWidth || height < minHeight {
		return look.Box(look.Plain.Block(fmt.Sprintf("Enlarge the terminal to %dx%d, or press q.", minWidth, minHeight), 0, width), width, height)
	}
	notices := r.notices(width, height/3)
	room := height - 2 - len(notices)
	body := r.Current.Panes().View(r.Current.Layout(width, room), width, room)
	footer := ""
	if len(r.Dialogs) > 0 {
		body = cover(body, r.Dialogs[0], width)
	} else {
		footer = r.footer(width) // after the body, as a pane knows what can be selected only once it is drawn
	}
	return slices.Concat([]string{r.header(width)}, body, notices, []string{look.Pad(" "+footer, width)})
}

// cover draws a dialog over a screen, which it dims.
func cover(screen []string, d widget.Dialog, width int) (lines []string) {
	w := min(width-4, 92)
	title, drawn, hints := d.View(w-4, len(screen)-4)
	box := look.Frame(title, "", "", drawn+"\n\n"+hints, w, min(strings.Count(drawn, "\n")+5, len(screen)), true)
	top := (len(screen) - len(box)) / 3
	for y, line := range screen {
		if line = look.Faint(ansi.Strip(line)); y >= top && y < top+len(box) {
			line = look.Overlay(line, " "+box[y-top]+" ", (width-w)/2-1)
		}
		lines = append(lines, line)
	}
	return lines
}

func (r *root) header(width int) string {
	bar := look.If(width >= 72, look.Bold(" Agent School "))
	r.tabEdges = r.tabEdges[:0]
	for i, tab := range r.tabs() {
		if tab == r.Current {
			bar += look.Key(fmt.Sprintf("[%d %s]", i+1, tabNames[i]))
		} else {
			bar += fmt.Sprintf(" %s %s ", look.Faint(strconv.Itoa(i+1)), tabNames[i])
		}
		r.tabEdges = append(r.tabEdges, look.Width(bar))
	}
	facts := []string{look.Faint.Line(r.Folder()), look.Faint.Line(r.Place.Branch)}
	if screen, ok := r.Current.(interface{ Status() string }); ok {
		facts = append(facts, look.Faint.Line(screen.Status()))
	}
	if r.player != nil {
		facts = []string{look.Warn.Line(look.Facts(cmp.Or(look.If(width >= 110, r.Recording), "recording"), r.player.State()))}
	} else {
		running := len(r.Queue.Active())
		facts = append(facts, look.If(r.Place.SpentToday > 0, look.Faint(look.Dollars(r.Place.SpentToday)+" today")),
			look.If(r.Sleeping.Running() && r.Current != r.sleep, look.Violet("z asleep")), look.If(running > 0, look.Accent(fmt.Sprint("• ", running, " running"))))
	}
	for len(facts) > 0 && look.Width(bar+look.Facts(facts...))+3 > width {
		facts = facts[1:]
	}
	return look.Spread(bar, look.Facts(facts...)+" ", width)
}

// notices draws the notice, a question out of sight, the newest job that no screen shows, and the filter.
func (r *root) notices(width, most int) (lines []string) {
	if p := (&look.Page{Width: width - 2}); r.Notice.Text != "" {
		p.Item(cmp.Or(look.If(r.Notice.Tone == words.Bad, look.Bad("✗")), look.Accent("›")), look.Plain, look.Clip(r.Notice.Text, look.Short))
		lines = strings.Split(p.String(), "\n")
		lines = lines[:min(len(lines), most)]
	}
	if questions := r.Queue.Questions(); len(questions) > 0 && !r.work.Shows(questions[0].Run) && r.Current != r.home {
		lines = append(lines, look.Warn.Line("? "+questions[0].Run.Title+" waits for your answer. Press 1 to find it."))
	}
	for _, job := range slices.Backward(r.Pool.Jobs()) {
		if !job.Shown && job.Elapsed() > brief {
			clock := look.If(job.Total > 0, look.Accent.Bar(job.Done, job.Total, width/5)+" ") + look.Duration(job.Elapsed())
			lines = append(lines, look.Spread(look.Accent.Line("• "+look.If(job.Cancelled, "Stopping: ")+job.Title)+"  "+look.Plain.Line(job.Stage), clock, width-2))
			break
		}
	}
	if list := r.list(); list != nil && r.filter != nil {
		lines = append(lines, look.Key("/")+r.filter.View(width-3))
	} else if list != nil && list.Filter() != "" {
		lines = append(lines, look.Key("/")+look.Plain.Line(list.Filter()))
	}
	for i, line := range lines {
		lines[i] = look.Pad(" "+line, width)
	}
	return lines
}

// footer lists as many of the keys that can be used now as fit.
func (r *root) footer(width int) string {
	var hints []string
	right := look.Hint(":", "commands") + "  " + look.Hint("?", "keys") + "  " + look.Hint("q", cmp.Or(look.If(r.player != nil, "leave"), "quit")) + " "
	switch {
	case r.filter != nil:
		hints, right = []string{look.Hint("enter", "keep the filter"), look.Hint("esc", "clear it")}, ""
	case r.editor() != nil:
		hints, right = []string{look.Hint("enter", "send"), look.Hint("esc", "leave the box"), look.Hint("ctrl+j", "new line"), look.Hint("ctrl+e", "editor"), look.Hint("↑", "history")}, ""
	default:
		for _, a := range r.actions() {
			if a.Key != nil && a.Why == "" && !a.Quiet && (!a.Key.Changes || r.Recording == "") {
				at := len(hints)
				if a.Key == keys.Back && r.Current != r.work { // on a page, the way out must not be crowded out
					at = min(at, 1)
				}
				hints = slices.Insert(hints, at, look.Hint(a.Key.Label(), a.Name))
			}
		}
		hints = append(hints, look.Hint("tab", "next pane"))
	}
	for len(hints) > 1 && look.Width(strings.Join(hints, "  ")+right)+3 > width {
		hints = hints[:len(hints)-1]
	}
	return look.Spread(strings.Join(hints, "  "), right, width-1)
}
