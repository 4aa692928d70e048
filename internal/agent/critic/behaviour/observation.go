package behaviour

import (
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/text/lazy"
)

// fact is an expression that can be evaluated after a call, and its value as a literal. The expressions start from result
// (in Go also result2 and so on), receiver, arg1 and so on, and the script's variables. An object that no literal can
// express has a summary in angle brackets, and further facts about its public parts.
type fact [2]string

func (f fact) isSummary() bool { return strings.HasPrefix(f[1], "<") }

var (
	resultName = lazy.Regexp(`^result\d*$`)
	address    = lazy.Regexp(`\b0x(?:[\da-f]{9,16})\b`)
)

// observation is what a worker saw one call do.
type observation struct {
	Outcome Outcome `json:"outcome"`
	Error   string  `json:"error"` // as "Type: message"
	// Instead is the start of an invalid script, up to a step that returned an error.
	Instead string `json:"instead"`
	// IgnoredError is set if a Go script went on after a step that returned an error.
	IgnoredError bool `json:"ignored_error"`
	// File and Line are where it failed: an index in the order's Paths, and 0 if not known.
	File  int    `json:"file"`
	Line  int    `json:"line"`
	Facts []fact `json:"facts"`
	// Wrap is the code around the call that got its result, such as "list(%s)" for a generator.
	Wrap string `json:"wrap"`
	// Hidden is a hash of the private state of the call's objects.
	Hidden int64 `json:"hidden"`
	Hits   []hit `json:"hits"`
	// Objects is as in vary.Known. Members has the uses of each type, the first time that a request meets it.
	Objects map[string]string   `json:"objects"`
	Members map[string][]string `json:"members"`
	// Imports are the lines that a test needs to make the call.
	Imports []string `json:"imports"`
}

// hit is a place that a call ran: a file's index, a line, and four bits that tell branches on one line apart.
type hit int

func (h hit) place() (file, line int) { return int(h >> 24), int(h>>4) & (1<<20 - 1) }

// scrubbed hides memory addresses in error messages.
func (o observation) scrubbed() observation {
	if strings.Contains(o.Error, "0x") {
		o.Error = address().ReplaceAllString(o.Error, "0x...")
	}
	return o
}

func (o observation) failed() bool { return o.Outcome == Crashed || o.Outcome == Refused }

// values returns the call's results.
func (o observation) values() []string {
	var values []string
	for _, f := range o.Facts {
		if strings.HasPrefix(f[0], "result") && resultName().MatchString(f[0]) {
			values = append(values, f[1])
		}
	}
	return values
}

// returnedError reports whether one of a Go call's results is an error.
func (o observation) returnedError() bool {
	return slices.ContainsFunc(o.values(), func(v string) bool { return strings.HasPrefix(v, "<error") })
}

// unlike returns the facts of o that other contradicts. A fact that only one of them has, such as a new field, is ignored.
func (o observation) unlike(d script.Dialect, other observation) []fact {
	if slices.Equal(o.Facts, other.Facts) {
		return nil
	}
	theirs := map[string]fact{}
	for _, f := range other.Facts {
		theirs[f[0]] = f
	}
	return slices.DeleteFunc(slices.Clone(o.Facts), func(f fact) bool {
		t, both := theirs[f[0]]
		return !both || f.isSummary() && t.isSummary() || d.Same(f[1], t[1])
	})
}

// differs reports whether a caller could tell two observations apart. Two accidents count as the same, whatever they say.
func (o observation) differs(d script.Dialect, other observation) bool {
	switch {
	case o.Outcome != other.Outcome:
		return true
	case o.Outcome == Refused:
		return o.Error != other.Error
	}
	return o.Outcome == Returned && (o.Wrap != other.Wrap || len(o.unlike(d, other)) > 0)
}

// meets reports whether the call returned what expect says. known is false if the two cannot be compared.
func (o observation) meets(d script.Dialect, expect string) (met, known bool) {
	want, known := d.Literal(expect)
	values := o.values()
	if !known || len(values) == 0 {
		return false, false
	}
	if o.returnedError() {
		return false, true
	}
	alike := false
	// An example may leave out a Go function's later results.
	for n := len(values); n > 0; n-- {
		got, ok := d.Literal(strings.Join(values[:n], ", "))
		if ok && d.Equal(got, want) {
			return true, true
		}
		alike = alike || ok && d.Comparable(got, want) && (n == 1 || len(want.Items) == n)
	}
	return false, alike
}

const (
	maxShown      = 200 // characters of a value
	maxShownFacts = 2
)

// describe words what the call did, with the facts in which it is unlike other.
func (o observation) describe(d script.Dialect, other observation) string {
	switch {
	case o.Outcome == Hung:
		return "does not finish"
	case o.failed():
		return map[script.Dialect]string{script.Python: "raises ", script.JavaScript: "throws "}[d] + clip(o.Error, other.Error)
	}
	head, otherHead := strings.Join(o.values(), ", "), strings.Join(other.values(), ", ")
	text := clip(head, otherHead)
	if head == "" {
		text = "returns"
	}
	if o.Wrap != other.Wrap && o.Wrap != "" && other.Outcome == Returned {
		text = fmt.Sprintf(o.Wrap, "...") + " gives " + text
	}
	mine, theirs := o.unlike(d, other), other.unlike(d, o)
	mine = slices.DeleteFunc(mine, func(f fact) bool {
		return resultName().MatchString(f[0]) || head != otherHead && strings.Contains(f[0], "result") && !isSharing(f)
	})
	for i, f := range mine[:min(len(mine), maxShownFacts)] {
		against := ""
		if at := slices.IndexFunc(theirs, func(t fact) bool { return t[0] == f[0] }); at >= 0 {
			against = theirs[at][1]
		}
		text += either(i == 0, ", with ", " and ") + f[0] + " == " + clip(f[1], against)
	}
	return text
}

func isSharing(f fact) bool { return strings.Contains(f[0], "result") && strings.Contains(f[0], "arg") }

// clip shortens a long value to the part where it first differs from another.
func clip(text, other string) string {
	if len(text) <= maxShown {
		return text
	}
	from := 0
	for from < len(text) && from < len(other) && text[from] == other[from] {
		from++
	}
	if from < maxShown/2 || from == len(text) && text == other {
		return strings.ToValidUTF8(text[:maxShown], "") + "..."
	}
	rest := text[from-maxShown/4:]
	return "..." + clip(strings.ToValidUTF8(rest, ""), "")
}
