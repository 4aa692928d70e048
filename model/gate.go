package model

import (
	"fmt"
	"slices"
)

// GateDecision is what may be done with finished work.
type GateDecision string

// The gate's decisions.
const (
	Reject  GateDecision = "reject"
	Suggest GateDecision = "suggest"
	Auto    GateDecision = "auto" // may be applied without asking the user
)

// Gate is the decision on finished work, with all the reasons for it.
type Gate struct {
	Decision GateDecision `json:"decision"`
	Reasons  []string     `json:"reasons,omitempty"`
}

// Policy holds the user's settings for judging reviews and work.
type Policy struct {
	MinConfidence float64 `json:"min_confidence"`
	Auto          bool    `json:"auto"`
	Weights       Weights `json:"weights"`
	// Untrusted is set when the project has settings that the user has not trusted.
	Untrusted bool `json:"untrusted,omitempty"`
}

// GateInput is everything that the gate's decision depends on.
type GateInput struct {
	Student Worker
	Grade   *Grade // nil when nothing was graded
	Fault   string
	Panel   Panel
}

// Decide returns the gate's decision: reject, suggest or auto.
func (p Policy) Decide(c GateInput) Gate {
	var rejections, holds []string
	switch {
	case c.Fault != "":
		holds = append(holds, "nothing was proved: "+c.Fault)
	case c.Grade == nil:
		rejections = append(rejections, "there is no usable work")
	case c.Grade.Passed && c.Grade.Unproven:
		holds = append(holds, "nothing broke, but no test shows that the task is done")
	case c.Grade.Faked:
		rejections = append(rejections, "a run confirmed that the pass is faked")
	case c.Grade.OnlyModelTest:
		rejections = append(rejections, "the work fails a test that a model wrote, which may itself be wrong")
	case !c.Grade.Passed:
		rejections = append(rejections, fmt.Sprintf("the grade failed, with a score of %d", c.Grade.Score))
	}
	if c.Grade != nil {
		if c.Grade.Weak {
			holds = append(holds, "the test command names no tests, so only its exit code was checked")
		}
		for _, file := range c.Grade.EditedTests {
			holds = append(holds, "it edits the tests in "+file)
		}
		if c.Grade.ModelWritten {
			holds = append(holds, "a model wrote the target, and nobody has approved it")
		}
		for _, flag := range c.Grade.Flags {
			holds = append(holds, "the inspector flagged "+flag.String())
		}
		rejections = append(rejections, c.Grade.Breaches()...)
		for _, e := range c.Grade.Invariants {
			if e.Status == Stale {
				holds = append(holds, e.Invariant.String()+" is stale: its check already fails on the starting tree")
			}
		}
	}
	holds = append(holds, p.reviewHolds(c)...)
	if c.Panel.Proven() {
		rejections = append(rejections, "a critic proved a finding")
	}
	if p.Untrusted {
		holds = append(holds, "the project's .school settings are not trusted; read them and run `school trust`")
	}
	if !p.Auto {
		holds = append(holds, "gate.auto is off")
	}
	reasons := slices.Concat(rejections, holds)
	switch {
	case len(rejections) > 0:
		return Gate{Reject, reasons}
	case len(holds) > 0:
		return Gate{Suggest, reasons}
	}
	return Gate{Decision: Auto}
}

func (p Policy) reviewHolds(c GateInput) []string {
	if len(c.Panel) == 0 {
		return []string{"the work was not reviewed"}
	}
	var holds []string
	if !c.Panel.Passes(p.MinConfidence) {
		holds = append(holds, "the review was not passed")
	}
	models := c.Panel.Models()
	if len(models) == 0 {
		holds = append(holds, "no model critic reviewed the work")
	}
	// One audited critic from another family is enough for Auto, because every other critic must also have passed the work.
	var doubts []string
	for _, r := range models {
		known := len(doubts)
		if r.Family == "" || c.Student.Family == "" {
			doubts = append(doubts, r.Critic+" may be of the student's family: one of the two families is unknown")
		}
		switch r.Audit {
		case AuditFailed:
			doubts = append(doubts, r.Critic+" did no better than chance in its audit")
		case "":
			doubts = append(doubts, fmt.Sprintf("%s has sat no audit with this model, role and lens; run `school critic audit --lens %s`", r.Critic, r.Lens))
		}
		if len(doubts) == known {
			return holds
		}
	}
	return append(holds, doubts...)
}
