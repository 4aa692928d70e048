package discover

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/node"
	"agentschool/scoring/internal/shell"
)

type manifest struct {
	Name, Version                 string
	Scripts                       map[string]string
	Dependencies, DevDependencies map[string]string
	text                          string
	// expanded counts the scripts that expand has read, since a few that call each other can lead to millions.
	expanded int
}

func (f *finder) manifest(dir string) manifest {
	m := manifest{text: f.text(dir, "package.json")}
	_ = json.Unmarshal([]byte(strings.TrimPrefix(m.text, "\ufeff")), &m) // Node will report invalid JSON
	return m
}

var (
	noScript = lazy.Regexp(`no test specified`)
	// delegation matches a step that runs other packages' scripts. Those packages are discovered separately.
	delegation = lazy.Regexp(`^(?:npx |pnpm |yarn )?(?:lerna|turbo|nx|wsrun|ultra)\b|^(?:npm|pnpm|yarn)\b.* (?:-r|--recursive|-F|--filter\S*|-ws?|--workspaces?\S*|workspaces?|--prefix\S*|-C|--cwd)(?: |$)`)
	jsRunner   = lazy.Regexp(`(?:^|[\s/])_?(jest|vitest|mocha|ava|tape?|uvu|qunit|jasmine|react-scripts(?: --\S+)* test)(?:\.m?js)?(?:\s|$)`)
	nodeTests  = lazy.Regexp(`node:test`)
	asserts    = lazy.Regexp(`assert`)
	describes  = lazy.Regexp(`describe\(`)
	vitestUse  = lazy.Regexp(`from ["']vitest`)
)

// addNode adds a suite for each package that has a test script, or that has test files and names a known runner.
func (f *finder) addNode() {
	packages := f.holding("package.json")
	if len(packages) == 0 {
		packages = []string{f.Workspace.Dir}
	}
	tests := f.owned(packages, node.HoldsTests)
	var tested []string
	for _, dir := range packages {
		m := f.manifest(dir)
		suite := model.Suite{Dir: dir, Language: model.JavaScript}
		names := slices.DeleteFunc([]string{"test", "test:unit", "tests", "unit"}, func(name string) bool {
			return m.Scripts[name] == "" || noScript().MatchString(m.Scripts[name])
		})
		if _, covered := above(tested, dir); len(names) > 0 {
			suite.Commands = m.expand(names[0], "", model.TestCommand, 0)
			suite.Env = []string{"npm_lifecycle_event=" + names[0], "npm_package_name=" + m.Name, "npm_package_version=" + m.Version}
		} else if line := f.defaultCommand(dir, m, tests[dir]); line != "" && !covered {
			suite.Commands = []model.SuiteCommand{{Line: line, Role: model.TestCommand}}
		}
		if suite.Runner = settle(suite.Commands, "npm test"); suite.Runner == "" {
			continue
		}
		if f.testsBuiltCode(dir, m, tests[dir]) && !slices.ContainsFunc(suite.Commands, isBuild) {
			suite.Commands = append(m.expand("build", "", model.BuildCommand, 0), suite.Commands...)
		}
		if f.usesPlugAndPlay(dir) {
			f.unrun = append(f.unrun, model.SkippedSuite{Suite: suite, Why: "Yarn's Plug'n'Play is not supported; set `nodeLinker: node-modules` in .yarnrc.yml, and run `yarn install`"})
			continue
		}
		if f.suites = append(f.suites, suite); suite.Runner != Checks {
			tested = append(tested, dir)
		}
	}
}

func isBuild(c model.SuiteCommand) bool { return c.Role == model.BuildCommand }

func (f *finder) usesPlugAndPlay(dir string) bool {
	return slices.ContainsFunc(slices.Concat(f.Workspace.Ignored, f.Workspace.Listing), func(name string) bool {
		return strings.HasSuffix(name, ".pnp.cjs") && Within(dir, folder(path.Dir(name)))
	})
}

func (f *finder) defaultCommand(dir string, m manifest, tests []string) string {
	uses := func(runner string) bool {
		return m.Dependencies[runner]+m.DevDependencies[runner] != "" ||
			slices.ContainsFunc(f.paths, func(file string) bool { return strings.HasPrefix(file, path.Join(dir, runner+".config.")) })
	}
	switch {
	case len(tests) == 0:
		return ""
	case uses(node.Vitest) || f.anyHolds(tests, vitestUse):
		return "vitest run"
	case uses(node.Jest):
		return node.Jest
	case uses(node.Mocha):
		return node.Mocha
	case f.anyHolds(tests, nodeTests) || f.anyHolds(tests, asserts) && !f.anyHolds(tests, describes):
		return node.Builtin
	}
	return ""
}

// testsBuiltCode reports whether the tests load what the build script writes to an ignored folder.
// Without a new build, they would test the checkout's code and not the work.
func (f *finder) testsBuiltCode(dir string, m manifest, tests []string) bool {
	return m.Scripts["build"] != "" && slices.ContainsFunc([]string{"dist", "lib", "build", "out", "cjs", "esm"}, func(name string) bool {
		if !slices.Contains(f.Workspace.Ignored, path.Join(dir, name)+"/") {
			return false
		}
		loads := `\./` + name + `\b`
		if regexp.MustCompile(`"(?:\./)?` + name + `/`).MatchString(m.text) { // its entry point is there
			loads += `|(?:from |require\()["'](?:\.\./?|` + regexp.QuoteMeta(m.Name) + `)["']`
		}
		return f.anyHolds(tests, lazy.Regexp(loads))
	})
}

// expand returns the steps of a package.json script, inlining the other scripts that it calls. role is the default for
// steps whose command does not show their role.
func (m *manifest) expand(name, args string, role model.CommandRole, depth int) []model.SuiteCommand {
	const deepest, most = 8, 500
	if m.expanded++; depth > deepest || m.expanded > most {
		return nil
	}
	var commands []model.SuiteCommand
	for _, part := range []string{"pre" + name, name, "post" + name} {
		line, role := m.Scripts[part], role
		switch {
		case part == name:
			line = strings.TrimSpace(line + " " + args)
		case role != model.TestCommand:
		case part == "pre"+name:
			role = model.BuildCommand
		default:
			role = model.CheckCommand
		}
		for _, step := range shell.Split(line) {
			called, args := m.calls(step)
			switch {
			case delegation().MatchString(strings.Join(step.Argv, " ")) && strings.Contains(step.Line, "test"), step.Dir != "" && len(called) > 0:
			case len(called) == 0:
				commands = append(commands, model.SuiteCommand{Line: step.Line, Role: roleOf(step, role)})
			default:
				if len(step.Env) > 0 {
					commands = append(commands, model.SuiteCommand{Line: "export " + shell.Join(step.Env), Role: model.SetupCommand})
				}
				for _, script := range called {
					commands = append(commands, m.expand(script, args, cmp.Or(roleByName(script), role), depth+1)...)
				}
			}
		}
	}
	return commands
}

// calls returns the package's scripts that a step runs, and the arguments that it passes them.
func (m *manifest) calls(step shell.Step) (scripts []string, args string) {
	if len(step.Argv) < 2 || delegation().MatchString(strings.Join(step.Argv, " ")) {
		return nil, ""
	}
	words := step.Argv[1:]
	switch step.Program() {
	case "npm", "pnpm", "yarn", "bun", "node":
		if step.Program() == "node" && words[0] != "--run" {
			return nil, ""
		}
		i := slices.IndexFunc(words, func(word string) bool { return word != "run" && word != "run-script" && !strings.HasPrefix(word, "-") })
		if i < 0 {
			return nil, ""
		}
		rest := words[i+1:]
		if dashes := slices.Index(rest, "--"); dashes >= 0 {
			rest = rest[dashes+1:]
		} else if step.Program() == "npm" {
			rest = nil
		}
		words, args = words[i:i+1], shell.Join(slices.DeleteFunc(slices.Clone(rest), func(word string) bool { return word == shell.Unknown }))
	case "run-s", "run-p", "npm-run-all", "npm-run-all2", "concurrently", "conc":
	default:
		return nil, ""
	}
	slashed := strings.NewReplacer(":", "/")
	for _, word := range words {
		pattern := scriptName().ReplaceAllString(word, "$1$2")
		for _, script := range slices.Sorted(maps.Keys(m.Scripts)) {
			if matched, _ := doublestar.Match(slashed.Replace(pattern), slashed.Replace(script)); matched { // a bad pattern matches nothing
				scripts = append(scripts, script)
			}
		}
	}
	return scripts, args
}

// scriptName finds the pattern in the ways that concurrently and pnpm name scripts.
var scriptName = lazy.Regexp(`^(?:npm|pnpm|yarn)(?::| run | )(.*)$|^/\^?([\w:]+)\.?\*?\$?/$`)
