package repo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"agentschool/internal/host/secret"
	"agentschool/model"
)

// Commit stores the tree of a revision, with those of its submodules that are checked out.
func (t *Trees) Commit(ctx context.Context, p Project, revision string) (model.Tree, error) {
	return t.store(p, func() ([]Entry, error) { return t.commit(ctx, p, revision) })
}

func (t *Trees) commit(ctx context.Context, p Project, revision string) ([]Entry, error) {
	lines, err := p.list(ctx, "ls-tree", "-rz", "--full-tree", "--end-of-options", revision)
	if err != nil {
		return nil, err
	}
	var entries, missing []Entry
	for _, line := range lines {
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head) // mode, type, hash
		if fields[1] == "commit" {
			if sub, ok := p.submodule(name); ok {
				// The submodule may no longer have this commit. Tests that need it then fail and say why.
				inner, _ := t.commit(ctx, sub, fields[2])
				entries = append(entries, under(name, inner)...)
			}
			continue
		}
		e := Entry{Path: name, Blob: fields[2], Exec: fields[0] == "100755", Link: fields[0] == "120000"}
		if exists(t.object(e)) {
			entries = append(entries, e)
		} else {
			missing = append(missing, e)
		}
	}
	if missing, err = withoutLarge(ctx, p, missing); err != nil {
		return nil, err
	}
	return append(entries, missing...), readBlobs(ctx, p, missing, func(e Entry, data []byte) error { return put(t.object(e), data, e.mode()) })
}

// withoutLarge drops the files above maxFile. Git must open a blob to tell its size, so it is asked only about new ones.
func withoutLarge(ctx context.Context, p Project, entries []Entry) (small []Entry, err error) {
	if len(entries) == 0 {
		return nil, nil
	}
	var sizes strings.Builder
	err = p.git(ctx, hashes(entries), &sizes, "cat-file", "--batch-check=%(objectsize)")
	for i, line := range strings.Split(sizes.String(), "\n") {
		if size, _ := strconv.Atoi(line); i < len(entries) && size <= maxFile { // readBlobs reports a blob that is missing
			small = append(small, entries[i])
		}
	}
	return small, err
}

// hashes lists the entries' blobs, a line each.
func hashes(entries []Entry) io.Reader {
	var lines strings.Builder
	for _, e := range entries {
		lines.WriteString(e.Blob + "\n")
	}
	return strings.NewReader(lines.String())
}

func readBlobs(ctx context.Context, p Project, entries []Entry, use func(Entry, []byte) error) error {
	if len(entries) == 0 {
		return nil
	}
	pipe, w := io.Pipe()
	defer pipe.Close()
	go func() { w.CloseWithError(p.git(ctx, hashes(entries), w, "cat-file", "--batch")) }()
	r := bufio.NewReader(pipe)
	for _, e := range entries {
		var hash string
		var size int
		if _, err := fmt.Fscanf(r, "%s blob %d\n", &hash, &size); err != nil {
			return fmt.Errorf("git has no content for %s, as in a partial clone; clone the repository whole: %w", e.Path, err)
		}
		data := make([]byte, size+1) // a newline follows
		if _, err := io.ReadFull(r, data); err != nil {
			return err
		}
		if err := use(e, data[:size]); err != nil {
			return err
		}
	}
	return nil
}

// Staged stores the tree that a commit would record now, with new secrets withheld as in Snapshot. It fails if a
// staged file holds one of the keys.
func (t *Trees) Staged(ctx context.Context, p Project, keys secret.Keys) (model.Tree, error) {
	s, err := t.newSecretFilter(ctx, p, keys)
	if err != nil {
		return model.Tree{}, err
	}
	tree, err := t.store(p, func() ([]Entry, error) { return t.staged(ctx, p, s) })
	tree.Withheld = *s.withheld
	return tree, err
}

func (t *Trees) staged(ctx context.Context, p Project, s secretFilter) ([]Entry, error) {
	lines, err := p.list(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	var entries, missing []Entry
	for _, line := range lines {
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head) // mode, hash, stage
		if fields[2] != "0" {
			return nil, fmt.Errorf("%s has a merge conflict; resolve it first", name)
		}
		if fields[0] == "160000" {
			if sub, ok := p.submodule(name); ok {
				inner, _ := t.commit(ctx, sub, fields[1]) // as in commit
				entries = append(entries, under(name, inner)...)
			}
			continue
		}
		e := Entry{Path: name, Blob: fields[1], Exec: fields[0] == "100755", Link: fields[0] == "120000"}
		if s.head()[name] == e.Blob && exists(t.object(e)) {
			entries = append(entries, e)
		} else {
			missing = append(missing, e)
		}
	}
	err = readBlobs(ctx, p, missing, func(e Entry, data []byte) (err error) {
		if s.head()[e.Path] != e.Blob && !secret.Path(e.Path) {
			err = s.masker.Keys.Refuse(model.Files{e.Path: {Data: data}})
		}
		if err == nil {
			entries, err = t.putFiltered(ctx, s, entries, e, data)
		}
		return err
	})
	return entries, err
}

// Head stores the tree of the last commit, which is empty before the first.
func (t *Trees) Head(ctx context.Context, p Project) (model.Tree, error) {
	if _, err := p.Git(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); err != nil {
		return t.add(p, nil)
	}
	return t.Commit(ctx, p, "HEAD")
}
