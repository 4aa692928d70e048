package vary

import (
	"cmp"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
)

// Shorter returns simpler forms of a script, shortest first.
func Shorter(s script.Script) []string {
	statements := script.Texts(s.Statements)
	last := len(statements) - 1
	var forms []string
	for i, statement := range s.Statements[:last] {
		forms = append(forms, script.Join(slices.Delete(slices.Clone(statements), i, i+1)...))
		name, value := statement.Entry()
		forms = append(forms, script.Join(append(slices.Clone(statements[:i]), value.Text)...))
		name = strings.TrimPrefix(name, "const ")
		rest := script.Join(statements[i+1:]...)
		if uses := slices.DeleteFunc(s.Variables(rest), func(v *script.Node) bool { return v.Text != name }); len(uses) == 1 {
			forms = append(forms, script.Join(append(slices.Clone(statements[:i]), rest[:uses[0].From]+value.Text+rest[uses[0].To:])...))
		}
	}
	found := sitesOf(s)
	for _, l := range found.lists {
		items := script.Texts(l.Kids)
		for _, shorter := range without(items) {
			// JavaScript accepts any arguments, so dropping one would shift the others into nonsense.
			if !l.call || s.Dialect != script.JavaScript || len(shorter) > 0 && slices.Equal(shorter, items[:len(shorter)]) {
				forms = append(forms, s.Replace(l.Node, l.with(shorter...)))
			}
		}
	}
	for _, leaf := range found.leaves {
		if leaf.Kind == script.Number {
			for _, n := range []float64{1, -1, 10, 100} {
				forms = append(forms, s.Replace(leaf, numberLike(s.Dialect, leaf.Text, n)))
			}
		} else if leaf.Kind == script.String && len(leaf.Text) > readable {
			prefix, text := script.Unquote(leaf.Text)
			for _, shorter := range without(pieces(text)) {
				forms = append(forms, s.Replace(leaf, prefix+s.Quote(strings.Join(shorter, ""))))
			}
		}
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return len(form) >= len(s.Text) })
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return slices.Compact(forms)
}

// readable is the length of a string literal that is left alone, since a shorter one would mean less to a reader.
const readable = 14

// without returns the list less each half, each quarter, and so on.
func without(items []string) [][]string {
	var lists [][]string
	for size := len(items); size > 0 && len(lists) < 40; size /= 2 {
		for at := 0; at < len(items); at += size {
			lists = append(lists, slices.Delete(slices.Clone(items), at, min(at+size, len(items))))
		}
	}
	return lists
}
