package model

import "time"

// Episode is what was observed at one try of practice or live work. It holds
// nothing sealed, so all of it may be shown to a student.
type Episode struct {
	ID   int64 `json:"episode"`
	Plan int64 `json:"plan"`
	Try  int   `json:"try"`
	TaskInfo
	Student string `json:"student"`
	Project string `json:"project,omitempty"`
	Text    string `json:"text"`
	// Consolidated is set once a sleep has read it.
	Consolidated bool      `json:"consolidated"`
	At           time.Time `json:"at"`
}

// EpisodeFilter selects episodes. Zero fields select all.
type EpisodeFilter struct {
	Student string
	// Projects lists the ids of projects, in which "" stands for courses that work anywhere.
	Projects []string
	// Words selects those that hold any of these words or phrases, the best match first.
	// With none, the newest comes first.
	Words          []string
	Unconsolidated bool
	// Until leaves out what was saved later, and Except the episodes of a task and its siblings.
	Until  time.Time
	Except TaskInfo
	Limit  int
}
