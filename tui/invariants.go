package tui

import (
	"agentschool/model"
	"agentschool/tui/internal/look"
)

func drawReconciled(p *look.Page, r model.Reconciled) {
	for _, o := range r.Overridden {
		p.Item(look.Warn("!"), look.Warn, clip("OVERRIDDEN: "+o.String()))
	}
	for _, i := range r.Effective {
		p.Item("-", look.Plain, clip(i.Text))
		p.Text(look.Faint, 2, clip(string(i.Scope)+"; "+i.Checks()+when(i.Stale != "", "; stale")))
	}
}

func drawEnforced(p *look.Page, all []model.Enforcement) {
	marks := map[model.InvariantStatus]string{model.Kept: look.Good("✓"), model.Broken: look.Bad("✗"), model.Stale: look.Warn("!"), model.Advisory: "-"}
	for _, e := range all {
		p.Item(marks[e.Status], look.Plain, clip(e.Invariant.Text)+" (invariant, "+string(e.Status)+")")
		p.Text(look.Faint, 2, clip(when(e.Status == model.Stale, "on the starting tree ")+e.Reason))
	}
}
