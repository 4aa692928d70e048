package model

// Course is a named set of tasks.
type Course struct {
	Name     string `json:"course"`
	Tasks    int    `json:"tasks"`
	Practice int    `json:"practice"`
	Quiz     int    `json:"quiz"`
	Exam     int    `json:"exam"`
}

// Tally counts the graded attempts in one group, such as a level or a week.
type Tally struct {
	Group     string  `json:"group,omitempty"`
	Attempted int     `json:"attempted"`
	Solved    int     `json:"solved"`
	MeanScore float64 `json:"mean_score"`
}
