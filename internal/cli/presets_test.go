package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"agentschool/internal/dev/agenttest"
)

type agentAttempt struct {
	Outcome, Feedback string
	Input             int     `json:"input_tokens"`
	Output            int     `json:"output_tokens"`
	Cost              float64 `json:"cost_usd"`
}

func attemptBy(t *testing.T, w *agenttest.World, args ...string) (a agentAttempt) {
	t.Helper()
	out, _ := w.Run("school", slices.Concat([]string{"run", "--student", w.Agent, "--no-review", "--json"}, args, []string{`fix "add"`})...)
	_, line, _ := strings.Cut("\n"+out, "\n{")
	if err := json.NewDecoder(strings.NewReader("{" + line)).Decode(&a); err != nil {
		t.Fatalf("%v in:\n%s", err, out)
	}
	return a
}

func fixCalc(more ...agenttest.Step) []agenttest.Step {
	return slices.Concat([]agenttest.Step{agenttest.Read("calc.py"), agenttest.Write("calc.py", agenttest.Fixed)}, more, []agenttest.Step{agenttest.Say("Done.")})
}

func TestRealAgentsMakeGradedAttempts(t *testing.T) {
	agenttest.Offline(t, func(t *testing.T) {
		for _, agent := range agenttest.Agents {
			t.Run(agent, func(t *testing.T) {
				t.Parallel()
				w := agenttest.New(t, agent, agenttest.Calc)
				w.Configure("price: {input: 2, output: 10}")
				w.Script(fixCalc(agenttest.Shell("cd . && sh -c 'python3 -m unittest' 2>&1 | tail -n 5"))...)
				a := attemptBy(t, w, "--tries", "1", "--max-cost", "1")
				if a.Outcome != "solved" || a.Input != 4*agenttest.InputTokens || a.Output != 4*agenttest.OutputTokens || a.Cost == 0 {
					t.Errorf("got %+v", a)
				}
				if priced := agent == "codex" || agent == "gemini"; priced != (math.Abs(a.Cost-0.01) < 1e-9) {
					t.Errorf("the cost is %v; only an agent that reports none takes it from the price", a.Cost)
				}
				if !w.Saw(`fix "add"`) || !w.Saw("Ran 1 test") {
					t.Errorf("the prompt or the test run is missing from:\n%s", w.Requests()[len(w.Requests())-1].Text)
				}
			})
		}
	})
}

func TestAConnectedAgentGetsNoHelpAsAStudent(t *testing.T) {
	agenttest.Offline(t, func(t *testing.T) {
		for _, setting := range []string{"unconfined: false", "unconfined: true"} {
			w := agenttest.New(t, "claude", agenttest.Calc)
			if out, code := w.Run("school", "connect", "claude", "--yes"); code != 0 {
				t.Fatal(out)
			}
			w.Configure(setting)
			w.Script(agenttest.Shell("python3 -m unittest"), agenttest.Read("test_calc.py"), agenttest.Write("test_calc.py", "\n"), agenttest.Say("Done."))
			if a := attemptBy(t, w, "--tries", "1"); a.Outcome == "ungraded" || len(w.Requests()) != 4 || w.Saw("mcp__school") {
				t.Errorf("%s: got %+v after %d requests; saw our tools: %v", setting, a, len(w.Requests()), w.Saw("mcp__school"))
			}
		}
	})
}

func TestRealAgentsOutsideTheSandboxMayRunOnlyTests(t *testing.T) {
	agenttest.Offline(t, func(t *testing.T) {
		for _, agent := range []string{"claude", "codex", "gemini"} {
			t.Run(agent, func(t *testing.T) {
				t.Parallel()
				w := agenttest.New(t, agent, agenttest.Calc)
				w.Put(w.Repo+"/.school/config.yaml", "test: sh check.sh\n")
				w.Put(w.Repo+"/check.sh", "echo checking-$((6*7)); python3 -m unittest\n")
				w.Configure("unconfined: true")
				w.Script(fixCalc(agenttest.Shell("sh check.sh"), agenttest.Shell(`python3 -c "print('other', 6*7)"`))...)
				attemptBy(t, w, "--tries", "1")
				if !w.Saw("checking-42") || w.Saw("other 42") && agent != "codex" { // Codex has a sandbox of its own
					t.Errorf("ran the tests: %v; ran another command: %v", w.Saw("checking-42"), w.Saw("other 42"))
				}
			})
		}
	})
}

func TestRealAgentsAreNotBlamedForTheirProviders(t *testing.T) {
	agenttest.Offline(t, func(t *testing.T) {
		reset := time.Now().Add(72 * time.Hour)
		limit, named := "has met its usage limit", reset.Format("15:04 on 2 Jan")
		failure := func(status int, message string) agenttest.Step {
			return agenttest.Fail(status, fmt.Sprintf(`{"type": "error", "error": {"code": %d, "message": %q}}`, status, message))
		}
		for name, c := range map[string]struct {
			step agenttest.Step
			want string
		}{
			"claude outage":  {failure(529, "Overloaded"), "gets no answer from its provider"},
			"claude refusal": {failure(404, "No such model"), "claude failed"},
			"claude weekly limit": {agenttest.Fail(429, `{"type": "error", "error": {"type": "rate_limit_error", "message": "No"}}`,
				"anthropic-ratelimit-unified-status", "rejected", "anthropic-ratelimit-unified-representative-claim", "seven_day",
				"anthropic-ratelimit-unified-reset", fmt.Sprint(reset.Unix())), named},
			"codex limit": {agenttest.Fail(429, fmt.Sprintf(`{"error": {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": %d}}`, reset.Unix())), named},
			"gemini limit": {agenttest.Fail(429, `{"error": {"code": 429, "message": "Over quota. Please retry in 259200s.", "details": [
				{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}]}}`), reset.Format("on 2 Jan")},
			"gemini login":      {failure(401, "No"), "is not logged in"},
			"opencode login":    {failure(401, "No"), "is not logged in"},
			"opencode retrying": {failure(429, "Rate limit reached"), limit},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				w := agenttest.New(t, strings.Fields(name)[0], agenttest.Calc)
				if name == "claude weekly limit" {
					subscribe(w, w.Home+"/.claude")
				}
				if w.Configure(); name == "opencode retrying" {
					w.Configure("timeout: 40s")
				}
				w.Script(agenttest.Write("half_done.py", "x = 1\n"), c.step)
				if a := attemptBy(t, w, "--tries", "3"); a.Outcome != "ungraded" || !strings.Contains(a.Feedback, c.want) {
					t.Errorf("got %+v, want %q", a, c.want)
				}
			})
		}
		t.Run("on the second try", func(t *testing.T) {
			w := agenttest.New(t, "claude", agenttest.Calc)
			w.Configure()
			w.Script(agenttest.Write("half_done.py", "x = 1\n"), agenttest.Say("Done."), failure(529, "Overloaded"))
			if a := attemptBy(t, w, "--tries", "3"); a.Outcome != "ungraded" {
				t.Errorf("got %+v", a)
			}
		})
	})
}

func withoutKey(w *agenttest.World) {
	w.AgentEnv = slices.DeleteFunc(w.AgentEnv, func(entry string) bool { return strings.HasSuffix(entry, "="+agenttest.Key) })
}

func subscribe(w *agenttest.World, folder string) {
	withoutKey(w)
	w.Put(folder+"/.credentials.json", fmt.Sprintf(
		`{"claudeAiOauth": {"accessToken": %q, "refreshToken": "dummy", "expiresAt": %d, "scopes": ["user:inference"], "subscriptionType": "max"}}`,
		agenttest.Key, time.Now().Add(24*time.Hour).UnixMilli()))
}

// geminiKeyFile writes the encrypted file in which Gemini CLI keeps a key entered at /auth, on a machine with no keychain.
const geminiKeyFile = `const os = require("os"), crypto = require("crypto"), iv = crypto.randomBytes(12);
const cipher = crypto.createCipheriv("aes-256-gcm", crypto.scryptSync("gemini-cli-oauth", os.hostname() + "-" + os.userInfo().username + "-gemini-cli", 32), iv);
const entry = JSON.stringify({serverName: "default-api-key", token: {accessToken: process.argv[1], tokenType: "ApiKey"}, updatedAt: 1});
const text = cipher.update(JSON.stringify({"gemini-cli-api-key": {"default-api-key": entry}}), "utf8", "hex") + cipher.final("hex");
require("fs").writeFileSync(os.homedir() + "/.gemini/gemini-credentials.json", [iv.toString("hex"), cipher.getAuthTag().toString("hex"), text].join(":"));`

func TestDoctorHasRealAgentsEditWithEachKindOfLogin(t *testing.T) {
	agenttest.Offline(t, func(t *testing.T) {
		edit := func(w *agenttest.World, from, to, old, replacement string) {
			data, _ := os.ReadFile(from) // a missing file fails the test later
			w.Put(from, "")
			w.Put(to, strings.ReplaceAll(string(data), old, replacement))
		}
		for name, logIn := range map[string]func(*agenttest.World){
			"claude console": func(w *agenttest.World) {
				w.Put(w.Home+"/.claude.json", `{"primaryApiKey": "`+agenttest.Key+`", "projects": {"private-notes": {}}}`)
			},
			"claude token": func(w *agenttest.World) { w.Env = append(w.Env, "CLAUDE_CODE_OAUTH_TOKEN="+agenttest.Key) },
			"claude moved folder": func(w *agenttest.World) {
				subscribe(w, w.Home+"/work")
				w.Env = append(w.Env, "CLAUDE_CONFIG_DIR="+w.Home+"/work")
			},
			"codex moved folder": func(w *agenttest.World) {
				edit(w, w.Home+"/.codex/config.toml", w.Home+"/work/config.toml", `env_key = "MOCK_KEY"`, "requires_openai_auth = true")
				w.Put(w.Home+"/work/auth.json", `{"OPENAI_API_KEY": "`+agenttest.Key+`"}`)
				w.Env = append(w.Env, "CODEX_HOME="+w.Home+"/work")
			},
			"gemini env file":  func(w *agenttest.World) { w.Put(w.Home+"/.gemini/.env", "GEMINI_API_KEY="+agenttest.Key+"\n") },
			"gemini saved key": func(w *agenttest.World) { w.Run("node", "-e", geminiKeyFile, agenttest.Key) },
			"opencode auth file": func(w *agenttest.World) {
				settings := w.Home + "/.config/opencode/opencode.json"
				edit(w, settings, settings, `, "apiKey": "`+agenttest.Key+`"`, "")
				edit(w, settings, settings, `"model": "mock/m",`, `"enabled_providers": ["mock"],`)
				edit(w, settings, settings, `"models": {`, `"models": {"a": {}, "z": {}, `)
				w.Put(w.Home+"/.local/state/opencode/model.json", `{"recent": [{"providerID": "mock", "modelID": "m"}]}`)
				w.Put(w.Home+"/.local/share/opencode/auth.json", `{"mock": {"type": "api", "key": "`+agenttest.Key+`"}}`)
			},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				w := agenttest.New(t, strings.Fields(name)[0], agenttest.Calc)
				withoutKey(w)
				logIn(w)
				w.Configure()
				w.Script(fixCalc(agenttest.Shell("cat ~/.claude.json"))...)
				if out, _ := w.Run("school", "doctor", "--yes"); !strings.Contains(out, "it edited a file") {
					t.Fatal(out)
				}
				first := w.Requests()[0]
				if !strings.Contains(fmt.Sprint(first.Header), agenttest.Key) || w.Saw("private-notes") || w.Agent == "opencode" && first.Model != "m" {
					t.Errorf("asked %s with %v; saw other projects: %v", first.Model, first.Header, w.Saw("private-notes"))
				}
			})
		}
		t.Run("only with consent", func(t *testing.T) {
			w := agenttest.New(t, "claude", agenttest.Calc)
			w.Configure()
			if out, code := w.Run("school", "doctor"); code != 0 || len(w.Requests()) > 0 || !strings.Contains(out, "doctor --yes") {
				t.Errorf("made %d requests, and said:\n%s", len(w.Requests()), out)
			}
			if out, code := w.Run("school", "doctor", "--yes"); code != 1 || !strings.Contains(out, "claude changed no file") {
				t.Errorf("an agent that only talks passed:\n%s", out)
			}
		})
	})
}
