package model

import "time"

// Everyday marks the review of work that a connected agent did for the user, outside any course or exam.
const Everyday Mark = "everyday"

// PieceOutcome says what became of an agent's "done".
type PieceOutcome string

// The outcomes of a piece of work.
const (
	Held      PieceOutcome = "held"      // tests ran, and nothing was seen to fail
	Caught    PieceOutcome = "caught"    // something failed, and the agent has not fixed it
	Fixed     PieceOutcome = "fixed"     // something failed, and no longer did after the agent was sent back
	Unchecked PieceOutcome = "unchecked" // no test ran, or the review did not finish
)

// Piece is a piece of everyday work: what a connected agent changed for one request.
type Piece struct {
	ID int64 `json:"piece"`
	// Student is AGENT/MODEL.
	Student string       `json:"student"`
	Project string       `json:"project"`
	Request string       `json:"request"`
	Outcome PieceOutcome `json:"outcome"`
	// Caught lists everything that was seen to fail, fixed or not.
	Caught []Failure `json:"caught"`
	// Attempts are its reviews, one for each time that the agent said "done" with changed work.
	Attempts []int64 `json:"attempts"`
	// Why says why it is Unchecked.
	Why string    `json:"why,omitempty"`
	At  time.Time `json:"at"`
}

// PieceFilter selects pieces, newest first. Zero fields select all.
type PieceFilter struct {
	// Student is AGENT/MODEL, or an agent's name for all of its models.
	Student, Project string
	ID               int64
	Limit            int
}

// EverydayTally counts one student's pieces of work by outcome.
type EverydayTally struct {
	Student string `json:"student"`
	Held    int    `json:"held"`
	// Caught includes Fixed.
	Caught    int `json:"caught"`
	Fixed     int `json:"fixed"`
	Unchecked int `json:"unchecked"`
	// Kinds counts the pieces in which each kind of failure was caught.
	Kinds map[FailureKind]int `json:"caught_by_kind"`
}
