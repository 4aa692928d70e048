package repo

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agentschool/internal/host/secret"
	"agentschool/model"
)

// masker uses one salt for all trees, so that an unchanged file gives an unchanged snapshot.
func (t *Trees) masker(keys secret.Keys) (secret.Masker, error) {
	file := filepath.Join(t.dir, "salt")
	salt, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		if err = put(file, []byte(rand.Text()), 0o600); err == nil {
			salt, err = os.ReadFile(file) // another process may have written its salt first
		}
	}
	return secret.Masker{Salt: salt, Keys: keys}, err
}

// secretFilter keeps uncommitted secrets out of a tree, and records which files held them.
type secretFilter struct {
	masker   secret.Masker
	withheld *model.Withheld
	project  Project
	dir      string // the submodule's path from the repository's root
	// head waits for the last commit's blobs, by path.
	head func() map[string]string
}

func (t *Trees) newSecretFilter(ctx context.Context, p Project, keys secret.Keys) (secretFilter, error) {
	masker, err := t.masker(keys)
	return secretFilter{masker: masker, withheld: &model.Withheld{}}.within(ctx, p, ""), err
}

// within returns the filter for a repository that is checked out in dir.
func (s secretFilter) within(ctx context.Context, p Project, dir string) secretFilter {
	s.project, s.dir = p, path.Join(s.dir, dir)
	s.head = sync.OnceValue(func() map[string]string {
		lines, _ := p.list(ctx, "ls-tree", "-rz", "--full-tree", "HEAD") // with no commit, every file is checked
		blobs := make(map[string]string, len(lines))
		for _, line := range lines {
			head, name, _ := strings.Cut(line, "\t")
			blobs[name] = head[strings.LastIndexByte(head, ' ')+1:]
		}
		return blobs
	})
	go s.head()
	return s
}

// count is how many files have been left out or masked so far.
func (s secretFilter) count() int { return len(s.withheld.LeftOut) + len(s.withheld.Masked) }

// filter returns the part of a file that may be stored, or false if none may. blob is the hash of its content.
func (s secretFilter) filter(ctx context.Context, name, blob string, data []byte) ([]byte, bool) {
	if s.head()[name] == blob {
		return data, true
	}
	whole := secret.Credentials(name)
	var secrets []string
	if !whole {
		if secrets = s.masker.Secrets(name, data); len(secrets) == 0 {
			return data, true
		}
	}
	var committed []byte
	if s.head()[name] != "" {
		committed, _ = s.project.Git(ctx, "cat-file", "blob", s.head()[name]) // if this fails, committed secrets are withheld too
	}
	secrets = slices.DeleteFunc(secrets, func(value string) bool { return bytes.Contains(committed, []byte(value)) })
	switch {
	case !whole && len(secrets) == 0:
		return data, true
	case whole || secret.IsBinary(data):
		s.withheld.LeftOut = append(s.withheld.LeftOut, path.Join(s.dir, name))
		return committed, committed != nil
	}
	s.withheld.Masked = append(s.withheld.Masked, path.Join(s.dir, name))
	return []byte(s.masker.Mask(string(data), secrets)), true
}

// Mask withholds secrets from a change's files as Snapshot would, and records those files in the base tree.
func (t *Trees) Mask(ctx context.Context, p Project, base *model.Tree, change model.Files) error {
	s, err := t.newSecretFilter(ctx, p, nil)
	if err != nil {
		return err
	}
	s.withheld = &base.Withheld
	for _, name := range change.Paths() {
		file := change[name]
		if file.Deleted {
			continue
		}
		leftOut := len(base.LeftOut)
		file.Data, _ = s.filter(ctx, name, BlobHash(file.Data), file.Data)
		if change[name] = file; len(base.LeftOut) > leftOut {
			delete(change, name)
		}
	}
	return nil
}

// MaskText replaces secrets in a text by the placeholders that a snapshot gives them.
func (t *Trees) MaskText(text string, secrets []string) (string, error) {
	masker, err := t.masker(nil)
	return masker.Mask(text, secrets), err
}

// Unmask restores the secrets in files from their versions in the checkout. It also lists those secrets.
func (t *Trees) Unmask(checkout string, keys secret.Keys, files model.Files) (unmasked model.Files, secrets []string, err error) {
	unmasked = files.With(nil)
	for name, file := range files {
		if len(secret.Placeholders(file.Data)) == 0 {
			continue
		}
		masker, err := t.masker(keys)
		if err != nil {
			return nil, nil, err
		}
		original, _ := model.Workspace{Root: checkout}.Read(name) // a file that is gone has no secrets
		found := masker.Secrets(name, original.Data)
		file.Data = []byte(masker.Unmask(string(file.Data), found))
		unmasked[name], secrets = file, append(secrets, found...)
	}
	return unmasked, secrets, nil
}

// Reveal returns a workspace with the withheld files read from the checkout, and the secrets in them. Output of a job
// that runs there must not be stored or shown.
func (t *Trees) Reveal(ws model.Workspace, withheld model.Withheld, keys secret.Keys) (model.Workspace, []string, error) {
	layer, inFiles := model.Files{}, secret.Keys{}
	for _, name := range withheld.Masked {
		if file, err := ws.Read(name); err == nil {
			layer[name] = file
		}
	}
	layer, secrets, err := t.Unmask(ws.Checkout, keys, layer)
	if err != nil {
		return ws, nil, err
	}
	for _, name := range withheld.LeftOut {
		if file, err := (model.Workspace{Root: ws.Checkout}).Read(name); err == nil {
			layer[name] = file
			inFiles.AddFile(file.Data)
		}
	}
	for value := range inFiles {
		secrets = append(secrets, value)
	}
	return ws.With(layer), secrets, nil
}
