package tui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden screens, and the key list in docs/dashboard.md")

func TestDocListsTheKeyTable(t *testing.T) {
	const path, start = "../docs/dashboard.md", "| Where | Keys | Action |\n|---|---|---|\n"
	var table strings.Builder
	drive(t, &fake{}, func(d driver) {
		for _, b := range d.root.keys {
			fmt.Fprintf(&table, "| %s | `%s` | %s |\n", b.scope, strings.ReplaceAll(b.label(), " ", "` `"), b.help)
		}
	})
	doc, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, listed, _ := strings.Cut(string(doc), start)
	if *update {
		if err := os.WriteFile(path, []byte(head+start+table.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if listed != table.String() {
		t.Error("the key list is out of date; run: go test ./tui -run TestDocListsTheKeyTable -update")
	}
}

func TestNoKeyIsBoundTwiceInAScope(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		seen := map[[2]string]bool{}
		for _, b := range d.root.keys {
			for _, key := range b.keys {
				if seen[[2]string{b.scope, key}] {
					d.Errorf("%s binds %s twice", b.scope, key)
				}
				seen[[2]string{b.scope, key}] = true
			}
		}
	})
}

func TestDisabledKeyLeavesTheFooterAndSaysWhy(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.misses("x cancel")
		d.press("x")
		d.sees("Nothing is running")
		d.press("s")
		d.sees("x cancel")
	})
}
