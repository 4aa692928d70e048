// Package library loads the roles that model calls are given.
package library

import (
	"fmt"
	"io/fs"
	"strings"

	"agentschool/assets"
	"agentschool/internal/yamlfile"
	"agentschool/model"
)

// The built-in roles.
const (
	Student = "student"
	Teacher = "teacher"
)

// LoadRole returns a built-in role.
func LoadRole(name string) (model.Role, error) {
	data, err := fs.ReadFile(assets.FS(), "roles/"+name+"/SKILL.md")
	if err != nil {
		return model.Role{}, fmt.Errorf("role %s: %w", name, err)
	}
	_, body := yamlfile.FrontMatter(string(data))
	return model.Role{Name: name, Version: model.HashBytes(data), Body: strings.TrimSpace(body)}, nil
}
