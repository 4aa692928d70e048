package look

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentschool/internal/text/plain"
)

// If returns text if the condition holds, and else nothing.
func If(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// Facts joins those that are not empty with dots.
func Facts(facts ...string) string {
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
}

// Duration writes a length of time in a few cells.
func Duration(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%d s", int(d.Seconds()))
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

// Dollars writes a cost, without rounding a small one to nothing.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.01 {
		return fmt.Sprintf("$%.4f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}

// Date writes a moment in local time.
func Date(t time.Time) string { return t.Local().Format("Jan 2 15:04") }

// Title is the first line of a text.
func Title(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return plain.Line(fmt.Sprintf("%.200s", strings.TrimLeft(first, "# ")))
}

// Limits on the bytes drawn of one text, so that a huge reply cannot stall a frame.
const (
	Long   = 32 << 10
	Medium = 8 << 10
	Short  = 2 << 10 // of one test, finding or notice among many
)

// Clip cuts a text to a number of bytes. It leaves room for its own remark, so that clipping twice changes nothing.
func Clip(text string, longest int) string {
	const remark = 100
	if len(text) <= longest {
		return text
	}
	return fmt.Sprintf("%s\n… %d more bytes; `school show --full` prints an attempt whole", strings.ToValidUTF8(text[:longest-remark], ""), len(text)-longest+remark)
}

// ShortName drops the provider from a student's name, and then any other prefix if it still does not fit.
func ShortName(name string, width int) string {
	if name = Brief(name); Width(name) > width {
		return name[strings.LastIndex(name, "/")+1:]
	}
	return name
}

// Brief drops the provider from every student's name in a text.
func Brief(text string) string { return provider.ReplaceAllString(text, "") }

var provider = regexp.MustCompile(`\b(ollama|openai|openrouter|anthropic)/`)
