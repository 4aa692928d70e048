package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/text/plain"
)

// Model is a chat model that a server or provider lists today. What neither it nor the catalogue tells is zero.
type Model struct {
	Name   string `json:"model"` // PROVIDER/MODEL
	Family string `json:"family"`
	Window int    `json:"window,omitempty"`
	// The prices are for a million tokens.
	InputUSD  *float64 `json:"input_usd,omitempty"`
	OutputUSD *float64 `json:"output_usd,omitempty"`
	Hosted    bool     `json:"hosted"`
	// Note has the size, window and price in words.
	Note string `json:"note"`

	option option
}

func (s *Survey) addModels(options []option) {
	for _, o := range options {
		if slices.ContainsFunc(s.Models, func(m Model) bool { return m.Name == o.Model }) {
			continue
		}
		m := o.listed
		entry := Model{Name: o.Model, Family: m.Family, Window: m.Window, Hosted: o.hosted, option: o}
		var notes []string
		if m.Size > 0 {
			notes = append(notes, fmt.Sprintf("%.1f GB", float64(m.Size)/1e9))
		}
		if m.Window > 0 {
			notes = append(notes, fmt.Sprintf("window of %d tokens", m.Window))
		}
		if m.Price != nil {
			entry.InputUSD, entry.OutputUSD = &m.Price.Input, &m.Price.Output
			notes = append(notes, fmt.Sprintf("$%.4g in and $%.4g out for a million tokens", m.Price.Input, m.Price.Output))
		}
		if m.Retiring {
			notes = append(notes, "to be retired")
		}
		if !o.hosted {
			notes = append(notes, "on this machine")
		}
		entry.Note = strings.Join(notes, ", ")
		s.Models = append(s.Models, entry)
	}
}

// Pick makes an offer of listed models. With no critic, only the prober reviews.
func (s Survey) Pick(student string, critics ...string) (Offer, error) {
	var options []option
	for _, name := range append([]string{student}, critics...) {
		i := slices.IndexFunc(s.Models, func(m Model) bool { return m.Name == name })
		switch {
		case name == "prober" && options != nil:
			continue
		case i < 0:
			return Offer{}, fmt.Errorf("no server or provider lists %q; choose one of the listed models, as PROVIDER/MODEL", plain.Line(name))
		case options != nil && (name == student || s.Models[i].Family != "" && s.Models[i].Family == options[0].listed.Family):
			return Offer{}, fmt.Errorf("the critic %s is of the student's family (%s), and would share its blind spots; choose one of another family",
				name, cmp.Or(s.Models[i].Family, "the same model"))
		}
		options = append(options, s.Models[i].option)
	}
	return offer(options...), nil
}
