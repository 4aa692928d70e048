package library

import (
	"slices"

	"agentschool/model"
)

// Guide gives roles the anchors that one task calls up, and remembers what it gave.
type Guide struct {
	Library   *Library
	Statement string

	// Roles and Anchors are those given so far, each once.
	Roles   []Role
	Anchors []string
}

// Role returns a role as a model is given it on the task: its body, and a line for each active anchor.
func (g *Guide) Role(name string) (model.Role, error) {
	role, err := g.Library.Role(name)
	if err != nil {
		return model.Role{}, err
	}
	if !slices.ContainsFunc(g.Roles, func(r Role) bool { return r.Name == role.Name }) {
		g.Roles = append(g.Roles, role)
	}
	given := role.Role
	for _, anchor := range g.Library.activated(g.Statement, role.Body) {
		given.Body += "\n" + anchor.Line()
		if !slices.Contains(g.Anchors, anchor.Name) {
			g.Anchors = append(g.Anchors, anchor.Name)
		}
	}
	return given, nil
}
