package sandbox

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"agentschool/model"
)

// installedIn matches, under a shared folder, the folders and files that change when a package is installed or removed.
var installedIn = []string{"python*/*-packages", ".package-lock.json", ".modules.yaml", ".yarn-integrity"}

// Stamp returns a value that changes with what a job sees outside its tree: the level, the toolchain, installed packages,
// ignored files and system programs. It does not see an edit inside an installed package. It is empty if the job cannot
// run, or if the user shares other folders with it.
func (s *Sandbox) Stamp(ctx context.Context, toolchain string, ws model.Workspace, programs ...string) string {
	v, err := s.view(ctx, toolchain, ws, programs...)
	level, levelErr := s.Level(ctx)
	if err != nil || levelErr != nil || len(ws.Shared) > 0 {
		return ""
	}
	changed := map[string]int64{}
	for _, shared := range slices.Concat(systemPaths, v.tools.Shared) {
		names := []string{"."}
		for _, pattern := range installedIn {
			found, _ := fs.Glob(os.DirFS(shared), pattern) // the patterns are valid
			names = append(names, found...)
		}
		for _, name := range names {
			if info, err := os.Stat(filepath.Join(shared, name)); err == nil && info.Mode()&fs.ModeDevice == 0 {
				changed[filepath.Join(shared, name)] = info.ModTime().UnixNano()
			}
		}
	}
	// A layer's name is a hash of its files' names, sizes and times.
	return model.Hash([]any{level, os.Getenv("TZ"), changed, v.tools.Version, v.tools.Env, v.tools.Path, v.links, v.tools.Layers, v.tools.Inputs})
}
