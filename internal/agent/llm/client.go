// Package llm is the client for chat models: Ollama, OpenAI-compatible servers, OpenRouter and Anthropic.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"

	"agentschool/internal/config"
	"agentschool/model"
)

// Model answers a prompt. A *Client is one, and so is a coding agent.
type Model interface {
	Chat(ctx context.Context, req Request, onText func(string)) (Reply, error)
}

// Sampler is a Model behind a model server's API, which can do more than answer.
type Sampler interface {
	Model
	Sample(ctx context.Context, req Request, n int, each func(Reply) (more bool)) (model.Usage, error)
	Traits(ctx context.Context) Traits
}

// Message is one turn of a conversation.
type Message = model.Turn

// Request is one call to a model.
type Request struct {
	System   string
	Messages []Message
	// Fill, if set, asks for the text between two pieces of a file, in place of a reply to Messages.
	Fill *Fill
	// Tools are offered through the provider's API. With NoCalls, the model is to answer without calling one.
	Tools   []Tool
	NoCalls bool
	// MaxTokens caps the answer; 0 means the default. Hidden reasoning gets room on top of it.
	MaxTokens int
	Schema    json.RawMessage // asks for JSON of this shape; servers may ignore it, so check the reply
	// Stop ends the answer before the first of these texts.
	Stop []string
	// Temperature and Seed override the endpoint's.
	Temperature *float64
	Seed        *int

	choices int  // how many replies to ask for at once; 0 means one
	reasons bool // the model is known to reason
}

// Tool describes a function that a model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"` // a JSON schema
}

// Reply is a model's answer.
type Reply struct {
	Text      string // without reasoning
	Calls     []model.ToolCall
	Reasoning string // for Message.Reasoning, if the conversation goes on
	Model     string // as the server names it
	Truncated bool   // cut off by a limit; Text is empty if reasoning used it all
	Usage     model.Usage
	reasoned  bool
}

// Info is what a server reports about a model. Unreported fields are zero.
type Info struct {
	Model        string // as the server names it
	Architecture string
	Digest       string // changes when the model's weights change
}

// Client calls one model. It is safe for concurrent use.
type Client struct {
	endpoint Endpoint
	dialect  dialect
	pool     *Pool
	queue    *queue
	known    *known
}

// protocol is one way to ask for text, and to read the stream that answers.
type protocol interface {
	request(Endpoint, Request) (path string, body fields)
	decode(event []byte, into *stream) error
}

// dialect is what differs between providers.
type dialect interface {
	protocol
	check(context.Context, *Client) (Info, error)
	traits(context.Context, *Client) Traits
}

const (
	// bytesPerToken is a high estimate, so a prompt that is too long by this measure is too long for nearly any tokenizer.
	bytesPerToken = 4
	checkTimeout  = time.Minute
)

// Chat sends the request and waits for the whole reply. onText, which may be nil, receives the text as it
// streams, for display only. After a retry, it receives a blank line and then the new reply from the start.
func (c *Client) Chat(ctx context.Context, req Request, onText func(string)) (Reply, error) {
	if c.endpoint.MaxTokens > 0 {
		req.MaxTokens = c.endpoint.MaxTokens
	}
	return c.chat(ctx, req, onText)
}

func (c *Client) chat(ctx context.Context, req Request, onText func(string)) (Reply, error) {
	if err := c.admit(ctx, req); err != nil {
		return Reply{}, err
	}
	defer c.queue.leave()
	capped := c.withCap(req)
	first, err := c.converse(ctx, capped, onText, nil)
	roomy := c.withCap(req) // larger, if this reply has shown that the model reasons
	if err != nil || !first.Truncated || !first.reasoned || roomy.MaxTokens <= capped.MaxTokens {
		return first, err
	}
	if onText != nil {
		onText("\n\n")
	}
	second, err := c.converse(ctx, roomy, onText, nil)
	second.Usage = first.Usage.Add(second.Usage)
	return second, err
}

// admit checks that a request can be sent, and waits for its turn. Unless it fails, the caller must leave the queue.
func (c *Client) admit(ctx context.Context, req Request) error {
	if err := validate(c.endpoint); err != nil {
		return err
	}
	// Old Ollama versions and some compatible servers silently truncate a prompt that does not fit.
	if window := c.endpoint.ContextWindow(); window > 0 && req.size() > window*bytesPerToken {
		return failf(ErrOverflow, "a prompt of %d bytes does not fit the %d-token window of %s; send fewer files or raise window", req.size(), window, c.endpoint.Model)
	}
	if req.Fill != nil && !c.Traits(ctx).Fills {
		return failf(errors.ErrUnsupported, "%s cannot fill in the middle of a file; ask it in a chat", c.endpoint.Model)
	}
	if req.Tools != nil && !c.Traits(ctx).CallsTools {
		return c.noTools()
	}
	return c.queue.enter(ctx, concurrency(c.endpoint))
}

// converse makes a request, with retries, and returns its first reply. onReply, which may be nil, gets each of
// the request's replies as it ends.
func (c *Client) converse(ctx context.Context, req Request, onText func(string), onReply func(Reply)) (Reply, error) {
	api := c.protocol(req)
	path, body := api.request(c.endpoint, req)
	var spent model.Usage
	var s *stream
	err := c.retry(ctx, func() error {
		for {
			if s != nil && s.draft(0).text.Len() > 0 && onText != nil {
				onText("\n\n")
			}
			s = &stream{req: req, model: c.endpoint.Model, onText: onText, onReply: onReply}
			err := c.read(ctx, api, path, body, s)
			spent = spent.Add(c.priced(s))
			c.known.learn(s)
			switch f, refused := errors.AsType[*apiError](err); {
			case ctx.Err() != nil:
				return err
			case refused && f.outOfTokens():
				s.draft(0).reasoned, s.draft(0).truncated = true, true
				c.known.learn(s)
				return nil
			case refused && f.wantsResponses() && api == (openAI{}):
				c.known.update(func(k *facts) { k.responses = true })
				api = responses{}
				path, body = api.request(c.endpoint, req)
			case body.adapt(s, err):
			case refused && req.Tools != nil && f.refusesTools():
				c.known.update(func(k *facts) { k.CallsTools = false })
				return c.noTools()
			default:
				return err
			}
		}
	})
	if err != nil {
		return Reply{Usage: spent}, err
	}
	reply := s.reply(s.draft(0))
	reply.Usage = spent
	return reply, nil
}

// protocol chooses the API for a request. OpenAI's newer models call tools only through Responses, which
// cannot give several replies at once.
func (c *Client) protocol(req Request) protocol {
	switch e := c.endpoint; {
	case req.Fill != nil && e.Provider == "ollama":
		return ollamaFill{}
	case req.Fill != nil:
		return llamaFill{}
	case e.Provider == "openai" && (e.Hosted() && req.choices <= 1 || c.known.get().responses):
		return responses{}
	}
	return c.dialect
}

// Check confirms that the server answers, accepts the key and has the model. It generates one token only if
// the server offers no other way to check.
func (c *Client) Check(ctx context.Context) (Info, error) {
	if err := validate(c.endpoint); err != nil {
		return Info{}, err
	}
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	info, err := c.dialect.check(limited, c)
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		return Info{}, setupf("%s was not ready within %s; look at its log, or try again once it is idle", c.endpoint.URL(), checkTimeout)
	}
	return info, err
}

func (r Request) size() int {
	n := len(r.System)
	if r.Fill != nil {
		n += len(r.Fill.Prefix) + len(r.Fill.Suffix)
	}
	for _, t := range r.Tools {
		n += len(t.Description) + len(t.Parameters)
	}
	for _, m := range r.turns() {
		n += len(m.Text)
		for _, call := range m.Calls {
			n += len(call.Arguments) + len(call.Result)
		}
	}
	return n
}

// Endpoint names a model and where it is served.
type Endpoint = config.Endpoint

var dialects = map[string]dialect{"ollama": ollama{}, "openai": openAI{}, "openrouter": openRouter{}, "anthropic": anthropic{}}

var variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)

func validate(e Endpoint) error {
	if _, err := config.ParseModel(e.Provider + "/" + e.Model); err != nil {
		return setupf("%v", err)
	}
	switch {
	case e.Base() == nil:
		return setupf("the address for %s/%s is malformed; set %s to one like http://127.0.0.1:8000", e.Provider, e.Model, e.AddressSetting())
	case e.APIKeyEnv != "" && e.Key() == "" && !variableName.MatchString(e.APIKeyEnv):
		// Do not quote the value: the user may have put the key itself there.
		return setupf("api_key_env names no variable that is set; export the key as, say, MY_KEY and write that name")
	case e.Key() == "" && (e.APIKeyEnv != "" || e.Hosted() && e.KeyEnv() != ""):
		return setupf("%s/%s needs a key; export %s", e.Provider, e.Model, e.KeyEnv())
	case strings.ContainsAny(e.Key(), "\r\n"):
		return setupf("%s holds more than one line; export the key alone", e.KeyEnv())
	}
	return nil
}
