package trust

import (
	"math"
	"slices"
)

// Map sets students against kinds of work.
type Map struct {
	Students []Column
	Rows     []Row
	// Cells has a cell for each row, and within it for each student.
	Cells [][]Cell
}

// Column is a student, with the means of its attempts in the map. A figure is nil if unknown.
type Column struct {
	Student          string
	Attempted        int
	CostUSD, Seconds *float64
}

// Cell is one student's record on one kind of work.
type Cell struct {
	Student string `json:"student"`
	Row
	Attempted int `json:"attempted"`
	Solved    int `json:"solved"`
	// Low and High bound the solve rate. They count repeats and sibling tasks once.
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Trust Word    `json:"trust"`
	// Chance is the best guess at the solve rate, or nil if the student has no results to go by. Borrowed is set if
	// it rests mostly on the student's other work. It never affects Trust.
	Chance   *float64 `json:"chance"`
	Borrowed bool     `json:"borrowed"`
	// CostUSD and Seconds are what a solved task took, failed attempts included. They are nil if unknown, or if none was solved.
	CostUSD *float64 `json:"cost_usd_per_solved"`
	Seconds *float64 `json:"seconds_per_solved"`
}

// borrowedTasks is how many tasks the overall fit is worth in a cell's Chance.
const borrowedTasks = 5

// tally sums standings. n and passed count a task and its siblings as one observation.
type tally struct {
	attempts, solved, priced int
	n, passed, usd, seconds  float64
}

func (t *tally) add(s standing, weight float64) {
	t.attempts, t.solved, t.priced = t.attempts+s.attempts, t.solved+s.solved, t.priced+s.priced
	t.n, t.passed, t.usd, t.seconds = t.n+weight, t.passed+weight*s.rate(), t.usd+s.usd, t.seconds+s.seconds
}

func (t tally) without(part tally) tally {
	return tally{n: t.n - part.n, passed: t.passed - part.passed}
}

func (t tally) logit() float64 { return math.Log((t.passed + 1) / (t.n - t.passed + 1)) }

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// weight is how far a row can be set against the rest of a student's work: not at all if there is no rest.
func (t tally) weight() float64 { return t.n / (t.n + borrowedTasks) }

// surprise is how many more tasks were solved than the rest of the student's work predicts, and precision its information.
func (t tally) surprise(rest tally) float64 {
	return rest.weight() * (t.passed - t.n*logistic(rest.logit()))
}

func (t tally) precision(rest tally) float64 {
	p := logistic(rest.logit())
	return rest.weight() * t.n * p * (1 - p)
}

// per divides the cost and the seconds of all attempts by a count.
func (t tally) per(count int) (usd, seconds *float64) {
	if count > 0 && t.priced > 0 {
		usd = new(t.usd / float64(t.priced) * float64(t.attempts) / float64(count))
	}
	if count > 0 && t.seconds > 0 {
		seconds = new(t.seconds / float64(count))
	}
	return usd, seconds
}

// record is one student's tallies: for each row, and for all real and all planted work.
type record struct {
	rows     []tally
	families [2]tally
	// whole counts each task once, as the denominator of means.
	whole tally
}

func family(planted bool) int {
	if planted {
		return 1
	}
	return 0
}

func (r *Results) record(standings []standing, l layout) record {
	rec := record{rows: make([]tally, len(l.rows))}
	siblings := make([]int32, len(r.Tasks))
	for _, s := range standings {
		siblings[r.Tasks[s.Task].Cluster]++
	}
	for _, s := range standings {
		task := r.Tasks[s.Task]
		weight := 1 / float64(siblings[task.Cluster])
		rec.whole.add(s, 1)
		rec.families[family(r.Kinds[task.Kind].Planted)].add(s, weight)
		for _, row := range l.ofKind[task.Kind] {
			rec.rows[row].add(s, weight)
		}
	}
	return rec
}

// Map draws the map of a scope for the given students, in their order. Those with no results there are left out, unless keep has them.
func (r *Results) Map(scope Scope, students []string, keep func(student string) bool) Map {
	l := r.layout(scope)
	m := Map{Rows: l.rows, Cells: make([][]Cell, len(l.rows))}
	var records []record
	for _, student := range students {
		if rec := r.record(r.standings(student, scope), l); rec.whole.attempts > 0 || keep(student) {
			column := Column{Student: student, Attempted: rec.whole.attempts}
			column.CostUSD, column.Seconds = rec.whole.per(rec.whole.attempts)
			m.Students, records = append(m.Students, column), append(records, rec)
		}
	}
	for i, row := range l.rows {
		// The other students' results give the row's ease in logits: one Newton step from zero, under a standard normal prior.
		surprise, precision, major := 0.0, 1.0, l.majorRowsWithin(i)
		for _, rec := range records {
			t := rec.rows[i]
			rest := rec.families[family(row.Planted)].without(t)
			surprise, precision = surprise+t.surprise(rest), precision+t.precision(rest)
		}
		for j, rec := range records {
			t, overall := rec.rows[i], rec.families[family(row.Planted)]
			c := Cell{Student: m.Students[j].Student, Row: row, Attempted: t.attempts, Solved: t.solved}
			c.Low, c.High = Interval(t.passed, t.n)
			c.CostUSD, c.Seconds = t.per(t.solved)
			c.Trust = wordFor(c.Low, c.High, t.n)
			if c.Trust == Trust && slices.ContainsFunc(major, func(within int) bool { return rec.rows[within].attempts == 0 }) {
				c.Trust = Check // practice takes the easiest tasks first, and they do not vouch for the rest
			}
			if rest := overall.without(t); overall.n > 0 {
				fitted, worth := logistic(rest.logit()+(surprise-t.surprise(rest))/(precision-t.precision(rest))), min(2+rest.n, borrowedTasks)
				c.Chance = new(min(max((t.passed+worth*fitted)/(t.n+worth), c.Low), c.High))
				c.Borrowed = t.n < borrowedTasks && t.n < rest.n
			}
			m.Cells[i] = append(m.Cells[i], c)
		}
	}
	return m
}

// majorRowsWithin lists the types and sizes that make up at least a fifth of a row of all work or of one type.
func (l layout) majorRowsWithin(row int) (major []int) {
	if by := l.rows[row].By; by != "all" && by != "type" {
		return nil
	}
	for _, rows := range l.ofKind {
		if at := slices.Index(rows, row); at >= 0 {
			for _, i := range rows[at+1:] {
				if r := l.rows[i]; (r.By == "type" || r.By == "size") && 5*r.Tasks >= l.rows[row].Tasks && !slices.Contains(major, i) {
					major = append(major, i)
				}
			}
		}
	}
	return major
}
