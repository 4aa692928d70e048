package autofix

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"agentschool/model"
)

type rustSpan struct {
	File          string  `json:"file_name"`
	Start         int     `json:"byte_start"`
	End           int     `json:"byte_end"`
	Replacement   *string `json:"suggested_replacement"`
	Applicability string  `json:"suggestion_applicability"`
}

type rustDiagnostic struct {
	Level    string
	Spans    []rustSpan
	Children []rustDiagnostic
}

// applyRustSuggestions applies what the compiler suggests for errors. Warnings are left, so code that builds never changes.
func applyRustSuggestions(ctx context.Context, sandbox Exec, start model.Workspace, work model.Files) (model.Files, bool) {
	r, err := sandbox.Run(ctx, model.Job{
		Workspace: start.With(work), Toolchain: model.Rust, Argv: []string{"cargo", "check", "--offline", "--quiet", "--message-format=json"},
	})
	if err != nil || r.ExitCode == 0 { // grading reports a missing toolchain
		return work, false
	}
	var spans []rustSpan
	for line := range bytes.Lines(r.Stdout) {
		var event struct{ Message rustDiagnostic }
		if json.Unmarshal(line, &event) == nil && event.Message.Level == "error" {
			spans = append(spans, event.Message.fix()...)
		}
	}
	// From the end, so that the earlier offsets stay right.
	slices.SortFunc(spans, func(a, b rustSpan) int { return cmp.Or(b.Start-a.Start, cmp.Compare(*a.Replacement, *b.Replacement)) })
	spans = slices.CompactFunc(spans, func(a, b rustSpan) bool {
		return a.File == b.File && a.Start == b.Start && *a.Replacement == *b.Replacement
	})
	fixed, untouched := maps.Clone(work), map[string]int{}
	for _, s := range spans {
		name := path.Join(start.Dir, s.File)
		file, own := fixed[name]
		limit, edited := untouched[name]
		if !edited {
			limit = len(file.Data)
		}
		if own && 0 <= s.Start && s.Start <= s.End && s.End <= limit {
			file.Data = slices.Concat(file.Data[:s.Start], []byte(*s.Replacement), file.Data[s.End:])
			fixed[name], untouched[name] = file, s.Start
		}
	}
	return fixed, len(untouched) > 0
}

// fix returns the first suggestion that the compiler is sure of, or that is its only import from the standard library.
func (d rustDiagnostic) fix() []rustSpan {
	for _, help := range d.Children {
		spans := slices.DeleteFunc(slices.Clone(help.Spans), func(s rustSpan) bool { return s.Replacement == nil })
		if len(spans) > 0 && !slices.ContainsFunc(spans, func(s rustSpan) bool { return s.Applicability != "MachineApplicable" }) {
			return spans
		}
		if spans = slices.DeleteFunc(spans, func(s rustSpan) bool { return !strings.HasPrefix(*s.Replacement, "use std::") }); len(spans) == 1 {
			return spans
		}
	}
	return nil
}
