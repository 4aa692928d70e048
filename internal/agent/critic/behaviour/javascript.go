package behaviour

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

var javascript = language{
	Dialect:   script.JavaScript,
	job:       javascriptJob,
	isPrivate: func(name string) bool { return strings.HasPrefix(name, "_") },
	write:     javascriptTest,
}

func javascriptJob(ws model.Workspace, o order) (model.Job, error) {
	return model.Job{
		Workspace: ws.With(workerFiles("javascript", folder, o)),
		Argv:      []string{"node", "--expose-internals", "--no-warnings", "--single-threaded", "--max-old-space-size=1024", folder + "/worker.cjs"},
	}, nil
}

var (
	scriptTestFile = lazy.Regexp(`(?:[._-](?:test|spec)|(?:^|/)(?:tests?|specs?|__tests__)(?:/[^/.]+)?)\.[cm]?[jt]sx?$`)
	testSuffix     = lazy.Regexp(`(?:[._-](?:test|spec))?\.\w+$`)
	moduleSyntax   = lazy.Regexp(`(?m)^(?:import|export) `)
	frameworkName  = lazy.Regexp(`["'](node:test|vitest|ava|tape|@jest/globals)["']`)
	bareImport     = lazy.Regexp(`from ["']\.[./\w-]*/[\w-]+["']|from ["'][./]+["']`)
)

// framework is how a test is written. The formats take the test's name, and a value with what it should equal.
type framework struct {
	imports       [][2]string // what is bound, and from which module
	opening, test string
}

func frameworkOf(theirs string) framework {
	const expect, assert = "expect(%s).toEqual(%s);", "assert.deepStrictEqual(%s, %s);"
	name := ""
	if m := frameworkName().FindStringSubmatch(theirs); m != nil {
		name = m[1]
	}
	switch {
	case name == "vitest" || name == "@jest/globals":
		return framework{[][2]string{{"{ expect, test }", name}}, "test(%q, async () => {", expect}
	case name == "ava" || name == "tape":
		return framework{[][2]string{{"test", name}}, "test(%q, async (t) => {", "t.deepEqual(%s, %s);"}
	case name == "node:test" || !strings.Contains(theirs, "it(") && !strings.Contains(theirs, "test("):
		return framework{[][2]string{{"assert", "node:assert"}, {"{ test }", "node:test"}}, "test(%q, async () => {", assert}
	case strings.Contains(theirs, ").toBe") || strings.Contains(theirs, ").toEqual"):
		return framework{nil, "it(%q, async () => {", expect}
	}
	return framework{[][2]string{{"assert", "assert"}}, "it(%q, async () => {", assert}
}

func javascriptTest(ws model.Workspace, t test) (file, text string) {
	like := closestTest(ws, t.near, scriptTestFile().MatchString)
	suffix := testSuffix().FindString(like)
	if like == "" || !strings.Contains(like, "/") && suffix == path.Ext(like) {
		suffix = ".test" + path.Ext(cmp.Or(like, t.near))
	}
	file = path.Join(path.Dir(cmp.Or(like, t.near)), t.name+"-"+t.id+suffix)
	theirs := textOf(ws, like)
	style, modules := frameworkOf(theirs), moduleSyntax().MatchString(cmp.Or(theirs, textOf(ws, t.near)))
	var lines []string
	bind := func(what, from string) {
		lines = append(lines, fmt.Sprintf(either(modules, "import %s from %q;", "const %s = require(%q);"), what, from))
	}
	for _, pair := range style.imports {
		bind(pair[0], pair[1])
	}
	for _, line := range t.imports {
		if parts := strings.Split(line, "\t"); len(parts) == 3 {
			from, _ := filepath.Rel(path.Dir(file), parts[2]) // both are relative to the root
			if from = "./" + from; bareImport().MatchString(theirs) {
				from = strings.TrimSuffix(from, path.Ext(from))
			} else if !strings.Contains(theirs, `.ts"`) && !strings.Contains(theirs, ".ts'") && like != "" {
				from = strings.NewReplacer(".ts", ".js", ".mts", ".mjs").Replace(from)
			}
			bind(either(parts[0] == "default", parts[1], "{ "+parts[1]+" }"), strings.Replace(from, "./../", "../", 1))
		}
	}
	body := append(slices.Clone(t.setup), t.call)
	if t.mentions(script.JavaScript, "result") {
		body[len(body)-1] = "const result = " + t.call
	}
	for i := range body {
		body[i] += ";"
	}
	if t.raises != "" {
		body = slices.Concat([]string{"let thrown;", "try {", "  " + strings.Join(body, "\n    "), "} catch (error) {", "  thrown = String(error);", "}"})
		t.facts = []fact{{"thrown", script.JavaScript.Quote(t.raises)}}
	}
	for _, f := range t.facts {
		body = append(body, fmt.Sprintf(style.test, f[0], f[1]))
	}
	return file, indented("", lines...) + "\n" + fmt.Sprintf(style.opening, t.name+" keeps its behaviour") + "\n" + indented("  ", body...) + "});\n"
}
