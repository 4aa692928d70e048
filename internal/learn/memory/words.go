package memory

import (
	"iter"
	"strings"
	"unicode/utf8"
)

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func inName(c byte) bool {
	return isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c >= utf8.RuneSelf
}

// identifiers yields the offset and text of each run of letters, digits and underscores.
func identifiers(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && inName(text[i]) {
				i++
			}
			if i > start && !isDigit(text[start]) && !yield(start, text[start:i]) {
				return
			}
		}
	}
}

// term returns the stem under which a word or identifier is indexed, so that "parsing" finds Parse.
func term(word string) string {
	word = strings.ToLower(strings.ReplaceAll(word, "_", ""))
	for _, ending := range []string{"s", "ing", "ed", "e"} {
		const shortest = 3
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= shortest && (ending != "s" || !strings.HasSuffix(stem, "s")) {
			word = stem
		}
	}
	return word
}

// terms returns the stems of an identifier's words, and of the whole name: parseURL gives pars, url and parseurl.
func terms(name string) []string {
	var words []string
	start := 0
	for i := 1; i <= len(name); i++ {
		if i == len(name) || name[i] == '_' ||
			isUpper(name[i]) && (!isUpper(name[i-1]) || i+1 < len(name) && isLower(name[i+1])) {
			if word := term(name[start:i]); len(word) > 1 {
				words = append(words, word)
			}
			start = i
		}
	}
	if whole := term(name); len(whole) > 1 && (len(words) != 1 || words[0] != whole) {
		words = append(words, whole)
	}
	return words
}

// lexicon caches each identifier's terms, because code repeats the same identifiers often.
type lexicon map[string][]string

func (l lexicon) terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, name := range identifiers(text) {
			words, known := l[name]
			if !known {
				words = terms(name)
				l[name] = words
			}
			for _, word := range words {
				if !yield(word) {
					return
				}
			}
		}
	}
}

// filler holds the stop words, which do not help to find code.
var filler = func() map[string]bool {
	set := map[string]bool{}
	for word := range (lexicon{}).terms(`a an and are as at be been but by can could do does for from has have if in into is it its
		no not of on or so that the their then there these this to was we were when which while will with would you should
		fix fixes bug test tests fail failed want got expected go py func def self signed off com github`) {
		set[word] = true
	}
	return set
}()

type topic struct {
	// words are the keywords as written, for the store's search. terms are their stems, as in the index.
	words []string
	terms map[string]bool
}

func topicOf(statement string) topic {
	t := topic{terms: map[string]bool{}}
	for _, word := range identifiers(statement) {
		if w := term(word); len(w) > 2 && !filler[w] && !t.terms[w] && len(t.words) < searchTerms {
			t.words, t.terms[w] = append(t.words, strings.ToLower(word)), true
		}
	}
	return t
}

// Keywords returns the words of a statement that are worth searching for.
func Keywords(statement string) []string { return topicOf(statement).words }

// shared counts the topic's terms that occur in a text, or returns 0 if there are too few: loosely related text costs time
// and misleads a small model. The minimum is half of the topic's terms, clamped to between two and six.
func (t topic) shared(text string) int {
	found := map[string]bool{}
	for word := range (lexicon{}).terms(text) {
		if t.terms[word] {
			found[word] = true
		}
	}
	if len(found) < min(max((len(t.terms)+1)/2, 2), 6) {
		return 0
	}
	return len(found)
}

// Mentions reports whether a text contains any word of a query, ignoring case and word endings.
func Mentions(text, query string) bool {
	wanted := map[string]bool{}
	for _, word := range identifiers(query) {
		wanted[term(word)] = true
	}
	for word := range (lexicon{}).terms(text) {
		if wanted[word] {
			return true
		}
	}
	return false
}
