// Package course reads tasks, and answers to them, from files.
package course

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"agentschool/assets"
	"agentschool/model"
)

// StarterName is the name of the built-in course.
const StarterName = "starter"

// Starter returns the built-in course.
func Starter() ([]model.Task, error) {
	folder, err := fs.Sub(assets.FS(), StarterName)
	if err != nil {
		return nil, err
	}
	tasks, err := readFolder(folder, StarterName)
	if err != nil {
		return nil, err
	}
	return enrol(tasks, StarterName)
}

// Read reads a task file, a folder of them, or a data set in JSON Lines, as the course of that name.
func Read(path, name string) ([]model.Task, error) {
	tasks, err := read(path)
	if err != nil {
		return nil, err
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s holds no tasks; give a folder of NAME%s files or a data set in JSON Lines", path, taskExtension)
	}
	return enrol(tasks, name)
}

func read(path string) ([]model.Task, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; give a task file, a folder of them or a data set in JSON Lines", err)
	case info.IsDir():
		return readFolder(os.DirFS(path), path)
	case !isTaskFile(path):
		return readDataSet(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	task, err := parseTask(path, filepath.Base(path), data)
	return []model.Task{task}, err
}

// enrol puts tasks in a course and fills in what they leave unsaid.
func enrol(tasks []model.Task, course string) ([]model.Task, error) {
	seen := map[string]bool{}
	for i := range tasks {
		t := &tasks[i]
		if seen[t.ID] {
			return nil, fmt.Errorf("two tasks are called %q; rename one", t.ID)
		}
		seen[t.ID] = true
		t.Course, t.Kind = course, cmp.Or(t.Kind, model.Code)
		t.Domain, t.Level, t.Split = cmp.Or(t.Domain, "general"), cmp.Or(t.Level, 3), cmp.Or(t.Split, t.HashedSplit())
	}
	return tasks, nil
}

// StarterVersion changes whenever the built-in course does.
func StarterVersion() string {
	var all []byte
	names, _ := fs.Glob(assets.FS(), StarterName+"/*") // embedded files cannot fail to be read
	for _, name := range names {
		data, _ := fs.ReadFile(assets.FS(), name)
		all = append(append(all, name...), data...)
	}
	return model.HashBytes(all)
}
