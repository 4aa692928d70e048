package tui

import (
	"context"
	"testing"

	"agentschool/internal/app"
	"agentschool/model"
)

func (f *fake) Shelf(context.Context) ([]app.ShelfEntry, error) {
	return []app.ShelfEntry{{Kind: "lens", Name: "security", Detail: []string{"Look for injection."}}}, nil
}

func (f *fake) CriticRecords(context.Context) ([]app.CriticRecord, error) { return nil, nil }

func (f *fake) AuditCritics(context.Context, app.Audit, func(app.Progress)) ([]app.CriticRecord, error) {
	return nil, nil
}

func (f *fake) Trust(context.Context) (app.Trusted, error) {
	return app.Trusted{Project: "calc", Files: []string{".school/config.yaml"}}, nil
}

func (f *fake) ReviewChange(_ context.Context, run app.ReviewRun, _ model.Sink) (app.Reviewed, error) {
	return app.Reviewed{Objections: []string{"a test broke in " + run.Commits}}, nil
}

func TestAChangeIsReviewedAndTheLibraryIsShelved(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.press("v a . . b enter")
		d.sees("fails its review", "broke in a..b")
		d.press("8 A enter")
		d.sees("The audit has ended")
		d.press("T enter")
		d.sees("Trusted 1 file in calc.")
	})
}
