package sleep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"agentschool/internal/code/autofix"
	"agentschool/internal/text/plain"
)

// draft writes a group's rule from a template, without a model.
func (g Group) draft() string {
	k, ok := g.kind()
	if !ok {
		return fmt.Sprintf("Check your change for this mistake: %s.", g.Mistake)
	}
	before, rest, named := strings.Cut(k.words, "{")
	if !named {
		return k.words
	}
	form, after, _ := strings.Cut(rest, "}")
	var things []string
	for _, thing := range g.things() {
		things = append(things, "`"+strings.Replace(form, "%s", g.importOf(k, thing), 1)+"`")
	}
	return before + strings.Join(things, " or ") + after
}

// importOf returns the statement that a missing import needs. For any other kind of mistake it returns the name.
func (g Group) importOf(k kind, name string) string {
	if k.name != "missing import" {
		return name
	}
	return autofix.Import(g.Language, name)
}

// phrase returns the janitor's wording for a cause that it found, if that passes the checks, and otherwise the draft.
func (n *session) phrase(ctx context.Context, g Group) (string, error) {
	const most = 4
	if _, stated := g.kind(); stated {
		return g.draft(), nil
	}
	seen := g.commonest(func(s Occurrence) string { return s.Mistake })
	reply, err := n.ask(ctx, "phrase", map[string]any{"Language": g.Language, "Tasks": len(g.perTask()), "Mistakes": seen[:min(len(seen), most)]}, 500)
	if err != nil && !errors.Is(err, errNoAnswer) {
		return "", err
	}
	for line := range strings.Lines(reply) {
		if words := strings.Trim(plain.Line(cmp.Or(field(line, "rule"), line)), `"*- `); g.accepts(words) {
			return words, nil
		}
	}
	return g.draft(), nil
}

// accepts checks that a model's wording is one short sentence that names what went wrong.
func (g Group) accepts(words string) bool {
	const mostWords, mostBytes = 25, 200
	return strings.HasSuffix(words, ".") && !strings.Contains(words, ". ") && len(strings.Fields(words)) <= mostWords && len(words) <= mostBytes &&
		likeness(words, g.Mistake) > 0 && !g.givesAway(words)
}
