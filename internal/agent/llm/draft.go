package llm

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"agentschool/model"
)

// stream is what has been read of one response.
type stream struct {
	req     Request
	onText  func(string)
	onReply func(Reply)

	drafts []*draft // by the server's index
	model  string
	pieces int  // chunks received, which are nearly always single tokens
	size   int  // bytes in them
	closed bool // nothing more will come, not even usage

	usage                 model.Usage
	cacheRead, cacheWrite int  // among the input tokens
	reasoned              bool // the usage counts tokens of reasoning
	reading, writing      pace

	lastPiece string
	repeats   int
}

// draft is one reply in a stream.
type draft struct {
	text  strings.Builder
	calls []*draftCall
	// thinking and blocks become Reply.Reasoning.
	thinking strings.Builder
	blocks   []fields

	reasoned  bool // the server sent reasoning separately from the text
	truncated bool
	finished  bool // the server said that this reply is over
}

type draftCall struct {
	index     int
	id, name  string
	arguments strings.Builder
	signature json.RawMessage
}

func (s *stream) draft(index int) *draft {
	index = max(min(index, s.req.choices-1), 0)
	for len(s.drafts) <= index {
		s.drafts = append(s.drafts, &draft{})
	}
	return s.drafts[index]
}

func (s *stream) add(d *draft, text, reasoning string) {
	if text == "" && reasoning == "" {
		return
	}
	s.pieces, s.size = s.pieces+1, s.size+len(text)+len(reasoning)
	d.reasoned = d.reasoned || reasoning != ""
	d.text.WriteString(text)
	if text != "" && s.onText != nil {
		s.onText(text)
	}
}

// addCall adds a piece of a tool call. Some servers give every call the index 0, so a new id starts a new call.
func (s *stream) addCall(d *draft, index int, id, name, arguments string) *draftCall {
	s.pieces, s.size = s.pieces+1, s.size+len(id)+len(name)+len(arguments)+1
	call := &draftCall{index: index, id: id}
	for _, begun := range slices.Backward(d.calls) {
		if begun.index == index && (id == "" || id == begun.id) {
			call = begun
			break
		}
	}
	if !slices.Contains(d.calls, call) {
		d.calls = append(d.calls, call)
	}
	call.name = cmp.Or(call.name, name)
	call.arguments.WriteString(arguments)
	return call
}

func (s *stream) finish(d *draft, truncated bool) {
	if d.finished {
		return
	}
	d.finished, d.truncated = true, d.truncated || truncated
	if s.onReply != nil {
		s.onReply(s.reply(d))
	}
}

func (s *stream) close() {
	s.closed = true
	s.draft(0)
	for _, d := range s.drafts {
		s.finish(d, false)
	}
}

func (s *stream) finished() bool {
	return s.drafts != nil && !slices.ContainsFunc(s.drafts, func(d *draft) bool { return !d.finished })
}

// cutIfOversized ends a stream that holds far more than its cap allows, as from a server that ignores the cap.
func (s *stream) cutIfOversized() bool {
	if s.size <= maxReplyBytes(s.req)*max(s.req.choices, 1) && len(s.draft(0).calls)+len(s.draft(0).blocks) <= maxItems {
		return false
	}
	for _, d := range s.drafts {
		s.finish(d, true)
	}
	return true
}

func (s *stream) reply(d *draft) Reply {
	r := Reply{Text: d.text.String(), Model: s.model, Truncated: d.truncated}
	if !d.reasoned && s.req.Fill == nil {
		r.Text = WithoutReasoning(r.Text)
	}
	// A provider may hide reasoning altogether. It then shows only as a cap that was spent on nothing.
	r.reasoned = d.reasoned || s.reasoned || len(r.Text) < d.text.Len() || r.Truncated && r.Text == "" && d.calls == nil && s.req.MaxTokens > 1
	if limit := maxReplyBytes(s.req); len(r.Text) > limit {
		r.Text, r.Truncated = strings.ToValidUTF8(r.Text[:limit], ""), true
	}
	for _, stop := range s.req.Stop { // not every API takes them
		if before, _, ok := strings.Cut(r.Text, stop); ok && stop != "" {
			r.Text, r.Truncated = before, false
		}
	}
	kept := carried{Blocks: d.blocks, Signatures: map[string]json.RawMessage{}}
	for _, call := range d.calls {
		id := cmp.Or(call.id, rand.Text()[:9]) // Mistral's templates want nine letters or digits
		r.Calls = append(r.Calls, model.ToolCall{ID: id, Name: call.name, Arguments: cmp.Or(call.arguments.String(), "{}")})
		if kept.Text = d.thinking.String(); call.signature != nil {
			kept.Signatures[id] = call.signature
		}
	}
	if !r.Truncated { // a block that was cut off has no signature, and would be refused
		r.Reasoning = kept.String()
	}
	return r
}
