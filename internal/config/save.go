package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/google/renameio/v2"

	"agentschool/internal/text/textfile"
	"agentschool/internal/text/yamlfile"
)

// Choice is the student and critics that were picked in setup.
type Choice struct {
	Student string
	Critics []string
	// Students holds the settings of any chosen name that needs more than PROVIDER/MODEL.
	Students map[string]Student
}

// Save writes a choice into the file at path, keeping its other keys and its comments.
func Save(path string, choice Choice) error {
	return rewrite(path, func(doc yaml.MapSlice) yaml.MapSlice {
		doc = set(set(doc, "student", choice.Student), "critics", choice.Critics)
		for _, name := range slices.Sorted(maps.Keys(choice.Students)) {
			students := child(doc, "students")
			if _, defined := students.ToMap()[name]; !defined {
				doc = set(doc, "students", append(students, yaml.MapItem{Key: name, Value: choice.Students[name]}))
			}
		}
		return doc
	})
}

// SaveLadder makes the first student the default, has each escalate to the next, and has the last escalate to nobody.
func SaveLadder(path string, ladder []string) error {
	return rewrite(path, func(doc yaml.MapSlice) yaml.MapSlice {
		students := child(doc, "students")
		for i, name := range ladder {
			at, last := slices.IndexFunc(students, func(item yaml.MapItem) bool { return fmt.Sprint(item.Key) == name }), i == len(ladder)-1
			if at < 0 && last {
				continue
			}
			if at < 0 {
				kind := "model"
				if slices.Contains(presetNames(), name) {
					kind = "preset"
				}
				at, students = len(students), append(students, yaml.MapItem{Key: name, Value: yaml.MapSlice{{Key: kind, Value: name}}})
			}
			own, _ := students[at].Value.(yaml.MapSlice)
			own = slices.Clone(own) // an alias may share it with another student
			if !last {
				own = set(own, "escalate_to", ladder[i+1])
			} else if key := index(own, "escalate_to"); key >= 0 {
				own = slices.Delete(own, key, key+1)
			}
			students[at].Value = own
			doc = set(doc, "students", students)
		}
		return set(doc, "student", ladder[0])
	})
}

func child(doc yaml.MapSlice, key string) (value yaml.MapSlice) {
	if i := index(doc, key); i >= 0 {
		value, _ = doc[i].Value.(yaml.MapSlice)
	}
	return value
}

// rewrite changes the file at path, unless the result would not be a valid config.
func rewrite(path string, change func(yaml.MapSlice) yaml.MapSlice) error {
	text, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var doc yaml.MapSlice
	comments := yaml.CommentMap{}
	if err := yaml.UnmarshalWithOptions([]byte(text), &doc, yaml.UseOrderedMap(), yaml.CommentToMap(comments)); err != nil {
		return err
	}
	doc = change(doc)
	data, err := yaml.MarshalWithOptions(doc, yaml.WithComment(comments), yaml.IndentSequence(true))
	if err != nil {
		return err
	}
	if _, err := parse(path, string(data)); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Follow a symlink instead of replacing it, since people often link their config from a dotfiles repository.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return renameio.WriteFile(path, data, 0o600)
}

func index(doc yaml.MapSlice, key string) int {
	return slices.IndexFunc(doc, func(item yaml.MapItem) bool { return yamlfile.Key(fmt.Sprint(item.Key)) == key })
}

func set(doc yaml.MapSlice, key string, value any) yaml.MapSlice {
	if i := index(doc, key); i >= 0 {
		doc[i].Value = value
		return doc
	}
	return append(doc, yaml.MapItem{Key: key, Value: value})
}
