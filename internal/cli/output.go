package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"agentschool/internal/text/plain"
	"agentschool/model"
)

// output writes results to standard output, and all else to standard error.
// Plain text is stripped of control sequences here, so no command can forget to.
type output struct {
	stdout, stderr io.Writer
	json           bool
	err            error // the first failed write of a result
}

// result writes v as a JSON line, or else the formatted text.
func (o *output) result(v any, format string, args ...any) {
	var err error
	if o.json {
		encoder := json.NewEncoder(o.stdout)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(v)
	} else {
		_, err = fmt.Fprintln(o.stdout, plain.Text(fmt.Sprintf(format, args...)))
	}
	o.err = cmp.Or(o.err, err)
}

// report ends a command: it returns err if there is one, and otherwise writes the result.
func (o *output) report(err error, v any, format string, args ...any) error {
	if err == nil {
		o.result(v, format, args...)
	}
	return err
}

// note writes progress or a diagnostic.
func (o *output) note(format string, args ...any) {
	fmt.Fprintln(o.stderr, plain.Text(fmt.Sprintf(format, args...)))
}

func (o *output) notes(lines []string) {
	for _, line := range lines {
		o.note("%s", line)
	}
}

// reportList returns err if there is one, and otherwise writes the list.
func reportList[T any](o *output, err error, items []T, empty, header string, row func(T) []any) error {
	if err == nil {
		list(o, items, empty, header, row)
	}
	return err
}

// list writes one JSON line for each item, or else a table.
func list[T any](o *output, items []T, empty, header string, row func(T) []any) {
	switch {
	case len(items) == 0:
		o.note("%s", empty)
	case o.json:
		buffer := bufio.NewWriter(o.stdout)
		lines := output{stdout: buffer, json: true}
		for _, item := range items {
			lines.result(item, "")
		}
		o.err = cmp.Or(o.err, lines.err, buffer.Flush())
	default:
		o.result(nil, "%s", table(items, header, row))
	}
}

// table lines up rows under a header, whose words name the columns.
func table[T any](items []T, header string, row func(T) []any) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, strings.Join(strings.Fields(header), "\t"))
	for _, item := range items {
		var cells []string
		for _, cell := range row(item) {
			cells = append(cells, cmp.Or(plain.Line(fmt.Sprint(cell)), "-"))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // a strings.Builder cannot fail
	return strings.TrimRight(text.String(), "\n")
}

// number shows a count that may be unknown.
func number(n *int) string {
	if n == nil {
		return "-"
	}
	return strconv.Itoa(*n)
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ")
}

// adviceCommands maps each kind of advice to the command to suggest. ABOUT is a placeholder for Advice.About.
var adviceCommands = map[model.AdviceKind]string{
	model.ListTasks:       "`school course tasks ABOUT` lists its tasks",
	model.ReadAttempt:     "`school show ABOUT` has the details",
	model.ForceApply:      "`school show ABOUT` has the details, and `school apply ABOUT --force` applies it anyway",
	model.ApplyAll:        "`school apply ABOUT` writes all of it into your files",
	model.UndoApply:       "`school undo ABOUT` takes it out again",
	model.ReadPlan:        "`school plan show ABOUT` has its attempts, and the decisions that can be corrected",
	model.ResumePlan:      "`school plan resume ABOUT` goes on",
	model.AuditPlan:       "`school audit ABOUT` says more",
	model.AddInvariant:    "`school invariant add TEXT --plan ABOUT` adds one",
	model.RemoveInvariant: "`school invariant remove ABOUT` removes one",
	model.RemoveImport:    "`school results remove ABOUT` removes it",
	model.ImportCourse:    "`school course import PATH --name NAME` adds a course",
	model.PlantBugs:       "`school course mutate` needs only tests",
	model.TrustProject:    "`school trust` trusts it",
	model.RunSetup:        "`school setup` connects a model",
	model.RunDoctor:       "`school doctor` checks the model",
	model.RunLiveTask:     "`school run \"TEXT\"` starts live work",
}

// listCommands names the command that lists each kind of thing.
var listCommands = map[string]string{
	"attempt": "attempts", "escalation": "escalations --queue", "import": "results list", "invariant": "invariant list",
	"plan": "plan list", "question": "invariant questions", "rule": "rules list", "suspected fake": "status",
}

// withAdvice adds the next step, if there is one, to a notice or an error's text.
func withAdvice(text string, advice model.Advice) string {
	about := fmt.Sprint(advice.About)
	step := strings.ReplaceAll(adviceCommands[advice.Kind], "ABOUT", about)
	if advice.Kind == model.ListAll {
		step = fmt.Sprintf("`school %s` lists the %ss", listCommands[about], about)
	}
	switch {
	case advice.Kind == model.SetOption:
		return text + " (--" + about + ")"
	case step == "":
		return text
	case strings.Contains(text, "\n"):
		return text + "\n" + step + "."
	case strings.HasSuffix(text, "."):
		return text + " " + step + "."
	}
	return text + "; " + step
}
