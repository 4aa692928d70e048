package cargo

import (
	"strings"
	"testing"

	"agentschool/model"
)

func TestTrustedTestsReplaceThoseOfTheWork(t *testing.T) {
	ws := model.Workspace{Files: model.TextFiles(map[string]string{
		"src/lib.rs": `#[cfg(test)] mod checks;
mod inner { fn old<'a>(_: &'a str) -> char { '{' } #[test] fn trusted_inner() { r#"}"#; } }
#[cfg(all(unix, test))] mod tests { /* } */ fn trusted_outer() {} }`,
		"src/checks.rs": "",
	})}
	work := RestoreTests(ws, model.TextFiles(map[string]string{
		"src/lib.rs":    "#[cfg(test)]\nmod tests { fn fake() {} }\nmod inner { fn new() {} #[tokio::test] async fn fake() {} }\n#[cfg(not(test))] fn kept() {}",
		"src/checks.rs": "fake", "src/checks/deep.rs": "fake",
	}))
	got := string(work["src/lib.rs"].Data)
	if len(work) != 1 || strings.Contains(got, "fake") || strings.Contains(got, "old") || !strings.HasPrefix(got, "\n\nmod inner { fn new() {}") {
		t.Errorf("got %q in %q", got, work.Paths())
	}
	for _, want := range []string{"mod checks;", `trusted_inner() { r#"}"#; }` + "\n}", "trusted_outer", "kept"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
	hidden := TestsOnly(ws.With(work), model.TextFiles(map[string]string{"src/lib.rs": "fn reference() {} #[test] fn secret() {}"}))
	if got := string(hidden["src/lib.rs"].Data); strings.Contains(got, "reference") || !strings.Contains(got, "secret") || !strings.Contains(got, "fn new") {
		t.Errorf("with hidden tests: %q", got)
	}
}
