package agenttest

import (
	"slices"
	"strings"
)

// Step is one reply of the scripted model.
type Step struct {
	text string
	// call chooses among the tools that the agent offers. A string as the arguments is a free-form tool's input.
	call func(offered []string) toolCall

	status  int
	body    string
	headers []string
}

type toolCall struct {
	namespace, name string
	args            any
}

type object = map[string]any

// Say ends the agent's turn with a message.
func Say(text string) Step { return Step{text: text} }

// Fail answers with an HTTP error. Headers are pairs of a name and a value.
func Fail(status int, body string, headers ...string) Step {
	return Step{status: status, body: body, headers: headers}
}

// Shell runs a command with the agent's shell tool.
func Shell(command string) Step {
	return firstOffered(
		toolCall{name: "Bash", args: object{"command": command}},
		toolCall{name: "bash", args: object{"command": command, "description": "run"}},
		codexShell(command),
		toolCall{name: "run_shell_command", args: object{"command": command}})
}

func codexShell(command string) toolCall {
	return toolCall{name: "exec_command", args: object{"cmd": command, "yield_time_ms": 30000}}
}

// Read reads a file. Most agents refuse to overwrite a file that they have not read.
func Read(path string) Step {
	return firstOffered(
		toolCall{name: "Read", args: object{"file_path": path}},
		toolCall{name: "read", args: object{"filePath": path}},
		toolCall{name: "read_file", args: object{"file_path": path}},
		codexShell("cat "+path))
}

// Write replaces or creates a file.
func Write(path, content string) Step {
	patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+") + "\n*** End Patch\n"
	return firstOffered(
		toolCall{name: "Write", args: object{"file_path": path, "content": content}},
		toolCall{name: "write", args: object{"filePath": path, "content": content}},
		toolCall{name: "write_file", args: object{"file_path": path, "content": content}},
		toolCall{name: "apply_patch", args: patch},
		codexShell("apply_patch <<'PATCH'\n"+patch+"PATCH"))
}

// MCP calls a tool of an MCP server, in Claude Code or Codex.
func MCP(server, tool string, args map[string]any) Step {
	if args == nil {
		args = object{}
	}
	return Step{call: func(offered []string) toolCall {
		if slices.Contains(offered, "exec_command") {
			return toolCall{"mcp__" + server, tool, args}
		}
		return toolCall{name: "mcp__" + server + "__" + tool, args: args}
	}}
}

// firstOffered falls back on the last call, so that the agent itself reports a missing tool.
func firstOffered(calls ...toolCall) Step {
	return Step{call: func(offered []string) toolCall {
		for _, c := range calls {
			if slices.Contains(offered, c.name) {
				return c
			}
		}
		return calls[len(calls)-1]
	}}
}
