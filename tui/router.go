package tui

import (
	"fmt"
	"slices"

	"agentschool/model"
)

const (
	overviewTitle    = "Overview"
	sessionTitle     = "Session"
	profileTitle     = "Profile"
	verdictsTitle    = "Verdicts"
	escalationsTitle = "Escalations"
	memoryTitle      = "Memory"
	plansTitle       = "Plans"
	libraryTitle     = "Library"
	attemptsTitle    = "Attempts"
)

// tabs names the screens in the order of their digits.
var tabs = []string{overviewTitle, sessionTitle, profileTitle, verdictsTitle, escalationsTitle, memoryTitle, plansTitle, libraryTitle, attemptsTitle}

// digit is the key that leads to a screen, for a sentence that names it.
func digit(title string) string { return fmt.Sprint(slices.Index(tabs, title) + 1) }

// router knows which screen is in sight, and the way back.
type router struct {
	screens map[string]screen
	current screen
	trail   []screen // those that opened the current one, the latest last
}

// seeker is a list that can select a row which it has yet to read.
type seeker interface{ Seek(id string) }

// add makes a screen reachable by its title.
func (r *router) add(screens ...screen) {
	for _, s := range screens {
		r.screens[s.title()] = s
	}
}

// show goes to a screen, and forgets the way back.
func (r *router) show(s screen) {
	r.current, r.trail = s, nil
	s.refresh()
}

// goTo shows the screen that has a title.
func (r *router) goTo(title string) {
	if s, ok := r.screens[title]; ok {
		r.show(s)
	}
}

func (r *router) turn(by int) {
	r.goTo(tabs[(slices.Index(tabs, r.current.title())+by+len(tabs))%len(tabs)])
}

// open goes to a screen so that esc comes back. Unless row is empty, it selects the row with that id.
func (r *router) open(title, row string) {
	if s, ok := r.screens[title]; ok {
		r.visit(s)
		if l, ok := s.list().(seeker); ok && row != "" {
			l.Seek(row)
		}
	}
}

// openAttempts lists the attempts behind a figure, under a heading such as "junior in strings".
func (r *router) openAttempts(heading string, f model.AttemptFilter) {
	r.visit(r.screens[attemptsTitle].(*attemptsScreen).narrowed(heading, f))
}

// openAttempt shows one attempt whole.
func (r *router) openAttempt(id int64) {
	r.openAttempts(fmt.Sprint("Attempt ", id), model.AttemptFilter{Before: id + 1, Limit: 1})
}

func (r *router) visit(s screen) {
	if s != r.current {
		r.current, r.trail = s, append(r.trail, r.current)
	}
	s.refresh()
}

// back returns to the screen that opened this one. There must be one.
func (r *router) back() {
	last := len(r.trail) - 1
	r.current, r.trail = r.trail[last], r.trail[:last]
	r.current.refresh()
}
