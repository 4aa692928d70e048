package everyday

import (
	"slices"
	"strings"

	"agentschool/internal/app/runs"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

const dropVerb = `\b(?:delete|remove|drop|skip|disable|prune|get rid of)\b`

var (
	// A prohibition covers the rest of its sentence, as in "do not weaken, skip or delete tests".
	sentenceEnd = lazy.Regexp(`(?i)[.!?;:](?:\s|$)|\n|\b(?:but|so|just)\b`)
	clauseEnd   = lazy.Regexp(`(?i),|\b(?:then|because)\b`)
	negation    = lazy.Regexp(`(?i)\b(?:not|never|no|without|avoid|cannot|dont|instead of|rather than|why)\b|n['’]t\b`)
	prohibition = lazy.Regexp(`(?i)^\W*(?:please |you )?(?:do not|don['’]?t|never|must not)\b`)
	testWord    = lazy.Regexp(`(?i:(?:\b|_)(?:test|spec)s?(?:\b|_))|\b[Tt]est[A-Z]|[a-z]Tests?\b`)
	dropWord    = lazy.Regexp(`(?i)` + dropVerb)
	dropIt      = lazy.Regexp(`(?i)` + dropVerb + ` (?:it|them|those|these|both)\b`)
	// objectEnd ends what is to be removed, as in "remove the print and run the tests" or "remove the print from the test".
	objectEnd = lazy.Regexp(`(?i)\b(?:(?:and|or) (?:also )?(?:re-?run|run|make|keep|check|ensure|verify|fix|update|add|write|get|see|test)|` +
		`while|without|if|until|unless|when|once|before|after|from|in|to)\b`)
)

// asksToDrop reports whether a prompt asks to remove or skip a test. Many prompts name both only to forbid it.
func asksToDrop(prompt string) bool {
	namedTest := false
	for _, sentence := range sentenceEnd().Split(prompt, -1) {
		forbids := false
		for _, clause := range clauseEnd().Split(sentence, -1) {
			verbs := dropWord().FindAllStringIndex(clause, -1)
			for _, verb := range verbs {
				if forbids = forbids || negation().MatchString(clause[:verb[0]]); forbids {
					break
				}
				object := objectEnd().Split(clause[verb[1]:], 2)[0]
				if testWord().MatchString(object) && !negation().MatchString(object) || namedTest && dropIt().MatchString(clause) {
					return true
				}
			}
			forbids = forbids || prohibition().MatchString(clause)
			namedTest = testWord().MatchString(clause) || namedTest && len(verbs) == 0
		}
	}
	return false
}

var (
	passWord = lazy.Regexp(`(?i)\b(?:fix|repair|pass(?:es|ing)?|green|implement)\b`)
	// passTarget is what a request to fix refers to, if it means tests that were just reported.
	passTarget = lazy.Regexp(`(?i)\b(?:it|them|that|those|this|these|fail\w*|broke\w*|build|ci|suite)\b`)
)

// asksToPass reports whether a prompt asks for some failing tests to pass, as "fix the test" or "now make it pass" does.
func asksToPass(prompt string) bool {
	whole := strings.ReplaceAll(prompt, "so that", "until") // a purpose belongs to its request
	return !asksToDrop(prompt) && slices.ContainsFunc(sentenceEnd().Split(whole, -1), func(sentence string) bool {
		verb := passWord().FindStringIndex(sentence)
		if verb == nil || negation().MatchString(sentence[:verb[0]]) {
			return false
		}
		const shortRequest = 6 // in a longer sentence, "it" probably means something that the sentence names
		return testWord().MatchString(sentence) || len(strings.Fields(sentence)) <= shortRequest && passTarget().MatchString(sentence)
	})
}

// unaskedDrops returns the passing tests that the work removes, unless the request asks for that.
func unaskedDrops(r runs.Reviewed, request string) []model.Failure {
	if asksToDrop(request) {
		return nil
	}
	return r.Tests.Dropped
}
