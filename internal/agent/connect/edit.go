package connect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// Edit is a change to one settings file.
type Edit struct {
	Path string `json:"path"`
	// Entries describes what is added, brought up to date or removed.
	Entries []string `json:"entries"`

	before, after string
	existed, drop bool
}

// origin is what a settings file lacked before our entries were added. It holds none of the user's settings.
type origin struct {
	Missing bool `json:"missing,omitempty"`
	// Space is the text of a file that held nothing else.
	Space  *string `json:"space,omitempty"`
	Blanks blanks  `json:"blanks,omitempty"`
}

// Install adds our entries to the agent's settings, or brings them up to date. With dry it only says what would change.
func (c Connection) Install(dry bool) ([]Edit, error) {
	origins := c.origins()
	edits, err := c.plan(entry.put, origins)
	if err != nil || dry || len(edits) == 0 {
		return edits, err
	}
	for _, e := range edits {
		if o := origins[e.Path]; strings.Trim(e.before, bom+" \t\r\n") == "" {
			o.Missing, o.Space = !e.existed, &e.before
		}
	}
	receipt, err := json.Marshal(origins)
	if err == nil {
		err = writeFile(c.Receipt, string(receipt))
	}
	if err != nil {
		return nil, err
	}
	return edits, apply(edits)
}

// Remove takes our entries out of the agent's settings. With dry it only says what would change.
func (c Connection) Remove(dry bool) ([]Edit, error) {
	origins := c.origins()
	edits, err := c.plan(entry.take, origins)
	if err != nil || dry {
		return edits, err
	}
	for i, e := range edits {
		if o := origins[e.Path]; o.Space != nil && strings.Trim(e.after, bom+"{} \t\r\n") == "" {
			edits[i].after, edits[i].drop = *o.Space, o.Missing
		}
	}
	if err := apply(edits); err != nil {
		return nil, err
	}
	_ = os.Remove(c.Receipt) // there may be none
	return edits, nil
}

// origins reads the receipt, by path. Without one, Remove drops the objects and arrays that it leaves empty.
func (c Connection) origins() map[string]*origin {
	origins := map[string]*origin{}
	if data, err := os.ReadFile(c.Receipt); err != nil || json.Unmarshal(data, &origins) != nil || origins == nil {
		return map[string]*origin{}
	}
	return origins
}

// plan works out every edit before any is made, so that one bad file changes nothing.
func (c Connection) plan(change func(e entry, name, text string, was blanks) (string, error), origins map[string]*origin) ([]Edit, error) {
	files, err := c.files()
	if err != nil {
		return nil, err
	}
	edits := []Edit{}
	for _, file := range files {
		data, err := file.read()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		e := Edit{Path: file.path, before: string(data), after: string(data), existed: err == nil}
		if origins[file.path] == nil {
			origins[file.path] = &origin{}
		}
		o := origins[file.path]
		if o.Blanks == nil {
			o.Blanks = blanks{}
		}
		for _, ours := range file.entries {
			text, err := change(ours, file.path, e.after, o.Blanks)
			if err != nil {
				return nil, err
			}
			if text != e.after {
				e.after, e.Entries = text, append(e.Entries, ours.String())
			}
		}
		if len(e.Entries) > 0 {
			edits = append(edits, e)
		}
	}
	return edits, nil
}

// apply makes all edits or none.
func apply(edits []Edit) error {
	for i, e := range edits {
		err := set(e.Path, e.after, !e.drop)
		if err == nil {
			continue
		}
		for _, made := range edits[:i] {
			err = errors.Join(err, set(made.Path, made.before, made.existed))
		}
		return fmt.Errorf("cannot write %s, so nothing was changed; make it writable: %w", e.Path, err)
	}
	return nil
}

// set writes or deletes a file. It follows links, as in a folder of dotfiles, and leaves them in place.
func set(path, text string, exists bool) error {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	if !exists {
		return os.Remove(path)
	}
	return writeFile(path, text)
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(text), 0o600, renameio.WithExistingPermissions(), renameio.WithTempDir(filepath.Dir(path)))
}
