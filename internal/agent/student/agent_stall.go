package student

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// stallWatch follows an agent's output, to tell whether it was working or waiting for its provider when its time ran out.
// Agents retry a refused request for minutes, and report no error until they give up.
type stallWatch struct {
	refusal          string
	refused, replied time.Time
	// hint is the last line that names a time to try again. Gemini leaves that out of the error that it reports.
	hint string
}

// retryLog matches the lines in which Gemini and opencode log a request that they will repeat.
var retryLog = regexp.MustCompile(`^Attempt \d+ failed\b.*|^timestamp=.* message="stream error" .* small=false .*error\.error="?(.*?)"?$`)

func (s *stallWatch) read(output string, now time.Time) {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		var event struct {
			Type, Subtype, Role, Message, Error string
			Status                              int `json:"error_status"`
		}
		_ = json.Unmarshal([]byte(line), &event) // not every line is JSON, and not every field a string
		switch logged := retryLog.FindStringSubmatch(line); {
		case logged != nil:
			s.refusal, s.refused = cmp.Or(logged[1], line), now
		case event.Subtype == "api_retry":
			s.refusal, s.refused = fmt.Sprintf("%s (status %d)", event.Error, event.Status), now
		case event.Type == "error" && strings.HasPrefix(event.Message, "Reconnecting"):
			s.refusal, s.refused = event.Message, now
		case event.Type == "assistant", event.Type == "tool_use", event.Type == "tool_result", event.Role == "assistant",
			strings.HasPrefix(event.Type, "item."), strings.HasPrefix(event.Type, "step_"):
			s.replied = now
		case event.Type == "" && len(line) < keptOfLine && resetIn.MatchString(line):
			s.hint = line
		}
	}
}

// stalled returns why the agent was waiting, or "" if it was working.
func (s *stallWatch) stalled() string {
	// The two streams may arrive slightly out of order, and no agent retries this soon.
	const slack = 300 * time.Millisecond
	switch {
	case s.refusal != "" && s.refused.Add(slack).After(s.replied):
		return clipLine(s.refusal)
	case s.replied.IsZero():
		return "no reply came from the model"
	}
	return ""
}
