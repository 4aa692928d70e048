package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"agentschool/internal/agent/llm"
	"agentschool/internal/host/secret"
	"agentschool/internal/text/plain"
	"agentschool/model"
)

// Box is the tools, on one tree.
type Box struct {
	// Work is every change since the starting tree, and grows with each edit.
	Work model.Files
	// Writer, if set, adds the tools that edit.
	Writer Writer
	// Edited is set once a call has changed Work.
	Edited bool

	kit     Kit
	task    model.Task
	start   model.Workspace
	timeout time.Duration
	room    int             // bytes in a result
	made    map[string]bool // the calls since the last edit
	keys    secret.Keys     // the kit's and the tree's; read at the first call
}

// Writer decides what may be edited. Its errors are worded for the model.
type Writer interface {
	MayWrite(path string) error
	// MayReplace is asked before a file is written whole, which would lose the lines that the model has not seen.
	MayReplace(path string, with model.File) error
}

type tool struct {
	name, about string
	// aliases are the names that models know from other programs.
	aliases string
	// parameters come in the order in which the model should write them. The first is the call's subject.
	parameters []parameter
	// line is what follows the tool's name when it is called in plain text. It is empty for the tools that edit.
	line string
	do   func(*Box, context.Context, arguments) (string, error)
}

type parameter struct {
	name, kind, about string
	optional          bool
}

var pathParameter = parameter{"path", "string", "relative to the project's top folder", false}

var all = []tool{
	{"search", "Find the lines that match a regular expression.", "grep search_files search_code", []parameter{
		{"pattern", "string", "", false}, {"path", "string", "only in this file, folder or glob", true},
	}, "regular expression", (*Box).search},
	{"list", "List the files in a folder and below.", "ls glob list_files list_dir list_directory", []parameter{
		{"path", "string", "a folder or a glob; by default the whole project", true},
	}, "folder", (*Box).list},
	{"read", "Read a whole file, or one function, method or type.", "read_file view open_file cat", []parameter{
		{"path", "string", "leave it out to look for the symbol everywhere", true},
		{"symbol", "string", "such as parse or Parser.parse", true},
		{"from", "integer", "the first line, to go on in a long file", true},
	}, "file or symbol", (*Box).read},
	{"run", "Run a shell command in the project's top folder, with no network. What it writes to files is thrown away.", "bash shell exec run_command", []parameter{
		{"command", "string", "", false},
	}, "shell command", (*Box).run},
	{"test", "Run the task's tests on the code as it is now.", "run_tests", nil, "all", (*Box).test},
	{"edit", "Replace text in a file.", "edit_file str_replace replace", []parameter{
		pathParameter, {"old", "string", "the exact text, with enough around it to match once", false}, {"new", "string", "", false},
		{"all", "boolean", "replace every match", true},
	}, "", (*Box).edit},
	{"write", "Create a file, or replace all of one.", "write_file create_file write_to_file", []parameter{
		pathParameter, {"content", "string", "", false},
	}, "", (*Box).write},
	{"delete", "Delete a file.", "delete_file", []parameter{pathParameter}, "", (*Box).delete},
}

func named(name string) (tool, bool) {
	name = strings.ToLower(name[strings.LastIndex(name, ".")+1:])
	i := slices.IndexFunc(all, func(t tool) bool { return t.name == name || slices.Contains(strings.Fields(t.aliases), name) })
	if i < 0 {
		return tool{}, false
	}
	return all[i], true
}

func (b *Box) has(t tool) bool {
	switch t.name {
	case "run":
		return b.kit.Sandbox != nil
	case "test":
		return b.kit.Grader != nil && b.task.Checks.Runner != "" && b.task.Checks.Runner != model.NoRunner && !b.task.Kind.Written()
	}
	return t.line != "" || b.Writer != nil
}

func (b *Box) edits(call model.ToolCall) bool {
	t, ok := named(call.Name)
	return ok && t.line == "" && b.has(t)
}

func (b *Box) declarations() (tools []llm.Tool) {
	for _, t := range all {
		if !b.has(t) {
			continue
		}
		// Written as text, because a map would lose the order.
		var properties, required []string
		for _, p := range t.parameters {
			about := ""
			if p.about != "" {
				about = fmt.Sprintf(`,"description":%q`, p.about)
			}
			properties = append(properties, fmt.Sprintf(`%q:{"type":%q%s}`, p.name, p.kind, about))
			if !p.optional {
				required = append(required, `"`+p.name+`"`)
			}
		}
		schema := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, strings.Join(properties, ","), strings.Join(required, ","))
		tools = append(tools, llm.Tool{Name: t.name, Description: t.about, Parameters: json.RawMessage(schema)})
	}
	return tools
}

func (b *Box) advice() string {
	if b.Writer == nil {
		return "Before you answer, you may use the tools to look at the project and run it."
	}
	return "You may use the tools to look at the project, change it and test it. If you make the change with them, " +
		"reply at the end with only a sentence on what you changed."
}

func (b *Box) textOffer() string {
	var offer strings.Builder
	offer.WriteString("If you must see or run something before you answer, reply with only one or more of these lines:")
	for _, t := range all {
		if t.line != "" && b.has(t) {
			fmt.Fprintf(&offer, "\n%s: %s", strings.ToUpper(t.name), t.line)
		}
	}
	return offer.String()
}

// use carries out a call and fills in its result. It reports whether the call is new since the last edit.
func (b *Box) use(ctx context.Context, call *model.ToolCall) (fresh bool) {
	t, known := named(call.Name)
	args, err := readArguments(call.Arguments, t)
	if len(t.parameters) > 0 {
		call.Subject = subject(args, t)
	}
	key := fmt.Sprint(t.name, args)
	if b.made == nil {
		b.made = map[string]bool{}
	}
	fresh, b.made[key] = !b.made[key], true
	switch {
	case !known || !b.has(t):
		err = fmt.Errorf("you have no tool %q", call.Name)
	case err == nil:
		call.Result, err = t.do(b, ctx, args)
	}
	if err != nil {
		call.Result, call.Failed = err.Error(), true
	}
	call.Result, call.Subject = clip(b.hide(call.Result), b.room), b.hide(call.Subject)
	return fresh
}

// hide removes the user's API keys and the values of the tree's .env files. It must come before any clipping.
func (b *Box) hide(text string) string {
	if b.keys == nil {
		b.keys = b.kit.Keys.WithTree(b.start)
	}
	return b.keys.Hide(strings.ToValidUTF8(text, "?"))
}

func subject(args arguments, t tool) string {
	const longest = 120
	text := plain.Line(strings.TrimSpace(args[t.parameters[0].name] + " " + args["symbol"]))
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// clip keeps both ends of a long text, since a command's verdict is usually at its end. It cuts between words, because
// part of an access token would no longer be recognised and masked.
func clip(text string, room int) string {
	if len(text) <= room {
		return text
	}
	inWord := func(r rune) bool { return !unicode.IsSpace(r) }
	head, tail := strings.TrimRightFunc(text[:room/2], inWord), strings.TrimLeftFunc(text[len(text)-room/2:], inWord)
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, len(text)-len(head)-len(tail), tail)
}

func (b *Box) tree() model.Workspace { return b.start.With(b.Work) }
