package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"agentschool/model"
)

// TestLive has a real model work and review. `make test-live` runs it.
func TestLive(t *testing.T) {
	name := os.Getenv("SCHOOL_LIVE_MODEL")
	if name == "" {
		t.Skip("it needs a model server: make test-live MODEL=PROVIDER/MODEL")
	}
	t.Setenv("SCHOOL_HOME", t.TempDir())
	for _, a := range attemptsOf(t, "--student", name, "--limit", "10") {
		if a.Outcome == model.Ungraded || a.OutputTokens == nil || *a.OutputTokens == 0 {
			t.Errorf("%s was not graded, or its tokens not counted: %+v", a.TaskInfo.ID, a)
		}
	}
	for _, a := range attemptsOf(t, "--student", "baseline", "--critic", name, "--limit", "2") {
		shown, err := exec.Command("school", "show", "--json", fmt.Sprint(a.ID)).Output()
		var transcript model.Transcript
		if err != nil || json.Unmarshal(shown, &transcript) != nil {
			t.Fatalf("got %s, %v", shown, err)
		}
		replied := false
		for _, r := range transcript.Records {
			replied = replied || r.Author == name && r.Output.Review.Reply != ""
		}
		if !replied {
			t.Errorf("%s gave no review of %s", name, a.TaskInfo.ID)
		}
	}
}

func attemptsOf(t *testing.T, args ...string) []model.Attempt {
	t.Helper()
	cmd := exec.Command("school", append([]string{"run", "--course", "starter", "--json"}, args...)...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var attempts []model.Attempt
	for line := range bytes.Lines(out) {
		var a model.Attempt
		if err := json.Unmarshal(line, &a); err != nil {
			t.Fatal(err)
		}
		t.Logf("%s by %s: %s, verdict %s", a.TaskInfo.ID, a.Student, a.Outcome, a.Verdict)
		attempts = append(attempts, a)
	}
	return attempts
}
