package assess

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"agentschool/internal/app/core"
	"agentschool/internal/report/card"
	"agentschool/model"
	"agentschool/scoring/trust"
)

// mostProfiles limits the students whose growth a report card shows, since each takes a fit of all results.
const mostProfiles = 12

// CardRequest asks for a report card in HTML.
type CardRequest struct {
	// Course selects the results, as for Map.
	Course, Path string
	Replace      bool
}

// WriteHTMLCard writes the map, the advice and the students' growth to one file.
func (svc *TrustService) WriteHTMLCard(ctx context.Context, req CardRequest) error {
	if info, err := os.Stat(req.Path); err == nil && !info.Mode().IsRegular() {
		return core.Usagef("%s is not an ordinary file; name one, such as report-card.html", req.Path)
	} else if err == nil && !req.Replace {
		return core.WithAdvice(core.Usagef("%s exists already; choose another name, or have it replaced", req.Path), model.SetOption, "force")
	}
	v, err := svc.view(ctx, req.Course)
	if err != nil {
		return err
	}
	page := card.Page{Map: svc.draw(v, func(string) bool { return false }), Date: time.Now()}
	if len(page.Map.Students) == 0 {
		return errors.New("there are no results to report; `school assess` gathers some")
	}
	if advice, err := svc.Advise(ctx, AdviceRequest{Course: req.Course}); err == nil {
		page.Advice = &advice
	} else if !errors.Is(err, ErrTooFew) {
		return err
	}
	busiest := slices.SortedStableFunc(slices.Values(page.Map.Students), func(a, b trust.Column) int { return b.Attempted - a.Attempted })
	for _, column := range busiest[:min(len(busiest), mostProfiles)] {
		p, err := svc.ExamSvc.Profile(ctx, column.Student, time.Time{})
		if err != nil {
			return err
		}
		page.Profiles = append(page.Profiles, p)
	}
	var text bytes.Buffer
	if err := page.Write(&text); err != nil {
		return err
	}
	if err := renameio.WriteFile(req.Path, text.Bytes(), 0o644); err != nil {
		return fmt.Errorf("cannot write %s: %w", req.Path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}
