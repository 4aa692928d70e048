package store

import (
	"path/filepath"
	"testing"

	"agentschool/model"
)

func TestOnlyAFullerCopyReplacesAnImportedEpisode(t *testing.T) {
	s := must(Open(t.Context(), filepath.Join(t.TempDir(), "school.db")))
	defer s.Close()
	for _, c := range []struct {
		reply                 string
		steps, added, updated int
	}{{"started", 1, 1, 0}, {"finished", 3, 0, 1}, {"finished", 3, 0, 0}, {"started", 1, 0, 0}} {
		added, updated, err := s.PutHistory(t.Context(), "p", []model.HistoryEpisode{{Key: "k", Reply: c.reply, Steps: c.steps}}, nil)
		if err != nil || len(added) != c.added || updated != c.updated {
			t.Errorf("%+v: added %d, updated %d, %v", c, len(added), updated, err)
		}
	}
	for word, want := range map[string]int{"started": 0, "finished": 1, `" OR *`: 0} {
		if got := must(s.History(t.Context(), model.HistoryFilter{Words: []string{word}})); len(got) != want {
			t.Errorf("%s: got %+v", word, got)
		}
	}
}
