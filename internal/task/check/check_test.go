package check

import (
	"strings"
	"testing"

	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
)

func TestOnlyWhatTheWorkAddsFires(t *testing.T) {
	box := sandboxtest.New(t)
	pattern, command := model.Check{Pattern: `eval\(`}, model.Check{Command: "! grep -n eval f.py"}
	for _, c := range []struct {
		check                 model.Check
		old, file, text, want string
	}{
		{pattern, "", "f.py", "x = 1\neval(x)\n", "f.py:2 has eval(x)"},
		{pattern, "eval(x)\n", "f.py", "x = 1\neval(x)\n# eval(y)\n", ""},
		{pattern, "", "notes.md", "eval(x)\n", ""},
		{command, "", "f.py", "eval(x)\n", "1:eval(x)"},
		{command, "eval(y)\n", "f.py", "eval(x)\n", ""},
	} {
		start := model.Workspace{Files: model.TextFiles(map[string]string{"f.py": c.old})}
		got, err := Fires(t.Context(), box, model.Guardrail{Check: &c.check}, start, model.TextFiles(map[string]string{c.file: c.text}))
		if err != nil || !strings.HasSuffix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
