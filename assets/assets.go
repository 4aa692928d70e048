// Package assets embeds the built-in actions, roles, lenses, anchors, prompt templates and starter course.
package assets

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
	"text/template"
)

//go:embed actions anchors lenses prompts roles starter
var files embed.FS

// FS returns the embedded files, under actions/, anchors/, lenses/, prompts/, roles/ and starter/.
func FS() fs.FS { return files }

var prompts = sync.OnceValues(func() (*template.Template, error) {
	return template.New("").Option("missingkey=error").ParseFS(files, "prompts/*.tmpl")
})

// Prompt renders the template prompts/NAME.tmpl. An unknown variable is an error.
func Prompt(name string, data any) (string, error) {
	templates, err := prompts()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = templates.ExecuteTemplate(&text, name+".tmpl", data)
	return strings.TrimSpace(text.String()), err
}
