package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"reflect"
	"slices"
	"time"

	"agentschool/model"
)

type earlierImport struct {
	importFile
	labels []string
	rows   []*model.Attempt
	shared int // how many of the import's rows are also in the file
}

// resultCells holds the main cells of a result, by which results are matched.
type resultCells struct {
	student, course, task, setup string
	purpose                      model.Purpose
	minute                       int64
	solved                       bool
}

type corrector struct {
	file                string
	undated, courseless bool
	// left holds the file's results that have not been matched to an import yet.
	left []*model.Result
}

// pair is a stored result and its counterpart in the file.
type pair struct {
	old *model.Attempt
	now *model.Result
}

// withdrawCorrected deletes the stored results that a file corrects, so that the file's results can replace
// them. It returns the corrected pairs, and the id of the import that the file is a later version of, or 0.
func withdrawCorrected(ctx context.Context, tx *sql.Tx, results []model.Result, file string) (corrected []pair, version int64, err error) {
	c := corrector{file: file, undated: true, courseless: true}
	for i := range results {
		c.undated, c.courseless = c.undated && results[i].Undated, c.courseless && results[i].Courseless
		c.left = append(c.left, &results[i])
	}
	imports, err := c.earlierImports(ctx, tx, labelsOf(results))
	if err != nil {
		return nil, 0, err
	}
	for _, earlier := range imports {
		pairs, inPlace := c.corrections(earlier)
		if corrected = append(corrected, pairs...); inPlace || len(pairs) > 0 {
			version = cmp.Or(version, earlier.id)
		}
	}
	var ids []int64
	for _, p := range corrected {
		if ids = append(ids, p.old.ID); p.now.Undated {
			p.now.At = p.old.At
		}
	}
	return corrected, version, withdrawReplaced(ctx, tx, ids)
}

// earlierImports lists the imports that the file might correct, most similar first.
func (c *corrector) earlierImports(ctx context.Context, tx *sql.Tx, labels []string) ([]earlierImport, error) {
	students, tasks := map[string]bool{}, map[string]bool{}
	for _, r := range c.left {
		students[r.Student], tasks[r.TaskInfo.ID] = true, true
	}
	imports, err := list(ctx, tx, func(i *earlierImport) []any { return []any{&i.id, &i.file, asMillis{&i.at}, asJSON{&i.labels}} },
		`SELECT id, file, at, labels FROM imports WHERE kind = ? AND id IN (
			SELECT import FROM attempts WHERE student IN (SELECT value FROM json_each(?)) AND +task IN (SELECT value FROM json_each(?)))
			ORDER BY id DESC`,
		model.ResultsFile, asJSON{slices.Collect(maps.Keys(students))}, asJSON{slices.Collect(maps.Keys(tasks))})
	if err != nil {
		return nil, err
	}
	imports = slices.DeleteFunc(imports, func(i earlierImport) bool {
		return len(labels) > 0 && len(i.labels) > 0 && !slices.ContainsFunc(labels, func(l string) bool { return slices.Contains(i.labels, l) })
	})
	for i := range imports {
		earlier := &imports[i]
		rows, err := list(ctx, tx, attemptFields, selectAttempt+`WHERE import = ?`, earlier.id)
		if err != nil {
			return nil, err
		}
		for j := range rows {
			earlier.rows = append(earlier.rows, &rows[j])
		}
		same, _, _ := c.pairUp(earlier.rows, c.left, func(*resultCells) {})
		earlier.shared = len(same)
	}
	slices.SortStableFunc(imports, func(a, b earlierImport) int { return b.shared - a.shared })
	return imports, nil
}

// corrections returns the import's results that differ from the file's in one cell. It returns nothing unless
// the file is a correction of the import.
func (c *corrector) corrections(earlier earlierImport) (corrected []pair, inPlace bool) {
	inPlace = earlier.inPlace(c.file, c.undated)
	same, old, left := c.pairUp(earlier.rows, c.left, func(*resultCells) {})
	corrected, old, left = c.pairUp(old, left, func(k *resultCells) { k.solved = false })
	if inPlace && len(old) > 0 && len(same) > len(old) {
		// Accept renames only if every old result then matches. Otherwise results were replaced, and any matches are coincidence.
		if renamed, unmatched, rest := c.renamed(earlier, old, left); len(unmatched) == 0 {
			corrected, left = append(corrected, renamed...), rest
		}
	}
	if len(same)+len(corrected) == 0 || !isCorrection(inPlace, len(same), len(corrected)) {
		return nil, false
	}
	c.left = left
	for _, p := range slices.Concat(same, corrected) {
		// A result keeps its stored course if the file gives it no other.
		if p.now.Courseless && p.now.Course == model.ResultsCourse && p.old.Course != p.now.Course && p.old.TaskInfo.ID == p.now.TaskInfo.ID {
			p.now.TaskInfo = p.old.TaskInfo
		}
	}
	if changed := changedDetails(same); inPlace || len(corrected) == 0 && isCorrection(false, len(same)-len(changed), len(changed)) {
		corrected = append(corrected, changed...)
	}
	return corrected, inPlace
}

// renamed matches results that differ only in the student, the task, the course and setup, or the time.
func (c *corrector) renamed(earlier earlierImport, old []*model.Attempt, now []*model.Result) (pairs []pair, _ []*model.Attempt, _ []*model.Result) {
	latest := slices.MaxFunc(earlier.rows, func(a, b *model.Attempt) int { return a.At.Compare(b.At) }).At
	for _, ignore := range []func(*resultCells){
		func(k *resultCells) { k.student = "" },
		func(k *resultCells) { k.task = "" },
		func(k *resultCells) { k.course, k.setup, k.purpose = "", "", "" },
		// A result newer than all stored results is more likely a new line in a rotating log than a correction.
		func(k *resultCells) {
			if k.minute <= latest.UnixMilli()/minuteMillis {
				k.minute = 0
			}
		},
	} {
		var more []pair
		more, old, now = c.pairUp(old, now, ignore)
		pairs = append(pairs, more...)
	}
	return pairs, old, now
}

const minuteMillis = 60 * 1000

// pairUp matches stored results with the file's results on their key cells, after ignore has cleared some cells.
// It also returns each side's unmatched results. Among several candidates, it prefers one with equal details.
func (c *corrector) pairUp(old []*model.Attempt, now []*model.Result,
	ignore func(*resultCells)) (pairs []pair, oldLeft []*model.Attempt, nowLeft []*model.Result) {
	cells := func(a *model.Attempt) resultCells {
		k := resultCells{a.Student, a.Course, a.TaskInfo.ID, a.Setup, a.Purpose, a.At.UnixMilli() / minuteMillis, a.Outcome == model.Solved}
		if c.undated {
			k.minute = 0
		}
		if c.courseless {
			k.course = ""
		}
		ignore(&k)
		return k
	}
	waiting := map[resultCells][]*model.Result{}
	for _, r := range now {
		k := cells(&r.Attempt)
		waiting[k] = append(waiting[k], r)
	}
	const searched = 256 // limits the candidates compared, since the search is quadratic
	taken := map[*model.Result]bool{}
	for _, exact := range []bool{true, false} {
		oldLeft = nil
		for _, a := range old {
			k := cells(a)
			i := slices.IndexFunc(waiting[k][:min(len(waiting[k]), searched)], func(r *model.Result) bool { return !exact || sameDetails(*a, r.Attempt) })
			if i < 0 {
				oldLeft = append(oldLeft, a)
				continue
			}
			pairs, taken[waiting[k][i]] = append(pairs, pair{a, waiting[k][i]}), true
			waiting[k] = slices.Delete(waiting[k], i, i+1)
		}
		old = oldLeft
	}
	return pairs, oldLeft, slices.DeleteFunc(slices.Clone(now), func(r *model.Result) bool { return taken[r] })
}

func changedDetails(pairs []pair) []pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return sameDetails(*p.old, p.now.Attempt) })
}

// sameDetails compares two results, ignoring the fields that are filled in when a result is stored.
func sameDetails(old, now model.Attempt) bool {
	for _, a := range []*model.Attempt{&old, &now} {
		a.ID, a.Sitting, a.At, a.Course, a.Flags = 0, 0, time.Time{}, "", nil
		if len(a.Marks) == 0 {
			a.Marks = nil
		}
	}
	return reflect.DeepEqual(&old, &now)
}

func labelsOf(results []model.Result) []string {
	labels := map[string]bool{}
	for i := range results {
		labels[results[i].Label] = true
	}
	delete(labels, "")
	return slices.Sorted(maps.Keys(labels))
}
