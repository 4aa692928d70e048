package llm

import (
	"fmt"
	"regexp"
	"strings"
)

var reasoningTags = []struct{ open, close string }{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<reasoning>", "</reasoning>"},
	{"<thought>", "</thought>"},
	{"[THINK]", "[/THINK]"},
}

// WithoutReasoning removes a reply's leading reasoning block. Later tags stay, as they may be part of a file.
func WithoutReasoning(text string) string {
	start := strings.TrimSpace(text)
	if harmonyStart.MatchString(start) {
		return withoutAnalysis(start)
	}
	for _, tag := range reasoningTags {
		if strings.HasPrefix(start, tag.open) {
			_, answer, _ := strings.Cut(text, tag.close) // empty if the tokens ran out before the closing tag
			return strings.TrimLeft(answer, "\r\n")
		}
	}
	// Some chat templates put the opening tag in the prompt.
	tag := reasoningTags[0]
	if before, answer, ok := strings.Cut(text, tag.close); ok && !strings.Contains(before, tag.open) && endsInProse(before) {
		return strings.TrimLeft(answer, "\r\n")
	}
	return text
}

// Harmony is gpt-oss's format, which some servers pass on unparsed: messages on the channels analysis,
// commentary and final, each with a header.
var (
	harmonyStart     = regexp.MustCompile(`^(<\|start\|>)?(assistant)?( ?to=\S+ ?)?<\|channel\|>`)
	harmonyBreak     = regexp.MustCompile(`<\|(end|call|return)\|>|<\|start\|>`)
	harmonyRecipient = regexp.MustCompile(`to=(?:\w+\.)*(\w+)`)
)

// withoutAnalysis returns a harmony reply's final message. If it has none, it returns its tool calls, as JSON text.
func withoutAnalysis(text string) string {
	var calls []string
	for text != "" {
		header, rest, _ := strings.Cut(text, "<|message|>")
		if strings.Contains(header, "<|channel|>final") {
			return strings.TrimSuffix(strings.TrimSuffix(rest, "<|return|>"), "<|end|>")
		}
		body := rest
		if text = ""; harmonyBreak.MatchString(rest) {
			at := harmonyBreak.FindStringIndex(rest)
			body, text = rest[:at[0]], rest[at[1]:]
		}
		if to := harmonyRecipient.FindStringSubmatch(header); to != nil {
			calls = append(calls, fmt.Sprintf(`{"name": %q, "arguments": %s}`, to[1], body))
		}
	}
	return strings.Join(calls, "\n")
}

// endsInProse reports whether the end of text is outside any code block, edit block, diff line or quotation.
func endsInProse(text string) bool {
	var fence, line string
	editing := false
	for line = range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```"), strings.HasPrefix(trimmed, "~~~"):
			fence = strings.TrimSuffix(trimmed, strings.TrimLeft(trimmed, trimmed[:1]))
		case strings.HasPrefix(line, "<<<<<"), strings.HasPrefix(line, ">>>>>"):
			editing = line[0] == '<'
		}
	}
	quoted := strings.Count(line, `"`)%2 == 1 || strings.Count(line, "`")%2 == 1 || strings.HasSuffix(line, "'")
	return fence == "" && !editing && !quoted && strings.IndexAny(line, " \t+-#/") != 0
}
