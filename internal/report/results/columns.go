package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"agentschool/model"
)

// column defines how one column of a results file is read and written.
type column struct {
	// names holds the header that we write, followed by the other headers that we accept, in order of preference.
	names []string
	get   func(*model.Attempt) any // nil for an empty cell
	set   func(*row, string) error // never given an empty cell
}

// required is how many of the first columns every file must have.
const required = 3

var columns = []column{
	text("student system model", func(a *model.Attempt) *string { return &a.Student }),
	text("task task_id instance_id", func(a *model.Attempt) *string { return &a.TaskInfo.ID }),
	{[]string{"solved", "resolved", "passed"}, func(a *model.Attempt) any { return a.Outcome == model.Solved }, setSolved},
	{[]string{"date", "at", "timestamp"}, func(a *model.Attempt) any { return a.At.UTC().Format(dateLayout) }, setDate},
	text("course", func(a *model.Attempt) *string { return &a.Course }),
	text("domain", func(a *model.Attempt) *string { return &a.Domain }),
	whole("level", 0, 5, func(a *model.Attempt) *int { return &a.Level }),
	{[]string{"score"}, func(a *model.Attempt) any { return orNil(a.Score) }, setScore},
	word("outcome", func(a *model.Attempt) *model.Outcome { return &a.Outcome }, model.Solved, model.Unsolved, model.Declined, model.Unusable, model.Ungraded),
	word("purpose", func(a *model.Attempt) *model.Purpose { return &a.Purpose }, model.Exam, model.Practice, model.Trial, model.Live),
	{[]string{"sitting"}, getSitting, func(r *row, cell string) error { r.Label = cell; return nil }},
	text("setup", func(a *model.Attempt) *string { return &a.Setup }),
	whole("tries", 0, math.MaxInt32, func(a *model.Attempt) *int { return &a.Tries }),
	whole("tries_allowed", 0, math.MaxInt32, func(a *model.Attempt) *int { return &a.TriesAllowed }),
	word("kind", func(a *model.Attempt) *model.Kind { return &a.Kind }, model.Code, model.Analysis, model.Planning),
	word("split", func(a *model.Attempt) *model.Split { return &a.Split }, model.Splits()...),
	text("language", func(a *model.Attempt) *string { return &a.Language }),
	text("siblings", func(a *model.Attempt) *string { return &a.Siblings }),
	text("signature", func(a *model.Attempt) *string { return &a.Signature }),
	text("passed_to", func(a *model.Attempt) *string { return &a.PassedTo }),
	optional("confidence", 1, func(a *model.Attempt) **float64 { return &a.Confidence }),
	optional("estimate", 1, func(a *model.Attempt) **float64 { return &a.Estimate }),
	optional("input_tokens", math.MaxInt32, func(a *model.Attempt) **int { return &a.InputTokens }),
	optional("output_tokens", math.MaxInt32, func(a *model.Attempt) **int { return &a.OutputTokens }),
	optional("cost_usd cost", math.MaxInt32, func(a *model.Attempt) **float64 { return &a.CostUSD }),
	{[]string{"seconds"}, func(a *model.Attempt) any { return a.Seconds }, func(r *row, cell string) (err error) {
		r.Seconds, err = number[float64](cell, 0, math.MaxInt32)
		return err
	}},
	word("work_type", func(a *model.Attempt) *model.WorkType { return &a.WorkType }, model.WorkTypes()...),
	text("part", func(a *model.Attempt) *string { return &a.Part }),
	{[]string{"marks"}, getMarks, setMarks},
}

// locate returns each column's index in a header, or -1 for a missing column.
func locate(header []string) (places []int, err error) {
	names := make([]string, len(header))
	for i, name := range header {
		names[i] = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return unicode.IsSpace(r) || r == '-' }), "_")
	}
	for _, c := range columns {
		at := -1
		for _, name := range c.names {
			if at = slices.Index(names, name); at >= 0 {
				if slices.Contains(names[at+1:], name) {
					err = cmp.Or(err, fmt.Errorf("two columns are named %s; rename or remove one", name))
				}
				break
			}
		}
		places = append(places, at)
	}
	return places, err
}

// missing names the required columns that were not found.
func (f *file) missing(places []int) (names []string) {
	for i, c := range columns[:required] {
		if places[i] < 0 && (i > 0 || f.student == "") {
			names = append(names, fmt.Sprintf("%s (or %s)", c.names[0], strings.Join(c.names[1:], ", ")))
		}
	}
	return names
}

// studentAdvice returns a hint to append to the error for a file that has no student column.
func (f *file) studentAdvice(places []int) string {
	if places[0] >= 0 || f.student != "" {
		return ""
	}
	return ", or " + nameTheStudent
}

const nameTheStudent = "say whose results these are with --student"

func text(names string, field func(*model.Attempt) *string) column {
	return column{strings.Fields(names), func(a *model.Attempt) any { return *field(a) }, func(r *row, cell string) error {
		if len(cell) > maxText {
			return fmt.Errorf("the limit is %d bytes", maxText)
		}
		*field(&r.Attempt) = cell
		return nil
	}}
}

func word[W ~string](name string, field func(*model.Attempt) *W, words ...W) column {
	return column{[]string{name}, func(a *model.Attempt) any { return string(*field(a)) }, func(r *row, cell string) error {
		w := W(strings.ToLower(cell))
		if !slices.Contains(words, w) {
			return fmt.Errorf("write one of %v, or rename the column to have it ignored", words)
		}
		*field(&r.Attempt) = w
		return nil
	}}
}

func whole(name string, low, high int, field func(*model.Attempt) *int) column {
	return column{[]string{name}, func(a *model.Attempt) any { return *field(a) }, func(r *row, cell string) (err error) {
		*field(&r.Attempt), err = number(cell, low, high)
		return err
	}}
}

func optional[N int | float64](name string, high N, field func(*model.Attempt) **N) column {
	return column{strings.Fields(name), func(a *model.Attempt) any { return orNil(*field(a)) }, func(r *row, cell string) error {
		n, err := number(strings.TrimPrefix(cell, "$"), 0, high)
		*field(&r.Attempt) = &n
		return err
	}}
}

func orNil[N any](n *N) any {
	if n == nil {
		return nil
	}
	return *n
}

func getSitting(a *model.Attempt) any {
	if a.Sitting == 0 {
		return nil
	}
	return a.Sitting
}

func getMarks(a *model.Attempt) any { return strings.Trim(fmt.Sprint(a.Marks), "[]") }

// setMarks keeps the marks that decide how a result counts. Another tool's column of this name may hold anything.
func setMarks(r *row, cell string) error {
	for _, mark := range append(model.UncountedMarks(), model.Faked, model.Planted) {
		if slices.Contains(strings.Fields(cell), string(mark)) {
			r.Marks = append(r.Marks, mark)
		}
	}
	return nil
}
