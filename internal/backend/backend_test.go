package backend_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentschool/internal/backend"
	"agentschool/internal/backend/backendtest"
	"agentschool/model"
)

// ownerVariable makes the test binary a program that uses a back end until it is killed.
const ownerVariable = "SCHOOL_TEST_OWNER"

func TestMain(m *testing.M) {
	backendtest.Main()
	if cache := os.Getenv(ownerVariable); cache != "" {
		b := backend.New(backend.CocoIndex, backendtest.Settings(backend.CocoIndex, ""), cache)
		_, err := b.Find(context.Background(), "p", code, "x")
		fmt.Println(err)
		time.Sleep(time.Minute)
	}
	os.Exit(m.Run())
}

func tree(files map[string]string) model.Workspace {
	return model.Workspace{Files: model.TextFiles(files)}
}

var code = tree(map[string]string{"a.py": "def parse_all():\n    pass\n\ndef parse():\n    return needle\n"})

func open(t *testing.T, name string, settings backend.Settings) (b *backend.Backend, place string) {
	cache := t.TempDir()
	b = backend.New(name, settings, cache)
	t.Cleanup(b.Close)
	return b, filepath.Join(cache, "backends", name, "p-1")
}

func mock(t *testing.T, name, quirk string) (b *backend.Backend, place string) {
	return open(t, name, backendtest.Settings(name, quirk))
}

func find(t *testing.T, b *backend.Backend, ws model.Workspace, query string) string {
	t.Helper()
	hits, err := b.Find(t.Context(), "p", ws, query)
	if err != nil {
		t.Fatal(err)
	}
	var places []string
	for _, h := range hits {
		places = append(places, fmt.Sprintf("%s:%d-%d", h.Path, h.From, h.To))
	}
	return strings.Join(places, " ")
}

func TestHitsCountLinesFromOneAndComeFromThisTree(t *testing.T) {
	for _, c := range [][3]string{{backend.Serena, "", "a.py:4-5 a.py:1-2"}, {backend.CocoIndex, "", "a.py:4-5"}, {backend.CocoIndex, "stale", ""}} {
		b, _ := mock(t, c[0], c[1])
		if got := find(t, b, code, "Fix it\n`parse` is wrong"); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestTheCopyHoldsOnlyTheCodeOfTheTreeInHand(t *testing.T) {
	b, place := mock(t, backend.CocoIndex, "")
	find(t, b, tree(map[string]string{"a.py": "def fixed():\n    return needle\n", "later/b.py": "x = 1", "c.py/d.py": ""}), "x")
	earlier := tree(map[string]string{"a.py": "x = 0", "c.py": "", "go.mod": "", ".env": "", "id.pem": "", ".serena/project.yml": "", ".ci/hook.py": ""})
	earlier.Root, earlier.Listing = t.TempDir(), []string{"link.py", "secret.key"}
	if err := errors.Join(os.WriteFile(filepath.Join(earlier.Root, "secret.key"), nil, 0o600), os.Symlink("secret.key", filepath.Join(earlier.Root, "link.py"))); err != nil {
		t.Fatal(err)
	}
	if got := find(t, b, earlier, "x"); got != "" {
		t.Errorf("found %s, which is in the future", got)
	}
	var got []string
	_ = fs.WalkDir(os.DirFS(filepath.Join(place, "tree")), ".", func(name string, _ fs.DirEntry, _ error) error {
		got = append(got, name)
		return nil
	})
	if want := []string{".", ".cocoindex_code", ".cocoindex_code/settings.yml", "a.py", "c.py", "go.mod"}; !slices.Equal(got, want) {
		t.Errorf("the copy holds %q, want %q", got, want)
	}
}

func TestTwoUsersOfACacheGetACopyEach(t *testing.T) {
	cache := t.TempDir()
	for i := range 2 {
		b := backend.New(backend.Serena, backendtest.Settings(backend.Serena, ""), cache)
		defer b.Close()
		find(t, b, tree(map[string]string{fmt.Sprint(i, ".py"): ""}), "x")
	}
	if files, _ := filepath.Glob(cache + "/backends/serena/*/tree/*.py"); len(files) != 2 {
		t.Errorf("got %q", files)
	}
}

func TestOnlyNamedKeysReachAServer(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "withheld")
	t.Setenv("VOYAGE_API_KEY", "given")
	settings := backendtest.Settings(backend.Serena, "")
	settings.Env = append(settings.Env, "VOYAGE_API_KEY")
	b, place := open(t, backend.Serena, settings)
	find(t, b, code, "x")
	if env, _ := os.ReadFile(filepath.Join(place, "env")); strings.Contains(string(env), "withheld") || !strings.Contains(string(env), "VOYAGE_API_KEY=given") {
		t.Errorf("got %s", env)
	}
}

func TestAFailureIsReportedOnceAndEndsTheServer(t *testing.T) {
	for quirk, want := range map[string]string{
		"silent": "within its timeout", "slow": "within its timeout", "crash": "search", "renamed": "no tool search, only search_v2", "absent": "no-such-server",
	} {
		t.Run(quirk, func(t *testing.T) {
			t.Parallel()
			settings := backendtest.Settings(backend.CocoIndex, quirk)
			switch quirk {
			case "silent", "slow":
				settings.Timeout = 500 * time.Millisecond
			case "absent":
				settings.Command = []string{"no-such-server"}
			}
			b, place := open(t, backend.CocoIndex, settings)
			if _, err := b.Find(t.Context(), "p", code, "x"); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
			if _, err := b.Find(t.Context(), "p", code, "x"); !errors.Is(err, backend.ErrOff) {
				t.Errorf("then got %v", err)
			}
			eventually(t, "its processes end", func() bool { return running(place) == 0 })
		})
	}
}

func TestCancellingIsNoFailure(t *testing.T) {
	b, _ := mock(t, backend.Serena, "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 10 {
		if _, err := b.Find(ctx, "p", code, "`parse`"); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
	if find(t, b, code, "`parse`") == "" {
		t.Error("found nothing afterwards")
	}
}

// running counts the live processes among those that have worked in a place.
func running(place string) (n int) {
	files, _ := filepath.Glob(place + "/*.pid")
	for _, file := range files {
		text, _ := os.ReadFile(file)
		pid, _ := strconv.Atoi(string(text))
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if pid > 0 && syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ") {
			n++
		}
	}
	return n
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until " + what)
		}
	}
}

func TestNoDaemonOutlivesAKilledOwner(t *testing.T) {
	cache := t.TempDir()
	owner := exec.CommandContext(t.Context(), os.Args[0])
	owner.Env = append(os.Environ(), ownerVariable+"="+cache)
	out, _ := owner.StdoutPipe()
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the owner said %q", line)
	}
	place := filepath.Join(cache, "backends", backend.CocoIndex, "p-1")
	eventually(t, "the server and its daemon run", func() bool { return running(place) == 2 })
	_ = owner.Process.Kill()
	_ = owner.Wait()
	eventually(t, "both end", func() bool { return running(place) == 0 })
}

func TestEngramRanksOnlyOurOwnEpisodes(t *testing.T) {
	for _, version := range []string{"", "old"} {
		b, _ := mock(t, backend.Engram, version)
		if _, err := b.Check(t.Context(), "p", model.Workspace{}); err != nil {
			t.Fatalf("before any save: %v", err)
		}
		for i, text := range []string{"missing import", "index out of range", "all passed", "missing index"} {
			if err := b.Save(t.Context(), []string{"ours", "theirs"}[i/3], model.Episode{ID: int64(i + 1), Project: "p", Text: text}); err != nil {
				t.Fatal(err)
			}
		}
		if ids, err := b.Recall(t.Context(), "ours", "p", []string{"import", "index"}); err != nil || !slices.Equal(ids, []int64{1, 2}) {
			t.Errorf("%q: got %v, %v", version, ids, err)
		}
	}
}
