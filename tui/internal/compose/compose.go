// Package compose is the box in which a task or a hint is typed. A line such as "/tries 2" sets an option, and "@" completes a file's path.
package compose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/text/textfile"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// Backend is what a box needs.
type Backend interface {
	ProjectFiles(context.Context) ([]string, error)
}

// Box is a pane with an editor.
type Box struct {
	widget.Pane
	*widget.Editor
	// Options are those that a slash can set. They hold until they are changed.
	Options func() []widget.Field
	Values  shell.Values
	// Words are other words that may follow a slash at the start, and that stay in the text.
	Words []widget.Choice

	sh      *shell.Shell
	backend Backend
	files   []string
	listing async.Query
}

// New returns an empty box. send gets the text without its options, and reports whether it took it.
func New(sh *shell.Shell, backend Backend, send func(text string) bool) *Box {
	b := &Box{Editor: widget.NewEditor(), Values: shell.Values{}, sh: sh, backend: backend}
	b.Body, b.Complete, b.Outside = b.Editor, b.complete, b.outside
	b.Send = func() {
		text, err := b.takeOptions(b.Value())
		switch {
		case err != nil:
			sh.Fail(err)
		case strings.TrimSpace(text) == "":
			b.Set("")
		case send(text):
			b.Take()
		}
	}
	return b
}

// Summary draws the options that are set, or else how to set one.
func (b *Box) Summary() string {
	var set []string
	for _, o := range b.Options() {
		set = append(set, look.If(b.Values[o.Label] != "", slash(o)+" "+b.Values[o.Label]))
	}
	return cmp.Or(look.Accent.Line(look.Brief(look.Facts(set...))), look.Faint("@ file  / option"))
}

func slash(o widget.Field) string { return "/" + strings.ToLower(o.Label) }

func (b *Box) option(word string) (widget.Field, bool) {
	options := b.Options()
	if at := slices.IndexFunc(options, func(o widget.Field) bool { return slash(o) == word }); at >= 0 {
		return options[at], true
	}
	return widget.Field{}, false
}

var mention = regexp.MustCompile(`(^|\s)@\S+`)

// takeOptions sets the options that a text's lines name, and returns its other lines. An option with no value is unset.
func (b *Box) takeOptions(text string) (string, error) {
	var rest []string
	for line := range strings.SplitSeq(text, "\n") {
		word, value, _ := strings.Cut(line, " ")
		o, ok := b.option(word)
		if !ok {
			rest = append(rest, line)
			continue
		}
		value = b.unmention(strings.TrimSpace(value))
		known := value == "" || o.Free || len(o.Choices) == 0 || slices.ContainsFunc(o.Choices, func(c widget.Choice) bool { return c.Value == value })
		if !known || len(o.Choices) > 0 && strings.Contains(value, " ") {
			return "", fmt.Errorf("%s cannot be %q; give an option a line of its own, with ctrl+j", word, value)
		}
		if o.Check != nil && value != "" {
			if err := o.Check(value); err != nil {
				return "", fmt.Errorf("%s: %w", word, err)
			}
		}
		b.Values[o.Label] = value
	}
	return b.unmention(strings.Join(rest, "\n")), nil
}

// unmention drops the @ before each of the project's files. Any other, such as a decorator's, stays.
func (b *Box) unmention(text string) string {
	return mention.ReplaceAllStringFunc(text, func(found string) string {
		space, name, _ := strings.Cut(found, "@")
		if slices.Contains(b.files, strings.TrimRight(name, ".,:;)")) {
			return space + name
		}
		return found
	})
}

func (b *Box) complete(line string) (offers []widget.Choice) {
	const most = 50
	word := line[strings.LastIndex(line, " ")+1:]
	first, _, more := strings.Cut(line, " ")
	switch o, ok := b.option(first); {
	case strings.HasPrefix(word, "@"):
		if word == "@" {
			b.Prepare()
		}
		for _, file := range b.files {
			if len(offers) < most && strings.Contains(strings.ToLower(file), strings.ToLower(word[1:])) {
				offers = append(offers, widget.Choice{Value: "@" + file})
			}
		}
		return offers
	case ok && more && line == first+" "+word:
		offers = slices.Clone(o.Choices)
	case !more && strings.HasPrefix(first, "/"):
		for _, o := range b.Options() {
			offers = append(offers, widget.Choice{Value: slash(o), Note: o.Hint})
		}
		offers = append(offers, b.Words...)
	}
	return slices.DeleteFunc(offers, func(c widget.Choice) bool { return !strings.HasPrefix(c.Value, word) })
}

// Prepare reads the project's files, so that the first @ can offer them.
func (b *Box) Prepare() {
	async.Load(b.sh.Pool, &b.listing, b.backend.ProjectFiles, func(files []string) { b.files = files })
}

// outside lets the text be written in the user's editor.
func (b *Box) outside() {
	text := b.Value()
	shell.Do(b.sh, "Opening your editor", func(context.Context) (string, error) {
		f, err := os.CreateTemp("", "school-*.md")
		if err != nil {
			return "", err
		}
		_, err = f.WriteString(text)
		return f.Name(), errors.Join(err, f.Close())
	}, func(file string) {
		b.sh.Edit("", []string{file}, func(failed error) {
			shell.Do(b.sh, "Reading your text", func(context.Context) (string, error) {
				edited, err := textfile.Read(file)
				return edited, errors.Join(failed, err, os.Remove(file))
			}, func(edited string) { b.Set(strings.TrimRight(edited, "\n")) })
		})
	})
}
