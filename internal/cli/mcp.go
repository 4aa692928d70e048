package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/cli/version"
	"agentschool/internal/config"
	"agentschool/internal/text/plain"
	"agentschool/model"
)

func (c *cli) mcp() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve review, recall, delegate and map to a coding agent", Args: exactArgs(),
		Long: "Run an MCP server on standard input and output. `school connect` adds it to an agent's settings.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.started = true
			err := newMCPServer().Run(cmd.Context(), &mcp.StdioTransport{})
			if cmd.Context().Err() != nil || errors.Is(err, io.EOF) {
				return nil //nolint:nilerr // agents end a server with a signal, or by closing its input
			}
			return err
		},
	}
}

func newMCPServer() *mcp.Server {
	identity := &mcp.Implementation{Name: "school", Version: version.String()}
	if isStudent() {
		return mcp.NewServer(identity, nil)
	}
	s := mcp.NewServer(identity, &mcp.ServerOptions{
		Instructions: "school checks work by running it. Call recall before a task, and review before you say that it is done.",
	})
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	addTool(s, reviewTool, &mcp.Tool{Name: "review", Annotations: reads, Description: "Review the uncommitted work: run the project's tests on a " +
		"copy in a sandbox, and compare old and new behaviour. It returns what fails, with the command that shows it, and the calls whose results changed."})
	addTool(s, recallTool, &mcp.Tool{Name: "recall", Annotations: reads,
		Description: "Recall the rules learned in this project, and the mistakes made on similar tasks. It calls no model."})
	addTool(s, mapTool, &mcp.Tool{Name: "map", Annotations: reads,
		Description: "Read which models can be trusted with which kinds of work in this project, and at what cost. It calls no model."})
	addTool(s, delegateTool, &mcp.Tool{Name: "delegate", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false)},
		Description: "Hand a small, self-contained coding task to the cheapest model that has proved reliable at such work here. " +
			"It works on a copy, and returns a patch that the tests have graded. It works best when a test fails for the task. It may cost money."})
	return s
}

// located is the input that every tool takes. An agent's server keeps the folder that it started in, even if the agent moves.
type located struct {
	Directory string `json:"directory,omitempty" jsonschema:"the absolute path of the folder that you work in, if you have moved to another worktree or repository"`
}

func (l located) directory() string { return l.Directory }

// addTool opens the application for each call, so that an idle server holds no lock and a call sees the latest settings.
// The answer is the run's notices, and then the tool's text.
func addTool[In interface{ directory() string }](s *mcp.Server, answer func(context.Context, *app.App, In, model.Sink) (string, error), tool *mcp.Tool) {
	mcp.AddTool(s, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		places, err := config.FindPlaces()
		if err != nil {
			return nil, nil, err
		}
		a, err := app.Open(ctx, places)
		if err != nil {
			return nil, nil, err
		}
		if dir := in.directory(); filepath.IsAbs(dir) {
			a.WorkingDir = dir
		} else {
			a.WorkingDir = filepath.Join(a.WorkingDir, dir)
		}
		var notices strings.Builder
		text, err := "", isFolder(a.WorkingDir)
		if err == nil {
			text, err = answer(ctx, a, in, func(e model.Event) {
				if e.Kind == model.Notice {
					fmt.Fprintln(&notices, plain.Text(withAdvice(e.Text, e.Advice)))
				}
			})
		}
		if err = errors.Join(err, a.Close()); err != nil {
			return nil, nil, errors.New(plain.Text(withAdvice(err.Error(), core.AdviceOf(err))))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: notices.String() + text}}}, nil, nil
	})
}

func isFolder(dir string) error {
	if isMissing(dir) {
		return fmt.Errorf("there is no folder %s; leave directory out, or give the one that you work in", dir)
	}
	return nil
}
