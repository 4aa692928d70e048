package model

// Consensus is what it takes to judge a result that differs from the reference's.
type Consensus struct {
	// AgainstReference is set if passing work is compared with the reference on inputs that no test has.
	AgainstReference bool `json:"against_reference,omitempty"`
	// Peers are other students' answers to the task. Only those that pass its tests count.
	Peers []Peer `json:"peers,omitempty"`
}

// Peer is another student's answer.
type Peer struct {
	Student string `json:"student"`
	Answer
}

// MaxPeers limits the answers that a plan carries.
const MaxPeers = 8
