package source

import (
	"strings"
	"testing"
)

// FuzzSource checks that masking keeps offsets, that statements join to give the text, and that each span is within the file.
func FuzzSource(f *testing.F) {
	files := []string{"a.py", "a.go", "a.ts", "a.rs", "A.java", "a.rb"}
	f.Add(uint8(0), "import a\n\n# one\n@b\nclass A(B):\n    def f(self):\n        return f'''{x!r}\n{{'''\n")
	f.Add(uint8(1), "package a\n\nimport \"fmt\"\n\n// F is.\nfunc (a *A[T]) F() { fmt.Print(`\n`, '\"') }\n")
	f.Add(uint8(2), "export class A {\n  get b() { return `${c / 2}` + /[/]/g }\n}\ndescribe('a', () => {\n})\n")
	f.Add(uint8(3), "use a::b;\n#[derive(Debug)]\nimpl<'a> A {\n    fn f() { r#\"\"\"# /* } */ }\n}\n")
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		file, text := files[int(language)%len(files)], text+"\n"
		if code := Code(file, text); len(code) != len(text) || strings.Count(code, "\n") != strings.Count(text, "\n") {
			t.Errorf("%s is masked as %q", file, code)
		}
		decls, tail := languageOf(file).Split(text)
		joined := ""
		for _, d := range decls {
			joined += d.Gap + d.Lead + d.Text
		}
		if joined+tail != text {
			t.Errorf("%s is split into %q and %q", file, joined, tail)
		}
		lines := strings.Count(text, "\n")
		for _, s := range Parse(file, text).Symbols {
			if s.From < 1 || s.To < s.From || s.To > lines {
				t.Errorf("%s has %+v", file, s)
			}
		}
		for _, d := range Definitions(file, text) { // the last one takes in the empty line after the last line end
			if d.From < 1 || d.To < d.From || d.To > lines+1 || d.Offset >= len(text) {
				t.Errorf("%s has %+v", file, d)
			}
		}
	})
}
