package repo

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"agentschool/internal/host/secret"
	"agentschool/model"
)

// ErrGone reports that a tree is no longer stored.
var ErrGone = errors.New("the task's tree is gone, as only recent snapshots are kept; make the task again")

// Trees is a content-addressed store of file trees, separate from git's history. A tree is a list of files, and
// opening it hard-links them into a folder. So a task outlives its commit, and a student cannot find the fix in a
// later commit.
type Trees struct {
	dir, cache, stamps string
	lists              *lru.Cache[string, []Entry]

	mu      sync.Mutex
	ignored map[string][]string // by checkout
	leave   func()              // releases the lock that tells other processes that this one uses trees
	opened  map[string]func()   // by tree; releases the lock that keeps its folder from being reused
}

// NewTrees keeps content under dataDir, and the opened folders under cacheDir.
func NewTrees(dataDir, cacheDir string) *Trees {
	const remembered = 8
	lists, _ := lru.New[string, []Entry](remembered) // it fails only for a size below 1
	return &Trees{
		dir: filepath.Join(dataDir, "trees"), cache: filepath.Join(cacheDir, "trees"), stamps: filepath.Join(cacheDir, "stamps"),
		lists: lists, ignored: map[string][]string{}, opened: map[string]func(){},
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
	t.lists.Add(tree.Base, entries)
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

// Entries lists a stored tree's files in order. The caller must not change the list.
func (t *Trees) Entries(base string) ([]Entry, error) {
	entries, known := t.lists.Get(base)
	if known && t.Has(base) {
		return entries, nil
	}
	list, err := os.ReadFile(t.list(base))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrGone
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(list, &entries); err != nil {
		return nil, err
	}
	t.lists.Add(base, entries)
	return entries, nil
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
	entries, err := t.Entries(tree.Base)
	if err != nil {
		return ws, err
	}
	ws.Root, ws.Listing = t.folder(tree.Base), make([]string, len(entries))
	for i, e := range entries {
		ws.Listing[i] = e.Path
	}
	if err := t.unpack(tree.Base, entries); err != nil {
		return ws, err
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
