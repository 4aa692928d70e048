package model

import "time"

// HistoryEpisode is one request that the user made of a coding agent outside school, and what followed until the next.
type HistoryEpisode struct {
	ID int64 `json:"episode"`
	// Key is the same in every copy of a transcript, including one that has grown or was resumed.
	Key          string    `json:"-"`
	Project      string    `json:"project"`
	Conversation string    `json:"conversation"`
	Agent        string    `json:"agent"`
	Model        string    `json:"model"`
	At           time.Time `json:"at"`
	Request      string    `json:"request"`
	// Correction is set if the request reads as an objection to the agent's work. Most objections are missed, so every episode
	// has Before, which is what the agent had last said or tried.
	Correction bool   `json:"correction"`
	Before     string `json:"before,omitempty"`
	// Reply is the agent's last message.
	Reply string           `json:"reply"`
	Edits []string         `json:"edits"`
	Tests []HistoryTestRun `json:"tests"`
	Usage
	// Steps counts the agent's rows, so that the fuller of two copies can be kept.
	Steps int `json:"-"`
}

// Student is the name under which the agent's everyday work is filed.
func (e HistoryEpisode) Student() string {
	if e.Model == "" {
		return e.Agent
	}
	return e.Agent + "/" + e.Model
}

// HistoryTestRun is a test command that an agent ran. Its result is read from the transcript, and was not checked.
type HistoryTestRun struct {
	Command string `json:"command"`
	// Result is "passed", "failed", or "unknown" if a pipe hid both the exit code and the summary.
	Result string `json:"result"`
	// Output holds the lines of a failed run that say why.
	Output string `json:"output,omitempty"`
}

// HistoryFilter selects imported episodes, newest first. Zero fields select all.
type HistoryFilter struct {
	Projects []string
	// Student is an agent, or AGENT/MODEL.
	Student string
	// Words selects episodes that contain any of these words, best match first.
	Words       []string
	Corrections bool
	Limit       int
}

// HistoryCommit is a commit with tests that a conversation led to.
type HistoryCommit struct {
	Hash string `json:"commit"`
	// Statement is what the user asked for, in their own words.
	Statement string `json:"statement"`
	// Share is the part of the commit's new code that the conversation wrote.
	Share float64 `json:"share"`
}
