package tui

import (
	"slices"
	"strings"
	"sync"

	"agentschool/model"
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
		e.Output = slim(*e.Output)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if first = len(in.events) == 0; first {
		in.text = map[streamOf][]byte{}
	}
	if e.Kind == model.StepText {
		key := streamOf{e.Position, e.Step}
		earlier, listed := in.text[key]
		if in.text[key], e.Text = appendTail(earlier, e.Text), ""; listed {
			return first
		}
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

// appendTail keeps at least the last longestStream bytes, and moves them only now and then.
func appendTail(tail []byte, text string) []byte {
	if tail = append(tail, text[max(len(text)-longestStream, 0):]...); len(tail) > 2*longestStream {
		return slices.Delete(tail, 0, len(tail)-longestStream)
	}
	return tail
}

// slim copies an output without the bulk that is never drawn.
func slim(o model.Output) *model.Output {
	if o.Work != nil {
		w := *o.Work
		w.Files, w.Prompt = nil, ""
		w.Diff, w.Reply, w.Summary = strings.Clone(clip(w.Diff)), strings.Clone(clipTo(w.Reply, longestStream)), strings.Clone(clipTo(w.Summary, longestStream))
		o.Work = &w
	}
	if o.Review != nil {
		o.Review = new(*o.Review)
		o.Review.Reply = ""
	}
	return &o
}
