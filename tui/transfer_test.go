package tui

import (
	"context"
	"errors"
	"io/fs"
	"testing"

	"agentschool/internal/app"
)

func (f *fake) ImportResults(_ context.Context, req app.ResultsImport) (app.ImportedResults, error) {
	if req.Path != "a.csv" || req.Course != "swe" {
		return app.ImportedResults{}, errors.New("a.csv:3: solved is empty")
	}
	return app.ImportedResults{Results: 5, Added: 3}, nil
}

func (f *fake) ExportResults(_ context.Context, req app.ResultsExport) (int, error) {
	if !req.Replace {
		return 0, fs.ErrExist
	}
	return 7, nil
}

func TestResultsAreImportedAndExportedWithFormsThatKeepTheirValues(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.press("3 I enter")
		d.sees("give the path")
		d.paste("a.csv")
		d.press("enter")
		d.sees("a.csv:3: solved is empty", "Nothing was stored")
		d.press("I tab s w e enter")
		d.sees("3 added, 2 already stored")

		d.press("W")
		d.paste("out.csv")
		d.press("enter")
		d.sees("file already exists")
		d.press("W tab tab tab y enter")
		d.sees("Wrote 7 results to out.csv.")
	})
}
