package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/google/renameio/v2"

	"agentschool/internal/host/sandbox/internal/child"
)

const settingsFile = ".settings"

// withSettings starts a command with the environment variables in settingsFile. Ordinary jobs get theirs on the command
// line, but an agent's include API keys, which any user of the machine could read there. The first argument
// is the file to read as standard input.
var withSettings = []string{"/bin/sh", "-c", `. "$0" && : >"$0" && exec <"$1" && shift && exec "$@"`, child.Home + "/" + settingsFile}

// settings resolves an Agent's Env entries to their values, skipping variables that have none.
func settings(env []string) map[string]string {
	values := map[string]string{}
	for _, entry := range env {
		name, value, given := strings.Cut(entry, "=")
		if !given {
			value, given = os.LookupEnv(name)
		}
		if given {
			values[name] = value
		}
	}
	return values
}

// ExpandHome turns a leading "~/" into the user's home folder.
func ExpandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	return name
}

// underHome returns a path relative to the user's home folder, if it is inside that folder.
func underHome(name string) (string, bool) {
	rest, err := filepath.Rel(os.Getenv("HOME"), ExpandHome(name))
	return rest, err == nil && rest != "." && filepath.IsLocal(rest)
}

// home is an agent's temporary home folder. It gets copies of single files from the user's home, never their parent
// folders. Those hold the agent's earlier conversations, and settings whose hooks would later run outside the sandbox.
type home struct {
	agent Agent
	root  *os.Root
	login map[string][]byte // each login file's content at the last sync
}

func openHome(folder string, a Agent, prompt string) (*home, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	h := &home{a, root, map[string][]byte{}}
	var script strings.Builder
	for name, value := range settings(a.Env) {
		fmt.Fprintf(&script, "export %s\n", "'"+strings.ReplaceAll(name+"="+value, "'", `'\''`)+"'")
	}
	err = errors.Join(h.put(settingsFile, []byte(script.String())), h.put(path.Base(PromptFile), []byte(prompt)))
	for _, name := range a.Read {
		if rest, ok := underHome(name); ok {
			err = errors.Join(err, h.show(rest))
		}
	}
	for name := range a.LoginFields {
		if rest, ok := underHome(name); ok && a.loginFields(name) != nil && !slices.Contains(a.Read, name) {
			err = errors.Join(err, h.put(rest, a.loginFields(name)))
		}
	}
	for _, name := range a.Login {
		rest, ok := underHome(name)
		if info, statErr := os.Stat(a.Source(name)); !ok || statErr == nil && info.IsDir() {
			err = errors.Join(err, fmt.Errorf("its login %s is not a file in your home folder; name each file, and put folders under `read`", name))
		} else if statErr == nil {
			h.login[rest] = nil
		}
	}
	if err = errors.Join(err, h.syncLogin()); err != nil {
		root.Close()
		return nil, err
	}
	return h, nil
}

func (h *home) put(name string, data []byte) error {
	partial := name + ".school"
	_ = h.root.Remove(partial) // the agent may have left a pipe there
	return errors.Join(h.root.MkdirAll(path.Dir(name), 0o700), h.root.WriteFile(partial, data, 0o600), h.root.Rename(partial, name))
}

// show puts a file or folder from the user's home at the same place in the agent's home.
func (h *home) show(name string) error {
	theirs := h.agent.Source("~/" + name)
	data, err := os.ReadFile(theirs)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, syscall.EISDIR):
		return errors.Join(h.root.MkdirAll(path.Dir(name), 0o700), h.root.Symlink(theirs, name))
	case err != nil:
		return err
	}
	return h.put(name, data)
}

// keepLogin syncs login files in both directions until stop is called. Renewing a token revokes the old one, so the
// user and other jobs need the new one.
func (h *home) keepLogin() (stop func() error) {
	ended := make(chan struct{})
	var polling sync.WaitGroup
	polling.Go(func() { poll(ended, func() { _ = h.syncLogin() }) }) // the final sync reports any lasting error
	return func() error {
		close(ended)
		polling.Wait()
		return errors.Join(h.syncLogin(), h.root.Close())
	}
}

func (h *home) syncLogin() (failed error) {
	for name, last := range h.login {
		file, err := filepath.EvalSymlinks(h.agent.Source("~/" + name))
		if err != nil {
			continue // the user has logged out
		}
		users, err := os.ReadFile(file)
		agents, _ := readPlain(h.root, name)
		switch {
		case err != nil:
		case !bytes.Equal(users, last):
			h.login[name], err = users, h.put(name, users)
		// An empty file, or one that has stopped being valid JSON, is still being written.
		case !bytes.Equal(agents, last) && len(agents) > 0 && (json.Valid(agents) || !json.Valid(last)):
			if err = renameio.WriteFile(file, agents, 0o600); err == nil {
				h.login[name] = agents
			}
		}
		if err != nil {
			failed = fmt.Errorf("cannot keep the login in ~/%s: %w", name, err)
		}
	}
	return failed
}

// readPlain reads at most maxOutput+1 bytes of a file, and does not block if the file is a pipe.
func readPlain(root *os.Root, name string) ([]byte, error) {
	f, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrInvalid
	}
	return io.ReadAll(io.LimitReader(f, maxOutput+1))
}
