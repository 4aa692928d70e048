// Package release holds the tests of what a release promises beyond behaviour: its exported Go API and its manual.
package release
