package widget

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

// studentForm returns a form whose first field chooses a student, and the students that were submitted.
func studentForm() (*Form, *[]string) {
	student := &Field{Label: "Student", Choices: func() []Choice { return []Choice{{Value: "baseline"}, {Value: "Large-2"}, {Value: "large"}} }}
	var sent []string
	return &Form{Fields: []*Field{student, {Label: "Limit"}}, Submit: func() error {
		sent = append(sent, student.Value())
		return nil
	}}, &sent
}

func typeText(f *Form, text string) {
	for _, r := range text {
		f.Type(tea.KeyPressMsg{Code: r, Text: string(r)})
	}
}

func TestTypingOrPastingJumpsToAChoice(t *testing.T) {
	for text, want := range map[string]string{"l": "Large-2", "LARGE": "large", "-2": "Large-2", "line": "baseline"} {
		form, sent := studentForm()
		typeText(form, text+" ")
		form.Send()
		form.Fields[0].Choose("")
		form.Type(tea.PasteMsg{Content: text + "\n"})
		form.Send()
		if got := strings.Join(*sent, " "); got != want+" "+want {
			t.Errorf("%q chose %q, want %q twice", text, got, want)
		}
	}
}

func TestAnUnknownChoiceStopsTheFormUntilItIsCorrected(t *testing.T) {
	for key, want := range map[rune]string{tea.KeyBackspace: "large", tea.KeyRight: "Large-2"} {
		form, sent := studentForm()
		typeText(form, "largeé")
		form.Step(1)
		if form.Send() || len(*sent) > 0 || !strings.Contains(form.View(100), `Student: no choice matches "largeé"`) {
			t.Fatalf("sent %q from:\n%s", *sent, form.View(100))
		}
		form.Type(tea.KeyPressMsg{Code: key})
		if !form.Send() || (*sent)[0] != want {
			t.Errorf("sent %q, want %q", *sent, want)
		}
	}
}

func TestErasingANameRestoresTheLastChoice(t *testing.T) {
	for _, key := range []tea.KeyPressMsg{{Code: tea.KeyBackspace}, {Code: 'u', Mod: tea.ModCtrl}} {
		form, _ := studentForm()
		form.Fields[0].Choose("large")
		typeText(form, "b")
		form.Type(key)
		if got := form.Fields[0].Value(); got != "large" {
			t.Errorf("%s left %q", key, got)
		}
	}
}

func TestANameStartsAfreshOnComingBack(t *testing.T) {
	for way, leave := range map[string]func(*Form){"close": (*Form).Close, "send": func(f *Form) { f.Send() }, "tab": func(f *Form) { f.Step(1); f.Step(-1) }} {
		form, _ := studentForm()
		typeText(form, "large")
		leave(form)
		kept := form.Fields[0].Value()
		typeText(form, "base")
		if got := form.Fields[0].Value(); kept != "large" || got != "baseline" || !form.Send() {
			t.Errorf("%s: kept %q, then chose %q", way, kept, got)
		}
	}
}
