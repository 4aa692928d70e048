package trust

// Count is a number of events among some chances.
type Count struct {
	Events int `json:"accepted"`
	Of     int `json:"of"`
}

// Checker is the evidence on how often a repository's tests accept a wrong answer.
type Checker struct {
	// Hidden counts the wrong answers that passed the visible tests, among those that hidden tests could expose.
	Hidden Count `json:"hidden_tests"`
	// Review counts the passes that a review showed to be wrong or faked, among all wrong answers.
	Review Count `json:"review"`
	// Planted counts the planted bugs that the tests missed.
	Planted Count `json:"planted_bugs"`
}

// plantedWorth is how many wrong answers all planted bugs together count as. A missed bug only resembles a wrong
// answer, which must also make a failing test pass, so real answers soon outweigh them.
const plantedWorth = 10

// FalsePass estimates the share of wrong answers that the tests accept. Review finds only some, so its share is a floor.
func (c Checker) FalsePass() float64 {
	share := func(events, of float64) float64 { return events / max(of, 1) }
	worth := float64(min(c.Planted.Of, plantedWorth))
	missed := share(float64(c.Planted.Events), float64(c.Planted.Of))
	return max(share(float64(c.Hidden.Events)+worth*missed, float64(c.Hidden.Of)+worth), share(float64(c.Review.Events), float64(c.Review.Of)))
}
