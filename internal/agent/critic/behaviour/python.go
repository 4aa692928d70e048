package behaviour

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

var python = language{
	Dialect:   script.Python,
	job:       pythonJob,
	isPrivate: func(name string) bool { return strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "__") },
	write:     pythonTest,
}

func pythonJob(ws model.Workspace, o order) (model.Job, error) {
	return model.Job{
		Workspace: ws.With(workerFiles("python", folder, o)),
		Argv:      []string{"python3", "-B", folder + "/school_worker.py"},
		Env:       []string{"PYTHONHASHSEED=" + strconv.Itoa(o.Start)},
	}, nil
}

var pythonTestFile = lazy.Regexp(`(?:^|/)(?:test_[^/]*|[^/]*_test|tests?)\.py$`)

func pythonTest(ws model.Workspace, t test) (file, text string) {
	like := closestTest(ws, t.near, pythonTestFile().MatchString)
	name := strings.ToLower(strings.Trim(t.name, "_"))
	file = path.Join(path.Dir(cmp.Or(like, t.near)), "test_"+name+"_"+t.id+".py")
	if strings.HasSuffix(like, "_test.py") {
		file = path.Join(path.Dir(like), name+"_"+t.id+"_test.py")
	}
	theirs := textOf(ws, like)
	unittest := !strings.Contains(theirs, "pytest") && !strings.Contains(theirs, "\ndef test")
	body := append(slices.Clone(t.setup), t.call)
	if t.mentions(script.Python, "result") {
		body[len(body)-1] = "result = " + t.call
	}
	imports := slices.Clone(t.imports)
	if kind, message, _ := strings.Cut(t.raises, ": "); t.raises != "" {
		// Going by the error's name needs no import of it.
		opening, caught := "with pytest.raises(BaseException) as caught:", "caught.value"
		if unittest {
			opening, caught = "with self.assertRaises(BaseException) as caught:", "caught.exception"
		} else {
			imports = append(imports, "import pytest")
		}
		for i := range body {
			body[i] = "    " + body[i]
		}
		body = slices.Insert(body, 0, opening)
		t.facts = []fact{{"type(" + caught + ").__name__", script.Python.Quote(kind)}}
		if !strings.Contains(message, "0x...") {
			t.facts = append(t.facts, fact{"str(" + caught + ")", script.Python.Quote(message)})
		}
	}
	for _, f := range t.facts {
		if strings.Contains(f[0], " is ") || strings.Contains(f[0], " != ") {
			f[0] = "(" + f[0] + ")"
		}
		body = append(body, fmt.Sprintf(either(unittest, "self.assertEqual(%s, %s)", "assert %s == %s"), f[0], f[1]))
	}
	for _, module := range []string{"asyncio", "datetime", "decimal", "fractions", "itertools"} {
		if strings.Contains(strings.Join(body, " "), module+".") {
			imports = append(imports, "import "+module)
		}
	}
	function := "def test_" + name + "_" + t.id + "():\n" + indented("    ", body...)
	if unittest {
		imports = append(imports, "import unittest")
		function = "class KeptBehaviour(unittest.TestCase):\n    def test_" + name + "_" + t.id + "(self):\n" + indented("        ", body...)
	}
	slices.SortFunc(imports, func(a, b string) int { return cmp.Or(strings.Compare(b[:1], a[:1]), strings.Compare(a, b)) })
	return file, indented("", slices.Compact(imports)...) + "\n\n" + function
}
