package behaviour

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

var choice = regexp.MustCompile(`(?s)«(.*?)→(.*?)»`)

// versions makes two trees of files in which «old→new» marks what changes.
func versions(t *testing.T, texts map[string]string) Request {
	t.Helper()
	req := Request{Old: model.Workspace{Files: model.Files{}}, New: model.Workspace{Files: model.Files{}}}
	for name, text := range texts {
		req.Old.Files[name] = model.File{Data: []byte(choice.ReplaceAllString(text, "$1"))}
		req.New.Files[name] = model.File{Data: []byte(choice.ReplaceAllString(text, "$2"))}
		if choice.MatchString(text) {
			req.Paths = append(req.Paths, name)
			if program := map[string]string{model.Python: "python3", model.JavaScript: "node"}[scoring.Language([]string{name})]; program != "" {
				testenv.Need(t, program, "--version")
			}
		}
	}
	slices.Sort(req.Paths)
	return req
}

// compare fails the test unless each pattern matches a difference, and each difference is in a function that one names.
func compare(t *testing.T, req Request, patterns ...string) Report {
	t.Helper()
	report, err := Compare(t.Context(), sandboxtest.New(t), req)
	if err != nil || report.Calls == 0 || report.Skipped != nil {
		t.Fatalf("got %+v, %v", report, err)
	}
	var lines []string
	for _, d := range report.Differences {
		lines = append(lines, fmt.Sprintf("%s %s: %s: %s -> %s", d.Function, d.Kind, d.Call, d.Before, d.After))
		if !slices.ContainsFunc(patterns, func(p string) bool { return strings.HasPrefix(p, d.Function+" ") }) {
			t.Errorf("unexpected: %s", lines[len(lines)-1])
		}
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(lines, regexp.MustCompile(pattern).MatchString) {
			t.Errorf("nothing matches %s in\n%s", pattern, strings.Join(lines, "\n"))
		}
	}
	return report
}

// keep writes each function's first difference as a test of the old result, which must pass before and fail after.
func keep(t *testing.T, req Request, report Report) {
	t.Helper()
	box, tests, done := sandboxtest.New(t), model.Files{}, map[string]bool{}
	for _, d := range report.Differences {
		if done[d.Function] || d.Kind == model.NewHang {
			continue
		}
		done[d.Function] = true
		path, text, err := AsTest(t.Context(), box, req.Old, Case{d.Path, d.Call, d.Before})
		if err != nil {
			t.Fatal(err)
		}
		tests[path] = model.File{Data: []byte(text)}
	}
	for want, tree := range map[int]model.Workspace{0: req.Old, len(tests): req.New} {
		survey, err := scoring.New(box).Survey(t.Context(), tree.With(tests), model.Task{}, time.Minute)
		failed := slices.DeleteFunc(slices.Clone(survey.Tests), func(r model.TestResult) bool { return r.Status == model.Passed })
		if err != nil || len(failed) != want || len(survey.Tests) <= len(tests) {
			t.Errorf("got %d failures, want %d: %v\n%s\n%s", len(failed), want, err, survey.Failure, tests.Paths())
		}
	}
}

func TestPythonDifferences(t *testing.T) {
	t.Parallel()
	req := versions(t, map[string]string{"shop.py": `
def join(items):
    «return " and ".join([", ".join(items[:-1])] + items[-1:])→last = items.pop() if items else None
    return " and ".join([", ".join(items)] + [last] * (last is not None))»

def _fee(n):
    return 0 if n «>=→>» 4711 else 5

def total(n):
    return n + _fee(n)

def pairs(xs):
    «xs = list(xs)→pass»
    for a in xs:
        yield a, sum(xs)

class Cart:
    def __init__(self):
        self._items = []

    def add(self, item, times=1):
        self._items += [item] * «times→max(times, 1)»

    def size(self):
        return len(self._items)
`, "test_shop.py": `
import unittest
from shop import *

class T(unittest.TestCase):
    def test_all(self):
        join(["a", "b"]), total(3), list(pairs([1, 2]))
        cart = Cart()
        cart.add("tea")
        self.assertEqual(cart.size(), 1)
`})
	keep(t, req, compare(t, req,
		`join changed: join\(\[.+\]\): .*, with arg1 == \[.+\] -> .*, with arg1 == `,
		`_fee changed: total\(4711\): 4711 -> 4716`,
		`pairs changed: pairs\(iter\(`,
		`Cart.add changed: v1 = Cart\(\); v1.add\(.*times=.*\); v1.size\(\): 0 -> 1`,
	))
}

func TestWhatFailsAReview(t *testing.T) {
	t.Parallel()
	compare(t, versions(t, map[string]string{"m.py": `
def mean(xs):
    """mean([2, 4]) == 3"""
    return sum(xs) / len(xs)« if xs else 0→»

def count(n):
    """count(2) == 0"""
    while n «> 0→!= 0»:
        n -= 1
    return n

def twice(n):
    """
    >>> twice(4)
    8
    >>> twice(5)
    11
    """
    return «2 * n→n * n»

def root(n):
    """root(4) == 2"""
    «pass→if n < 0: raise ValueError("negative")»
    return abs(n) ** 0.5
`}), `mean crash: mean\(\[\]\): 0 -> raises ZeroDivisionError`, `count hang: count\(-`, `twice example: twice\(4\): 8 -> 16`, `root changed: .* raises ValueError: negative`)
}

func TestARefactoringShowsNothing(t *testing.T) {
	t.Parallel()
	report := compare(t, versions(t, map[string]string{"m.py": `
import random, time

def _step(«n→n, by»):
    return n + «1→by»

def first(xs):
    """first([1]) == 3"""
    return _step(«xs[0]→xs[1 - 1], 1»)

def coin(n):
    """coin(1)"""
    return «random.random() < 0.9→0.9 > random.random()», n

def stamp(words):
    """stamp(["a", "b", "c", "d", "e", "f"])"""
    return «time.time(), id(words)→(time.time(), id(words))»

class Box:
    def __init__(self, n: int):
        «self._n→self._value» = n

    def get(self):
        return «self._n→self._value»
`, "go.mod": "module m\n\ngo 1.16\n", "m.go": `package m

func Keys(m map[string]int) (keys []string) {
	for «k→key» := range m {
		keys = append(keys, «k→key»)
	}
	return append(keys, Any(map[string]int{"x": 1, "y": 2}))
}

func Any(m map[string]int) string {
	for k := range m {
		return k
	}
	return ""
}
`}))
	if report.Faults != nil {
		t.Errorf("the old code has these faults too: %+v", report.Faults)
	}
}

func TestGoDifferences(t *testing.T) {
	t.Parallel()
	req := versions(t, map[string]string{"go.mod": "module m\n\ngo 1.23\n", "p/p.go": `package p

import (
	"errors"
	"iter"
	"strconv"
)

func Tail[S ~[]E, E any](s S) S {
	if len(s) == 0 {
		return s
	}
	return «append(S{}, s[1:]...)→s[1:]»
}

func Upto(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && «i < 50→i <= 50» && yield(i); i++ {
		}
	}
}

type Counter struct{ n int64 }

func NewCounter(name string) (*Counter, error) {
	if name == "" {
		return nil, errors.New("no name")
	}
	return &Counter{}, nil
}

func (c *Counter) Add(text string) { c.n += parse(text) }
func (c *Counter) Total() int64   { return c.n }

func parse(text string) int64 {
	n, _ := strconv.ParseInt(text, «0→10», 64)
	return n
}
`, "p/p_test.go": `package p_test

import (
	"m/p"
	"testing"
)

func TestCounter(t *testing.T) {
	for _, text := range []string{"12"} {
		c, _ := p.NewCounter("c")
		c.Add(text)
		if c.Total() != 12 {
			t.Fail()
		}
	}
}
`})
	keep(t, req, compare(t, req,
		`Tail changed: Tail\(.*sharesMemory\(result, arg1\) == false -> .* == true`,
		`Upto changed: Upto\(\d+\)`,
		`parse changed: v1, _ := NewCounter\("\w+"\); v1.Add\(".*"\); v1.Total\(\)`,
	))
}

func TestInputThatGaveAnErrorDidNotWork(t *testing.T) {
	t.Parallel()
	report := compare(t, versions(t, map[string]string{"go.mod": "module m\n\ngo 1.23\n", "p.go": `package p

import "errors"

type Ratio struct{ under int }

func NewRatio() *Ratio { return &Ratio{1} }

func (r *Ratio) Set(under int) error {
	if under «<=→<» 0 {
		return errors.New("too small")
	}
	r.under = under
	return nil
}

func (r *Ratio) Of(n int) int { return n / r.under }
`, "p_test.go": `package p

import "testing"

func TestRatio(t *testing.T) {
	r := NewRatio()
	if r.Set(2) != nil || r.Of(4) != 2 {
		t.Fail()
	}
}
`}), `Ratio.Set changed: .*Set\(0\)`)
	for _, d := range report.Differences {
		if d.Kind != model.ChangedResult {
			t.Errorf("held against the change: %+v", d)
		}
	}
}

func TestJavaScriptDifferences(t *testing.T) {
	t.Parallel()
	req := versions(t, map[string]string{"package.json": `{"name": "kit", "type": "module", "scripts": {"test": "node --test"}}`,
		"index.js": `export * from "./lib.js";`, "lib.js": `
export function sorted(xs) {
  return «[...xs]→xs».sort();
}

export const pad = (text, options = {}) => text.padStart(options.width «??→||» 4);

export async function half(n) {
  if (n «<→<=» 0) throw new RangeError("too small");
  return n / 2;
}

export class Stack {
  #items = [];
  push(item) {
    this.#items.«push→unshift»(item);
  }
  pop() {
    return this.#items.pop();
  }
}
`, "lib.test.js": `import { test } from "node:test";
import assert from "node:assert";
import { sorted, pad, half, Stack } from "./index.js";

test("all", async () => {
  assert.deepEqual(sorted([2, 1]), [1, 2]);
  assert.equal(pad("a", { width: 2 }), " a");
  const stack = new Stack();
  stack.push(1);
  assert.equal(stack.pop(), 1);
  assert.equal(await half(4), 2);
});
`})
	keep(t, req, compare(t, req,
		`sorted changed: .*result === arg1 == false`,
		`pad changed: pad\(.*width: 0`,
		`half changed: half\(0\): 0 -> throws RangeError: too small`,
		`Stack.push changed: const v1 = new Stack\(\); .*v1.pop\(\)`,
	))
}

func TestRunReachesAnyEntryPointAndSurvivesAnyCall(t *testing.T) {
	t.Parallel()
	tree := versions(t, map[string]string{
		"go.mod": "module m\n\ngo 1.16\n", "m.go": "package m\n\nfunc Spin(n int) int {\n\tfor n < 0 {\n\t}\n\treturn 1 / n\n}\n",
		"m.py": "«→»", "api.py": "import os\ndef spin(n):\n    while n < 0: pass\n    return 1 // n\ndef leave(): os._exit(3)\n",
		"m.js": "«→»exports.spin = (n) => { while (n < 0); return n ? 1 / n : n.a.b; };\n",
	}).New
	var cases []Case
	var want []Outcome
	for path, name := range map[string]string{"m.go": "m.Spin", "m.py": "spin", "m.js": "spin"} {
		cases = append(cases, Case{path, name + "(-1)", ""}, Case{path, name + "(0)", ""}, Case{path, name + "(1)", "1.0"}, Case{path, name + "(1)", "2"}, Case{path, name + "(x)", ""})
		want = append(want, Hung, Crashed, Returned, Wrong, Invalid)
	}
	cases, want = append(cases, Case{"m.py", "leave()", ""}, Case{"m.py", "api.spin(1)", "1"}, Case{"m.rs", "f()", ""}), append(want, Crashed, Returned, Invalid)
	results, err := Run(t.Context(), sandboxtest.New(t), tree, cases)
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range results {
		if r.Outcome != want[i] {
			t.Errorf("got %+v, want %s", r, want[i])
		}
	}
}

func TestADeadlineLeavesFilesUnchecked(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	report, err := Compare(ctx, sandboxtest.New(t), versions(t, map[string]string{"m.py": "def f(n: int): return «1→2»"}))
	if err != nil || !slices.Equal(report.Unchecked, []string{"the behaviour of m.py"}) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestUnconfinedCodeGetsNoMadeUpArguments(t *testing.T) {
	req := versions(t, map[string]string{"m.py": "def f(n: int):\n    'f(1)'\n    return «n→abs(n)»\n"})
	report, err := Compare(t.Context(), sandboxtest.At(t, "none"), req)
	if err != nil || report.Calls > 1 || report.Differences != nil || len(report.Skipped) == 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}
