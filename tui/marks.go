package tui

import (
	"cmp"
	"strings"

	"agentschool/model"
	"agentschool/tui/internal/look"
)

var markMeanings = map[model.Mark]string{
	model.Planted:       "the bug was planted",
	model.GivesAway:     "the statement holds the answer",
	model.Vague:         "the statement says too little to act on",
	model.ModelWritten:  "a model wrote the target, and nobody has approved it",
	model.Hinted:        "it had help, so it does not count toward ability",
	model.OpenBook:      "the student could reach the network",
	model.NotComparable: "baseline searches with the edits that planted this bug",
}

func drawMark(p *look.Page, mark model.Mark) {
	p.Item(look.Warn("!"), look.Plain, string(mark)+": "+cmp.Or(markMeanings[mark], "a caveat on this result"))
}

func markWords(marks []model.Mark) string {
	words := make([]string, len(marks))
	for i, mark := range marks {
		words[i] = string(mark)
	}
	return strings.Join(words, ", ")
}
