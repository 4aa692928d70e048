package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"agentschool/internal/host/sandbox/internal/toolchain"
)

// certificates are the folders of trusted TLS certificates that an agent needs, beyond those that every job sees.
var certificates = []string{"/etc/pki/ca-trust", "/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/ca-certificates", "/etc/ssl/cert.pem", "/etc/ssl/ca-bundle.pem"}

// agentView returns the file system that an agent sees in the sandbox, and the command line that starts the agent there.
func (s *Sandbox) agentView(ctx context.Context, a Agent, job AgentJob, folder string) (*view, []string, error) {
	found, err := toolchain.Find(ctx, job.Toolchain, s.cacheDir, job.Workspace)
	if err != nil {
		return nil, nil, err
	}
	// The build caches are left out: they hold the compiled reference and hidden tests.
	tools := &toolchain.Toolchain{Shared: slices.Clone(certificates), Links: map[string]string{}, Files: networkFiles()}
	merge(tools, found)
	argv, err := programs{tools, s.cacheDir, job.Toolchain}.addCommand(ctx, a.Argv)
	if err != nil {
		return nil, nil, err
	}

	self, _ := os.Executable() // it embeds the starter course's answers, so hide it if it can be found
	private := resolved(append([]string{s.cacheDir, filepath.Dir(folder), self}, a.Private...))
	checkout := resolved([]string{job.Workspace.Checkout})
	for _, name := range resolved(a.Read) {
		info, err := os.Stat(name)
		if inAny(name, private) || inAny(name, checkout) && err == nil && info.IsDir() {
			return nil, nil, fmt.Errorf("%s is part of your checkout or of school's own files, which no agent may read; take it out of `read` in config.yaml", name)
		}
	}
	for _, name := range a.Read {
		tools.Shared = append(tools.Shared, ExpandHome(name))
	}

	v := newView(tools)
	v.asUser()
	v.hideReleased(job.Workspace, slices.Concat(private, checkout))
	return v, argv, nil
}

func networkFiles() map[string]string {
	files := map[string]string{}
	for _, name := range []string{"/etc/resolv.conf", "/etc/hosts"} {
		text, _ := os.ReadFile(name) // either file may be missing
		files[name] = string(text)
	}
	machine, _ := os.Hostname() // without it, only localhost is named
	files["/etc/hosts"] += "\n127.0.0.1 localhost " + machine + "\n"
	return files
}

func merge(tools, more *toolchain.Toolchain) {
	tools.Shared, tools.Path, tools.Env = append(tools.Shared, more.Shared...), append(tools.Path, more.Path...), append(tools.Env, more.Env...)
	tools.Layers = append(tools.Layers, more.Layers...)
	maps.Copy(tools.Links, more.Links)
	maps.Copy(tools.Files, more.Files)
}

// resolved returns the paths that exist, with symbolic links resolved.
func resolved(paths []string) []string {
	var found []string
	for _, name := range paths {
		if name, err := filepath.EvalSymlinks(ExpandHome(name)); err == nil && filepath.IsAbs(name) {
			found = append(found, name)
		}
	}
	return found
}

func inAny(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(name, folder) })
}

// hide shares paths, except for the hidden ones. A folder that holds a hidden path is shared entry by entry. A listed
// path inside a hidden one, such as a project's dependencies, is still shared.
func (v *view) hide(paths, hidden []string) {
	v.shared = nil
	var share func(name string)
	share = func(name string) {
		if slices.Contains(hidden, name) || v.shares(name) {
			return
		}
		if !slices.ContainsFunc(hidden, func(h string) bool { return within(h, name) }) {
			v.shared = append(v.shared, name)
			return
		}
		entries, _ := os.ReadDir(name) // what we cannot list stays hidden
		for _, e := range entries {
			entry := filepath.Join(name, e.Name())
			if e.Type() == fs.ModeSymlink {
				v.links[entry], _ = os.Readlink(entry)
			} else if e.IsDir() || e.Type().IsRegular() {
				share(entry)
			}
		}
	}
	for _, name := range slices.Sorted(slices.Values(paths)) {
		share(name)
	}
	maps.Copy(v.links, v.tools.Links)
	maps.DeleteFunc(v.links, func(name, target string) bool { return target == "" || v.shares(name) })
	maps.DeleteFunc(v.files, func(name, _ string) bool { return v.shares(name) })
}
