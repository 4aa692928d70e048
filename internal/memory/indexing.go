package memory

import (
	"context"
	"encoding/json"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/source"
	"agentschool/model"
	"agentschool/store/index"
)

// indexVersion is part of the cache's name. Change it with the outlines, the terms or the tables.
const indexVersion = "1"

// attach adds to the index the contents that it lacks, and looks up every stored source file.
func (t *tree) attach(ctx context.Context, x *index.Index) error {
	t.index, t.byID = x, map[int64][]*file{}
	known, err := x.Files(ctx)
	if err != nil {
		return err
	}
	var fresh []*file
	for _, f := range t.sources {
		if _, ok := known[f.key]; !ok && f.key != "" {
			fresh, known[f.key] = append(fresh, f), index.File{}
		}
	}
	if len(fresh) > 0 {
		if err := t.add(ctx, fresh); err != nil {
			return err
		}
		if known, err = x.Files(ctx); err != nil {
			return err
		}
	}
	for _, f := range t.sources {
		if f.key != "" {
			f.File = known[f.key]
			t.byID[f.ID] = append(t.byID[f.ID], f)
		}
	}
	return nil
}

// add indexes files in batches, each of which is kept if the rest is interrupted.
func (t *tree) add(ctx context.Context, files []*file) error {
	const batchSize = 500
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(files, batchSize) {
		group.Go(func() (err error) {
			docs, words := make([]index.Document, len(batch)), lexicon{}
			for i, f := range batch {
				if err := ctx.Err(); err != nil {
					return err
				}
				if docs[i], err = document(t.ws, f, words); err != nil {
					return err
				}
			}
			return t.index.Add(ctx, docs)
		})
	}
	return group.Wait()
}

func document(ws model.Workspace, f *file, words lexicon) (index.Document, error) {
	text, err := read(ws, f.path)
	if err != nil {
		return index.Document{}, err
	}
	outline := source.Parse(f.path, text)
	var names strings.Builder
	for _, s := range outline.Symbols {
		names.WriteString(s.Name + " ")
	}
	doc := index.Document{Key: f.key}
	doc.Names, _ = distinct(words, names.String())
	if doc.Generated = outline.Generated; !doc.Generated { // which is found by name alone
		doc.Body, doc.Size = distinct(words, text)
	}
	doc.Outline, err = json.Marshal(outline)
	return doc, err
}

// distinct returns a text's terms, each once, and their number.
func distinct(words lexicon, text string) (string, int) {
	seen := map[string]bool{}
	var out strings.Builder
	for word := range words.terms(text) {
		if !seen[word] {
			seen[word] = true
			out.WriteString(word)
			out.WriteByte(' ')
		}
	}
	return out.String(), len(seen)
}
