package model

// More toolchains that a job may ask for. JavaScript covers TypeScript.
const (
	JavaScript = "javascript"
	Rust       = "rust"
)
