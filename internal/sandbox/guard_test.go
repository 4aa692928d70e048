package sandbox_test

import (
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"agentschool/internal/sandbox/sandboxtest"
	"agentschool/model"
)

func folder(t testing.TB, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return root
}

// contents maps the plain files under root to their text.
func contents(t testing.TB, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestHomeAndEnvironmentStayOutside(t *testing.T) {
	box := sandboxtest.New(t)
	home := folder(t, map[string]string{"diary": "private"})
	t.Setenv("HOME", home)
	t.Setenv("SOME_API_KEY", "private")

	expect(t, box, shell(`ls -A "$HOME"; cat "$1/diary" "/../host$1/diary" "/proc/1/root$1/diary"; echo end`, home), "end")
	expect(t, box, model.Job{Argv: []string{"env"}, Env: []string{"LANG=C", "ASKED=a=b"}},
		"ASKED=a=b\nHOME=/school/home\nLANG=C\nPATH=/usr/local/bin:/usr/bin:/bin\nPWD=/school/work\nUSER=student")
}

func TestOnlyThrowAwayFoldersAreWritable(t *testing.T) {
	expect(t, sandboxtest.New(t), shell(`while read -r _ _ _ _ place options _; do case $options in rw*) echo $place;; esac; done </proc/self/mountinfo`),
		"/tmp\n/var/tmp\n/dev/shm\n/school/home\n/school/work\n/school/cache")
}

func TestJobHasNoPrivileges(t *testing.T) {
	box := sandboxtest.New(t)
	const none = ":\t0000000000000000\n"
	expect(t, box, shell(`grep -E '^(Cap|NoNewPrivs)' /proc/self/status`),
		"CapInh"+none+"CapPrm"+none+"CapEff"+none+"CapBnd"+none+"CapAmb"+none+"NoNewPrivs:\t1")
	expect(t, box, shell(`cat /proc/sys/user/max_user_namespaces`), "0")
}

func TestJobInheritsNoOpenFile(t *testing.T) {
	box := sandboxtest.New(t)
	path := filepath.Join(folder(t, map[string]string{"diary": "private"}), "diary")
	leaky, err := syscall.Open(path, syscall.O_RDONLY, 0)
	must(t, err)
	defer syscall.Close(leaky)
	expect(t, box, shell(`ls /proc/$$/fd; cat`), "0\n1\n2")
}

func TestJobHasItsOwnLoopback(t *testing.T) {
	box := sandboxtest.New(t)
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer tcp.Close()
	file, err := net.Listen("unix", filepath.Join(t.TempDir(), "s"))
	must(t, err)
	defer file.Close()
	abstract, err := net.Listen("unix", "@school-test-"+strconv.Itoa(os.Getpid()))
	must(t, err)
	defer abstract.Close()

	job := goJob(`package main
import ("net"; "os")
func main() {
	for i := 1; i < len(os.Args); i += 2 {
		if _, err := net.Dial(os.Args[i], os.Args[i+1]); err == nil { panic("reached " + os.Args[i+1]) }
	}
	own, err := net.Listen("tcp", "localhost:0")
	if err == nil { _, err = net.Dial("tcp", own.Addr().String()) }
	if err != nil { panic(err) }
	os.Stdout.WriteString("alone")
}`, "build", "-o", "/dev/null")
	job.Trusted = true
	output(t, box, job)
	job.Trusted, job.Argv = false, []string{"go", "run", ".", "tcp", tcp.Addr().String(), "unix", file.Addr().String(), "unix", abstract.Addr().String()}
	expect(t, box, job, "alone")
}

// The child must take over before any package that is not os or beneath it, whatever else is linked.
func TestChildImportsNothingBeyondOS(t *testing.T) {
	deps := func(pkg string) string {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", pkg).Output()
		must(t, err)
		return "\n" + string(out)
	}
	const child = "agentschool/internal/sandbox/internal/child"
	allowed := deps("os")
	for pkg := range strings.FieldsSeq(deps(child)) {
		if pkg != child && !strings.Contains(allowed, "\n"+pkg+"\n") {
			t.Errorf("the child imports %s", pkg)
		}
	}
}
