package llm

import (
	"cmp"
	"encoding/json"

	"agentschool/model"
)

// Fill is the text before and after a gap in a file.
type Fill struct{ Prefix, Suffix string }

// llamaFill is llama-server's /infill.
type llamaFill struct{}

func (llamaFill) request(e Endpoint, r Request) (string, fields) {
	body := sampling(e, r)
	body["model"], body["input_prefix"], body["input_suffix"] = e.Model, r.Fill.Prefix, r.Fill.Suffix
	body["stream"], body["n_predict"], body["n_cmpl"] = true, r.MaxTokens, max(r.choices, 1)
	return "/../infill", body
}

func (llamaFill) decode(event []byte, s *stream) error {
	var e struct {
		Index   int
		Content string
		Stop    bool
		Reason  string `json:"stop_type"`
		Input   *int   `json:"tokens_evaluated"`
		Output  *int   `json:"tokens_predicted"`
		Timings *llamaTimings
	}
	if err := json.Unmarshal(event, &e); err != nil {
		return garbled(err)
	}
	d := s.draft(e.Index)
	s.add(d, e.Content, "")
	s.usage.InputTokens = cmp.Or(e.Input, s.usage.InputTokens)
	if e.Stop {
		e.Timings.addTo(s)
		s.usage = s.usage.Add(model.Usage{OutputTokens: e.Output})
		s.finish(d, e.Reason == "limit")
		s.closed = s.finished() && len(s.drafts) >= s.req.choices
	}
	return nil
}

// ollamaFill is Ollama's /api/generate with a suffix.
type ollamaFill struct{ ollama }

func (ollamaFill) request(e Endpoint, r Request) (string, fields) {
	body := ollamaBody(e, r)
	// With no prompt Ollama only loads the model, and with no suffix it chats.
	body["prompt"], body["suffix"] = cmp.Or(r.Fill.Prefix, "\n"), cmp.Or(r.Fill.Suffix, "\n")
	return "/api/generate", body
}
