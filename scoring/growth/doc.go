// Package growth estimates ability and compares results. It is pure statistics:
// it knows no store and no clock, and every figure comes with its interval and its n.
//
// Ability and difficulty share one scale, in logits. A student solves a task of its
// own ability half the time, and one that is a logit easier 73% of the time.
package growth
