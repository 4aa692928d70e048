package cover

import (
	"testing"

	"agentschool/model"
)

func TestSuspectsPreferWhatOnlyTheFailingCaseRan(t *testing.T) {
	ws := model.Workspace{Files: model.TextFiles(map[string]string{"p.py": "def shared():\n    pass\ndef early():\n    pass\ndef faulty():\n    pass\ndef other():\n    pass\n"})}
	places := func(number int) Place { return Place{"p.py", []int{number}} }
	trace := Read([]byte("8\nT passing\n2\nT failing\n2\n4\nP\n2\n6\nF\n4\nT unrelated\n8\nF\nnonsense\n"), places)
	suspects := Suspects(ws, trace.Tests, []string{"unrelated"})
	var names []string
	for _, s := range suspects {
		names = append(names, s.Name)
	}
	if len(names) != 3 || names[0] != "faulty" || suspects[0].Lines[6] != 1 || suspects[1].Score >= 1 {
		t.Errorf("got %+v", suspects)
	}
}
