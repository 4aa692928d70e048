package repo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"agentschool/model"
)

// State is a quick look at a working tree, which reads no file's content. It leaves out what is inside submodules.
type State struct {
	// Head is the last commit, or empty before the first.
	Head string
	// Dirty lists the paths that may differ from Head.
	Dirty []string
	// Bytes is how much a checkpoint of them would store.
	Bytes int64
	// Stamp changes whenever a file or Head does.
	Stamp string
}

// State looks at the working tree.
func (p Project) State(ctx context.Context) (s State, err error) {
	var tracked []string
	var both errgroup.Group // each command takes about half of the time of a whole `git status`
	both.Go(func() (err error) {
		tracked, err = p.list(ctx, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
			"--untracked-files=no", "--ignore-submodules=all")
		return err
	})
	both.Go(func() (err error) {
		s.Dirty, err = p.list(ctx, append([]string{"ls-files", "-z", "--others"}, alwaysIgnored...)...)
		return err
	})
	if err := both.Wait(); err != nil {
		return s, err
	}
	fieldsBeforePath := map[byte]int{'1': 8, 'u': 10}
	for _, line := range tracked {
		if head, ok := strings.CutPrefix(line, "# branch.oid "); ok && head != "(initial)" {
			s.Head = head
		} else if n := fieldsBeforePath[line[0]]; n > 0 {
			s.Dirty = append(s.Dirty, strings.SplitN(line, " ", n+1)[n])
		}
	}
	s.Dirty = slices.DeleteFunc(s.Dirty, func(name string) bool { return strings.HasSuffix(name, "/") }) // a nested repository
	slices.Sort(s.Dirty)
	s.Dirty = slices.Compact(s.Dirty)
	stamp := []byte(s.Head)
	for _, name := range s.Dirty {
		stamp = append(append(stamp, 0), name...)
		if info, err := os.Lstat(filepath.Join(p.Root, name)); err == nil {
			stamp = fmt.Append(stamp, " ", info.Size(), info.Mode(), info.ModTime().UnixNano())
			if info.Size() <= maxFile {
				s.Bytes += info.Size()
			}
		}
	}
	s.Stamp = model.HashBytes(stamp)
	return s, nil
}
