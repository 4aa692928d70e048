// Package edit turns what a student wrote into changed files, and changed
// files into a diff. It writes nothing to disk.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
)

// Read turns a chat reply into the new contents of the files that it changes, all or none. It reads whole files, whole
// declarations, search/replace blocks and unified diffs. editable lists the existing files that the reply may edit; it
// may also create files. Errors are worded for the model that wrote the reply.
func Read(reply string, ws model.Workspace, editable []string) (model.Files, error) {
	r := &reader{draft: newDraft(ws), paths: ws.Paths(), editable: editable}
	if err := r.read(strings.ReplaceAll(strings.TrimPrefix(reply, bom), "\r\n", "\n")); err != nil {
		return nil, err
	}
	if !r.found {
		return nil, fmt.Errorf("no edit was found; send each whole function or file that you change in a code block under its file name%s", r.choices())
	}
	files, err := r.changes()
	if err != nil {
		return nil, err
	}
	for _, file := range files.Paths() {
		if err := checkText(file, string(files[file].Data), r.original(file)); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return files, nil
}

type reader struct {
	*draft
	paths, editable []string
	// named are the files that the reply's blocks name.
	named []string
	// found is set once a part of the reply has been taken as an edit.
	found bool
	// extras are applied only if the reply has no other edit. They are new tests, examples and rough diffs.
	extras []func() error
}

func (r *reader) read(reply string) error {
	replacements, rest, err := r.cutReplacements(reply)
	if err != nil {
		return err
	}
	for _, rep := range replacements {
		if err := r.replace(rep); err != nil {
			return err
		}
	}
	blocks := cutBlocks(rest)
	if err := r.readBlocks(keep(blocks, func(b block) bool { return b.fenced })); err != nil || r.found {
		return err
	}
	if err := r.readBlocks(r.unfenced(blocks)); err != nil || r.found {
		return err
	}
	for _, extra := range r.extras {
		if err := extra(); err != nil {
			return err
		}
	}
	return nil
}

// unfenced returns the text outside fences, cut at each line that is the name of an editable file.
func (r *reader) unfenced(blocks []block) []block {
	var parts []block
	for _, b := range keep(blocks, func(b block) bool { return !b.fenced }) {
		above, from, at, isDiff := "", 0, 0, hasHunks().MatchString(b.text)
		for line := range strings.Lines(b.text) {
			if name := r.name(line); slices.Contains(r.editable, name) && languageOf(name) != nil && !isDiff {
				parts = append(parts, block{above: above, text: b.text[from:at]})
				above, from = line, at+len(line)
			}
			at += len(line)
		}
		parts = append(parts, block{above: above, text: b.text[from:]})
	}
	return parts
}

var diffStart = lazy.Regexp(`^\s*(diff --git |@@( |\n)|--- .*\n\+\+\+ )`)

func (r *reader) readBlocks(blocks []block) error {
	var code []block
	var names []string
	for _, b := range blocks {
		name, text := r.label(b)
		if !b.fenced {
			name, text = r.name(b.above), b.text
		}
		b.text = text
		isDiff := b.tag() == "diff" || b.tag() == "patch" || diffStart().MatchString(text) || !b.fenced && hasHunks().MatchString(text)
		switch {
		case !isDiff || strings.HasSuffix(name, ".diff") || strings.HasSuffix(name, ".patch"):
			code, names = append(code, b), append(names, name)
			if file, err := r.resolve(name); err == nil {
				r.named = append(r.named, file)
			}
		case hasHunks().MatchString(text):
			if err := r.diff(name, b); err != nil {
				return err
			}
		default:
			header := diffStart().FindString(text)
			n := len(header)
			if n > 0 {
				n += strings.IndexByte(text[n:], '\n') + 1
			}
			b.text = text[:n] + "@@\n" + text[n:]
			r.extras = append(r.extras, func() error { return r.diff(name, b) })
		}
	}
	// If the reply has a diff or a search/replace block, treat code blocks with no file name as illustrations.
	precise := r.found
	for i, b := range code {
		if names[i] == "" && precise {
			continue
		}
		if err := r.code(names[i], b); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) diff(name string, b block) error {
	if b.unclosed {
		return errCutOff
	}
	parts, err := parseDiff(b.text)
	if err != nil {
		return err
	}
	for _, p := range parts {
		if p.from, p.to, err = r.diffNames(name, p); err != nil {
			return err
		}
		ok, err := r.mayEdit(p.from)
		if ok {
			r.found, err = true, r.patch(p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) diffNames(label string, p filePatch) (from, to string, err error) {
	from, to = strings.TrimPrefix(p.from, "./"), strings.TrimPrefix(p.to, "./")
	switch {
	case languageTagged(to) != nil && !r.exists(to):
		return "", "", fmt.Errorf("%q is a language, not a file; put the file's path on the --- and +++ lines", to)
	case from == devNull:
		return from, to, nil
	case to == devNull || p.moved:
		from, err = r.resolve(from)
		return from, to, err
	case len(p.hunks) == 0:
		p.hunks = []hunk{{}}
	}
	if to != "" {
		to = r.plainTarget(from, to)
	}
	to, err = r.hunkTarget(cmp.Or(to, label), p.hunks[0])
	return to, to, err
}

// mayEdit reports whether a file may be changed. A test file that is not editable is skipped without an error, because
// small models repeat the tests.
func (r *reader) mayEdit(file string) (bool, error) {
	switch {
	case slices.Contains(r.editable, file) || !r.exists(file):
		return true, nil
	case testFile().MatchString(file):
		r.extras = append(r.extras, func() error {
			return errors.New(file + " holds tests, which may not be changed; change the code" + r.choices())
		})
		return false, nil
	}
	return false, fmt.Errorf("%s may not be changed; edit only the files that were shown%s", file, r.choices())
}

func (r *reader) unplaced() error {
	return fmt.Errorf("it is unclear which file the code is for; put the file's name on the line above each code block%s", r.choices())
}

func (r *reader) choices() string {
	const most = 5
	switch {
	case len(r.editable) == 0:
		return ""
	case len(r.editable) > most:
		return " (such as " + r.editable[0] + ")"
	}
	return " (" + strings.Join(r.editable, ", ") + ")"
}

func (r *reader) exists(file string) bool { return slices.Contains(r.paths, file) }

// original returns a file's text without the reply's changes.
func (r *reader) original(file string) string { return newDraft(r.ws).text(file) }
