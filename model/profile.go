package model

// Course is a named set of tasks.
type Course struct {
	Name     string `json:"course"`
	Tasks    int    `json:"tasks"`
	Practice int    `json:"practice"`
	Quiz     int    `json:"quiz"`
	Exam     int    `json:"exam"`
}

// Tally counts the graded attempts in one group, such as a level or a day.
type Tally struct {
	Group     string  `json:"group,omitempty"`
	Attempted int     `json:"attempted"`
	Solved    int     `json:"solved"`
	MeanScore float64 `json:"mean_score"`
}

// Profile is what a student's graded attempts show.
type Profile struct {
	Student string `json:"student"`
	// Ability is nil until it has been estimated.
	Ability *float64 `json:"ability"`
	Tally
	ByLevel  []Tally `json:"by_level"`
	ByDomain []Tally `json:"by_domain"`
	ByDay    []Tally `json:"by_day"`
}
