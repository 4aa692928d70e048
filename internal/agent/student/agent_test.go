package student

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"agentschool/internal/host/sandbox"
	"agentschool/model"
)

func TestPausesAreReadFromWhatAgentsPrint(t *testing.T) {
	now := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	job := sandbox.AgentJob{Workspace: model.Workspace{Files: model.TextFiles(map[string]string{"a.go": `errors.New("quota exceeded")`})}}
	for output, want := range map[string]string{
		`{"type":"result","is_error":true,"result":"Claude AI usage limit reached|1767614400"}`:                            "2h0m0s",
		`{"type":"result","is_error":true,"result":"You've hit your limit · resets 3pm (UTC)"}`:                            "5h0m0s",
		`{"type":"result","is_error":true,"result":"Invalid API key · Please run /login"}`:                                 "login",
		`{"type":"turn.failed","error":{"message":"You've hit your usage limit. Try again in 1 day 2h"}}`:                  "26h0m0s",
		"{\n \"error\": {\"message\": \"Quota exceeded\"}\n}":                                                              "5m0s",
		"litellm.AuthenticationError: no key\n":                                                                            "login",
		"Error: usage limit reached. Resets at 8:30am\n":                                                                   "22h30m0s",
		`{"type":"error","message":"rate limit exceeded"}` + "\n" + `{"type":"turn.completed"}`:                            "",
		`{"type":"result","is_error":false,"result":"Usage limit reached is now printed."}`:                                "",
		"I fixed the case where the rate limit exceeded its bound.\n":                                                      "",
		`{"is_error":true,"result":"You've hit your weekly limit · resets Jan 8, 9:30am (UTC)"}`:                           "71h30m0s",
		`{"is_error":true,"result":"You've hit your weekly limit · resets Jan 6 at 11am (Europe/Paris)"}`:                  "24h0m0s",
		`{"type":"turn.failed","error":{"message":"You’ve hit your usage limit, or try again at Feb 5th, 2026 1:00 PM."}}`: "747h0m0s",
		`{"is_error":true,"result":"API Error: 529 Overloaded"}`:                                                           "1m0s",
		`{"is_error":true,"result":"API Error: Unable to connect to API (ECONNREFUSED)"}`:                                  "1m0s",
		`{"type":"turn.failed","error":{"message":"stream disconnected before completion"}}`:                               "1m0s",
		`{"type":"error","error":{"name":"APIError","data":{"message":"No","statusCode":403}}}`:                            "login",
		`{"is_error":true,"result":"API Error: 400 prompt is too long: 200,500 tokens"}`:                                   "",
		`{"type":"tool_result","error":{"message":"curl: connection refused"}}`:                                            "",
		"Error: quota exceeded\n": "",
	} {
		run, got := readTranscript(model.JobResult{Stdout: []byte(output)}), ""
		if run.reported == "" {
			run.reported = providerError(run.lastLines, job)
		}
		if p := readPause(run.reported, "", now); p != nil && p.cause == loggedOut {
			got = "login"
		} else if p != nil {
			got = p.until.Sub(now).String()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", output, got, want)
		}
	}
}

func TestWaitNamesTheStepAndCanBeCancelled(t *testing.T) {
	a := &Agent{Name: "codex", Preset: "codex"}
	_ = a.note(&pause{cause: loggedOut, until: time.Now().Add(time.Hour)}, a.loginState())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	said := ""
	if err := a.Wait(ctx, func(text string) { said = text; cancel() }); !errors.Is(err, context.Canceled) || !strings.Contains(said, "codex login") {
		t.Errorf("got %v after %q", err, said)
	}
	_ = a.note(a.paused(), "an earlier login")
	if err := a.Wait(ctx, func(string) {}); err != nil {
		t.Errorf("after a new login: %v", err)
	}
}

func TestAnswerAndUsageAreTakenFromJSON(t *testing.T) {
	got := readTranscript(model.JobResult{Stdout: []byte(`{"type":"item.completed","item":{"type":"agent_message","text":"Done."}}
{"type":"turn.completed","usage":{"input_tokens":7,"output_tokens":2}}`)})
	if got.answer != "Done." || *got.usage.InputTokens != 7 || got.usage.CostUSD != nil {
		t.Errorf("got %+v", got)
	}
}

func TestPromptStaysOneArgument(t *testing.T) {
	got := expand([]string{"a", "{prompt}", "{files}"}, "say {prompt_file}; $(x)", []string{"-f.go"}, nil)
	if !slices.Equal(got, []string{"a", "say {prompt_file}; $(x)", "./-f.go"}) {
		t.Errorf("got %q", got)
	}
	if got := expand([]string{"{prompt}"}, strings.Repeat("x", 1<<20), nil, nil); !strings.Contains(got[0], sandbox.PromptFile) {
		t.Error("a long prompt is not passed by file")
	}
}
