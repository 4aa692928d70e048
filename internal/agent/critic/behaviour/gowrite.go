package behaviour

import (
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
)

// goExpected turns the values that a Go call should return into facts.
func goExpected(expect string) []fact {
	values := script.Go.Parse("(" + expect + ")").Statements[0].Last()
	for len(values.Kids) == 1 && len(values.Kids[0].Kids) == 1 && strings.HasPrefix(values.Kids[0].Text, "(") {
		values = values.Kids[0].Last()
	}
	var facts []fact
	for i, value := range values.Kids {
		facts = append(facts, fact{"result" + strings.TrimPrefix(strconv.Itoa(i+1), "1"), value.Text})
	}
	return facts
}
