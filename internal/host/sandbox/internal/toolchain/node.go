package toolchain

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func findNode(ctx context.Context, p project) (*Toolchain, error) {
	var node struct{ Version, Executable string }
	const describe = "JSON.stringify({Version: process.versions.node, Executable: process.execPath})"
	if err := ask(ctx, &node, cmp.Or(p.nvmNode(), "node"), "-p", describe); err != nil {
		return nil, missing(ctx, err, "install Node.js 20 or later from https://nodejs.org and put it on PATH")
	}
	bin := filepath.Dir(node.Executable)
	tools := &Toolchain{
		Version: node.Version,
		Shared:  append(Libraries(node.Executable), node.Executable, bin+"/npm", bin+"/npx", filepath.Join(bin, "../lib/node_modules")),
		Path:    []string{bin},
		Env:     []string{"npm_config_offline=true", "npm_config_update_notifier=false", "npm_config_verify_deps_before_run=false", "npm_config_manage_package_manager_versions=false"},
	}
	for _, modules := range p.ignoredFolders("node_modules") {
		tools.Shared, tools.Packages = append(tools.Shared, p.path(modules)), append(tools.Packages, p.path(modules))
		tools.inTree = append(tools.inTree, p.packages(modules)...)
	}
	return tools, nil
}

// nvmNode returns the installed node that matches .nvmrc, or "" if there is none.
func (p project) nvmNode() string {
	want := "v" + strings.TrimPrefix(strings.TrimSpace(p.nearest(".nvmrc")), "v") + "."
	parent := filepath.Join(cmp.Or(os.Getenv("NVM_DIR"), inHome(".nvm")), "versions", "node")
	versions, _ := os.ReadDir(parent) // there may be no nvm
	best := ""
	for _, version := range versions {
		// Compare lengths first, so that 10 sorts after 9.
		if name := version.Name(); strings.HasPrefix(name+".", want) && len(name) >= len(best) {
			best = name
		}
	}
	if best == "" {
		return ""
	}
	return filepath.Join(parent, best, "bin", "node")
}

// packages links each installed package separately. Tools can then write to node_modules, and a monorepo's own
// packages resolve to the job's copy.
func (p project) packages(dir string) []entry {
	var links []entry
	installed, _ := os.ReadDir(p.path(dir)) // a test that imports a missing package reports it
	for _, e := range installed {
		name := path.Join(dir, e.Name())
		target, err := os.Readlink(p.path(name))
		switch {
		case err == nil:
			if strings.HasPrefix(target, p.top+"/") {
				target, _ = filepath.Rel(p.path(dir), target) // both are absolute
			}
			links = append(links, entry{Name: name, Link: target})
		case e.Name() == ".bin" || strings.HasPrefix(e.Name(), "@"):
			links = append(links, p.packages(name)...)
		case !slices.Contains([]string{".cache", ".tmp", ".vite", ".vite-temp", ".vitest"}, e.Name()):
			links = append(links, entry{Name: name, Link: p.path(name)})
		}
	}
	return links
}
