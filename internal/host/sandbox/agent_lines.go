package sandbox

import (
	"bytes"
	"os"
	"path"
	"slices"
	"sync"

	"agentschool/internal/host/secret"
)

// watchers get a job's two streams as they are written.
type watchers struct{ stdout, stderr func([]byte) }

// lines passes on an agent's output in whole lines, with its API keys hidden.
type lines struct {
	mu      sync.Mutex
	pending [2][]byte
	keys    secret.Keys
	pass    func(string)
}

// keys returns the secrets that the agent is given, and those now in its login and settings files.
func (a Agent) keys() secret.Keys {
	keys := secret.Keys{}
	keys.AddEnv(a.Env)
	keys.AddArgs(a.Argv)
	for _, name := range slices.Concat(a.Login, a.Read) {
		if info, err := os.Stat(a.Source(name)); err == nil && info.Mode().IsRegular() && info.Size() < 1<<16 && path.Ext(name) != ".md" {
			content, _ := os.ReadFile(a.Source(name)) // if we cannot read it, neither can the agent
			keys.AddFile(content)
		}
	}
	for name := range a.LoginFields {
		keys.AddFile(a.loginFields(name))
	}
	return keys
}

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

// flush sends any unfinished lines. Call it once both streams have ended.
func (l *lines) flush() {
	for _, rest := range l.pending {
		l.send(rest)
	}
}

func (l *lines) send(text []byte) {
	if l.pass != nil && len(text) > 0 {
		l.pass(l.keys.Hide(string(text)))
	}
}
