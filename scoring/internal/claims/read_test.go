package claims

import (
	"strings"
	"testing"

	"agentschool/model"
	"agentschool/scoring/internal/facts"
)

var spellings = map[string]string{
	"- `Tax()` calls `round`.":                                   "Tax calls round",
	"2. **Tax** calls the round function to round.":              "Tax calls round",
	"Sure: the function `(*Till).Tax` calls a1, a2 and `fmt.P`.": "Till.Tax calls a1|Till.Tax calls a2|Till.Tax calls fmt.P",
	"Tax calls round, which is slow. Tip also calls ceil.\r\n":   "Tax calls round|Tip calls ceil",
	"round is called by Tax and Share":                           "Tax calls round|Share calls round",
	"Tax (till.go:3) calls round":                                "Tax in till.go calls round",
	"till.go:3: Tax calls round":                                 "Tax calls round",
	"Tax is defined in till.go:12 and calls nothing":             "Tax is defined in till.go:12",
	"The `Tax` function is defined in `a/till.go` at line 12.":   "Tax is defined in a/till.go:12",
	"Tax is declared on line 12 of till.go":                      "Tax is defined in till.go:12",
	"größe is defined in maß.py":                                 "größe is defined in maß.py",
	"* till.go imports \"net/http\" and fmt.":                    "till.go imports net/http|till.go imports fmt",
	"f has the signature `def f(*a, **kw) -> int`, as shown.":    "f has signature def f(*a, **kw) -> int",
	"The signature of f is f(a, b int)":                          "f has signature f(a, b int)",
	"Line 4 of a.py contains `x = \"f calls g\"` at the end":     `a.py:4 contains x = "f calls g"`,
	"```\na.py:4: return x\n```":                                 "a.py:4 contains return x",
	"f calls g\n- f calls g":                                     "f calls g",
	"Here are the functions that call round:":                    "",
	"This function calls the helper. Nothing else calls it.":     "",
	"The function round directly calls other functions:":         "",
	"Tip does not call round":                                    "",
	"NAME calls OTHER\nFILE imports MODULE":                      "",
}

func TestClaimsAreReadHoweverTheyAreDressed(t *testing.T) {
	for answer, want := range spellings {
		var got []string
		for _, c := range Read(answer) {
			got = append(got, c.String())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", answer, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for answer := range spellings {
		f.Add(answer)
	}
	ws := model.Workspace{Files: model.TextFiles(map[string]string{"till.go": "package till\n\nfunc Tax() { round() }\n"})}
	f.Fuzz(func(t *testing.T, answer string) {
		read := Read(answer)
		if twice := Read(answer + "\n" + answer); len(twice) != len(read) {
			t.Errorf("said twice, %d claims became %d", len(read), len(twice))
		}
		index, err := facts.Load(t.Context(), nil, ws, Names(read))
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range Check(index, read) {
			if r.Correction == "" && r.Fact.File != "till.go" {
				t.Errorf("%s is true of no file in the tree", r.Claim)
			}
		}
	})
}
