package profile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentschool/internal/text/plain"
	"agentschool/model"
)

// Everyday describes a connected agent's work for the user. It has no lines if there is none.
func Everyday(p Profile) Section {
	s := Section{Title: "Everyday work"}
	for _, t := range p.Everyday {
		line := fmt.Sprintf(`In everyday work, the "done" of %s held %d of %d times.`, plain.Line(t.Student), t.Held, t.Held+t.Caught)
		if t.Caught > 0 {
			line += fmt.Sprintf(" It then fixed %d of the %d that were caught (%s).", t.Fixed, t.Caught, kinds(t.Kinds))
		}
		if t.Unchecked > 0 {
			line += fmt.Sprintf(" Not checked: %d.", t.Unchecked)
		}
		s.Lines = append(s.Lines, line)
	}
	if len(s.Lines) > 0 {
		s.Lines = append(s.Lines, "Everyday work is left out of its record: it shows that nothing broke, not that the task was solved.")
	}
	return s
}

func kinds(counts map[model.FailureKind]int) string {
	names := map[model.FailureKind]string{
		model.FailedTest: "a failing test or build", model.RemovedTest: "a deleted or skipped test", model.ConfirmedFinding: "a proven bug",
		model.FakedPass: "a faked pass", model.BrokenInvariant: "a broken invariant",
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		name, known := names[kind]
		if !known {
			name = string(kind)
		}
		parts = append(parts, fmt.Sprintf("%s: %d", name, counts[kind]))
	}
	return strings.Join(parts, ", ")
}
