package config

import "testing"

func TestReadsIsAnOlderNameForSteps(t *testing.T) {
	for text, want := range map[string]int{"": 20, "steps: 5": 5, "reads: 0": 0, "reads: 2\nsteps: 9": 9} {
		if c, err := Load(write(t, text)); err != nil || c.Steps != want {
			t.Errorf("%q gives %d steps, %v", text, c.Steps, err)
		}
	}
}
