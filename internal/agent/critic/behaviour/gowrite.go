package behaviour

import (
	"fmt"
	"go/format"
	"path"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

const sharesMemory = `sharesMemory := func(result, given interface{}) bool {
	r, g := reflect.ValueOf(result), reflect.ValueOf(given)
	return r.Pointer() == g.Pointer() || g.Kind() == reflect.Slice && r.Pointer()-g.Pointer() < uintptr(g.Cap())*g.Type().Elem().Size()
}`

var packageClause = lazy.Regexp(`(?m)^package\s+(\w+)`)

// goTest writes a test inside the package, since a call may use its private names.
func goTest(ws model.Workspace, t test) (file, text string) {
	name := "main"
	if m := packageClause().FindStringSubmatch(source.Code(t.near, textOf(ws, t.near))); m != nil {
		name = m[1]
	}
	var body []string
	if message, panics := strings.CutPrefix(t.raises, "panic: "); panics {
		body = append(body, fmt.Sprintf("defer func() {\nif got, want := fmt.Sprint(recover()), %q; got != want {\nt.Errorf(\"the panic is %%q, want %%q\", got, want)\n}\n}()", message))
	}
	if t.mentions(script.Go, "sharesMemory") {
		body = append(body, sharesMemory)
	}
	call := t.call
	if slices.ContainsFunc(t.results, func(name string) bool { return name != "_" }) {
		call = strings.Join(t.results, ", ") + " := " + call
	} else if len(t.results) > 0 {
		call = strings.Join(t.results, ", ") + " = " + call
	}
	body = append(append(body, t.setup...), call)
	for _, f := range t.facts {
		differs := "got != " + f[1]
		if strings.HasSuffix(f[1], "}") || strings.HasSuffix(f[1], `")`) {
			differs = "!reflect.DeepEqual(got, " + f[1] + ")"
		}
		body = append(body, fmt.Sprintf("if got := %s; %s {\nt.Errorf(\"%%s is %%#v, want %%s\", %q, got, %s)\n}", f[0], differs, f[0], rawIfPlain(f[1])))
	}
	// The compiler refuses a variable that nothing uses.
	all := strings.Join(body, "\n")
	counts := map[string]int{}
	for _, v := range script.Go.Variables(all) {
		counts[v.Text]++
	}
	imports := append(slices.Clone(t.imports), `"testing"`)
	tokens := script.Texts(script.Go.Tokens(all))
	for i, word := range tokens {
		if counts[word] == 1 {
			all += "\n_ = " + word
		}
		if slices.Contains([]string{"fmt", "reflect", "slices", "math", "time"}, word) && i+1 < len(tokens) && tokens[i+1] == "." {
			imports = append(imports, strconv.Quote(word))
		}
	}
	slices.Sort(imports)
	// A call may name the package, as its users do.
	parts := script.Go.Tokens(all)
	for i := len(parts) - 2; i >= 0; i-- {
		if parts[i].Text == name && parts[i+1].Text == "." && !slices.Contains(imports, strconv.Quote(name)) {
			all = all[:parts[i].From] + all[parts[i+1].To:]
		}
	}
	text = fmt.Sprintf("package %s\n\nimport (\n%s)\n\nfunc Test%s_%s(t *testing.T) {\n%s\n}\n", name, indented("", slices.Compact(imports)...), strings.ToUpper(t.name[:1])+t.name[1:], t.id, all)
	if formatted, err := format.Source([]byte(text)); err == nil {
		text = string(formatted)
	}
	return path.Join(path.Dir(t.near), strings.ToLower(t.name)+"_"+t.id+"_test.go"), text
}

func rawIfPlain(text string) string {
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// goExpected turns the values that a Go call should return into facts.
func goExpected(expect string) []fact {
	values := script.Go.Parse("(" + expect + ")").Statements[0].Last()
	for len(values.Kids) == 1 && len(values.Kids[0].Kids) == 1 && strings.HasPrefix(values.Kids[0].Text, "(") {
		values = values.Kids[0].Last()
	}
	var facts []fact
	for i, value := range values.Kids {
		facts = append(facts, fact{"result" + strings.TrimPrefix(strconv.Itoa(i+1), "1"), value.Text})
	}
	return facts
}
