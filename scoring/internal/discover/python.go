package discover

import (
	"path"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/shell"
)

var (
	pytestSection = lazy.Regexp(`(?m)^\[(?:tool[.:])?pytest[\].]`)
	pytestStyle   = lazy.Regexp(`(?m)^(?:(?:import|from) pytest\b|(?:async )?def test_|class Test\w*(?:\(\))?:)`)
	needsPytest   = lazy.Regexp(`(?m)(?:^|["'\s])pytest(?:["'\s=<>~\[]|$)`)
	pytestDjango  = lazy.Regexp(`pytest[-_]django`)
	toxCommands   = lazy.Regexp(`(?m)^\[testenv\]\s*\n(?:[^\[\n].*\n|\n)*?commands\s*=(.*(?:\n[ \t]+.*)*)`)
	toxSettings   = lazy.Regexp(`(?m)^\s+(DJANGO_SETTINGS_MODULE|PYTHONPATH)\s*=\s*(\S+)`)
	toxDefault    = lazy.Regexp(`\{posargs(?::([^}]*))?\}`)
	environment   = lazy.Regexp(`^(?:(.*)/)?\.?venv/$`)
)

// addPython adds each project that has tests, or settings by which pytest may find some.
func (f *finder) addPython() {
	projects, environments := f.pythonProjects()
	tests := f.owned(projects, python.HoldsTests)
	for _, dir := range projects {
		suite := model.Suite{Dir: dir, Language: model.Python}
		if suite.Runner, suite.Args, suite.Env = f.pythonRunner(dir, tests[dir]); suite.Runner == "" {
			continue
		}
		if suite.Runner == Pytest {
			suite.Args = f.doctestArgs(dir, tests[dir])
		}
		for _, inner := range environments {
			if suite.Runner == Pytest && inner != dir && Within(inner, dir) {
				suite.Args = append(suite.Args, "--ignore="+path.Clean("./"+strings.TrimPrefix(inner, dir)))
			}
		}
		f.suites = append(f.suites, suite)
	}
}

// pythonProjects returns the folders of Python projects, and separately the folders that have a virtual environment.
func (f *finder) pythonProjects() (projects, environments []string) {
	for _, name := range f.Workspace.Ignored {
		if match := environment().FindStringSubmatch(name); match != nil {
			environments = append(environments, match[1])
		}
	}
	projects = append(f.holding(append([]string{"setup.py", "manage.py"}, python.Settings...)...), environments...)
	slices.Sort(projects)
	// A test file outside any project runs from the nearest folder with a requirements file, or else the user's folder.
	fallbacks := slices.DeleteFunc(f.holding("requirements.txt", "Pipfile"), func(dir string) bool { return testLike().MatchString(dir + "/") })
	fallbacks = slices.Sorted(slices.Values(append(fallbacks, "", f.Workspace.Dir)))
	var loose []string
	for _, file := range f.paths {
		if _, inside := nearest(projects, file); !inside && python.HoldsTests(file) {
			dir, _ := nearest(fallbacks, file)
			loose = append(loose, dir)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(projects, loose...)))), environments
}

// pythonRunner is empty for a project with nothing to run.
func (f *finder) pythonRunner(dir string, tests []string) (runner string, args, env []string) {
	within := func(name string) bool {
		return slices.ContainsFunc(f.holding(name), func(at string) bool { return Within(at, dir) })
	}
	settings := f.text(dir, "pyproject.toml", "setup.cfg", "tox.ini")
	configured := pytestSection().MatchString(settings) || slices.ContainsFunc(python.Settings[:4], func(name string) bool { return f.has(dir, name) })
	declared := settings + f.text(dir, "setup.py", "requirements.txt", "requirements-dev.txt", "requirements-test.txt", "Pipfile")
	manage := f.has(dir, "manage.py") && strings.Contains(f.text(dir, "manage.py"), "django")
	underPytest := configured && pytestDjango().MatchString(declared) || within("conftest.py")
	switch {
	case manage && len(tests) > 0 && !underPytest:
		return Django, []string{"manage.py", "test", "--noinput"}, nil
	case configured, len(tests) > 0 && within("conftest.py"):
		return Pytest, nil, nil
	case len(tests) == 0:
		if !slices.ContainsFunc(f.paths, func(file string) bool { return Within(file, path.Join(dir, "tests")) && python.HoldsTests(file) }) {
			return "", nil, nil
		}
	}
	if suite, ok := f.toxSuite(dir); ok {
		return suite.Runner, suite.Args, suite.Env
	}
	for _, program := range []string{"runtests.py", "tests/runtests.py"} {
		if text := f.text(dir, program); strings.Contains(text, "django") && !strings.Contains(text, "pytest") {
			return Django, []string{program}, nil
		}
	}
	switch {
	case len(tests) == 0:
		return "", nil, nil
	case f.anyHolds(tests, pytestStyle), needsPytest().MatchString(declared):
		return Pytest, nil, nil
	}
	return Unittest, nil, nil
}

var doctestCommand = lazy.Regexp(`(?m)\bpytest [^\n\x60{]*--doctest-modules[^\n\x60{$]*`)

// folderVariable matches the start of a path such as {toxinidir}/tests or $ROOT/src.
var folderVariable = lazy.Regexp(` (?:\$?\{+[^{}\n]*\}+|\$\w+)/`)

var doctestSetting = lazy.Regexp(`addopts\s*=.*(?:\n[ \t].*)*--doctest-modules`)

// doctestArgs returns pytest's arguments for doctests, if the project enables them only in a command in its CI, tox.ini
// or docs. If that command names folders, the folders of the other tests are added, so that those still run.
func (f *finder) doctestArgs(dir string, tests []string) []string {
	text := f.text(dir, "tox.ini", "pyproject.toml", "CONTRIBUTING.md", "CONTRIBUTING.rst", "README.md", "README.rst")
	for _, file := range f.Workspace.Paths() {
		if dir == "" && strings.HasPrefix(file, ".github/workflows/") {
			text += f.text("", file)
		}
	}
	steps := shell.Split(doctestCommand().FindString(folderVariable().ReplaceAllString(text, " ")))
	if len(steps) == 0 || len(steps[0].Argv) == 0 || doctestSetting().MatchString(f.text(dir, python.Settings...)) {
		return nil
	}
	var flags, folders []string
	for _, word := range f.pytestArgs(dir, steps[0].Argv[1:]) {
		if strings.HasPrefix(word, "--doctest-modules") || strings.HasPrefix(word, "--doctest-glob") || strings.HasPrefix(word, "--ignore") {
			flags = append(flags, word)
		} else if name := path.Join(dir, word); name != "." && slices.ContainsFunc(f.paths, func(file string) bool { return Within(file, name) && path.Ext(file) == ".py" }) {
			folders = append(folders, path.Clean(word))
		}
	}
	for _, test := range tests {
		local := strings.TrimPrefix(test, dir+"/")
		if _, named := nearest(folders, local); len(folders) > 0 && !named && !strings.Contains(f.text(dir, python.Settings...), "testpaths") {
			top, _, _ := strings.Cut(local, "/")
			folders = append(folders, top)
		}
	}
	return append(flags, folders...)
}

// toxSuite finds in tox.ini how a project without pytest starts its tests.
func (f *finder) toxSuite(dir string) (model.Suite, bool) {
	text := strings.ReplaceAll(f.text(dir, "tox.ini"), "\r", "")
	match := toxCommands().FindStringSubmatch(text)
	if match == nil {
		return model.Suite{}, false
	}
	known := strings.NewReplacer("{envpython}", "python", "{env_python}", "python", "{envbindir}/", "", "{toxinidir}", ".")
	for _, step := range shell.Split(known.Replace(toxDefault().ReplaceAllString(match[1], "$1"))) {
		if suite, ok := f.native(dir, step); ok && suite.Runner != Pytest && suite.Language == model.Python && !strings.Contains(step.Line, "{") {
			for _, setting := range toxSettings().FindAllStringSubmatch(known.Replace(text), -1) {
				suite.Env = append(suite.Env, setting[1]+"="+setting[2])
			}
			return suite, true
		}
	}
	return model.Suite{}, false
}
