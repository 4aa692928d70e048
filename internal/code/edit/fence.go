package edit

import (
	"strings"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
)

// block is a fenced block of a reply, or the text between two such blocks.
type block struct {
	// above is the last line before the fence. info is the rest of the opening fence's line.
	above, info, text string
	fenced, unclosed  bool
	// end is the line number of the closing fence.
	end int
}

var (
	opening  = lazy.Regexp("^([^`]*(?:`[^`]+`[^`]*)*?)(`{3,})([^`]*)$|^( *)(~{3,})([^~]*)$")
	oneLiner = lazy.Regexp("(?m)^ *```([^`\n]+)``` *$")
	markdown = lazy.Regexp(`(?i)\b(md|mdx|markdown)\b`)
)

func (b block) tag() string {
	tag, _, _ := strings.Cut(strings.ReplaceAll(b.info, ":", " "), " ")
	return strings.ToLower(tag)
}

func replyLines(reply string) []string {
	return splitLines(oneLiner().ReplaceAllString(reply, "```\n$1\n```"))
}

// Closed returns a reply up to the end of its last closed code block, or nothing if it has none.
func Closed(reply string) string {
	end := 0
	for _, b := range cutBlocks(reply) {
		if b.fenced && !b.unclosed {
			end = b.end
		}
	}
	return strings.Join(replyLines(reply)[:end], "")
}

// cutBlocks splits a reply at its fences.
func cutBlocks(reply string) []block {
	lines := replyLines(reply)
	var blocks []block
	var plain strings.Builder
	for i := 0; i < len(lines); i++ {
		m := opening().FindStringSubmatch(trimRight(lines[i]))
		if m == nil || !isBlank(m[1]) && strings.Contains(strings.TrimSpace(m[3]), " ") {
			plain.WriteString(lines[i])
			continue
		}
		before, fence := m[1]+m[4], m[2]+m[5]
		plain.WriteString(before)
		b := block{above: lastLine(plain.String()), info: strings.TrimSpace(m[3] + m[6]), fenced: true}
		blocks = append(blocks, block{text: plain.String()})
		plain.Reset()
		body := lines[i+1:]
		end := closing(body, fence, width(before, 4), markdown().MatchString(b.info+" "+b.above))
		b.text, b.unclosed = strings.Join(body[:end], ""), end == len(body)
		if !b.unclosed {
			if last, _, _ := strings.Cut(body[end], fence); !isBlank(last) {
				b.text += last + "\n"
			}
		}
		if source.OpensDeclaration(b.info) {
			b.text, b.info = b.info+"\n"+b.text, ""
		}
		if isBlank(before) {
			b.text = unindent(b.text, before)
		}
		i += end + 1
		b.end = i + 1
		blocks = append(blocks, b)
	}
	return append(blocks, block{text: plain.String()})
}

// closing returns the index of the line that closes a block, or len(lines).
// Fences within a Markdown file or a docstring belong to the content.
func closing(lines []string, fence string, indent int, isMarkdown bool) int {
	first, nested, quotes := len(lines), false, 0
	for i, line := range lines {
		text := strings.TrimSpace(line)
		quotes += strings.Count(line, `"""`)
		starts := strings.HasPrefix(text, fence)
		bare := starts && strings.Trim(text, fence[:1]) == ""
		switch {
		case !starts:
			if !isMarkdown && quotes%2 == 0 && gluedFence().MatchString(text) && fence == "```" {
				return i
			}
			continue
		case width(line, 4) > indent+3, quotes%2 == 1:
		case !isMarkdown:
			// In a diff, a fence after a space is a line of context.
			if line[0] != ' ' || indent > 0 || !hasHunks().MatchString(strings.Join(lines[:i], "")) {
				return i
			}
		case nested:
			nested = !bare
		case !bare || opensBare(lines[i+1:], fence):
			nested = true
		default:
			return i
		}
		if bare {
			first = min(first, i)
		}
	}
	return first
}

var gluedFence = lazy.Regexp("^[^`#/]*[^`#/ +-]```$")

// opensBare reports whether an untagged fence in a Markdown file opens a nested block. It does if code follows
// directly and the next two fences are untagged too.
func opensBare(rest []string, fence string) bool {
	if len(rest) == 0 || isBlank(rest[0]) || wholeName(rest[0]) != "" {
		return false
	}
	var fences []string
	for _, line := range rest {
		if strings.HasPrefix(line, fence) {
			fences = append(fences, trimRight(line))
		}
	}
	return len(fences) >= 2 && fences[0] == fence
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// unindent removes a fence's own indent, as in a list, if every line has it.
func unindent(text, indent string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest, ok := strings.CutPrefix(line, indent)
		if !ok && !isBlank(line) {
			return text
		}
		out.WriteString(rest)
	}
	return out.String()
}
