package tools

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agentschool/internal/host/sandbox"
	"agentschool/internal/host/secret"
	"agentschool/internal/text/textfile"
	"agentschool/model"
)

const (
	// maxFile is the size above which a file is assumed to be data or a bundle.
	maxFile    = 1 << 20
	maxMatches = 60
	maxListed  = 200
	maxLine    = 200
)

// paths lists the files that a model may know of.
func (b *Box) paths() []string { return slices.DeleteFunc(b.tree().Paths(), secret.Path) }

// textOf returns a listed file's text. A link is refused, since it could point at a file of secrets.
func textOf(ws model.Workspace, name string) (string, error) {
	if ws.IsLink(name) {
		return "", fmt.Errorf("%s is a link; name the real file", name)
	}
	file, err := ws.Read(name)
	if err != nil || len(file.Data) > maxFile || bytes.IndexByte(file.Data, 0) >= 0 { // err would name a host path
		return "", fmt.Errorf("%s is binary or too large to show", name)
	}
	return strings.ReplaceAll(textfile.Lossy(file.Data), "\r\n", "\n"), nil
}

// relative turns a path as a model writes it, perhaps copied from a command's output, into one in the tree.
func relative(name string) string {
	name = path.Clean(strings.TrimSpace(name))
	if name == sandbox.Tree || name == "/" {
		return "."
	}
	return strings.TrimPrefix(name, sandbox.Tree+"/")
}

// under lists the files that a path names: itself, those in a folder, or those that match a glob.
func (b *Box) under(name string) ([]string, error) {
	name = relative(name)
	found := slices.DeleteFunc(b.paths(), func(file string) bool {
		return name != "." && !strings.HasPrefix(file+"/", name+"/") &&
			!doublestar.MatchUnvalidated(name, file) && !doublestar.MatchUnvalidated(name, path.Base(file))
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("the project has no file or folder %s", name)
	}
	return found, nil
}

func (b *Box) list(_ context.Context, args arguments) (string, error) {
	files, err := b.under(args["path"])
	if len(files) <= maxListed {
		return strings.Join(files, "\n"), err
	}
	// Too many: name the folder's own entries, and count the files in each.
	prefix, counts := relative(args["path"])+"/", map[string]int{}
	for _, file := range files {
		rest := strings.TrimPrefix(file, prefix)
		if _, below, deeper := strings.Cut(rest, "/"); deeper {
			file = strings.TrimSuffix(file, below)
		}
		counts[file]++
	}
	var lines []string
	for _, entry := range slices.Sorted(maps.Keys(counts)) {
		if strings.HasSuffix(entry, "/") {
			entry = fmt.Sprintf("%s (%d files)", entry, counts[entry])
		}
		lines = append(lines, entry)
	}
	return firstOf(lines, maxListed, len(lines)), nil
}

func firstOf(lines []string, most, total int) string {
	text := strings.Join(lines[:min(len(lines), most)], "\n")
	if total > most {
		text += fmt.Sprintf("\n... and %d more; ask for less", total-most)
	}
	return text
}

func (b *Box) search(ctx context.Context, args arguments) (string, error) {
	pattern, err := regexp.Compile("(?m)" + args["pattern"])
	if err != nil { // most likely code, such as "parse("
		pattern, err = regexp.Compile(regexp.QuoteMeta(args["pattern"]))
	}
	if err != nil {
		return "", err
	}
	files, err := b.under(args["path"])
	if err != nil {
		return "", err
	}
	var found []string
	ws, total := b.tree(), 0
	for _, name := range files {
		text, _ := textOf(ws, name)
		if ctx.Err() != nil || text == "" || !pattern.MatchString(text) {
			continue
		}
		for i, line := range strings.Split(text, "\n") {
			if !pattern.MatchString(line) {
				continue
			}
			if total++; total <= maxMatches {
				found = append(found, fmt.Sprintf("%s:%d: %s", name, i+1, shortLine(line)))
			}
		}
	}
	if total == 0 {
		return "No line matches.", nil
	}
	return firstOf(found, maxMatches, total), nil
}

// shortLine cuts a long line at a space, because part of a secret would no longer be recognised and hidden.
func shortLine(line string) string {
	if line = strings.TrimSpace(line); len(line) <= maxLine {
		return line
	}
	return line[:strings.LastIndexByte(line[:maxLine], ' ')+1] + "..."
}
