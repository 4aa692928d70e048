package hook

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// claim is how strongly a conversation's tool calls point to it as the one that changed a file.
type claim int

const (
	couldNot claim = iota // it did not name the file, and ran no command when the file was written
	could                 // it ran a command, or a tool that can change any file
	named                 // such a command names the file
	edited                // an editing tool names the file
)

// claim is for a path within the repository at root.
func (a activity) claim(root, name string) claim {
	for _, file := range a.edited {
		if !filepath.IsAbs(file) {
			// The folder that the path starts from is not known, so its end is compared.
			if end := path.Clean("/" + file); strings.HasSuffix(path.Join(root, name), end) {
				return edited
			}
			file = filepath.Join(root, file)
		}
		if resolved(file) == filepath.Join(root, name) {
			return edited
		}
	}
	switch {
	case slices.ContainsFunc(a.commands, func(c command) bool { return mentions(c.text, path.Base(name)) }):
		return named
	case a.ranWhenWritten(filepath.Join(root, name)):
		return could
	}
	return couldNot
}

// ranWhenWritten reports whether a command may have been running when a file was last written.
func (a activity) ranWhenWritten(file string) bool {
	const slack = 2 * time.Second // a row is not written at the very moment of its event
	info, err := os.Lstat(file)
	if err != nil || info.ModTime().Before(a.since) { // the file was deleted, or moved here
		return len(a.commands) > 0
	}
	return slices.ContainsFunc(a.commands, func(c command) bool {
		return c.began.Before(info.ModTime().Add(slack)) && (c.ended.IsZero() || c.ended.After(info.ModTime().Add(-slack)))
	})
}

// resolved follows the links in a path, whose file may be gone.
func resolved(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	if dir := filepath.Dir(file); dir != file {
		return filepath.Join(resolved(dir), filepath.Base(file))
	}
	return file
}

// mentions reports whether a command has a file name, other than as the end of a longer one such as test_NAME.
func mentions(command, base string) bool {
	for rest := command; ; {
		before, after, found := strings.Cut(rest, base)
		if !found || before == "" || strings.ContainsAny(before[len(before)-1:], "/ \"'=>(") || strings.HasSuffix(before, `\n`) {
			return found
		}
		rest = after
	}
}
