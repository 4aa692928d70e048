package toolchain

import (
	"cmp"
	"context"
	"path/filepath"
)

const pythonBin = "/school/bin"

// describePython fails on Python 2, which has no base_prefix.
const describePython = `
import json, site, sys
print(json.dumps({
    "Version": "%d.%d.%d" % sys.version_info[:3],
    "Executable": sys.executable,
    "Prefix": sys.prefix,
    "BasePrefix": sys.base_prefix,
    "UserBase": site.getuserbase(),
    "UserSite": site.getusersitepackages(),
    "Sites": site.getsitepackages(),
}))`

func findPython(ctx context.Context, p project) (*Toolchain, error) {
	var python struct {
		Version, Executable, Prefix, BasePrefix, UserBase, UserSite string
		Sites                                                       []string
	}
	// -I keeps a json.py in the current folder from running outside the sandbox.
	own := p.interpreter()
	err := ask(ctx, &python, cmp.Or(own, "python3"), "-I", "-c", describePython)
	if err != nil && own != "" {
		return nil, missing(ctx, err, "the project's environment is broken, so create it again")
	}
	if err != nil && ask(ctx, &python, "python", "-I", "-c", describePython) != nil {
		return nil, missing(ctx, err, "install Python 3 from your package manager or https://www.python.org/downloads and put it on PATH")
	}
	tools := &Toolchain{
		Version:  python.Version,
		Shared:   append(Libraries(python.Executable), python.Executable, python.UserSite),
		Env:      []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONUSERBASE=" + python.UserBase},
		Packages: append(python.Sites, python.UserSite),
		Compiled: "__pycache__",
		Links:    map[string]string{},
	}
	// Share only parts of each prefix, because it may be the home folder or the project itself.
	for _, prefix := range []string{python.Prefix, python.BasePrefix} {
		for _, part := range []string{"bin", "lib", "lib64", "pyvenv.cfg"} {
			tools.Shared = append(tools.Shared, filepath.Join(prefix, part))
		}
	}
	// Add python and python3 links only outside a virtual environment: it has its own, and ours would bypass it.
	if python.Prefix == python.BasePrefix {
		tools.Links = map[string]string{pythonBin + "/python": python.Executable, pythonBin + "/python3": python.Executable}
		tools.Path = []string{pythonBin}
	}
	tools.Path = append(tools.Path, filepath.Dir(python.Executable))
	return tools, nil
}
