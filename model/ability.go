package model

import "time"

// Estimate is an ability or a difficulty, in logits, with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	SD    float64 `json:"sd"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// N counts what it rests on, siblings and repeats as one. With none it is the prior.
	N int `json:"n"`
}

// AbilityPoint is a student's ability as it stood at one time.
type AbilityPoint struct {
	Estimate
	At           time.Time `json:"at"`
	Week         string    `json:"week"`    // its Monday, in UTC
	Results      int       `json:"results"` // that counted up to then
	Setup        string    `json:"setup"`
	SetupChanged bool      `json:"setup_changed"`
	// Slept is set when the student slept between the point before and this one.
	Slept bool `json:"slept"`
}
