package look

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/chroma/v2"

	"agentschool/internal/text/plain"
)

// diffLine is a line of code with its sign, or with none a file's name or a hunk's header.
type diffLine struct {
	sign       byte
	text, path string
	number     int // in the new file, or zero
	heading    bool
	marks      string
}

func readDiff(diff string) (read []diffLine) {
	lines := strings.Split(strings.TrimRight(plain.Text(diff), "\n"), "\n")
	path, number := "", 0
	for i := 0; i < len(lines); i++ {
		l := diffLine{text: strings.ReplaceAll(lines[i], "\t", "    "), path: path}
		switch {
		case startsFile(lines[i:]):
			if path = strings.TrimPrefix(lines[i+1][4:], "b/"); path == "/dev/null" {
				path = strings.TrimPrefix(l.text[4:], "a/") + " (removed)"
			}
			l.text, l.heading = path, true
			i++
		case strings.HasPrefix(l.text, "diff --git "), strings.HasPrefix(l.text, `\ No newline`):
			continue
		case strings.HasPrefix(l.text, "@@"):
			_, after, _ := strings.Cut(l.text, "+")
			_, _ = fmt.Sscanf(after, "%d", &number) // a header with no number leaves the count as it is
		case strings.HasPrefix(l.text, "-"):
			l.sign = '-'
		case strings.HasPrefix(l.text, "+"), strings.HasPrefix(l.text, " "):
			l.sign, l.number = l.text[0], number
			number++
		}
		read = append(read, l)
	}
	return read
}

func startsFile(lines []string) bool {
	return len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") &&
		strings.HasPrefix(lines[1], "+++ ") && strings.HasPrefix(lines[2], "@@")
}

// Diff draws a unified diff, wrapped to width, with each note's mark beside its line. Changed
// lines are red and green; the code around them is highlighted in its file's language.
func Diff(diff string, width int, notes ...Note) string {
	lines, digits := readDiff(Clip(diff, Long)), 2
	for _, l := range lines {
		digits = max(digits, len(strconv.Itoa(l.number)))
	}
	for _, n := range notes {
		n.place(lines)
	}
	var out []string
	var lexer chroma.Lexer
	for i, l := range lines {
		number, style := fmt.Sprintf("%*s ", digits, If(l.number > 0, strconv.Itoa(l.number))), Bad
		switch {
		case l.heading:
			lexer, out = lexerFor(l.text), append(out, Spread(Bold.Line(l.text), counts(lines[i+1:]), width))
			continue
		case strings.HasPrefix(l.text, "@@") && i > 0 && lines[i-1].heading:
			continue
		case strings.HasPrefix(l.text, "@@"):
			out = append(out, Faint(fmt.Sprintf("%*s", digits, "⋮")))
			continue
		case l.sign == 0:
			out = append(out, Pad(Faint(l.text), width))
			continue
		case l.sign == '+':
			style = Good
		}
		code := style(l.text[1:])
		if l.sign == ' ' {
			code = highlight(lexer, l.text[1:], i)
		}
		room := max(width-digits-3-Width(l.marks), 8)
		for j, part := range wrapCode(code, room) {
			if j > 0 {
				out = append(out, strings.Repeat(" ", digits+3)+part)
			} else {
				out = append(out, Faint(number)+style(l.text[:1])+" "+Pad(part, room)+l.marks)
			}
		}
	}
	return strings.Join(out, "\n")
}

// counts draws the lines added and removed, up to the next file.
func counts(lines []diffLine) string {
	n := map[byte]int{}
	for _, l := range lines {
		if l.heading {
			break
		}
		n[l.sign]++
	}
	return Good(fmt.Sprint("+", n['+'])) + " " + Bad(fmt.Sprint("-", n['-']))
}

// Changed names the files of a diff, each with its lines added and removed.
func Changed(diff string) string {
	var files []string
	lines := readDiff(Clip(diff, Long))
	for i, l := range lines {
		if l.heading {
			files = append(files, Plain.Line(l.text)+" "+counts(lines[i+1:]))
		}
	}
	return strings.Join(files, ", ")
}
