package llm

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"

	"agentschool/internal/config"
)

var (
	// ErrSetup marks an error that every other request would hit too: a dead server, a wrong or missing key,
	// an unknown model or an unpaid bill.
	ErrSetup = errors.New("the model is not set up")
	// ErrOverflow marks a prompt that is too long for the model.
	ErrOverflow = errors.New("the prompt is too long")
	// ErrNoTools marks a request with tools to a model that has no tool calls. Describe them in the prompt instead.
	ErrNoTools = errors.New("the model has no tool calls")
)

// failure is a one-line error that matches kind with errors.Is, but does not include kind's text.
type failure struct {
	kind error
	text string
}

func (f failure) Error() string { return f.text }
func (f failure) Unwrap() error { return f.kind }

func failf(kind error, format string, args ...any) error {
	return failure{kind, oneLine(fmt.Sprintf(format, args...))}
}

func setupf(format string, args ...any) error { return failf(ErrSetup, format, args...) }

// explain turns a server error into a message that says what happened and what to try next.
func (c *Client) explain(f *apiError, tries int) error {
	e := c.endpoint
	at, said := e.URL(), c.quote(f.message)
	if f.status != 0 {
		said = strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", f.status, said), ": ")
	}
	switch {
	case f.status == http.StatusUnauthorized || f.mentions("invalid_api_key", "api key not valid"):
		return keyRefused(e) // not quoted: servers echo parts of the key
	case f.billing():
		return setupf("%s wants payment (%s); add credit or raise the spending limit", at, said)
	case f.overflow():
		return failf(ErrOverflow, "the prompt is too long for %s (%s); send fewer files or use a larger window", e.Model, said)
	case f.cannotLoad():
		return setupf("%s cannot load %s (%s); choose a smaller model or window", at, e.Model, said)
	case f.mentions("data policy"):
		return setupf("OpenRouter has no provider of %s with zero data retention; choose another model", e.Model)
	case f.unknownModel():
		return noSuchModel(e)
	case f.status == http.StatusForbidden && !f.mentions("flagged", "moderation"):
		return setupf("%s denies access to %s (%s); check what the key may use", at, e.Model, said)
	case f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed || f.status/100 == 3:
		return setupf("%s does not serve %s/%s (%s); check the model's name and %s", at, e.Provider, e.Model, said, addressAdvice(e))
	case f.retryAfter > maxRetryAfter:
		return failf(nil, "%s is busy (%s); try again in %s", at, said, f.retryAfter.Round(time.Second))
	case f.transient():
		return failf(nil, "%s failed %d times (%s); try again later, or lower concurrency", at, tries, said)
	}
	return failf(nil, "%s refused the request (%s); check the settings of %s", at, said, e.Model)
}

func keyRefused(e Endpoint) error {
	switch {
	case e.KeyEnv() == "" && e.Provider == "ollama":
		return setupf("%s wants a sign-in; run `ollama signin`, or name a key's variable in api_key_env", e.URL())
	case e.KeyEnv() == "":
		return setupf("%s wants a key; name the variable that holds it in api_key_env", e.URL())
	case e.Key() == "":
		return setupf("%s wants a key; export %s", e.URL(), e.KeyEnv())
	}
	return setupf("%s refused the key in %s; export a valid one", e.URL(), e.KeyEnv())
}

func (c *Client) noTools() error {
	return failf(ErrNoTools, "%s has no tool calls; ask it in plain text", c.endpoint.Model)
}

func noSuchModel(e Endpoint) error {
	if e.Provider == "ollama" {
		return setupf("Ollama at %s has no chat model %s; run `ollama pull %[2]s`, or pick one from `ollama list`", e.URL(), e.Model)
	}
	return setupf("%s has no model %s; check the name against the server's list of models", e.URL(), e.Model)
}

func addressAdvice(e Endpoint) string {
	if e.Provider == "openai" && !strings.HasSuffix(e.URL(), "/v1") {
		return e.AddressSetting() + ", which usually ends in /v1"
	}
	return e.AddressSetting()
}

func (c *Client) unreachable(cause error) error {
	e := c.endpoint
	next := "start the server, or correct " + e.AddressSetting()
	if e.Hosted() {
		next = "check the network and HTTPS_PROXY"
	} else if e.Provider == "ollama" {
		next = "start it with `ollama serve`, or correct " + e.AddressSetting()
	}
	return setupf("cannot reach %s at %s (%s); %s", e.Provider, e.URL(), c.quote(cause.Error()), next)
}

// quote makes a server's message safe to show, by shortening it and hiding credentials.
func (c *Client) quote(text string) string {
	u := c.endpoint.Base()
	password, _ := u.User.Password()
	for _, secret := range []string{c.endpoint.Key(), password, u.RawQuery} {
		if len(secret) > 3 { // hiding a placeholder such as "x" would garble the text
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	text = config.EndpointKeys(c.endpoint).Hide(text) // also hides encoded forms, and other providers' keys
	const most = 240
	runes := []rune(oneLine(text))
	if len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return string(runes)
}

func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
