package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var recordRelease = flag.Bool("record", false, "fill in the empty outputs in testdata/released")

// TestReleasedDatabasesOpenWhole opens the database of each release. The archive beside it names commands, with
// the JSON that the release wrote for them. Today's output may have more fields, and must lose or change none.
// An archive for a database with wrong figures holds the right ones instead.
func TestReleasedDatabasesOpenWhole(t *testing.T) {
	t.Parallel()
	databases, _ := filepath.Glob("testdata/released/*.db.gz")
	if len(databases) == 0 {
		t.Fatal("found no database")
	}
	for _, database := range databases {
		home, record := t.TempDir(), strings.TrimSuffix(database, ".db.gz")+".txtar"
		unpack(t, database, filepath.Join(home, "school.db"))
		archive, err := txtar.ParseFile(record)
		if err != nil {
			t.Fatal(err)
		}
		for i, command := range archive.Files {
			cmd := exec.CommandContext(t.Context(), "school", append(strings.Fields(command.Name), "--json")...)
			var stderr bytes.Buffer
			cmd.Dir, cmd.Env, cmd.Stderr = home, append(os.Environ(), "SCHOOL_HOME="+home, "SCHOOL_SERVERS=", "TZ=UTC"), &stderr
			got, err := cmd.Output()
			if err != nil {
				t.Fatalf("%s: school %s: %v\n%s", database, command.Name, err, &stderr)
			}
			if *recordRelease && len(command.Data) == 0 {
				archive.Files[i].Data = got
			} else if err := keeps(jsonLines(t, command.Data), jsonLines(t, got)); err != nil || len(got) == 0 {
				t.Errorf("%s: school %s wrote %d bytes: %v", database, command.Name, len(got), err)
			}
		}
		if *recordRelease {
			if err := os.WriteFile(record, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func unpack(t *testing.T, from, to string) {
	packed, err := os.ReadFile(from)
	if err != nil {
		t.Fatal(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func jsonLines(t *testing.T, text []byte) (lines []any) {
	for line := range bytes.Lines(text) {
		var value any
		if err := json.Unmarshal(line, &value); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, value)
	}
	return lines
}

// keeps names the first part of an old JSON value that a new one lacks.
func keeps(then, now any) error {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range then {
			if _, there := fields[name]; !there {
				return fmt.Errorf(".%s is gone", name)
			}
			if text, _ := fields[name].(string); name == "summary" && text != "" {
				continue // a sentence for people, which may be reworded
			}
			if err := keeps(value, fields[name]); err != nil {
				return fmt.Errorf(".%s%w", name, err)
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(then) {
			return fmt.Errorf(" had %d items, and has %d", len(then), len(items))
		}
		for i := range then {
			if err := keeps(then[i], items[i]); err != nil {
				return fmt.Errorf("[%d]%w", i, err)
			}
		}
	case float64: // whose last digits may differ between processors
		if number, ok := now.(float64); !ok || math.Abs(number-then) > 1e-9 {
			return fmt.Errorf(" was %v, and is %v", then, now)
		}
	default:
		if then != now {
			return fmt.Errorf(" was %v, and is %v", then, now)
		}
	}
	return nil
}

func TestOnlyAddedFieldsKeepARelease(t *testing.T) {
	then := jsonLines(t, []byte(`{"a": [1, "a long text"], "b": null}`))
	for now, kept := range map[string]bool{
		`{"a": [1, "a long text"], "b": null, "c": 2}`: true,
		`{"a": [1, "a long text"]}`:                    false,
		`{"a": [2, "a long text"], "b": null}`:         false,
		`{"a": [1, "a long tex"], "b": null}`:          false,
		`{"a": [1], "b": null}`:                        false,
	} {
		if err := keeps(then, jsonLines(t, []byte(now))); (err == nil) != kept {
			t.Errorf("%s: %v", now, err)
		}
	}
}
