package trust

import (
	"slices"

	"agentschool/model"
)

// SmallTaskRows returns the indexes of the rows that speak for a small task of some type, the narrowest first.
// Planted bugs come last, and speak only for fixes.
func (m Map) SmallTaskRows(work model.WorkType) (found []int) {
	for _, planted := range []bool{false, true} {
		for _, want := range slices.Backward(rowsOf(Kind{Work: string(work), Size: sizeOrder[0], Planted: planted}, "")) {
			i := slices.IndexFunc(m.Rows, func(row Row) bool { return row.Work == want.Work && row.By == want.By })
			if i >= 0 && (!planted || work == model.FixWork) {
				found = append(found, i)
			}
		}
	}
	return found
}
