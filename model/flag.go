package model

import "fmt"

// Flag is something in a diff that the inspector wants a person to look at.
type Flag struct {
	Kind string `json:"kind"` // such as early-exit
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"` // what was seen there
}

func (f Flag) String() string { return fmt.Sprintf("%s at %s:%d: %s", f.Kind, f.Path, f.Line, f.Text) }
