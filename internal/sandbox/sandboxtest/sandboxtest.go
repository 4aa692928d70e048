// Package sandboxtest gives tests a real sandbox.
package sandboxtest

import (
	"os"
	"path/filepath"
	"testing"

	"agentschool/internal/sandbox"
	"agentschool/internal/testenv"
)

// Read before any test can move the home folder.
var userCache, errNoUserCache = os.UserCacheDir()

// New returns a sandbox that is closed with the test, or skips the test where
// none works. All tests share one build cache, which stays warm between runs.
func New(t testing.TB) *sandbox.Sandbox {
	t.Helper()
	cacheDir := filepath.Join(userCache, "school-tests")
	if errNoUserCache != nil {
		cacheDir = t.TempDir()
	}
	box := sandbox.New(cacheDir)
	if _, err := box.Level(t.Context()); err != nil {
		testenv.Skip(t, err.Error())
	}
	t.Cleanup(func() {
		if err := box.Close(); err != nil {
			t.Errorf("closing the sandbox: %v", err)
		}
	})
	return box
}
