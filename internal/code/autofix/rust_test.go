package autofix

import (
	"strings"
	"testing"

	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
)

func TestRustSuggestionsMendABuildAndThenChangeNothing(t *testing.T) {
	box := sandboxtest.New(t)
	testenv.Need(t, "cargo", "--version")
	start := model.Workspace{Files: model.TextFiles(map[string]string{"Cargo.toml": "[package]\nname = \"a\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"})}
	work := model.TextFiles(map[string]string{"src/lib.rs": "pub fn f() -> usize {\n    let idle = 1;\n    let m = BTreeMap::new();\n    m.insert(1, 2);\n    m.len()\n}\n"})
	for _, want := range []bool{true, true, false} {
		var changed bool
		if work, changed = Run(t.Context(), box, "rust-suggestions", start, work); changed != want {
			t.Fatalf("changed is %t:\n%s", changed, work["src/lib.rs"].Data)
		}
	}
	if text := string(work["src/lib.rs"].Data); !strings.Contains(text, "use std::collections::BTreeMap;") || !strings.Contains(text, "let idle = 1;\n    let mut m") {
		t.Error(text)
	}
}
