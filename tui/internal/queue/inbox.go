package queue

import (
	"slices"
	"sync"

	"agentschool/model"
	"agentschool/tui/internal/thread"
)

// inbox gathers a run's events between two frames. It keeps only what will be
// drawn, so that neither a frame's work nor memory grows with the size of a reply.
type inbox struct {
	mu     sync.Mutex
	events []model.Event
	text   map[streamOf][]byte
}

type streamOf struct {
	position int
	step     model.Step
}

// put reports whether the event is the first since the last take.
func (in *inbox) put(e model.Event) (first bool) {
	if e.Output != nil {
		e.Output = thread.Slim(*e.Output)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if first = len(in.events) == 0; first {
		in.text = map[streamOf][]byte{}
	}
	if e.Kind == model.StepText {
		key := streamOf{e.Position, e.Step}
		earlier, listed := in.text[key]
		if in.text[key], e.Text = thread.AppendTail(earlier, e.Text), ""; listed {
			return first
		}
	}
	if e.Kind == model.ToolCalled { // the text before a call is not drawn
		in.events = slices.DeleteFunc(in.events, func(old model.Event) bool {
			return old.Kind == model.StepText && old.Position == e.Position && old.Step == e.Step
		})
		delete(in.text, streamOf{e.Position, e.Step})
	}
	in.events = append(in.events, e)
	return first
}

func (in *inbox) take() []model.Event {
	in.mu.Lock()
	defer in.mu.Unlock()
	events := in.events
	for i, e := range events {
		if e.Kind == model.StepText {
			events[i].Text = string(in.text[streamOf{e.Position, e.Step}])
		}
	}
	in.events = nil
	return events
}
