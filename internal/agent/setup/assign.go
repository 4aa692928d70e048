package setup

import (
	"cmp"
	"fmt"
	"slices"

	"agentschool/internal/config"
	"agentschool/model"
)

// Assign returns the offer that adds one model to the config, with a default student and critics. Unlike Pick, it
// takes the names of workers that are configured already, which no server need list.
func (s Survey) Assign(configured []model.Worker, added, student string, critics []string) (Offer, error) {
	o := Offer{Student: student, Critics: critics, Students: map[string]config.Student{}}
	if len(critics) == 0 {
		o.Critics = []string{string(model.Prober)}
	}
	families := map[string]string{}
	for _, m := range s.Models {
		if families[m.Name] = m.Family; m.Name == added {
			o.Students[added] = m.option.Student
		}
	}
	for _, w := range configured {
		families[w.Name] = w.Family
	}
	for _, critic := range critics {
		if critic == student || families[critic] != "" && families[critic] == families[student] {
			return Offer{}, fmt.Errorf("the critic %s would be of the student's family (%s), and share its blind spots; choose a critic of another family",
				critic, cmp.Or(families[critic], "the same model"))
		}
	}
	if _, listed := o.Students[added]; !listed && !slices.ContainsFunc(configured, func(w model.Worker) bool { return w.Name == added }) {
		return Offer{}, fmt.Errorf("no server or provider lists %q", added)
	}
	return o, nil
}
