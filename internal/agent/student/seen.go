package student

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/text/textfile"
	"agentschool/model"
	"agentschool/scoring"
)

// seen is what a conversation has shown to the model, or the model has written itself.
type seen struct {
	lines map[string]bool // without the space around them
	paths []string
}

// shownFile matches the name above a code block, in a prompt or a tool's result.
var shownFile = regexp.MustCompile("(?m)^(?:Tests, in )?(.+?):?\n```")

func seenIn(turns []model.Turn) seen {
	s := seen{lines: map[string]bool{"": true}}
	add := func(text string) {
		for line := range strings.Lines(text) {
			s.lines[strings.TrimSpace(line)] = true
		}
	}
	show := func(text string) {
		add(text)
		for _, m := range shownFile.FindAllStringSubmatch(text, -1) {
			s.paths = append(s.paths, m[1])
		}
	}
	for _, t := range turns {
		if t.Role == "user" {
			show(t.Text)
		} else {
			add(t.Text)
		}
		for _, call := range t.Calls {
			show(call.Result)
			var args map[string]any
			_ = json.Unmarshal([]byte(call.Arguments), &args) // a call with bad arguments wrote nothing
			for _, value := range args {
				text, _ := value.(string)
				add(text)
			}
		}
	}
	return s
}

// brief returns b with the excerpts of a brief that would have shown the same code. They have lines, but no text.
func (s seen) brief(b model.Brief, ws model.Workspace, work model.Files) model.Brief {
	b.Excerpts = nil
	listed := ws.Paths()
	for _, path := range slices.Concat(s.paths, work.Paths()) {
		if _, found := slices.BinarySearch(listed, path); found && !slices.Contains(shownPaths(b), path) {
			b.Excerpts = append(b.Excerpts, s.excerpt(path, ws))
		}
	}
	return b
}

func (s seen) excerpt(path string, ws model.Workspace) model.Excerpt {
	file, _ := ws.Read(path) // a new file has no lines to lose
	// The empty span marks the excerpt as partial, even if no line was seen.
	x, whole := model.Excerpt{Path: path, Test: scoring.IsTest(path), Lines: []model.Span{{}}}, true
	for i, line := range strings.Split(textfile.Lossy(file.Data), "\n") {
		switch last := &x.Lines[len(x.Lines)-1]; {
		case !s.lines[strings.TrimSpace(line)]:
			whole = false
		case last.To == i:
			last.To++
		default:
			x.Lines = append(x.Lines, model.Span{From: i + 1, To: i + 1})
		}
	}
	if whole {
		x.Lines = nil
	}
	return x
}

// unseen returns the parts of a brief that a later try adds to the conversation: new files, rules and passages.
// Code of a file that was shown in part is left for the model to read, unless it has no tools.
func (s seen) unseen(b model.Brief, tools bool) model.Brief {
	known := func(text string) bool {
		for line := range strings.Lines(gapLine.ReplaceAllString(text, "")) {
			if line = strings.TrimSpace(line); !s.lines[line] && !s.lines["- "+line] {
				return false
			}
		}
		return true
	}
	return model.Brief{
		Excerpts: slices.DeleteFunc(slices.Clone(b.Excerpts), func(x model.Excerpt) bool {
			return slices.Contains(s.paths, x.Path) && (tools || known(x.Text))
		}),
		Rules: slices.DeleteFunc(slices.Clone(b.Rules), func(r model.Guardrail) bool {
			return known(r.PromptText()) && (r.Example == nil || known(r.Example.Code))
		}),
		Passages: slices.DeleteFunc(slices.Clone(b.Passages), func(p model.Passage) bool { return known(p.Text) }),
	}
}
