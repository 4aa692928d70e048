// Package keys is the one table of the dashboard's keys. A key has one meaning on every screen. The
// table drives the keys themselves, the footer, the help and the list in docs/dashboard.md.
package keys

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
)

// Key is a key with its meaning.
type Key struct {
	key.Binding
	// Changes is set if the key runs or changes something, which a recording does not allow.
	Changes bool
	// Otherwise is said when the key is pressed where nothing offers it.
	Otherwise string
}

func define(names, label, meaning string) *Key {
	return &Key{Binding: key.NewBinding(key.WithKeys(strings.Fields(names)...), key.WithHelp(label, meaning))}
}

func looking(name, meaning, otherwise string) *Key {
	k := define(name, name, meaning)
	k.Otherwise = otherwise
	return k
}

func changing(name, meaning, otherwise string) *Key {
	k := looking(name, meaning, otherwise)
	k.Changes = true
	return k
}

// Label is how the key is written.
func (k *Key) Label() string { return k.Help().Key }

// The keys for getting around.
var (
	Screens  = define("1 2 3 4", "1-4", "Home, Work, Students, Sleep")
	Pane     = define("tab shift+tab", "tab", "Next pane; with shift, the one before")
	Move     = define("up down left right h j k l", "arrows, h j k l", "Move within a pane")
	Jump     = define("g G home end pgup pgdown ctrl+u ctrl+d", "g G, page keys", "Top, bottom, a page up or down")
	Previous = looking("[", "Previous task or period", "[ and ] step through tasks in Work, periods in Students, and sleeps in Sleep.")
	Next     = looking("]", "Next task or period", Previous.Otherwise)
	Enter    = looking("enter", "Open or confirm", "There is nothing to open here.")
	Back     = looking("esc", "Back, or leave the text box", "")
	Enlarge  = define("+", "+", "Enlarge the pane, and back")
	Filter   = looking("/", "Filter a list, or find a task", "There is no list to filter here. Press : to find a command.")
	Commands = define(": ctrl+p", ":", "Find any command by name; also ctrl+p")
	Help     = define("?", "?", "Keys, and the words on this screen")
	Quit     = define("q ctrl+c", "q", "Quit; asks if work is running")
)

// The keys that do something.
var (
	New     = changing("n", "New task", "")
	Say     = changing("i", "Say something to the student", "i speaks to a student in Work. Press 2 to go there, or n for a new task.")
	Accept  = changing("a", "Accept: apply the change, keep the rule, say yes", "a accepts a change, a rule or a question, and none is selected.")
	Drop    = changing("d", "Drop it, or say no", "d drops a change, a rule or a waiting task, and none is selected.")
	Undo    = changing("u", "Undo the accept or drop", "u undoes an accept or a drop, and there is none here.")
	Edit    = changing("e", "Edit it in your editor", "e opens a task's work or a settings file in your editor, and none is selected.")
	PassUp  = changing("p", "Pass up to a stronger student", "p passes a task to a stronger student. Open the task in Work first.")
	Test    = changing("t", "Test: practice, an exam or a critic's check", "")
	Compare = looking("c", "Compare", "")
	Sleep   = changing("z", "Sleep, after a preview", "")
	Models  = changing("m", "Models: choose students and critics", "")
	Stop    = changing("x", "Stop, after asking", "Nothing is running.")
	Resume  = looking("space", "Continue stopped work; pause a recording", "Nothing here has been stopped.")
	Copy    = looking("y", "Copy the diff, finding or report", "There is nothing to copy here.")
)

// Around and Doing list the keys in the order of the help.
var (
	Around = []*Key{Screens, Pane, Move, Jump, Previous, Next, Enter, Back, Enlarge, Filter, Commands, Help, Quit}
	Doing  = []*Key{New, Say, Accept, Drop, Undo, Edit, PassUp, Test, Compare, Sleep, Models, Stop, Resume, Copy}
)

// Find returns the key that a press is, or nil.
func Find(press fmt.Stringer) *Key {
	for _, k := range slices.Concat(Around, Doing) {
		if key.Matches(press, k.Binding) {
			return k
		}
	}
	return nil
}

// Action is something that can be done now. Screens list their actions afresh for every key and frame.
type Action struct {
	// Key is nil for an action that only the command palette offers.
	Key *Key
	// Name is a few words for the footer and the palette. Quiet keeps it out of the footer.
	Name  string
	Quiet bool
	// Why, if set, says why the action cannot be done now.
	Why string
	Do  func()
}

// Does returns the action that a key has for now.
func (k *Key) Does(name string, do func()) Action { return Action{Key: k, Name: name, Do: do} }

// Named returns an action that has no key.
func Named(name string, do func()) Action { return Action{Name: name, Do: do} }

// Unless disables the action if blocked. The first reason given stands.
func (a Action) Unless(blocked bool, why string) Action {
	if blocked && a.Why == "" {
		a.Why = why
	}
	return a
}

// QuietIf keeps the action out of the footer if it is of little use now.
func (a Action) QuietIf(quiet bool) Action {
	a.Quiet = a.Quiet || quiet
	return a
}
