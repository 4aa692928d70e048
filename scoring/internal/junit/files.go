package junit

import (
	"fmt"
	"maps"
	"slices"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// ReadFiles reads a report whose classes may each hold several tests of one name.
// A case named as its class that failed is a file that did not load. In the
// guarded classes, passes are believed only beside that class's own sentinels.
func ReadFiles(data []byte, sentinels run.Sentinels, guarded []string, explain func(text string) run.Problem) (run.Report, error) {
	tests, err := parse(data)
	if err != nil {
		return run.Report{}, err
	}
	files := map[string]map[string][]run.Result{}
	for _, test := range tests {
		if files[test.Classname] == nil {
			files[test.Classname] = map[string][]run.Result{}
		}
		files[test.Classname][test.Name] = append(files[test.Classname][test.Name], result(test, explain))
	}
	report := run.NewReport()
	for file, results := range files {
		ends := merge(results)
		believed := !slices.Contains(guarded, file) || sentinels.Held(ends)
		hook := ends.Tests[sentinels.Pass] // a file's hooks run around its sentinels too
		delete(ends.Tests, sentinels.Pass)
		delete(ends.Tests, sentinels.Fail)
		switch load := ends.Tests[file]; {
		case load.Status == model.Failed:
			report.Broken[file] = load.Problem
			continue
		case hook.Status == model.Failed:
			report.Broken[file] = hook.Problem
		case !believed:
			report.Broken[file] = run.EndedEarly()
		case len(ends.Tests) == 0: // a plain script passes by running to its end
			ends.Tests[file] = run.Result{Status: model.Passed}
		}
		maps.DeleteFunc(ends.Tests, func(_ string, r run.Result) bool { return !believed && r.Status == model.Passed })
		for name, result := range ends.Tests {
			report.Tests[file+run.Separator+name] = result
		}
	}
	return report, nil
}

// merge makes one test of those that share a name. Their number is part of its
// name, so one more of them, added by the work, leaves the expected test missing.
func merge(results map[string][]run.Result) run.Report {
	ends := run.NewReport()
	for name, same := range results {
		worst := same[0]
		for _, result := range same {
			if worst.Status != model.Failed && result.Status != model.Passed {
				worst = result
			}
		}
		if len(same) > 1 {
			name = fmt.Sprintf("%s (%d tests)", name, len(same))
		}
		ends.Tests[name] = worst
	}
	return ends
}
