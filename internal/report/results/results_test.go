package results

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"agentschool/model"
)

var now = time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC)

func read(text string) ([]model.Result, error) { return Read("f", strings.NewReader(text), now, "") }

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "student,task,solved,score\nzoë,7,1,100\nzoë,b,0,25\n"
	utf16 := "\xff\xfe"
	for _, r := range clean {
		utf16 += string([]byte{byte(r), 0})
	}
	for name, text := range map[string]string{
		"clean":        clean,
		"UTF-16":       utf16,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(clean, "\n", "\r"),
		"title":        "The \"big\" run, by model\n\n" + clean + ",,,\n",
		"semicolons":   "sep=;\nSystem;Task ID;SOLVED;Score;\nzoë;7;1,0;1;\nzoë;b;0,0;0,25;\n",
		"tabs":         "\tmodel\ttask\tsolved\tscore\n\t zoë \t7\tYes\tNA\n\tzoë\tb\tno\t25%\n",
		"joined":       "student,task,solved,score\nzoë,7,TRUE\nstudent,task,solved,score\n\"zoë\", \"b\", FALSE, 25\n",
		"JSON Lines":   `{"Model":"zoë","task":7.0,"solved":true,"log":[1]}` + "\n\n" + `{"student":"zoë","task":"b","solved":"no","score":25}`,
		"JSON array":   `[{"model":"zoë","task":7,"solved":1,"score":null},` + "\n" + `{"model":"zoë","task":"b","solved":0,"score":25}]`,
	} {
		results, err := read(text)
		got := ""
		for _, r := range results {
			got += fmt.Sprintln(r.Student, r.TaskInfo.ID, r.Outcome, *r.Score)
		}
		if err != nil || got != "zoë 7 solved 100\nzoë b failed 25\n" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestTheScaleOfScoresComesFromTheWholeFile(t *testing.T) {
	for cells, want := range map[string]string{ // of a solved row and a failed one
		"0.7 0.2": "70 20", "NA 0.5": "100 50", "1 0": "100 0", "1 25%": "100 25", "NA 0.6%": "100 1", "NA 1": "100 1", "90 0.6": "90 1",
	} {
		solved, failed, _ := strings.Cut(cells, " ")
		got, err := read("student,task,solved,score\na,b,1," + solved + "\na,c,0," + failed)
		if err != nil || fmt.Sprint(*got[0].Score, *got[1].Score) != want {
			t.Errorf("%s: got %+v, %v, want %s", cells, got, err, want)
		}
	}
}

func TestThousands(t *testing.T) {
	for _, cells := range []string{"1234.5;1234", "1,234.5;1,234", "1.234,5;1234.0", "1\u00a0234,5;1'234"} {
		got, err := read("student;task;solved;seconds;input_tokens\na;b;1;" + cells)
		if err != nil || got[0].Seconds != 1234.5 || *got[0].InputTokens != 1234 {
			t.Errorf("%s: got %+v, %v", cells, got, err)
		}
	}
}

func TestDates(t *testing.T) {
	for cells, want := range map[string]string{
		"2026-02-03":                "2026-02-03 12:00:00",
		"2026-06-01":                "2026-06-01 09:00:00",
		"2026-02-03T01:30:00+02:00": "2026-02-02 23:30:00",
		"2026/2/3 4:05 pm":          "2026-02-03 16:05:00",
		"3.2.2026":                  "2026-02-03 12:00:00",
		"Feb 3, 2026":               "2026-02-03 12:00:00",
		"03-Feb-26":                 "2026-02-03 12:00:00",
		"20260203":                  "2026-02-03 12:00:00",
		"46056":                     "2026-02-03 12:00:00",
		"46056.25":                  "2026-02-03 06:00:00",
		"1770076800":                "2026-02-03 00:00:00",
		"1770076800000":             "2026-02-03 00:00:00",
		"2/3/2026|2/13/2026":        "2026-02-03 12:00:00",
		"2/3/2026|13/2/2026":        "2026-03-02 12:00:00",
	} {
		results, err := read("student;task;solved;date\na;b;1;" + strings.ReplaceAll(cells, "|", "\na;b;1;"))
		if err != nil {
			t.Errorf("%s: %v", cells, err)
		} else if got := results[0].At.UTC().Format(time.DateTime); got != want {
			t.Errorf("%s is %s, want %s", cells, got, want)
		}
	}
}

func TestAProblemIsNamedWithItsLine(t *testing.T) {
	const head, object = "title\nstudent,task,solved,date\n", `{"student":"a","task":"b","solved":1}` + "\n"
	for text, want := range map[string]string{
		"":                           "f holds no results",
		"title\nstudent,task,ok\n":   `f:2: the header "student,task,ok" has no column solved`,
		"student,task,solved,Task\n": "f:1: two columns are named task",
		head + "\na,b,0.5":           `f:4: solved is "0.5"`,
		head + "a,,1":                "f:3: task is empty",
		head + "a,b,1,,x":            "f:3: the row has 5 cells",
		head + "\"a,b,1\na,b,1":      "f:3: extraneous or missing \"",
		head + "zo\xeb,b,1":          `f:3: student is "zo\xeb", which is not UTF-8`,
		head + "a,b,1,1/2/2026":      "f:3: date is \"1/2/2026\": either the day or the month",
		head + "a,b,1,13/2/2026\na,b,1,2/13/2026":   "f:4: date is \"2/13/2026\": some dates",
		head + "a,b,1,2062-01-01":                   "in the future",
		head + "a,b,1,2026-02-30":                   "write a date such as",
		head + strings.Repeat("a", 5000) + ",b,1":   "the limit is 4096 bytes",
		"model,task,solved,outcome\na,b,1,failed":   "f:2: solved is true but outcome is failed",
		"model;task;solved;seconds\na;b;1;1,234":    "thousands or decimals",
		"model;task;solved;tries\na;b;1;1.000":      "thousands or decimals",
		"PK\x03\x04\x00":                            "workbook",
		"\x1f\x8b\x08":                              "gzip data is damaged",
		object + "\n" + `{"student":`:               "f:3: expected a whole JSON object",
		object + `{"task":"b","solved":1}`:          "f:2: the object has no student",
		object + "}":                                "f:2: there is more after",
		"// note\n" + object:                        "f:2: JSON begins here",
		head + strings.Repeat("a,b,1\n", maxRows+1): "f:1000003: there are more rows",
		"[" + object:                                "f:2: ",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %v, want %s", text, err, want)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	for _, name := range []string{"=A1", "+1", "-x", "@a", "'=a", "'a", "'", "a,\"b\"\nc;d", "007"} {
		want := model.Attempt{
			TaskInfo: model.TaskInfo{Course: "c", ID: name, Kind: model.Analysis, Domain: "d", Level: 3, Split: model.QuizSplit, Language: "go", Siblings: "s"},
			Student:  name, Outcome: model.Declined, Score: new(1), Verdict: model.NoVerdict, Flags: []string{}, Signature: "sig", Purpose: model.Practice,
			Setup: "abc", Tries: 2, TriesAllowed: 3, Sitting: 1, Confidence: new(0.25), Estimate: new(1e-9), PassedTo: "senior",
			Usage: model.Usage{InputTokens: new(12345), OutputTokens: new(0), CostUSD: new(0.001)}, Seconds: 1.234, At: now.Add(-time.Millisecond),
		}
		for _, path := range []string{"a.csv", "a.CSV.gz", "a.jsonl", "a.jsonl.gz"} {
			var file bytes.Buffer
			if err := Write(&file, FormatOf(path), slices.Values([]model.Attempt{want})); err != nil {
				t.Fatal(err)
			}
			if _, row, _ := strings.Cut(file.String(), "\n"); path == "a.csv" && strings.ContainsAny(row[:1], "=+-@") {
				t.Errorf("a spreadsheet would run %s", row)
			}
			labelled := model.Result{Attempt: want, Label: "1"}
			labelled.Sitting = 0
			if got, err := read(file.String()); err != nil || !reflect.DeepEqual(got[0], labelled) {
				t.Errorf("%s: got %+v, %v\nwant %+v", path, got, err, want)
			}
		}
	}
}
