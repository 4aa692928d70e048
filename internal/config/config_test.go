package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAWindowsFileIsReadAndDefaultsStay(t *testing.T) {
	c, err := Load(write(t, "\ufeffstudents:\r\n  junior: {model: \"ollama/a:1b\", escalate_to: agent}\r\n  agent: {command: [x, \"{prompt_file}\"]}\r\ngate: {auto: true}\r\n"))
	if err != nil || c.Students["junior"].Model != "ollama/a:1b" || !c.Gate.Auto || c.Gate.MinConfidence != 0.8 || c.Tries != 3 {
		t.Errorf("got %+v, %v", c, err)
	}
	for _, empty := range []string{"", "# nothing\n", "---\n", "gate:\nstudents:\n"} {
		if c, err := Load(write(t, empty)); err != nil || c.Gate.MinConfidence != 0.8 {
			t.Errorf("%q: got %+v, %v", empty, c, err)
		}
	}
}

func TestErrorsNameTheLineAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"tries: 2\ncritcs: []\n":                                    `:2: unknown key "critcs"; did you mean "critics"?`,
		"students:\n  a:\n    moedl: ollama/x\n":                    `:3: unknown key "moedl"; did you mean "model"?`,
		"\ntries: many\n":                                           ":2: expected a whole number",
		"students: [\n":                                             ":1: ",
		"tries: 1\ntries: 2\n":                                      ":2: ",
		"gate:\n  min_confidence: 80\n":                             ":2: min_confidence must be from 0 to 1",
		"students:\n  a: {model: nowhere/x}\n":                      `:2: student "a"`,
		"student: juniour\nstudents: {junior: {model: ollama/x}}\n": `did you mean "junior"?`,
		"students:\n  a: {model: openai/x, api_key_env: sk-123}\n":  "not the key",
		"students:\n  a: {model: ollama/x, escalate_to: b}\n  b: {model: ollama/y, escalate_to: a}\n": "a -> b -> a",
	} {
		if _, err := Load(write(t, text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sk-123") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSaveFindsKeysInAnyCase(t *testing.T) {
	path := write(t, "Student: old\nStudents:\n  old: {Model: ollama/x}\nGate: {Auto: yes}\n")
	if err := Save(path, Choice{Student: "new", Students: map[string]Student{"new": {Model: "ollama/y"}}}); err != nil {
		t.Fatal(err)
	}
	if c, err := Load(path); err != nil || c.Student != "new" || len(c.Students) != 2 || !c.Gate.Auto {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestSaveKeepsWhatTheUserWrote(t *testing.T) {
	path := write(t, "# mine\ntries: 5\nstudents:\n  old: {model: ollama/x}\n")
	added := Student{Model: "openai/y", BaseURL: "http://127.0.0.1:8000/v1"}
	if err := Save(path, Choice{Student: "openai/y", Critics: []string{"old"}, Students: map[string]Student{"openai/y": added}}); err != nil {
		t.Fatal(err)
	}
	c, err := Load(path)
	text, _ := os.ReadFile(path)
	if err != nil || c.Tries != 5 || len(c.Students) != 2 || c.Students[c.Student].BaseURL != added.BaseURL || !strings.Contains(string(text), "# mine") {
		t.Errorf("got %v:\n%s", err, text)
	}
}
