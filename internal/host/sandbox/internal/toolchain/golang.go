package toolchain

import (
	"context"
	"path/filepath"
	"strings"

	"agentschool/internal/host/sandbox/internal/child"
)

const goTelemetry = "/school/telemetry"

func findGo(ctx context.Context, cacheDir string, p project) (*Toolchain, error) {
	// If the go command switches toolchains, `go env` describes the one that it switches to.
	var env map[string]string
	err := ask(ctx, &env, "go", "env", "-json",
		"GOVERSION", "GOROOT", "GOMODCACHE", "GOCACHE", "CGO_ENABLED", "GOEXPERIMENT", "GOAMD64", "GOARM64", "GOFLAGS")
	if err != nil {
		return nil, missing(ctx, err, "install Go from https://go.dev/dl and put it on PATH")
	}
	cache, err := openCache(filepath.Join(cacheDir, "go-build"), env["GOCACHE"])
	if err != nil {
		return nil, err
	}
	tools := &Toolchain{
		Version: strings.TrimPrefix(env["GOVERSION"], "go"),
		Shared:  []string{env["GOROOT"], env["GOMODCACHE"]},
		Path:    []string{filepath.Join(env["GOROOT"], "bin")},
		Env: []string{
			"GOCACHE=" + child.Cache, "GOTOOLCHAIN=local", "GOPROXY=off", "GOSUMDB=off", strings.TrimSpace("GOFLAGS=-buildvcs=false " + env["GOFLAGS"]),
			// In an empty home, every run would start a telemetry process.
			"TEST_TELEMETRY_DIR=" + goTelemetry,
		},
		Files: map[string]string{goTelemetry + "/mode": "off"},
		Cache: cache,
	}
	for _, vendor := range p.ignoredFolders("vendor") {
		if exists(p.path(vendor + "/modules.txt")) {
			tools.Shared, tools.Packages = append(tools.Shared, p.path(vendor)), append(tools.Packages, p.path(vendor))
			tools.inTree = append(tools.inTree, entry{Name: vendor, Link: p.path(vendor)})
		}
	}
	// The user's build cache only gives hits for builds with the same settings.
	for _, key := range []string{"GOMODCACHE", "GOEXPERIMENT", "GOAMD64", "GOARM64"} {
		if env[key] != "" {
			tools.Env = append(tools.Env, key+"="+env[key])
		}
	}
	// Left unset, cgo is on only if the sandbox has a C compiler.
	if env["CGO_ENABLED"] == "0" {
		tools.Env = append(tools.Env, "CGO_ENABLED=0")
	}
	return tools, nil
}
