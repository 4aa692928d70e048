// Package workkind names a task's type of work and its part of the repository. It reads only the task, never a
// student's work, so that results can be grouped by things that are known beforehand.
package workkind

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/internal/text/textfile"
	"agentschool/model"
)

// Of returns a task's type and part. It keeps those that the task states.
func Of(t model.Task) (model.WorkType, string) {
	part := t.Part
	if part == "" && t.Tree.Project != "" {
		part = common(slices.DeleteFunc(t.Solution.Paths(), func(file string) bool { return !textfile.IsSource(file) }))
	}
	switch {
	case t.Kind.Written():
		return "", part
	case t.Has(model.Planted):
		return cmp.Or(t.WorkType, model.FixWork), part
	}
	return cmp.Or(t.WorkType, Type(t.Statement)), part
}

var (
	asksForTests = lazy.Regexp(`(?i)^\W*(tests?(\(.*?\))?:|(add|write|create)\w* (\w+ ){0,2}(tests|test cases?|test for|coverage)\b)`)
	asksToTidy   = lazy.Regexp(`(?i)^\W*([\w/.-]+: )?(refactor|rename|simplif|clean ?up|extract|dedup|inline|reorgani[sz]|restructur|move\b)`)
	asksToAdd    = lazy.Regexp(`(?i)^\W*([\w/.-]+: )?(feat|add(s|ed|ing)?\b|implement|introduc|support|writ(e|ing)\b|creat|expos|new\b)`)
	saysBroken   = lazy.Regexp(`(?i)\b(fix\w*|bugs?|crash\w*|panic\w*|regression|wrong\w*|incorrect\w*|broken|leaks?|prevent\w*|avoid\w*|correct(ly)?|don't|do not|no longer)\b`)
	saysNew      = lazy.Regexp(`(?i)\b(add(s|ed|ing)?|implement\w*|introduc\w*|support\w*|allow\w*|write|new|option|returns|instructions)\b`)
)

// Type reads the type of work from a statement's first line, such as a commit's subject. With no clue it is a fix.
func Type(statement string) model.WorkType {
	subject, _, _ := strings.Cut(strings.TrimSpace(statement), "\n")
	switch {
	case asksForTests().MatchString(subject):
		return model.TestsWork
	case asksToTidy().MatchString(subject):
		return model.RefactoringWork
	case asksToAdd().MatchString(subject), !saysBroken().MatchString(subject) && saysNew().MatchString(subject):
		return model.FeatureWork
	}
	return model.FixWork
}

// Named returns the part of the repository that holds the source files which a request names, by path or by base name.
func Named(statement string, files []string) string {
	words := map[string]bool{}
	for _, word := range strings.FieldsFunc(statement, func(r rune) bool { return strings.ContainsRune(" \t\r\n`'\"(),:;", r) }) {
		words[strings.TrimRight(word, ".?!")] = true
	}
	var named []string
	for _, file := range files {
		if textfile.IsSource(file) && (words[file] || words[path.Base(file)]) {
			named = append(named, file)
		}
	}
	return common(named)
}

// common returns the only file, or else the deepest folder that holds all the files. The root is "".
func common(files []string) string {
	if len(files) == 0 {
		return ""
	}
	shared := files[0]
	for _, file := range files[1:] {
		for shared != "." && shared != "/" && !strings.HasPrefix(file, shared+"/") {
			shared = path.Dir(shared)
		}
	}
	return strings.TrimSuffix(shared, ".")
}
