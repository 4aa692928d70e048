package llm

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

// apiError is one failed request, as the server reported it. It may contain an API key, so it must pass
// through explain before it leaves the package.
type apiError struct {
	status     int // 0 if the connection broke, or an error in a stream had no status
	message    string
	labels     string // the error's type, code and parameter
	retryAfter time.Duration
}

func (f *apiError) Error() string { return f.message }

// errorBody covers the known error formats: the error may be the whole body, a string field or an object field.
type errorBody struct {
	Error   json.RawMessage
	Message string
	Type    string
	Code    any
	Param   any
	Detail  json.RawMessage
	Details json.RawMessage
}

func parseAPIError(status int, body []byte) *apiError {
	f := &apiError{status: status, message: string(body)}
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 { // Gemini
		body = list[0]
	}
	var e errorBody
	if json.Unmarshal(body, &e) != nil {
		return f
	}
	if inner := e.Error; json.Unmarshal(inner, &e.Message) != nil {
		_ = json.Unmarshal(inner, &e) // with any other format, the whole body is the message
	}
	f.message = cmp.Or(e.Message, string(e.Detail), f.message)
	code, _ := e.Code.(string)
	param, _ := e.Param.(string)
	f.labels = strings.Join([]string{e.Type, code, param, string(e.Details)}, " ")
	if status == 0 {
		number, _ := e.Code.(float64)
		f.status = cmp.Or(statusOfType[e.Type], int(number))
	}
	if f.mentions("unexpected endpoint") { // LM Studio sends this with HTTP 200
		f.status = http.StatusNotFound
	}
	return f
}

// statusOfType gives a status to an error that arrives after HTTP 200.
var statusOfType = map[string]int{
	"invalid_request_error": http.StatusBadRequest,
	"authentication_error":  http.StatusUnauthorized,
	"not_found_error":       http.StatusNotFound,
}

// errorIn returns the error inside a successful response or one of its events, if any.
func errorIn(event []byte) error {
	var e struct {
		Error  any
		Object string
	}
	if json.Unmarshal(event, &e) == nil && (e.Error != nil && e.Error != "" || e.Object == "error") {
		return parseAPIError(0, event)
	}
	return nil
}

func (f *apiError) mentions(phrases ...string) bool {
	text := strings.ToLower(f.message + " " + f.labels)
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(text, p) })
}

func (f *apiError) overflow() bool {
	return f.status == http.StatusRequestEntityTooLarge || f.status != http.StatusTooManyRequests && f.mentions(
		"exceed_context_size_error", "context_length_exceeded", "context length", "context window",
		"context size", "prompt is too long", "prompt too long", "context limit", "maximum model length")
}

// capTooHigh recognises a cap above the model's own limit, or one that vLLM counts against the context window.
func (f *apiError) capTooHigh() bool {
	return f.mentions("max_tokens", "max_completion_tokens", "max_output_tokens", "in the completion", "output tokens") &&
		f.mentions("too large", "maximum", "at most", "less than", "range", "exceed")
}

// outOfTokens recognises OpenAI's refusal to send a reply whose reasoning used the whole cap.
func (f *apiError) outOfTokens() bool { return f.mentions("could not finish the message") }

func (f *apiError) wantsResponses() bool { return f.mentions("v1/responses", "responses api") }

// refusesTools recognises a model or a server that has no tool calls, or could not parse the one that it made.
func (f *apiError) refusesTools() bool {
	refused := f.status == 0 || f.status == http.StatusNotFound || slices.Contains(refusals, f.status)
	return refused && !f.overflow() && f.mentions("tool", "function call")
}

func (f *apiError) billing() bool {
	return f.status == http.StatusPaymentRequired || f.mentions(
		"insufficient_quota", "enforced_spend_limit_reached", "billing_error", "credit balance", "api usage limits")
}

func (f *apiError) unknownModel() bool {
	return f.mentions("model_not_found", "not a valid model", "invalid model", "does not support chat") ||
		f.mentions("model") && f.mentions("not found", "not_found", "does not exist")
}

func (f *apiError) cannotLoad() bool {
	return f.mentions("requires more system memory", "unable to load model", "failed to load model", "error loading model")
}

func (f *apiError) transient() bool {
	if f.overflow() || f.billing() || f.unknownModel() || f.cannotLoad() {
		return false
	}
	return f.status == 0 || f.status == http.StatusRequestTimeout || f.status == http.StatusTooManyRequests || f.status >= 500
}
