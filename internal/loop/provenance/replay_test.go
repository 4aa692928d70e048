package provenance

import (
	"fmt"
	"testing"

	"agentschool/model"
)

func TestAnOlderReleasesReadsAreReplayedAsOneTry(t *testing.T) {
	var records []model.Record
	for _, part := range []string{"", "read-1", "read-2"} {
		for _, phase := range []model.Phase{model.BriefPhase, model.WorkPhase} {
			records = append(records, model.Record{Step: model.Step{Try: 1, Phase: phase, Part: part}, Author: part})
		}
	}
	kept := withoutReads(records)
	if len(kept) != 2 || fmt.Sprint(kept[0].Step, " ", kept[1].Step, " ", kept[1].Author) != "1/brief 1/work read-2" {
		t.Errorf("kept %+v", kept)
	}
}
