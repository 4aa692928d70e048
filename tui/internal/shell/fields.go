package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/loop/batch"
	"agentschool/internal/report/profile"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
)

// Values are a form's answers, by label. They have passed their fields' checks, so reading one cannot fail.
type Values map[string]string

// Text is a field for any text, which may be left empty.
func Text(label, hint string) widget.Field { return widget.Field{Label: label, Hint: hint} }

// Required is a field for text that must be given.
func Required(label, hint string) widget.Field {
	return widget.Field{Label: label, Hint: hint, Check: func(text string) error {
		if text == "" {
			return errors.New("this is needed: " + hint)
		}
		return nil
	}}
}

// Number is a field for a whole number from 1 up, or nothing.
func Number(label, hint string) widget.Field {
	return widget.Field{Label: label, Hint: hint, Check: func(text string) error {
		if n, err := strconv.Atoi(text); text != "" && (err != nil || n < 1) {
			return fmt.Errorf("%q is not a whole number from 1 up", text)
		}
		return nil
	}}
}

// Number reads a Number field, as zero if it is empty.
func (v Values) Number(label string) int {
	n, _ := strconv.Atoi(v[label])
	return n
}

// OneOf is a field of choices, given as pairs of a value and a note. The first is the default.
func OneOf(label string, pairs ...string) widget.Field {
	f := widget.Field{Label: label}
	for pair := range slices.Chunk(pairs, 2) {
		f.Choices = append(f.Choices, widget.Choice{Value: pair[0], Note: pair[1]})
	}
	return f
}

// Yes reads a field whose choices are yes and no.
func (v Values) Yes(label string) bool { return v[label] == "yes" }

// Loaded is a field whose choices are read when its form opens. If unset is given, it names a first choice with an empty value.
func Loaded(label, unset string, load func(context.Context) ([]widget.Choice, error)) widget.Field {
	f := widget.Field{Label: label, Load: load}
	if unset != "" {
		f.Choices = []widget.Choice{{Label: unset}}
	}
	return f
}

// Named makes a choice of each name.
func Named(names []string) (choices []widget.Choice) {
	for _, name := range names {
		choices = append(choices, widget.Choice{Value: name})
	}
	return choices
}

// Budget is a field for any of a time, a number of tokens and an amount of dollars.
func Budget() widget.Field {
	return widget.Field{Label: "Budget", Hint: "a time, tokens or dollars, as in 20m 50000 $1.50", Check: func(text string) error {
		_, err := parseBudget(text)
		return err
	}}
}

// Budget reads the Budget field.
func (v Values) Budget() batch.Budget {
	b, _ := parseBudget(v["Budget"])
	return b
}

func parseBudget(text string) (b batch.Budget, _ error) {
	for word := range strings.FieldsSeq(text) {
		duration, _ := time.ParseDuration(word)
		tokens, _ := strconv.Atoi(word)
		usd, _ := strconv.ParseFloat(strings.TrimPrefix(word, "$"), 64)
		switch {
		case duration > 0:
			b.Time = duration
		case tokens > 0:
			b.Tokens = tokens
		case usd > 0 && word[0] == '$':
			b.USD = usd
		default:
			return b, fmt.Errorf("%q is not a time such as 20m, tokens such as 50000, or dollars such as $1.50", word)
		}
	}
	return b, nil
}

// List reads a field that holds values between commas.
func (v Values) List(label string) (values []string) {
	for value := range strings.SplitSeq(v[label], ",") {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// Names reads a field that holds names between commas or spaces.
func (v Values) Names(label string) []string {
	return slices.Collect(strings.FieldsSeq(strings.ReplaceAll(v[label], ",", " ")))
}

// Path reads a field that holds a path.
func (v Values) Path(label string) string { return ExpandHome(v[label]) }

// ExpandHome replaces the ~ at the start of a path, as no shell has.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// Critics is a field for who reviews.
func Critics() widget.Field {
	return Text("Critics", "names or PROVIDER/MODEL; none for no review; empty for yours")
}

// RunOptions reads the fields Student, Critics, Tries and Budget.
func (v Values) RunOptions() core.RunOptions {
	o := core.RunOptions{Student: v["Student"], Critics: v.Names("Critics"), Tries: v.Number("Tries"), Budget: v.Budget()}
	if v["Critics"] == "none" {
		o.Critics, o.NoReview = nil, true
	}
	return o
}

// Workers makes a choice of each student.
func Workers(students []model.Worker) (choices []widget.Choice) {
	for _, w := range students {
		choices = append(choices, widget.Choice{Value: w.Name, Note: Describe(w)})
	}
	return choices
}

// Describe says what a student is.
func Describe(w model.Worker) string {
	what := map[model.WorkerKind]string{
		model.Baseline: "simple search (no model)", model.Human: "you, in your editor", model.Command: "a coding agent", model.Imported: "its work was made elsewhere",
	}[w.Kind]
	return look.Facts(cmp.Or(what, look.If(w.Model != w.Name, w.Model)), look.If(w.Paid, "may cost money"))
}

// Since is a field for the date from which growth is judged.
func Since() widget.Field {
	return widget.Field{Label: "Since", Hint: "a date, as in 2026-03-01; empty for the last 7 days", Check: func(text string) error {
		_, err := profile.ParseSince(text, time.Now())
		return err
	}}
}

// Since reads the Since field.
func (v Values) Since() time.Time {
	since, _ := profile.ParseSince(v["Since"], time.Now())
	return since
}
