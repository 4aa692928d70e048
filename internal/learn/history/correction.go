package history

import (
	"strings"

	"agentschool/internal/text/lazy"
)

// These match English only, and prefer missing a correction to inventing one.
var (
	// objection matches the start of a sentence.
	objection = lazy.Regexp(`(?:^|[.!?\n] *)(?:(?:oh|ah|hmm+|mh+|ok|okay|also|and|but|so|actually|sorry|wait|no|please),? +)*(?:` +
		`(?:don'?t|do not|never|stop) (?:\w+ing|use|add|do|put|make|change|edit|touch|commit|amend|push|run|create|remove|delete|write|call|include|mock|skip|hardcode|modify)\b|` +
		`let'?s not\b|revert\b|undo\b|wrong\b|not (?:that|this|quite|like)\b|` +
		`you (?:forgot|missed|broke|didn'?t|did not|haven'?t|shouldn'?t|should have|removed|deleted|ignored|still|keep|misunderstood|were supposed)\b|` +
		`why (?:did|didn'?t|are|would|have) you\b|what are you doing|i (?:said|meant|told you|asked (?:you|for)|didn'?t (?:ask|want|mean|say))\b)`)
	// complaint matches anywhere.
	complaint = lazy.Regexp(`\b(?:(?:that|this|it)(?:'s| is| was| looks| seems| feels)(?: still| just)? (?:wrong|incorrect|not (?:right|correct|what|true|how))|` +
		`not what i|(?:doesn'?t|does not) (?:seem|look|feel|sound) (?:right|correct)|(?:can|could|please|let'?s) (?:you |we )?(?:revert|undo) (?:that|this|it|the)|` +
		`still (?:not|doesn'?t|does not|fail\w*|broken|wrong|the same|no|(?:get|see)(?:t?ing)? (?:the|this|an?) )|(?:that|this|it) (?:didn'?t|did not) (?:work|fix|help)|` +
		`you(?:'re| are) (?:wrong|not supposed)|i don'?t like)`)
	refusal = lazy.Regexp(`^(?:no+|nope|nah)\b[ ,.!-]+\w+`)
	// acceptance follows a "no" that only answers the agent's question.
	acceptance = lazy.Regexp(`\b(?:fine|good|ok|okay|thanks|need|worries|problem|leave|keep|enough|all|skip|later|now)\b`)
	// alternative is a correction only when the user stopped the agent to say it.
	alternative = lazy.Regexp(`\b(?:instead|rather|shouldn'?t|don'?t (?:want|need)|prefer)\b`)
)

// isCorrection reports whether a message tells the agent that what it did, said or proposed is wrong or unwanted.
// It reads only the opening, since the rest is often a pasted log or review.
func isCorrection(text string, stopped bool) bool {
	const opening = 240
	text, _, _ = strings.Cut(text[:min(len(text), opening)], "```")
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	first, _, _ := strings.Cut(text, ". ")
	text = strings.ReplaceAll(text, "don't change anything", "") // asks for an opinion
	switch {
	case strings.HasPrefix(text, "/") || strings.HasPrefix(text, "implement the following plan"):
		return false
	case refusal().MatchString(text) && !acceptance().MatchString(first):
		return true
	}
	return objection().MatchString(text) || complaint().MatchString(text) || stopped && alternative().MatchString(text)
}
