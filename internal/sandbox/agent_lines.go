package sandbox

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// watchers get a job's two streams as they are written.
type watchers struct{ stdout, stderr func([]byte) }

var secretName = regexp.MustCompile(`(?i)key|token|secret|passw`)

// shortestSecret keeps a stand-in key, such as "none", from being struck out of ordinary text.
const shortestSecret = 8

// lines passes on an agent's output by whole lines, without the keys that it was given.
type lines struct {
	mu      sync.Mutex
	pending [2][]byte
	secrets *strings.Replacer
	pass    func(string)
}

func newLines(env []string, pass func(string)) *lines {
	var pairs []string
	for name, value := range settings(env) {
		if secretName.MatchString(name) && len(value) >= shortestSecret {
			pairs = append(pairs, value, "$"+name)
		}
	}
	return &lines{secrets: strings.NewReplacer(pairs...), pass: pass}
}

func (l *lines) redact(text []byte) []byte { return []byte(l.secrets.Replace(string(text))) }

func (l *lines) watchers() watchers {
	return watchers{func(p []byte) { l.add(0, p) }, func(p []byte) { l.add(1, p) }}
}

func (l *lines) add(stream int, p []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	end := bytes.LastIndexByte(p, '\n') + 1
	if end > 0 {
		l.send(append(l.pending[stream], p[:end]...))
		l.pending[stream] = nil
	}
	l.pending[stream] = append(l.pending[stream], p[end:]...)
}

// flush is for when both streams have ended.
func (l *lines) flush() {
	for _, rest := range l.pending {
		l.send(rest)
	}
}

func (l *lines) send(text []byte) {
	if l.pass != nil && len(text) > 0 {
		l.pass(l.secrets.Replace(string(text)))
	}
}
