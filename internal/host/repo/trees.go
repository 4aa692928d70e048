package repo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/host/secret"
	"agentschool/model"
)

// ErrGone reports that a tree is no longer stored.
var ErrGone = errors.New("the task's tree is gone, as only recent snapshots are kept; make the task again")

// Trees is a content-addressed store of file trees, separate from git's history. A tree is a list of files, and
// opening it hard-links them into a folder. So a task outlives its commit, and a student cannot find the fix in a
// later commit.
type Trees struct {
	dir, cache string

	mu       sync.Mutex
	listings map[string][]string // by tree
	ignored  map[string][]string // by checkout
	leave    func()              // releases the lock that tells other processes that this one uses trees
}

// NewTrees keeps content under dataDir, and the opened folders under cacheDir.
func NewTrees(dataDir, cacheDir string) *Trees {
	return &Trees{
		dir: filepath.Join(dataDir, "trees"), cache: filepath.Join(cacheDir, "trees"),
		listings: map[string][]string{}, ignored: map[string][]string{},
	}
}

// add stores a tree's file list. The files' content must be stored already.
func (t *Trees) add(p Project, entries []Entry) (model.Tree, error) {
	entries = slices.DeleteFunc(entries, t.disguisesSecret)
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	list, err := json.Marshal(entries)
	if err != nil {
		return model.Tree{}, err
	}
	tree := model.Tree{Base: model.HashBytes(list), Dir: p.Dir, Project: p.ID()}
	return tree, errors.Join(
		t.use(tree.Base),
		put(t.list(tree.Base), list, 0o600),
		put(filepath.Join(t.dir, "projects", tree.Project), []byte(p.Root), 0o600))
}

// disguisesSecret reports whether an entry is a link with a harmless name that points to a file of secrets.
func (t *Trees) disguisesSecret(e Entry) bool {
	if !e.Link || secret.Path(e.Path) {
		return false
	}
	target, _ := os.ReadFile(t.object(e)) // opening the tree reports one that is missing
	return secret.Path(string(target))
}

// Entries lists a stored tree's files in order.
func (t *Trees) Entries(base string) (entries []Entry, err error) {
	list, err := os.ReadFile(filepath.Join(t.dir, "lists", filepath.Base(base)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrGone
	} else if err != nil {
		return nil, err
	}
	return entries, json.Unmarshal(list, &entries)
}

// Checkout returns the folder of the project with that id, or "" if it is not on this machine.
func (t *Trees) Checkout(project string) string {
	root, err := os.ReadFile(filepath.Join(t.dir, "projects", filepath.Base(project)))
	if err != nil || !exists(string(root)) {
		return ""
	}
	return string(root)
}

// Open returns a tree as a workspace.
func (t *Trees) Open(ctx context.Context, tree model.Tree) (ws model.Workspace, err error) {
	ws = model.Workspace{Files: tree.Files, Dir: tree.Dir}
	if tree.Base == "" {
		return ws, nil
	}
	if err := t.use(tree.Base); err != nil {
		return ws, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	ws.Root = filepath.Join(t.cache, filepath.Base(tree.Base))
	if ws.Listing = t.listings[tree.Base]; ws.Listing == nil || !exists(ws.Root) {
		if ws.Listing, err = t.unpack(tree.Base, ws.Root); err != nil {
			return ws, err
		}
		const remembered = 16
		if len(t.listings) >= remembered {
			clear(t.listings)
		}
		t.listings[tree.Base] = ws.Listing
	}
	if ws.Checkout = t.Checkout(tree.Project); ws.Checkout == "" {
		return ws, nil
	}
	if ws.Shared, err = t.Shared(tree.Project); err != nil {
		return ws, err
	}
	var known bool
	if ws.Ignored, known = t.ignored[ws.Checkout]; !known {
		if ws.Ignored, err = (Project{Root: ws.Checkout}).ignored(ctx); err != nil {
			return ws, err
		}
		t.ignored[ws.Checkout] = ws.Ignored
	}
	return ws, nil
}

// unpack writes a tree into the folder root, unless it is already there, and lists its files.
func (t *Trees) unpack(base, root string) ([]string, error) {
	entries, err := t.Entries(base)
	if err != nil {
		return nil, err
	}
	listing := make([]string, len(entries))
	for i, e := range entries {
		listing[i] = e.Path
	}
	if exists(root) {
		return listing, nil
	}
	if err := os.MkdirAll(t.cache, 0o700); err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp(t.cache, ".new-*")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	var files errgroup.Group
	for part := range slices.Chunk(entries, 1+len(entries)/runtime.GOMAXPROCS(0)) {
		files.Go(func() error { return t.placeAll(part, false, temp) })
	}
	if err := files.Wait(); err != nil {
		return nil, err
	}
	// Links come last, so that no file is written through one.
	if err := t.placeAll(entries, true, temp); err != nil {
		return nil, err
	}
	// Another process may have unpacked the same tree meanwhile.
	if err := os.Rename(temp, root); err != nil && !exists(root) {
		return nil, err
	}
	return listing, nil
}

// placeAll writes either the links or the other files among entries.
func (t *Trees) placeAll(entries []Entry, links bool, root string) error {
	for _, e := range entries {
		if e.Link != links {
			continue
		}
		if err := t.place(e, root); err != nil {
			return err
		}
	}
	return nil
}

func (t *Trees) place(e Entry, root string) error {
	if !filepath.IsLocal(e.Path) {
		return fmt.Errorf("the path %q leads out of the tree", e.Path)
	}
	file := filepath.Join(root, e.Path)
	linked := func() bool { return !e.Link && os.Link(t.object(e), file) == nil }
	if linked() { // most files go into a folder that is there already
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil || linked() {
		return err
	}
	data, err := os.ReadFile(t.object(e))
	if err != nil {
		return err
	}
	if e.Link {
		return os.Symlink(string(data), file)
	}
	return os.WriteFile(file, data, e.mode()) // hard-linking failed, as it does across disks
}
