package config

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
)

// Endpoint names a model and where it is served. Zero values take the provider's defaults.
type Endpoint struct {
	Provider    string // ollama, openai, openrouter or anthropic
	Model       string
	BaseURL     string
	APIKeyEnv   string // the variable that holds the key, never the key itself
	Window      int    // context window in tokens
	Temperature *float64
	Seed        *int
	Concurrency int // the most concurrent requests to this server
	MaxTokens   int // the user's cap on a reply, reasoning included
	Price       *Price
}

type provider struct {
	url, urlEnv, keyEnv string
}

var providers = map[string]provider{
	"ollama":     {"http://127.0.0.1:" + ollamaPort, "OLLAMA_HOST", ""},
	"openai":     {"https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"},
	"openrouter": {"https://openrouter.ai/api/v1", "", "OPENROUTER_API_KEY"},
	"anthropic":  {"https://api.anthropic.com", "", "ANTHROPIC_API_KEY"},
}

const (
	ollamaPort   = "11434"
	ollamaWindow = 8192
)

// ParseModel reads PROVIDER/MODEL, split at the first slash.
func ParseModel(s string) (Endpoint, error) {
	name, id, _ := strings.Cut(strings.TrimSpace(s), "/")
	if _, ok := providers[name]; !ok || id == "" {
		return Endpoint{}, fmt.Errorf("%q is not a model; write PROVIDER/MODEL, where PROVIDER is ollama, openai, openrouter or anthropic", s)
	}
	return Endpoint{Provider: name, Model: id}, nil
}

// URL is the server's base address without credentials, or "" if it is malformed.
func (e Endpoint) URL() string {
	u := e.Base()
	if u == nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// Remote reports whether prompts leave this machine. Ollama forwards its cloud models' prompts.
func (e Endpoint) Remote() bool {
	u := e.Base()
	name := strings.ToLower(e.Model)
	return u == nil || !Loopback(u.Hostname()) || strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}

// ContextWindow is the window in tokens that prompts must fit, or 0 when only the server knows.
func (e Endpoint) ContextWindow() int {
	if e.Provider == "ollama" {
		return cmp.Or(e.Window, ollamaWindow)
	}
	return e.Window
}

// KeyEnv names the environment variable that holds the API key, or "" if no key is sent. A provider's default
// Key is sent only to the address that the provider would use without BaseURL.
func (e Endpoint) KeyEnv() string {
	if e.APIKeyEnv != "" {
		return e.APIKeyEnv
	}
	if e.URL() == (Endpoint{Provider: e.Provider}).URL() {
		return providers[e.Provider].keyEnv
	}
	return ""
}

// Key is the API key to send, or "".
func (e Endpoint) Key() string { return strings.TrimSpace(os.Getenv(e.KeyEnv())) }

// Hosted reports whether this is a provider's own public service.
func (e Endpoint) Hosted() bool {
	return e.Provider != "ollama" && e.URL() == providers[e.Provider].url
}

// AddressSetting names what the user edits to change the address.
func (e Endpoint) AddressSetting() string {
	if env := providers[e.Provider].urlEnv; e.BaseURL == "" && env != "" {
		return env
	}
	return "base_url"
}

// Base is the address with any credentials, or nil if it is malformed.
func (e Endpoint) Base() *url.URL {
	raw := strings.Trim(cmp.Or(e.BaseURL, os.Getenv(providers[e.Provider].urlEnv)), " \t\r\n\"'")
	raw = cmp.Or(raw, providers[e.Provider].url)
	if e.Provider == "ollama" && !strings.Contains(raw, "://") {
		raw = ollamaAddress(raw)
	}
	u, err := url.Parse(raw)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	// A server can listen on 0.0.0.0, but not every system lets a client dial that address.
	if host := u.Hostname(); host == "" || net.ParseIP(host).IsUnspecified() {
		u.Host = strings.TrimSuffix("127.0.0.1:"+u.Port(), ":")
	}
	u.Path = strings.TrimRight(u.Path, "/")
	if e.Provider == "ollama" || e.Provider == "anthropic" {
		u.Path = strings.TrimSuffix(u.Path, "/v1")
	}
	return u
}

// ollamaAddress completes an address that has no scheme, as Ollama does: plain HTTP on Ollama's default port.
func ollamaAddress(s string) string {
	host, path, _ := strings.Cut(s, "/")
	if host == "ollama.com" {
		return "https://" + s
	}
	if _, _, err := net.SplitHostPort(host); err != nil {
		host = net.JoinHostPort(strings.Trim(host, "[]"), ollamaPort)
	}
	return fmt.Sprintf("http://%s/%s", host, path)
}

// Loopback reports whether a host name is this machine.
func Loopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
