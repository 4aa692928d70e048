package llm

import (
	"cmp"

	"agentschool/model"
)

const (
	// The default cap is a quarter of the window, if known, but always enough for a small file. A small model
	// that loops would otherwise go on until its window is full.
	unknownWindowTokens = 4096
	minReplyTokens      = 1024
	// reasoningTokens is the room for hidden reasoning, which counts against the cap. OpenAI advises this much.
	reasoningTokens = 25_000
	// maxRoomyTokens is a cap that nearly all hosted models accept.
	maxRoomyTokens = 32_000
	// maxItems limits the tool calls and blocks of reasoning in one reply.
	maxItems = 512
)

// withCap sets the cap to send: the answer's, plus room for reasoning once the model is known to reason. A hosted
// model has the room from the start, since it is paid for by the token and most of them reason.
func (c *Client) withCap(req Request) Request {
	e, known := c.endpoint, c.known.get()
	window := e.ContextWindow()
	switch {
	case req.MaxTokens > 0:
	case window == 0 || req.Schema != nil: // a model constrained by a schema can write whitespace for ever
		req.MaxTokens = unknownWindowTokens
	default:
		req.MaxTokens = min(max(window/4, minReplyTokens), maxRoomyTokens)
	}
	req.reasons = known.Reasons && req.Fill == nil
	if req.reasons || e.Hosted() {
		roomy := min(req.MaxTokens+reasoningTokens, maxRoomyTokens)
		if window = cmp.Or(window, known.Window); window > 0 {
			roomy = min(roomy, window-req.size()/bytesPerToken)
		}
		req.MaxTokens = max(req.MaxTokens, cmp.Or(e.MaxTokens, roomy))
	}
	if e.MaxTokens > 0 {
		req.MaxTokens = min(req.MaxTokens, e.MaxTokens)
	}
	return req
}

// maxReplyBytes limits a reply whatever the server does with the cap. A reply that keeps to its cap stays well below.
func maxReplyBytes(req Request) int { return max(256<<10, req.MaxTokens*4*bytesPerToken) }

// Anthropic charges these shares of the input price for tokens that are read from its cache and written to it.
const cacheReadShare, cacheWriteShare = 0.1, 1.25

// priced returns a stream's usage, with the cost if the server gave none and the price is known.
func (c *Client) priced(s *stream) model.Usage {
	u, price := s.usage, c.endpoint.Price
	if s.onReply != nil && !s.closed && s.pieces > 0 {
		// Servers count at the end, so a stream that was left early has only our own count.
		u.InputTokens = cmp.Or(u.InputTokens, new(s.req.size()/bytesPerToken))
		u.OutputTokens = new(max(*cmp.Or(u.OutputTokens, new(0)), s.pieces))
	}
	if price == nil || u.CostUSD != nil || u.InputTokens == nil || u.OutputTokens == nil {
		return u
	}
	input := float64(*u.InputTokens)
	if c.endpoint.Provider == "anthropic" {
		input += float64(s.cacheRead)*(cacheReadShare-1) + float64(s.cacheWrite)*(cacheWriteShare-1)
	}
	u.CostUSD = new((input*price.Input + float64(*u.OutputTokens)*price.Output) / 1e6)
	return u
}
