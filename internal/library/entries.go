package library

import (
	"fmt"
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"agentschool/internal/yamlfile"
)

// entry is a lens or an anchor.
type entry[T any] interface {
	*T
	name() string
	// settle completes what was read from source, or names the key that is wrong.
	settle(source string) (field, problem string)
}

// overlay adds a file's list of entries to those known, in place of any of the same name.
func overlay[T any, P entry[T]](known []T, f file) ([]T, error) {
	if err := checkOneList(f); err != nil {
		return nil, err
	}
	var entries []T
	if err := yamlfile.Decode(f.path, f.text, &entries); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for i := range entries {
		e := P(&entries[i])
		field, problem := e.settle(f.source)
		name := key(e.name())
		switch {
		case name == "":
			field, problem = "name", "this entry needs a name"
		case seen[name]:
			field, problem = "name", fmt.Sprintf("%s is in this file twice; remove or rename one", e.name())
		}
		if problem != "" {
			return nil, fmt.Errorf("%s:%d: %s", f.path, listLine(f.text, "$", i, field), problem)
		}
		seen[name] = true
		known = append(slices.DeleteFunc(known, func(old T) bool { return key(P(&old).name()) == name }), entries[i])
	}
	return known, nil
}

// checkOneList leaves faults of syntax to the decoder, which words them.
func checkOneList(f file) error {
	var bodies []ast.Node
	if parsed, err := parser.ParseBytes([]byte(f.text), 0); err == nil {
		for _, doc := range parsed.Docs {
			if doc.Body != nil {
				bodies = append(bodies, doc.Body)
			}
		}
	}
	for i, body := range bodies {
		switch line := body.GetToken().Position.Line; {
		case i > 0:
			return fmt.Errorf("%s:%d: a second YAML document begins here; keep all entries in one list", f.path, line)
		case body.Type() == ast.MappingType:
			return fmt.Errorf("%s:%d: expected a list here, in which each entry begins with `- name:`", f.path, line)
		}
	}
	return nil
}

// listLine returns the line of a field of a list's ith entry, or else of the entry.
func listLine(text, list string, i int, field string) int {
	doc, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		return 1
	}
	for _, where := range []string{fmt.Sprintf("%s[%d].%s", list, i, field), fmt.Sprintf("%s[%d]", list, i)} {
		if path, err := yaml.PathString(where); err == nil {
			if node, err := path.FilterFile(doc); err == nil && node != nil {
				return node.GetToken().Position.Line
			}
		}
	}
	return 1
}
