package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/model"
	"agentschool/scoring"
)

// test is a call as a test, in no particular language.
type test struct {
	// near is the source file under test. name is the function that is called, and id tells its tests apart.
	near, name, id string
	imports        []string
	setup          []string // statements
	call           string
	// results are the names of the call's results, or "_" for one that no fact mentions.
	results []string
	facts   []fact
	// raises is the error that the statements must end in, as "Type: message".
	raises string
}

// AsTest returns a new test file, in the style of the tree's tests. If c.Expect is a literal, the test asserts it.
// Otherwise it asserts what the call does on ws, and c.Expect may be a difference's Before or After, to say which
// effects matter. A call that crashes or hangs on ws gives a test that only makes the call, and so fails there.
func AsTest(ctx context.Context, exec scoring.Exec, ws model.Workspace, c Case) (path, text string, err error) {
	seen, err := observe(ctx, exec, ws, c.Path, []string{c.Call}, Seconds{callSeconds, runSeconds})
	if err != nil {
		return "", "", err
	}
	o := seen[0]
	if o.Outcome == Invalid {
		return "", "", fmt.Errorf("%s cannot be made into a test: %s", c.Call, o.Error)
	}
	lang := languageOf(c.Path)
	parsed := lang.Parse(c.Call)
	t := test{near: c.Path, name: cmp.Or(parsed.Callee(), "call"), id: fmt.Sprintf("%04x", crc32.ChecksumIEEE([]byte(c.Call))&0xffff), imports: o.Imports}
	_, literal := lang.Literal(c.Expect)
	switch met, _ := o.meets(lang.Dialect, c.Expect); {
	case literal && !met:
		t.facts = []fact{{"result", c.Expect}}
		if lang.Dialect == script.Go {
			t.facts = goExpected(c.Expect)
		}
	case o.Outcome == Refused, o.Outcome == Crashed && strings.Contains(c.Expect, clip(o.Error, "")):
		t.raises = o.Error
	default:
		t.facts = worthAsserting(o.Facts, c.Expect)
	}
	for i := range len(o.values()) {
		name := "result" + strings.TrimPrefix(strconv.Itoa(i+1), "1")
		t.results = append(t.results, either(t.mentions(lang.Dialect, name), name, "_"))
	}
	t.split(parsed)
	if o.Wrap != "" {
		t.call = fmt.Sprintf(o.Wrap, t.call)
	}
	path, text = lang.write(ws, t)
	return path, text, nil
}

// worthAsserting picks the first facts about the result, and those that a difference names. With no difference, it takes more.
func worthAsserting(facts []fact, difference string) []fact {
	const aboutResult, most = 6, 30
	var kept []fact
	for _, f := range facts {
		first := len(kept) < aboutResult && strings.Contains(f[0], "result") && !isSharing(f)
		if !f.isSummary() && (first || strings.Contains(difference, " "+f[0]+" == ") || difference == "" && len(kept) < most) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (t *test) mentions(d script.Dialect, name string) bool {
	return slices.ContainsFunc(t.facts, func(f fact) bool { return slices.Contains(script.Texts(d.Tokens(f[0])), name) })
}

// split divides a script into the set-up and the call, and names the receiver and the arguments that the facts mention.
func (t *test) split(s script.Script) {
	last := s.Statements[len(s.Statements)-1]
	t.setup, t.call = script.Texts(s.Statements[:len(s.Statements)-1]), last.Text
	call, ok := s.Call()
	if !ok {
		return
	}
	callee := s.Text[last.From:call.Args.From]
	if t.mentions(s.Dialect, "receiver") && call.Name != nil {
		t.setup = append(t.setup, s.Declare("receiver", strings.TrimSuffix(callee, "."+call.Name.Text), 1))
		callee = "receiver." + call.Name.Text
	}
	args := script.Texts(call.Args.Kids)
	for i, arg := range call.Args.Kids {
		if name := "arg" + strconv.Itoa(i+1); t.mentions(s.Dialect, name) {
			_, value := arg.Entry()
			t.setup, args[i] = append(t.setup, s.Declare(name, value.Text, 1)), strings.TrimSuffix(arg.Text, value.Text)+name
		}
	}
	t.call = callee + "(" + strings.Join(args, ", ") + ")"
}

// closestTest returns the tree's test file that is most likely to test a source file, or "" if it has none.
func closestTest(ws model.Workspace, file string, holdsTests func(string) bool) string {
	best, most := "", -1
	stem, _, _ := strings.Cut(file[strings.LastIndexByte(file, '/')+1:], ".")
	for _, other := range ws.Paths() {
		if !holdsTests(other) {
			continue
		}
		score := 0
		for score < min(len(file), len(other)) && file[score] == other[score] {
			score++
		}
		if score = 2*strings.Count(file[:score], "/") + min(strings.Count(other, stem), 1) + 9*(1-min(strings.Count(other, "example"), 1)); score > most {
			best, most = other, score
		}
	}
	return best
}

// indented joins lines, each after a prefix.
func indented(prefix string, lines ...string) string {
	return prefix + strings.Join(lines, "\n"+prefix) + "\n"
}
