package export

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentschool/internal/learn/trial"
	"agentschool/internal/text/plain"
	"agentschool/model"
)

func isSkill(path string) bool { return strings.EqualFold(filepath.Base(path), "SKILL.md") }

// forAgents reports whether a file goes into prompts, where evidence must be short.
func forAgents(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return filepath.Ext(name) != ".md" || slices.Contains([]string{
		"agents.md", "claude.md", "claude.local.md", "gemini.md", "conventions.md", "copilot-instructions.md", "skill.md"}, name)
}

// Text formats rules for the file at path: with brief evidence for an agent's instruction file, and all of it otherwise.
// Every line of a rule is a list item or is indented, so it cannot be mistaken for a marker or a fence.
func Text(path string, rules []trial.RuleReport) string {
	var items []string
	for _, r := range rules {
		item := "- " + inline(r.Text)
		if r.Language != "" {
			item += " (" + inline(r.Language) + ")"
		}
		if r.Unproven {
			item += " (unproven)"
		}
		if !forAgents(path) {
			item += evidence(r)
		} else if !r.Unproven {
			item += briefEvidence(r)
		}
		if x := r.Example; x != nil {
			code := strings.TrimRight(plain.Text(x.Code), "\n")
			item += "\n\n  For example:\n\n" + startOfLine.ReplaceAllString(code, "      $0") + "\n"
		}
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	if len(items) == 0 {
		return ""
	}
	return "<!-- `school rules export` replaces all that stands between these markers. -->\n\n## Learned rules\n\n" +
		strings.TrimRight(strings.Join(items, "\n"), "\n") + "\n\n"
}

var startOfLine = regexp.MustCompile(`(?m)^.`)

// inline reduces text to one line that cannot open an HTML comment.
func inline(text string) string { return strings.ReplaceAll(plain.Line(text), "<!--", "&lt;!--") }

func briefEvidence(r trial.RuleReport) string {
	why := r.Reason
	for _, t := range r.Evidence {
		if t.Verdict == model.Won && t.Kind != model.Placebo {
			why = t.String()
		}
	}
	if why == "" {
		return ""
	}
	return fmt.Sprintf(" (rule %d of %s: %s)", r.Rule.Rule, inline(r.Student), inline(why))
}

func evidence(r trial.RuleReport) string {
	facts := []string{fmt.Sprintf("Rule %d of %s: %s.", r.Rule.Rule, r.Student, r.Explanation)}
	if !r.Validated.IsZero() {
		facts[0] += " Last validated " + r.Validated.Format(time.DateOnly) + "."
	}
	if r.Autofix != "" {
		facts = append(facts, "It goes with the mend "+r.Autofix+".")
	}
	for _, t := range r.Evidence {
		if t.Pairs > 0 {
			facts = append(facts, t.Summary)
		}
	}
	text := ""
	for _, fact := range append(facts, fmt.Sprintf("Its mistake before: %s. After: %s.", r.Before, r.After)) {
		text += "\n  - " + inline(fact)
	}
	return text
}

var (
	skillName   = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	frontMatter = regexp.MustCompile(`^\x{FEFF}?---[ \t]*[\r\n]`)
)

// asSkill adds front matter to a new SKILL.md. A skill must have the same name as its folder.
func asSkill(path, text string) (string, error) {
	if text != "" {
		if !frontMatter.MatchString(text) {
			return "", errors.New("a skill starts with front matter, and this has none; add its name and description, or export to a new folder")
		}
		return text, nil
	}
	full, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	const longest = 64
	name := filepath.Base(filepath.Dir(full))
	if !skillName.MatchString(name) || len(name) > longest {
		return "", fmt.Errorf("a skill is named after its folder, in lower-case letters, digits and hyphens, and %q is not; try .claude/skills/school-rules/SKILL.md", name)
	}
	return fmt.Sprintf("---\nname: %q\ndescription: Rules learned from mistakes that recurred in tested work. Use when writing or changing code.\n---\n", name), nil
}
