package discover

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/shell"
)

// native recognises a step that starts a runner which we can start ourselves, and keeps its options and variables.
func (f *finder) native(from string, step shell.Step) (model.Suite, bool) {
	suite := model.Suite{Dir: folder(path.Join(from, step.Dir)), Env: step.Env}
	if len(step.Argv) == 0 || !filepath.IsLocal(suite.Folder()) || strings.Contains(suite.Dir, shell.Unknown) {
		return suite, false
	}
	argv := append([]string{step.Program()}, step.Argv[1:]...)
	switch line, tests := strings.Join(argv, " "), len(argv) > 1 && argv[1] == "test"; {
	case tests && (argv[0] == "go" || argv[0] == "richgo"):
		return f.goSuite(suite, argv[2:])
	case argv[0] == "gotestsum":
		if dashes := slices.Index(argv, "--"); dashes >= 0 {
			return f.goSuite(suite, argv[dashes+1:])
		}
		return f.goSuite(suite, nil)
	case tests && argv[0] == "cargo":
		suite.Runner, suite.Language, suite.Args = Cargo, model.Rust, options(argv[2:], cargoValued, cargoDropped, false)
		return suite, f.has(suite.Dir, "Cargo.toml") && !slices.Contains(argv, "--doc") && !strings.Contains(line, "--target") && !strings.Contains(line, "--manifest-path")
	}
	return f.pythonSuite(suite, append([]string{step.Argv[0]}, argv[1:]...))
}

var (
	goValued = lazy.Regexp(`^--?(?:tags|run|skip|count|timeout|p|parallel|cpu|ldflags|gcflags|asmflags|mod|vet|bench|benchtime|cover(?:profile|mode|pkg)|\w+profile|shuffle|o|exec)$`)
	// Options that we set ourselves, that only affect reporting, or that would disturb the sentinels.
	goDropped    = lazy.Regexp(`^--?(?:v|json|count|timeout|cpu|failfast|shuffle|cover\w*|bench\w*|\w+profile|exec|run=.*/.*)(?:=|$)`)
	cargoValued  = lazy.Regexp(`^(?:-[pFj]|--(?:features|package|exclude|test|bin|example|profile|jobs|color))$`)
	cargoDropped = lazy.Regexp(`^(?:-v+|-q|--(?:verbose|quiet|color|no-fail-fast|locked|message-format))(?:=|$)`)
	pytestValued = lazy.Regexp(`^(?:-[kmnpcorW]|--(?:ignore|ignore-glob|deselect|cov-\w[\w-]*|junit-?xml|maxfail|tb|ds|durations|dist|timeout|color|import-mode|rootdir|doctest-glob))$`)
	pytestDrop   = lazy.Regexp(`^(?:-[vqxs]+|-n=?.*|--(?:cov[\w-]*|junit-?xml|maxfail|exitfirst|numprocesses|dist|color|verbose|tb|pdb|lf|ff)(?:=.*)?)$`)
)

// options returns a command's flags, each joined to its value by "=", except those that match dropped. If positional is
// set, the positional arguments follow. Arguments after -- or -args are for the tests, and are left out.
func options(args []string, valued, dropped lazy.Pattern, positional bool) []string {
	var flags, rest []string
	for i := 0; i < len(args) && args[i] != "--" && args[i] != "-args"; i++ {
		arg := args[i]
		if valued().MatchString(arg) && i+1 < len(args) {
			i++
			arg += "=" + args[i]
		}
		switch {
		case strings.Contains(arg, shell.Unknown), dropped().MatchString(arg):
		case strings.HasPrefix(arg, "-"):
			flags = append(flags, arg)
		case positional:
			rest = append(rest, arg)
		}
	}
	return append(flags, rest...)
}

func (f *finder) goSuite(suite model.Suite, args []string) (model.Suite, bool) {
	module := gotest.ModulePath(model.Workspace{Files: model.TextFiles(map[string]string{"go.mod": f.text(suite.Dir, "go.mod")})})
	suite.Runner, suite.Language, suite.Args = GoTest, model.Go, options(args, goValued, goDropped, true)
	for i, arg := range suite.Args {
		if rest, own := strings.CutPrefix(arg+"/", module+"/"); own || arg == "." {
			suite.Args[i] = "./" + path.Clean(strings.TrimPrefix(rest, "./"))
		} else if !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "./") {
			return suite, false
		}
	}
	return suite, module != "" && !slices.ContainsFunc(suite.Args, func(arg string) bool { return arg == "-c" || strings.HasPrefix(arg, "-fuzz") })
}

var interpreter = lazy.Regexp(`^python[\d.]*$`)

func (f *finder) pythonSuite(suite model.Suite, argv []string) (model.Suite, bool) {
	// Skip the options of python and coverage themselves, which do not affect results.
	for len(argv) > 1 {
		program := path.Base(argv[0])
		if program == "coverage" && argv[1] == "run" {
			argv = argv[1:]
		} else if !interpreter().MatchString(program) {
			break
		}
		for argv = argv[1:]; len(argv) > 1 && strings.HasPrefix(argv[0], "-"); argv = argv[1:] {
			if argv[0] == "-m" {
				argv = argv[1:]
				break
			}
			if slices.Contains([]string{"-W", "-X", "--source", "--omit", "--include"}, argv[0]) {
				argv = argv[1:]
			}
		}
	}
	if len(argv) == 0 {
		return suite, false
	}
	suite.Language = model.Python
	args := slices.DeleteFunc(slices.Clone(argv[1:]), func(arg string) bool { return arg == shell.Unknown || strings.HasPrefix(arg, "--parallel") })
	switch program := path.Base(argv[0]); {
	case program == "pytest" || program == "py.test":
		suite.Runner, suite.Args = Pytest, f.pytestArgs(suite.Dir, args)
	case program == "unittest":
		suite.Runner, suite.Args = Unittest, append([]string{"-m", "unittest"}, args...)
	case (program == "django" || program == "django-admin") && slices.Contains(args, "test"):
		suite.Runner, suite.Args = Django, append([]string{"-m", "django"}, args...)
	case program == "manage.py" && slices.Contains(args, "test"), program == "runtests.py" && strings.Contains(f.text(suite.Dir, argv[0]), "django"):
		suite.Runner, suite.Args = Django, append([]string{argv[0]}, args...)
	}
	return suite, suite.Runner != ""
}

// pytestArgs normalises pytest's arguments: it expands globs, and joins a word that is not a path to the option before it.
func (f *finder) pytestArgs(dir string, args []string) []string {
	var joined []string
	for i, arg := range args {
		file, _, _ := strings.Cut(path.Join(dir, arg), "::")
		matches := slices.DeleteFunc(slices.Clone(f.paths), func(name string) bool {
			matched, _ := path.Match(file, name) // a bad pattern matches nothing
			return !matched && !Within(name, folder(file))
		})
		last := len(joined) - 1
		switch {
		case strings.HasPrefix(arg, "-") || i > 0 && pytestValued().MatchString(args[i-1]):
			joined = append(joined, arg)
		case last >= 0 && (joined[last] == "--cov" || len(matches) == 0 && strings.HasPrefix(joined[last], "--")):
			joined[last] += "=" + arg
		case strings.Contains(arg, "*"):
			for _, name := range matches {
				joined = append(joined, strings.TrimPrefix(name, dir+"/"))
			}
		default:
			joined = append(joined, arg)
		}
	}
	kept := options(joined, pytestValued, pytestDrop, true)
	for i, arg := range kept {
		if len(arg) > 3 && arg[0] == '-' && arg[2] == '=' { // -k=x must be written -kx
			kept[i] = arg[:2] + arg[3:]
		}
	}
	return kept
}
