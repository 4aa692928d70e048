package sandbox

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"agentschool/model"
)

// Stamp returns a value that changes with what a job sees outside its tree: the level, the toolchain, installed packages,
// ignored files and system programs. It is empty if the job cannot run, or if the user shares other folders with it.
func (s *Sandbox) Stamp(ctx context.Context, toolchain string, ws model.Workspace, programs ...string) string {
	v, err := s.view(ctx, toolchain, ws, programs...)
	level, levelErr := s.Level(ctx)
	if err != nil || levelErr != nil || len(ws.Shared) > 0 {
		return ""
	}
	seen := sha256.New()
	note := func(name string, info fs.FileInfo, err error) {
		if err == nil && info.Mode()&fs.ModeDevice == 0 {
			fmt.Fprintln(seen, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	for _, shared := range slices.Concat(systemPaths, v.tools.Shared) {
		info, err := os.Stat(shared)
		note(shared, info, err)
	}
	for _, folder := range v.tools.Packages {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, _ error) error { // what cannot be read, no job reads
			switch {
			case entry == nil:
			case !entry.IsDir():
				info, err := entry.Info()
				note(name, info, err)
			case slices.Contains(rewritten, entry.Name()):
				return fs.SkipDir
			}
			return nil
		})
	}
	// A layer's name is a hash of its files' names, sizes and times.
	return model.Hash([]any{level, os.Getenv("TZ"), seen.Sum(nil), v.tools.Version, v.tools.Env, v.tools.Path, v.links, v.tools.Layers, v.tools.Inputs})
}

// rewritten names the caches that tools keep among installed packages.
var rewritten = []string{"__pycache__", ".cache", ".vite", ".vite-temp"}
