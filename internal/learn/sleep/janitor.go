package sleep

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"agentschool/assets"
	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/tools"
	"agentschool/model"
)

// Janitor is the model that analyses failures, compares mistakes and words rules.
type Janitor struct {
	Worker model.Worker
	Role   model.Role
	Model  llm.Model
	// Tools and Steps are for looking into a failure.
	Tools tools.Kit
	Steps int
}

// errNoAnswer marks a question that a model did not answer. The sleep goes on without the answer.
var errNoAnswer = errors.New("no model could be asked")

// once returns a step's stored result, or else runs the step and stores its result.
func once[T any](ctx context.Context, n *session, key []any, do func() (T, error)) (v T, err error) {
	hash := model.Hash(key)
	if found, err := n.Store.SleepStep(ctx, hash, &v); found || err != nil {
		return v, err
	}
	if v, err = do(); err != nil {
		return v, err
	}
	return v, n.Store.PutSleepStep(ctx, hash, v)
}

// failedWork is what the janitor's tools are used on.
type failedWork struct {
	task  model.Task
	start model.Workspace
	files model.Files
}

func (n *session) ask(ctx context.Context, template string, data any, maxTokens int) (string, error) {
	return n.askAbout(ctx, nil, template, data, maxTokens)
}

// askAbout sends a prompt to the janitor, with tools if work is set. Replies are cached, so no prompt is paid for twice.
func (n *session) askAbout(ctx context.Context, work *failedWork, template string, data any, maxTokens int) (string, error) {
	if n.Janitor == nil {
		return "", errNoAnswer
	}
	prompt, err := assets.Prompt(template, data)
	if err != nil {
		return "", err
	}
	j := n.Janitor
	return once(ctx, n, []any{"ask", j.Worker.Setup, j.Role.Version, prompt}, func() (string, error) {
		if _, err := n.Meter.left(); err != nil || n.janitorDown {
			return "", errNoAnswer
		}
		bounded, cancel := n.Meter.budget.Deadline(ctx, n.Meter.began)
		defer cancel()
		asked := j.Model
		if work != nil {
			asked = j.Tools.Assist(bounded, j.Model, work.task, work.start, work.files, model.Limits{Steps: j.Steps})
		}
		reply, err := asked.Chat(bounded, llm.Request{System: j.Role.Body, Messages: []llm.Message{{Role: "user", Text: prompt}}, MaxTokens: maxTokens}, nil)
		n.Meter.add(reply.Usage)
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case err != nil && bounded.Err() != nil:
			return "", errNoAnswer
		case errors.Is(err, llm.ErrOverflow):
			return "", nil
		case err != nil:
			n.janitorDown = true
			n.notify("Going on without the janitor, %s: %v.", j.Worker.Name, err)
			return "", errNoAnswer
		}
		if err := n.Meter.budget.Uncounted(j.Worker, reply.Usage); err != nil {
			n.janitorDown = true
			n.notify("Going on without the janitor: %v.", err)
		}
		return reply.Text, nil
	})
}

// field returns the text after "label:" on the first such line of a reply.
func field(reply, label string) string {
	match := regexp.MustCompile(`(?im)^[\s*#>-]*` + label + `\**:\**[ \t]*(.+)$`).FindStringSubmatch(reply)
	if match == nil {
		return ""
	}
	return strings.TrimSpace(match[1])
}
