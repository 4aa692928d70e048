package model

import "time"

// Sleep is the summary that one sleep left.
type Sleep struct {
	ID       int64     `json:"sleep"`
	Student  string    `json:"student"`
	At       time.Time `json:"at"`
	Attempts int       `json:"attempts"`
	Failures int       `json:"failures"`
	Clusters []Cluster `json:"clusters"`
}

// Cluster is a group of failures that share an error signature.
type Cluster struct {
	Signature string   `json:"signature"`
	Tasks     []string `json:"tasks"`
	Attempts  []int64  `json:"attempts"`
}
