package memory

import (
	"bytes"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/secret"
	"agentschool/internal/text/textfile"
	"agentschool/model"
	"agentschool/scoring"
	"agentschool/store/index"
)

// maxSource is the size above which a file is assumed to be data or a bundle, whatever its name.
const maxSource = 1 << 20

// file is one file of the tree, including the work's changes.
type file struct {
	path string
	// key identifies a stored source file in the index. It is empty for other files, including changed or added ones.
	key string
	index.File
	// prior estimates the file's relevance before its text is loaded.
	prior float64

	// The remaining fields are set by load.
	loaded, test bool
	text         string
	// starts holds the offset of each line, counted from 1, and then the text's length.
	starts  []int
	outline source.Outline
}

func (f *file) lines() int { return len(f.starts) - 2 }

func (f *file) slice(s model.Span) string {
	return f.text[f.starts[min(s.From, f.lines()+1)]:f.starts[min(s.To, f.lines())+1]]
}

// foreign reports whether the file is vendored or generated.
func (f *file) foreign() bool {
	for part := range strings.SplitSeq(path.Dir(f.path), "/") {
		if slices.Contains([]string{"vendor", "_vendor", "vendored", "third_party", "node_modules", "site-packages", "dist"}, part) {
			return true
		}
	}
	return f.Generated || strings.HasSuffix(f.path, ".min.js")
}

// tree is the files that a brief may show.
type tree struct {
	ws model.Workspace
	// index is nil when all of the tree is in memory.
	index *index.Index
	byID  map[int64][]*file
	// files is sorted by path. sources is the subset that is source code.
	files, sources []*file
}

func newTree(ws model.Workspace, stored []repo.Entry, work model.Files) *tree {
	t := &tree{ws: ws.With(work)}
	for _, e := range stored {
		// Skip symlinks, which could point at a secret file.
		if _, covered := t.ws.Files[e.Path]; !covered && !e.Link && !secret.Path(e.Path) {
			f := &file{path: e.Path}
			if source.Is(e.Path) {
				f.key = e.Blob + path.Ext(e.Path)
			}
			t.files = append(t.files, f)
		}
	}
	for name, content := range t.ws.Files {
		if !content.Deleted && !secret.Path(name) && !ignored(ws, name) {
			t.files = append(t.files, &file{path: name})
		}
	}
	slices.SortFunc(t.files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	t.sources = slices.DeleteFunc(slices.Clone(t.files), func(f *file) bool { return !source.Is(f.path) })
	return t
}

// ignored reports whether git ignores a file that the work added. A stored tree holds no ignored file.
func ignored(ws model.Workspace, name string) bool {
	_, stored := slices.BinarySearch(ws.Listing, name)
	_, given := ws.Files[name]
	return !stored && !given && slices.ContainsFunc(ws.Ignored, func(entry string) bool {
		return name == entry || strings.HasSuffix(entry, "/") && strings.HasPrefix(name, entry)
	})
}

// read returns a file's text, which is empty if it is binary or huge.
func read(ws model.Workspace, name string) (string, error) {
	content, err := ws.Read(name)
	// Instruction files may be in UTF-16. Code in UTF-16 could not be edited, so it counts as binary.
	if err != nil || len(content.Data) > maxSource || bytes.IndexByte(content.Data, 0) >= 0 && !IsAmbient(name) {
		return "", err
	}
	return textfile.Lossy(content.Data), nil
}

func (t *tree) load(ctx context.Context, f *file) (err error) {
	if f.loaded {
		return nil
	}
	if f.text, err = read(t.ws, f.path); err != nil {
		return err
	}
	f.loaded, f.test, f.starts = true, scoring.IsTestIn(t.ws, f.path), []int{0, 0}
	for line := range strings.Lines(f.text) {
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
	}
	if f.key != "" {
		body, err := t.index.Outline(ctx, f.ID)
		if err != nil {
			return err
		}
		return json.Unmarshal(body, &f.outline)
	}
	if source.Is(f.path) {
		f.outline = source.Parse(f.path, f.text)
		f.Generated = f.outline.Generated
	}
	return nil
}

// named returns the files that a path in a message could mean: the file whose path is a suffix of name, or
// else all files whose paths end in name.
func (t *tree) named(name string) (found []*file) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		for _, full := range []string{path.Join(t.ws.Dir, rest), rest} {
			if i, ok := slices.BinarySearchFunc(t.files, full, func(f *file, name string) int { return strings.Compare(f.path, name) }); ok {
				return t.files[i : i+1]
			}
		}
	}
	name = "/" + name
	for _, f := range t.files {
		if strings.HasSuffix(f.path, name) {
			found = append(found, f)
		}
	}
	return found
}

func (t *tree) loaded() []*file {
	return slices.DeleteFunc(slices.Clone(t.files), func(f *file) bool { return !f.loaded })
}
