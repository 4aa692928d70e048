package memory

import (
	"fmt"
	"slices"
	"strings"

	"agentschool/model"
)

const noRoom = "no room"

// fit gives room to passages in their order. One that is too long keeps its first whole lines, if that is worth reading.
func fit(passages []model.Passage, room int) []model.Passage {
	const shortest = 200
	passages = slices.Clone(passages)
	for i, p := range passages {
		if len(p.Text) > max(room, 0) {
			kept := ""
			if room >= shortest {
				kept = p.Text[:max(strings.LastIndexByte(p.Text[:room], '\n'), 0)]
				if len(kept) < room/2 {
					kept = strings.ToValidUTF8(p.Text[:room], "")
				}
			}
			passages[i].Text, passages[i].Cut = kept, fmt.Sprintf("%s for %d characters", noRoom, len(p.Text)-len(kept))
		}
		room -= len(passages[i].Text)
	}
	return passages
}

// archival returns the rules for a task, and what was cut from them. Words and mends are
// never cut, since a rule won its trial with them. An example is shown whole or not at all, and once.
func archival(rules []model.Guardrail, task model.TaskInfo, room int) (given []model.Guardrail, cut []model.Passage) {
	shown := map[string]bool{}
	for _, r := range rules {
		if r.Language != "" && r.Language != task.Language {
			continue
		}
		if x := r.Example; x != nil {
			why, size := "", len(x.Statement)+len(x.Code)
			switch {
			case x.Task.Cluster() == task.Cluster() || x.Task.ID == task.ID:
				why = "it is from this task or a sibling"
			case task.Kind.Written():
				why = "the task asks for no code"
			case shown[x.Code]:
				why = "an earlier rule has the same"
			case size > room:
				why = noRoom
			default:
				shown[x.Code], room = true, room-size
			}
			if why != "" {
				r.Example, cut = nil, append(cut, model.Passage{Layer: model.Archival, Source: "the example of " + r.Name(), Cut: why})
			}
		}
		given = append(given, r)
	}
	return given, cut
}
