package workkind

import (
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
)

var (
	asksToCover   = lazy.Regexp(`(?i)^\W*(please )?((add|write|create) ((a|an|some|more|new|missing|unit|regression|integration|table-driven|property|property-based|edge[ -]case) )*(tests?( cases?)?|(test )?coverage) (for|to|of|on|that|which|in|covering|around)\b|(increase|improve) (the )?(test )?coverage)`)
	asksForCode   = lazy.Regexp(`(?i)(\band|\bthen|[.;,]) (then )?(fix|implement|make)\b`)
	asksToRename  = lazy.Regexp(`(?i)^\W*(please )?([\w/.-]+: )?(rename\b|move \S+( \w+)? (from|to|into|out of)\b)`)
	asksToChange  = lazy.Regexp(`(?i)^\W*(please )?(change|switch|replace)\b|\b(instead of|rather than|no longer|should now|must now|from now on)\b`)
	asksToUpdate  = lazy.Regexp(`(?i)\b(updat|adjust|adapt)\w* (\w+ ){0,3}tests?\b`)
	protectsTests = lazy.Regexp(`(?i)\b(not|never|without|don.t) (\w+ )?(chang|edit|touch|updat|modif|adjust)\w* (\w+ ){0,2}tests?\b`)
)

// Goal reads from a live request how its work is to be graded.
func Goal(statement string) model.Goal {
	subject, _, _ := strings.Cut(strings.TrimSpace(statement), "\n")
	broken := saysBroken().MatchString(subject)
	switch {
	case asksToCover().MatchString(subject) && !asksForCode().MatchString(subject):
		return model.AddTests
	case asksToRename().MatchString(subject) && !broken:
		return model.Rename
	case asksToTidy().MatchString(subject) && !broken && !alsoChanges().MatchString(subject):
		return model.Refactor
	case AsksToUpdateTests(statement), asksToChange().MatchString(subject) && !reportsFault().MatchString(subject):
		return model.ChangeBehaviour
	}
	return ""
}

var (
	// alsoChanges matches a request that only begins like a refactoring, such as "Extract the year from a date".
	alsoChanges  = lazy.Regexp(`(?i)^\W*(move|extract)\b(.* from (a|an|each|every)\b|[^\n]*\b(when|if)\b)|\b(to|and) (add|support|allow|accept|return|handle)\b`)
	reportsFault = lazy.Regexp(`(?i)\b(fix\w*|bugs?|crash\w*|panic\w*|regression|wrong\w*|incorrect\w*|broken|fails?|failing)\b`)
)

// AsksToUpdateTests reports whether a request itself says that tests must be updated.
func AsksToUpdateTests(statement string) bool {
	return asksToUpdate().MatchString(statement) && !ProtectsTests(statement)
}

// ProtectsTests reports whether a request forbids changes to the tests.
func ProtectsTests(statement string) bool { return protectsTests().MatchString(statement) }
