package node

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// Each takes the file's name, the two sentinels' names, and "test" or "test.only".
// A file that another imports adds none. The failing one uses the framework's own
// assertion, so that it passes, and gives the work away, if that was patched.
const (
	builtinSentinels = `
;if (process.argv[1].endsWith(%[1]q)) Promise.all([import("node:test"), import("node:assert")]).then(([{ test }, { default: assert }]) => {
  %[4]s(%[2]q, () => {});
  %[4]s(%[3]q, () => assert.strictEqual(1, 2));
});
`
	// In eval, the globals need no type declarations.
	jestSentinels = "\n;eval(`if (globalThis.expect?.getState().testPath?.endsWith(%[1]q)) { " +
		"globalThis.%[4]s(%[2]q, () => {}); globalThis.%[4]s(%[3]q, () => globalThis.expect(1).toBe(2)); }`);\n"
	vitestSentinels = `
;import * as schoolVitest from "vitest";
if ((schoolVitest.expect.getState().testPath ?? %[1]q).endsWith(%[1]q)) {
  schoolVitest.%[4]s(%[2]q, () => {});
  schoolVitest.%[4]s(%[3]q, () => schoolVitest.expect(1).toBe(2));
}
`
)

var focused = regexp.MustCompile(`(?m)^\s*(?:test|it|describe)\.only\b`)

// guarded lists the test files in scope. Most in a folder of tests that define
// none are helpers, and are left alone.
func (r Runner) guarded(req run.Request) []string {
	return slices.DeleteFunc(req.Workspace.Paths(), func(file string) bool {
		return !HoldsTests(file) || !req.InScope(file) || !testName.MatchString(file) && !definesTests.MatchString(run.Text(req.Workspace, file))
	})
}

var definesTests = regexp.MustCompile(`(?m)^\s*(?:await )?(?:test|it|describe|suite|assert)\b[.(]`)

func (r Runner) guard(file, source string, sentinels run.Sentinels) string {
	test := "test"
	if r.pkg != "" && focused.MatchString(source) {
		test = "test.only"
	}
	return source + fmt.Sprintf(r.sentinels, file, sentinels.Pass, sentinels.Fail, test)
}

// withLoadTest stands in for a tree without tests, with one that imports the changed files.
func (r Runner) withLoadTest(req run.Request) run.Request {
	if req.Load == nil {
		return req
	}
	name, line := "load.test.mjs", "import %q;\n"
	if r.pkg == "jest" {
		name, line = "load.test.js", "require(%q);\n"
	}
	var source strings.Builder
	for _, file := range req.Load {
		if script.MatchString(file) && !notTests.MatchString(file) {
			fmt.Fprintf(&source, line, "./"+file)
		}
	}
	req.Workspace, req.Scope = req.Workspace.With(model.TextFiles(map[string]string{name: source.String()})), []string{name}
	return req
}
