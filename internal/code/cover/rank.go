package cover

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/model"
)

// mostSuspects keeps the stored result small. A fault that ranks lower is left to the words of the task.
const mostSuspects = 40

// place is one line of a file.
type place struct {
	path string
	line int
}

// spectrum counts how many failing and passing runs reached each line.
type spectrum struct {
	failed, passed map[place]float64
	failures       float64
}

func (s *spectrum) add(failed bool, runs ...model.Lines) {
	counts := s.passed
	if failed {
		counts, s.failures = s.failed, s.failures+1
	}
	for i, lines := range runs {
		for path, numbers := range lines {
			for _, line := range numbers {
				counted := slices.ContainsFunc(runs[:i], func(earlier model.Lines) bool { return slices.Contains(earlier[path], line) })
				if !counted {
					counts[place{path, line}]++
				}
			}
		}
	}
}

// ochiai is 1 for a line that every failing run reached and no passing one did.
func (s *spectrum) ochiai(at place) float64 {
	if s.failed[at] == 0 {
		return 0
	}
	return s.failed[at] / math.Sqrt(s.failures*(s.failed[at]+s.passed[at]))
}

// Suspects ranks the declarations that the failing tests ran. ignored lists tests that fail for some other reason.
//
// A line's score is the mean of two Ochiai scores. One counts whole tests. The other counts the stretches between assertions,
// which tells the failing row of a table from the rows before it, but misses a fault in a test's set-up.
func Suspects(ws model.Workspace, coverage model.Coverage, ignored []string) []model.Suspect {
	tests := &spectrum{failed: map[place]float64{}, passed: map[place]float64{}}
	cases := &spectrum{failed: map[place]float64{}, passed: map[place]float64{}}
	failed := slices.DeleteFunc(slices.Clone(coverage), func(t model.TestCover) bool { return !t.Failed })
	for _, test := range coverage {
		if test.Name == "" || test.Failed && (slices.Contains(ignored, test.Name) || slices.ContainsFunc(failed, func(t model.TestCover) bool { return isParent(test, t) })) {
			continue
		}
		runs := []model.Lines{test.Lines}
		for _, parent := range failed {
			if test.Failed && isParent(parent, test) {
				runs = append(runs, parent.Lines)
			}
		}
		tests.add(test.Failed, runs...)
		for i, lines := range test.Cases {
			cases.add(test.Failed && i == len(test.Cases)-1, lines)
		}
	}
	scores := map[string]map[int]float64{}
	for at := range tests.failed {
		if scores[at.path] == nil {
			scores[at.path] = map[int]float64{}
		}
		scores[at.path][at.line] = (tests.ochiai(at) + cases.ochiai(at)) / 2
	}
	var suspects []model.Suspect
	for _, path := range slices.Sorted(maps.Keys(scores)) {
		file, _ := ws.Read(path) // a file that cannot be read has no declarations
		suspects = append(suspects, declarations(path, strings.ReplaceAll(string(file.Data), "\r\n", "\n"), scores[path])...)
	}
	slices.SortStableFunc(suspects, func(a, b model.Suspect) int { return cmp.Compare(b.Score, a.Score) })
	return suspects[:min(len(suspects), mostSuspects)]
}

func isParent(parent, test model.TestCover) bool {
	return strings.HasPrefix(test.Name, parent.Name+"/")
}

// declarations gives each declaration of a file the score of its most suspicious line of code.
func declarations(path, text string, scores map[int]float64) (suspects []model.Suspect) {
	code := strings.Split(source.Code(path, text), "\n")
	for _, symbol := range source.Parse(path, text).Symbols {
		s := model.Suspect{Path: path, Name: symbol.FullName(), Span: symbol.Span, Function: symbol.Kind == source.Function, Lines: map[int]float64{}}
		for line := s.From; line <= min(s.To, len(code)); line++ {
			if score := math.Round(1000*scores[line]) / 1000; score > 0 && strings.Trim(code[line-1], " \t{}") != "" {
				s.Lines[line], s.Score = score, max(s.Score, score)
			}
		}
		if s.Score > 0 {
			suspects = append(suspects, s)
		}
	}
	return suspects
}
