package repair

import (
	"path"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
)

// failure returns what the first failing test reported.
func (c *checker) failure() string {
	lines := strings.Split(c.Task.Checks.Failure, "\n")
	if next := slices.IndexFunc(lines[1:], func(line string) bool {
		return strings.HasSuffix(line, " failed:") || strings.HasSuffix(line, " more failed.")
	}); next >= 0 {
		lines = lines[:next+1]
	}
	return clip(strings.Join(lines, "\n"), 500)
}

// testText returns the failing test's code, if it is short enough to be worth reading.
func (c *checker) testText(test *model.Suspect) string {
	const longest = 700
	if test == nil {
		return ""
	}
	f := newFile(test.Path, c.text(test.Path))
	w := window{file: f, lines: f.codeLines(test.Span)}
	if len(w.lines) == 0 || len(w.text()) > longest {
		return ""
	}
	return w.text()
}

// about returns the start of a suspect's comment or docstring.
func about(w window) string {
	text := strings.Join(w.file.lines[w.From:min(w.To+1, len(w.file.lines))], "\n")
	longest := 250
	if len(w.lines) <= 3 { // for a stub, the comment is the task
		longest = 1500
	}
	prose := strings.NewReplacer(`"""`, "", source.LineComment(w.Path), "").Replace(source.Prose(w.Path, text))
	return clip(strings.Join(strings.Fields(prose), " "), longest)
}

func clip(text string, longest int) string {
	if text = strings.TrimSpace(text); len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

func fenceTag(file string) string {
	if path.Ext(file) == ".py" {
		return "python"
	}
	return strings.TrimPrefix(path.Ext(file), ".")
}

// firstBlock returns the code in a reply's first block, which need not be closed, or else the whole reply.
func firstBlock(reply string) string {
	_, block, fenced := strings.Cut(reply, "```")
	if !fenced {
		return reply
	}
	_, block, _ = strings.Cut(block, "\n")
	block, _, _ = strings.Cut(block, "```")
	return block
}
