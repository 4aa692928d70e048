package store

import (
	"bytes"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"
)

func check(err error) { must(0, err) }

// change runs statements on a file as another program would.
func change(t *testing.T, path, statements string) {
	db := connect(path, url.Values{})
	must(db.ExecContext(t.Context(), statements))
	check(db.Close())
}

// overwrite spoils a page that opening does not read.
func overwrite(path string) {
	data := must(os.ReadFile(path))
	copy(data[len(data)-2*4096:], bytes.Repeat([]byte{0xff}, 4096))
	check(os.WriteFile(path, data, 0o600))
	check(os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
}

func TestAnUnusableDatabaseIsRefusedAndLeftAsItIs(t *testing.T) {
	const newer = `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`
	foreign := func(statements string) func(string) {
		return func(path string) {
			check(os.Remove(path))
			change(t, path, statements)
		}
	}
	for name, c := range map[string]struct {
		spoil func(path string)
		want  string
	}{
		"newer": {func(path string) { change(t, path, newer) }, "upgrade school"},
		"newer, after a crash": {func(path string) {
			s := must(Open(t.Context(), path))
			must(s.db.ExecContext(t.Context(), newer))
			file, log := must(os.ReadFile(path)), must(os.ReadFile(path+"-wal"))
			check(s.Close())
			check(os.WriteFile(path, file, 0o600))
			check(os.WriteFile(path+"-wal", log, 0o600))
		}, "upgrade school"},
		"foreign":            {foreign(`CREATE TABLE songs (title)`), "another program's"},
		"foreign, like ours": {foreign(`CREATE TABLE meta (a); CREATE TABLE goose_db_version (version_id)`), "another program's"},
		"text":               {func(path string) { check(os.WriteFile(path, bytes.Repeat([]byte("text "), 999), 0o600)) }, "damaged"},
		"one byte":           {func(path string) { check(os.Truncate(path, 1)) }, "damaged"},
		"emptied":            {func(path string) { check(os.Truncate(path, 0)) }, "damaged"},
		"cut short":          {func(path string) { check(os.Truncate(path, sizeOf(path)/2)) }, "damaged"},
		"a page overwritten": {overwrite, "damaged"},
		"large, a page overwritten": {func(path string) {
			s := must(Open(t.Context(), path))
			check(s.PutLedger(t.Context(), 1, nil, make([]byte, alwaysChecked)))
			if check(s.Close()); !s.stamped() {
				t.Error("a file that school closed would be read whole")
			}
			overwrite(path)
		}, "damaged"},
		"only its log": {func(path string) {
			check(os.Truncate(path, 0))
			check(os.WriteFile(path+"-wal", []byte("log"), 0o600))
		}, "its log is there"},
	} {
		s, path := fresh(t)
		check(s.Close())
		c.spoil(path)
		state := func() string {
			log, _ := os.ReadFile(path + "-wal")
			return string(must(os.ReadFile(path))) + string(log)
		}
		before := state()
		for range 2 {
			if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), c.want) || strings.Count(err.Error(), "\n") != 1 {
				t.Errorf("%s: got %v", name, err)
			}
		}
		if state() != before {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestCheckFindsABrokenReference(t *testing.T) {
	s, path := fresh(t)
	check(s.Check(t.Context()))
	change(t, path, `INSERT INTO role_uses VALUES ('v', 7)`)
	if err := s.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "role_uses") {
		t.Errorf("got %v", err)
	}
}
