package tools

import (
	"context"
	"time"

	"agentschool/internal/agent/llm"
	"agentschool/internal/host/secret"
	"agentschool/model"
	"agentschool/scoring"
)

// Grader runs a task's tests on work.
type Grader interface {
	Grade(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error)
	FinalForGoal(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error)
}

// Kit is what the tools need from the machine that they run on. Without a Sandbox or a Grader, the tool that
// needs it is not offered.
type Kit struct {
	Sandbox scoring.Exec
	Grader  Grader
	// Keys are hidden in results.
	Keys secret.Keys
	// OnCall, which may be nil, gets each call with its result.
	OnCall func(model.ToolCall)
}

const (
	// maxResult is the longest result in bytes. A model with a small window gets about a quarter of that window.
	maxResult = 48 << 10
	// fewParameters is the size below which a model does worse for being offered tools that it does not need.
	fewParameters = 4e9
)

// Open begins a conversation about work on a task. The tools cannot edit, and never get the task's hidden tests
// or its reference.
func (k Kit) Open(ctx context.Context, m llm.Model, task model.Task, start model.Workspace, work model.Files, limits model.Limits) *Conversation {
	box := &Box{Work: work, kit: k, task: task.Blind(), start: start, timeout: limits.Timeout, room: maxResult}
	c := &Conversation{Model: m, Box: box, Steps: limits.Steps, OnCall: k.OnCall}
	if window := TraitsOf(ctx, m).Window; window > 0 {
		box.room = min(window, maxResult)
	}
	return c
}

// Assist is Open for a role that can answer from its prompt alone. A small model gets no tools, and neither does
// a coding agent, which has its own.
func (k Kit) Assist(ctx context.Context, m llm.Model, task model.Task, start model.Workspace, work model.Files, limits model.Limits) *Conversation {
	if _, served := m.(llm.Sampler); !served || Small(TraitsOf(ctx, m)) {
		limits.Steps = 0
	}
	return k.Open(ctx, m, task, start, work, limits)
}

// Small reports whether a model is known to be too small to gain from tools when it has all the code.
func Small(t llm.Traits) bool { return t.Parameters > 0 && t.Parameters < fewParameters }
