package tools

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
)

// maxDefinitions limits how many files' definitions of one name are shown.
const maxDefinitions = 6

// read also takes PATH:SYMBOL, PATH:LINE or a bare symbol as its path, which is all that plain text can give.
func (b *Box) read(_ context.Context, args arguments) (string, error) {
	name, symbol := args["path"], args["symbol"]
	files := b.named(name)
	if file, rest, ok := strings.Cut(name, ":"); files == nil && ok && b.named(file) != nil {
		files, symbol = b.named(file), strings.Trim(rest, ": ")
	}
	from, _ := strconv.Atoi(args["from"])
	if line, err := strconv.Atoi(strings.Split(symbol, "-")[0]); err == nil {
		symbol, from = "", line
	}
	switch {
	case files == nil && symbol == "" && name != "" && !strings.Contains(name, "/"):
		return b.readSymbol(b.paths(), name)
	case files == nil && (name != "" || symbol == ""):
		return "", fmt.Errorf("the project has no file %q that can be shown", name)
	case files == nil:
		return b.readSymbol(b.paths(), symbol)
	case symbol != "":
		return b.readSymbol(files, symbol)
	case len(files) > 1:
		return "", fmt.Errorf("give the full path:\n%s", firstOf(files, maxDefinitions, len(files)))
	}
	text, err := textOf(b.tree(), files[0])
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if from > len(lines) {
		return "", fmt.Errorf("%s has only %d lines", files[0], len(lines))
	}
	return b.show(files[0], lines, []model.Span{{From: max(from, 1), To: len(lines)}}), nil
}

// named returns the file with this path, or else those whose paths end in it.
func (b *Box) named(name string) (found []string) {
	name = relative(name)
	for _, file := range b.paths() {
		if file == name {
			return []string{file}
		}
		if strings.HasSuffix(file, "/"+name) {
			found = append(found, file)
		}
	}
	return found
}

// readSymbol shows what the files define under a name. If nothing has the full name, it drops the qualifier, which
// may be a package's name.
func (b *Box) readSymbol(files []string, symbol string) (string, error) {
	full, _, _ := strings.Cut(strings.ReplaceAll(symbol, "::", "."), "(")
	short, ws := full[strings.LastIndex(full, ".")+1:], b.tree()
	for _, name := range slices.Compact([]string{full, short}) {
		var shown []string
		for _, file := range files {
			if !source.Is(file) || name == "" {
				continue
			}
			text, _ := textOf(ws, file)
			if !strings.Contains(text, short) {
				continue
			}
			var spans []model.Span
			for _, s := range source.Parse(file, text).Symbols {
				if s.Kind != source.Import && (name == s.Name || name == s.FullName() || name == s.Owner) {
					spans = append(append(spans, s.Span), s.Within...)
				}
			}
			if spans != nil {
				shown = append(shown, b.show(file, strings.Split(strings.TrimSuffix(text, "\n"), "\n"), spans))
			}
		}
		if shown != nil {
			return firstOf(shown, maxDefinitions, len(shown)), nil
		}
	}
	return "", fmt.Errorf("found no file or definition %q; search for it", symbol)
}

// show gives some lines of a file in the form of a brief's excerpt, as many as fit in a result.
func (b *Box) show(name string, lines []string, spans []model.Span) string {
	const margin = 400 // for the name, the fence and the note
	var out strings.Builder
	note, next := "", 1
	for n := 1; n <= len(lines)+1; n++ {
		wanted := n <= len(lines) && note == "" && slices.ContainsFunc(spans, func(s model.Span) bool { return s.Contains(n) })
		if wanted && out.Len() > 0 && out.Len()+len(lines[n-1]) > b.room-margin {
			wanted, note = false, fmt.Sprintf("\nFor the rest, read %s:%d", name, n)
		}
		if n > next && (wanted || n > len(lines)) {
			fmt.Fprintf(&out, "%s ... lines %d-%d not shown\n", source.LineComment(name), next, n-1)
		}
		if !wanted {
			continue
		}
		if next = n + 1; b.task.Kind == model.Analysis { // its answer cites lines
			fmt.Fprintf(&out, "%d ", n)
		}
		out.WriteString(lines[n-1] + "\n")
	}
	return name + "\n" + CodeBlock(name, out.String()) + note
}

// CodeBlock wraps a file's text in a code fence that is longer than any run of backticks in the text.
func CodeBlock(name, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	tag := strings.TrimPrefix(path.Ext(name), ".")
	if tag == "py" {
		tag = "python"
	}
	return fence + tag + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}
