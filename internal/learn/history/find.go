package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Folders returns the folders in which Claude Code and Codex keep transcripts.
func Folders() []string {
	home, _ := os.UserHomeDir() // without one, the folders do not exist
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	codex := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	return []string{filepath.Join(claude, "projects"), filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions")}
}

// Origin is where a conversation took place.
type Origin int

// The origins of a file.
const (
	// Unreadable is a file that cannot be opened, and NoTranscript one that neither agent wrote.
	Unreadable Origin = iota
	NoTranscript
	ThisProject
	OtherProject
	// Elsewhere is a folder that is not on this machine, or is not named.
	Elsewhere
)

// Walk calls visit for each .jsonl file under top, or for top itself if it is a file. It reads each only as far as the row
// that names its folder. Subagents' transcripts hold no request of the user's, and are passed over.
func (rd Reader) Walk(ctx context.Context, top string, visit func(path string, from Origin) error) error {
	top, err := filepath.EvalSymlinks(top)
	if err != nil {
		return err
	}
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return visit(path, Unreadable)
		case entry.IsDir() && entry.Name() == "subagents":
			return fs.SkipDir
		case entry.IsDir() || path != top && !strings.HasSuffix(path, ".jsonl"):
			return ctx.Err()
		}
		from := rd.origin(ctx, path)
		return cmp.Or(ctx.Err(), visit(path, from))
	})
}

func (rd Reader) origin(ctx context.Context, path string) Origin {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // opening a pipe would block
		return Unreadable
	}
	var folder string
	var prompted bool
	_, err := eachRow(ctx, path, func(r *row) bool {
		folder, prompted = r.folder(), prompted || r.Type == "user" && len(r.Message.Content) > 0
		return folder == ""
	})
	switch {
	case err != nil:
		return Unreadable
	case folder == "" && prompted:
		return Elsewhere
	case folder == "":
		return NoTranscript
	}
	resolved, err := filepath.EvalSymlinks(folder)
	folder = filepath.Clean(cmp.Or(resolved, folder))
	root := rootOf(folder, rd.Roots)
	switch {
	case root == "" && errors.Is(err, fs.ErrNotExist):
		return Elsewhere
	case root == "":
		return OtherProject
	}
	for ; folder != root; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return OtherProject // a repository inside this one
		}
	}
	return ThisProject
}
