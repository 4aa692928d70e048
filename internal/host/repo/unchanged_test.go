package repo

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentschool/internal/host/repo/repotest"
)

func TestASnapshotSeesEditsThatKeepSizeAndTime(t *testing.T) {
	t.Parallel()
	r, data, cache := repotest.New(t), t.TempDir(), t.TempDir()
	r.Commit("start", map[string]string{"edited": "one", "damaged": "two", "left": "six"})
	time.Sleep(settled)
	trees, p := NewTrees(data, cache), must(Find(t.Context(), r.Root))
	must(trees.Snapshot(t.Context(), p, nil))

	edited := filepath.Join(r.Root, "edited")
	was := must(os.Stat(edited)).ModTime()
	must(0, os.WriteFile(edited, []byte("ten"), 0o644))
	must(0, os.Chtimes(edited, was, was))
	must(0, os.Truncate(trees.object(Entry{Blob: BlobHash([]byte("two"))}), 0))
	names := []string{"damaged", "edited", "left"}
	seen := trees.sight(p, trees.loadStamps(p), names, must(trees.newSecretFilter(t.Context(), p, nil)).head())
	if seen[0].unchanged || seen[1].unchanged || !seen[2].unchanged {
		t.Errorf("only the last need not be read, but got %+v", seen)
	}
	if got := contents(must(trees.Open(t.Context(), must(trees.Snapshot(t.Context(), p, nil))))); got != "damaged=two edited=ten left=six" {
		t.Errorf("the snapshot holds %s", got)
	}
}

func TestAReusedFolderEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	r, data, cache := repotest.New(t), t.TempDir(), t.TempDir()
	for i := range 40 {
		r.Write(map[string]string{fmt.Sprint("same/", i): "same"})
	}
	p, random := must(Find(t.Context(), r.Root)), rand.New(rand.NewPCG(1, 2))
	describe := func(root string) (all []string) {
		must(0, filepath.Walk(root, func(file string, info os.FileInfo, err error) error {
			text, _ := os.ReadFile(file)
			target, _ := os.Readlink(file)
			all = append(all, fmt.Sprint(file[len(root):], info.Mode(), string(text), target))
			return err
		}))
		return all
	}
	for round := range 40 {
		name := []string{"a", "a/b", "a/b/c", "d/e"}[random.IntN(4)]
		file := filepath.Join(r.Root, name)
		must(0, os.RemoveAll(filepath.Join(r.Root, name[:1])))
		must(0, os.MkdirAll(filepath.Dir(file), 0o755))
		switch kind := random.IntN(4); kind {
		case 0, 1:
			must(0, os.WriteFile(file, fmt.Append(nil, round%3), 0o644|os.FileMode(kind)*0o111))
		case 2:
			must(0, os.Symlink("same", file))
		}
		trees, fresh := NewTrees(data, cache), NewTrees(data, t.TempDir())
		tree := must(trees.Snapshot(t.Context(), p, nil))
		if got, want := describe(must(trees.Open(t.Context(), tree)).Root), describe(must(fresh.Open(t.Context(), tree)).Root); !slices.Equal(got, want) {
			t.Fatalf("round %d: got %q, want %q", round, got, want)
		}
		trees.Release()
		fresh.Release()
	}
	if folders := must(os.ReadDir(filepath.Join(cache, "trees"))); len(folders) != 1 {
		t.Errorf("%d folders were made, want one", len(folders))
	}

	user, other := NewTrees(data, cache), NewTrees(data, cache)
	inUse := must(user.Open(t.Context(), must(user.Snapshot(t.Context(), p, nil)))).Root
	r.Write(map[string]string{"new": "new"})
	if must(other.Open(t.Context(), must(other.Snapshot(t.Context(), p, nil)))); !exists(inUse) {
		t.Error("a folder that was open was reused")
	}
}

func TestACommitsLargeFilesAreLeftOut(t *testing.T) {
	t.Parallel()
	r := repotest.New(t)
	r.Commit("start", map[string]string{"a": "one", "large": string(make([]byte, maxFile+1)), "z": "two"})
	trees := NewTrees(t.TempDir(), t.TempDir())
	for range 2 { // the second time, the small files are stored already
		if got := contents(must(trees.Open(t.Context(), must(trees.Head(t.Context(), must(Find(t.Context(), r.Root))))))); got != "a=one z=two" {
			t.Errorf("the tree holds %.100s", got)
		}
	}
}
