package student

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"agentschool/internal/agent/llm"
	"agentschool/internal/config"
	"agentschool/internal/host/sandbox"
	"agentschool/model"
)

// Agent runs one command-line agent, in any role. It is safe for concurrent use.
type Agent struct {
	Name    string
	Sandbox *sandbox.Sandbox
	Spec    sandbox.Agent
	// Preset names a built-in preset, or is empty for a custom command.
	Preset string
	// Price gives the cost of a run that reports only tokens.
	Price *config.Price

	mu    sync.Mutex
	pause *pause
	stops int
}

type agentRun struct {
	transcript
	changes model.Files
	limit   model.Limit
	// stopped holds the output lines that report a write blocked by a read-only mount.
	stopped []string
	// failure is set if the agent reported a failure, by its exit code or in its output.
	failure error
}

// run returns an error if the provider ended or held up the work, however far it had got.
func (a *Agent) run(ctx context.Context, job sandbox.AgentJob, files []string, testCommand string) (agentRun, error) {
	spec, login, preset := a.Spec, a.loginState(), config.Presets[a.Preset]
	level, err := a.Sandbox.AgentLevel(ctx, spec)
	if err != nil {
		return agentRun{}, err
	}
	var permissions []string
	if preset.Permissions != nil {
		permissions = preset.Permissions(level != "none", testCommand)
	}
	spec.Argv = expand(spec.Argv, job.Prompt, files, permissions)
	watch, show := &stallWatch{}, job.OnLine
	job.OnLine = func(text string) {
		if watch.read(text, time.Now()); show != nil {
			show(text)
		}
	}
	result, changes, err := a.Sandbox.RunAgent(ctx, spec, job)
	run := agentRun{transcript: readTranscript(result), changes: changes, limit: result.Limit, stopped: stoppedWrites(result)}
	if u := &run.usage; a.Price != nil && u.CostUSD == nil && u.InputTokens != nil && u.OutputTokens != nil {
		u.CostUSD = new((float64(*u.InputTokens)*a.Price.Input + float64(*u.OutputTokens)*a.Price.Output) / 1e6)
	}
	if err != nil {
		return run, err
	}
	complaint := run.reported
	if complaint == "" && (result.ExitCode != 0 || len(changes) == 0) {
		complaint = providerError(run.lastLines, job)
	}
	if status := result.ExitCode + 256; a.Preset == "gemini" && complaint != "" && status >= 400 && statusIn(complaint) == 0 {
		complaint += fmt.Sprintf(" (status %d)", status) // it exits with the status, modulo 256
	}
	stop := readPause(complaint, watch.hint, time.Now())
	if stall := watch.stalled(); stop == nil && run.limit == model.TimeLimit && stall != "" && a.streams() {
		stop = cmp.Or(readPause(stall, watch.hint, time.Now()), &pause{said: stall, cause: outage, until: time.Now().Add(outageRetry)})
	}
	if err := a.note(stop, login); err != nil {
		return run, err
	}
	switch {
	case (run.reported != "" && a.streams() || statusIn(complaint) != 0) && !ownLimit.MatchString(complaint):
		return run, fmt.Errorf("%s failed: %s", a.Name, complaint)
	case complaint != "":
		run.failure = fmt.Errorf("%s failed: %s", a.Name, complaint)
	case result.ExitCode != 0:
		run.failure = fmt.Errorf("%s ended with exit code %d: %s", a.Name, result.ExitCode, cmp.Or(run.lastLines, "it printed nothing"))
	}
	return run, nil
}

// streams reports whether the agent is run by a preset's command that prints each reply, so that silence has a meaning.
func (a *Agent) streams() bool {
	preset := config.Presets[a.Preset]
	return preset.Streams && slices.Equal(preset.Command, a.Spec.Argv[:min(len(preset.Command), len(a.Spec.Argv))])
}

// longestArgument is safely below Linux's limit on the length of one argument.
const longestArgument = 100_000

// expand fills in a command's placeholders. A prompt that cannot be passed as an argument is replaced by a
// pointer to the prompt file.
func expand(command []string, prompt string, files, permissions []string) []string {
	if len(prompt) > longestArgument || strings.Contains(prompt, "\x00") {
		prompt = "Read " + sandbox.PromptFile + " and do what it says."
	}
	if strings.HasPrefix(prompt, "-") || strings.HasPrefix(prompt, "/") { // not an option, nor one of the agent's own commands
		prompt = "Task:\n" + prompt
	}
	fill := strings.NewReplacer("{prompt_file}", sandbox.PromptFile, "{prompt}", prompt)
	var argv []string
	for _, arg := range command {
		switch arg {
		case "{permissions}":
			argv = append(argv, permissions...)
		case "{files}":
			for _, file := range files {
				argv = append(argv, "./"+file) // so that no name is mistaken for an option
			}
		default:
			argv = append(argv, fill.Replace(arg))
		}
	}
	return argv
}

// Chat runs the agent in an empty folder and returns its answer, so that it can be a teacher or a critic.
func (a *Agent) Chat(ctx context.Context, r llm.Request, onText func(string)) (llm.Reply, error) {
	parts := []string{r.System}
	for _, m := range r.Messages {
		parts = append(parts, m.Text)
	}
	parts = append(parts, "All that you need is above. Answer in your reply, and write no file.")
	run, err := a.run(ctx, sandbox.AgentJob{Prompt: strings.TrimSpace(strings.Join(parts, "\n\n")), OnLine: onText}, nil, "")
	if err == nil && run.limit != "" {
		err = fmt.Errorf("%s was stopped at its %s limit", a.Name, run.limit)
	}
	return llm.Reply{Text: run.answer, Model: a.Name, Usage: run.usage}, cmp.Or(err, run.failure)
}

// TryEdit has the agent change one line of a file. It fails if no change comes back.
func (a *Agent) TryEdit(ctx context.Context) (model.Usage, error) {
	job := sandbox.AgentJob{
		Workspace: model.Workspace{Files: model.TextFiles(map[string]string{"calc.py": "def add(a, b):\n    return a - b\n"})},
		Prompt:    "In calc.py, add subtracts. Edit the file so that it adds, and do nothing else.",
	}
	const longest = 3 * time.Minute
	brief := &Agent{Name: a.Name, Sandbox: a.Sandbox, Spec: a.Spec, Preset: a.Preset, Price: a.Price}
	brief.Spec.Timeout = min(a.Spec.Timeout, longest)
	run, err := brief.run(ctx, job, []string{"calc.py"}, "")
	switch {
	case err != nil || len(run.changes) > 0:
		return run.usage, err
	case run.limit != "":
		return run.usage, fmt.Errorf("%s was stopped at its %s limit before it had changed the file", a.Name, run.limit)
	}
	return run.usage, cmp.Or(run.failure, fmt.Errorf("%s changed no file; check that its settings allow edits. It said: %s", a.Name, cmp.Or(clipLine(run.summary), run.lastLines)))
}

// Version checks that the agent can start, and returns a hash of its program, settings and instructions. Only
// a preset is run with --version, because a custom command might start real work.
func (a *Agent) Version(ctx context.Context) (string, error) {
	files, err := a.Spec.Files()
	if err == nil {
		_, err = a.Sandbox.AgentLevel(ctx, a.Spec)
	}
	if err != nil {
		return "", err
	}
	var said []byte
	if a.Preset != "" {
		spec := a.Spec
		spec.Argv, spec.Timeout = []string{spec.Argv[0], "--version"}, 2*time.Minute
		result, _, err := a.Sandbox.RunAgent(ctx, spec, sandbox.AgentJob{})
		if err == nil && result.ExitCode != 0 {
			err = fmt.Errorf("%w: `%s --version` fails in the sandbox: %s\nList what else it needs under `read` for %s in config.yaml",
				sandbox.ErrNoAgent, spec.Argv[0], readTranscript(result).lastLines, a.Name)
		}
		if err != nil {
			return "", err
		}
		said, files = result.Stdout, files[1:]
	}
	for _, name := range a.Spec.Read {
		files = append(files, a.Spec.Source(name))
	}
	return model.Hash([]string{string(said), contents(files)}), nil
}

// contents returns a hash of the contents of the files that exist among paths.
func contents(paths []string) string {
	var hashes []string
	for _, path := range paths {
		if data, err := os.ReadFile(path); !errors.Is(err, os.ErrNotExist) {
			hashes = append(hashes, model.HashBytes(data))
		}
	}
	return model.Hash(hashes)
}
