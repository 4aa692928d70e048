package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// host is the part of a dashboard that can be covered by the recording's own.
type host struct {
	// openRecording opens the recording in a throw-away home, which its second result removes.
	openRecording  func(context.Context) (backend, func() error, error)
	closeRecording func() error
	guest          *root
	visiting       bool // the guest is in sight
	opening        bool
}

// lookingKeys holds the only keys that a recording allows in the scopes whose other keys run or change something.
var lookingKeys = map[string]string{
	sessionTitle: "", onAttempt: "", escalationsTitle: "v", plansTitle: "v", memoryTitle: "s o", profileTitle: "v S R W",
	verdictsTitle: "f left right", libraryTitle: "o p left right",
}

func (r *root) watchRecording() {
	if r.visiting = r.guest != nil; r.visiting || r.opening {
		return
	}
	r.opening = true
	var b backend
	r.pool.Start("Opening the recording", func(ctx context.Context) (err error) {
		// Set here and not in an update, so that quitting meanwhile still removes the home.
		b, r.closeRecording, err = r.openRecording(ctx)
		return err
	}, func(err error) {
		if r.opening = false; err != nil {
			r.fail(err)
			return
		}
		r.guest, r.visiting = newRoot(r.pool.Context(), b), true
		r.guest.width, r.guest.height, r.guest.returns = r.width, r.height, func() { r.visiting = false }
		r.cmd = r.guest.listen()
	})
}

// addressee is the dashboard that a message is for: this one, or its guest.
func (r *root) addressee(msg tea.Msg) *root {
	switch msg := msg.(type) {
	case updatesReady:
		return msg.root
	case tea.WindowSizeMsg:
		if r.guest != nil {
			r.guest.Update(msg)
		}
		return r
	case tea.KeyPressMsg:
		r.visiting = r.visiting && msg.String() != "ctrl+c"
	}
	return r.front()
}

func (r *root) front() *root {
	if r.visiting {
		return r.guest
	}
	return r
}

// close ends all work, and then removes the recording if it was opened.
func (r *root) close() error {
	r.pool.Close()
	if r.guest != nil {
		r.guest.pool.Close()
	}
	if r.closeRecording == nil {
		return nil
	}
	return r.closeRecording()
}

func (r *root) whyNotInRecording(b binding) string {
	allowed, limited := lookingKeys[b.scope]
	switch key := b.keys[0]; {
	case r.recording == "":
	case key == "z":
		return "Nothing runs in a recording. Press " + digit(memoryTitle) + " for the sleep that it holds."
	case limited && !slices.Contains(strings.Fields(allowed), key), b.scope == anyScreen && key == "m":
		return "Nothing runs in a recording. Press q to leave it, and connect a model of your own."
	}
	return ""
}
