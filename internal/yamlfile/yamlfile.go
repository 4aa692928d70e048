// Package yamlfile reads the YAML that people write, with errors that name the line.
package yamlfile

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"agentschool/internal/spell"
)

// Decode reads text into v and refuses keys that v does not have. Errors begin with name and line.
func Decode(name, text string, v any) error {
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		if oddIndent.MatchString(text) {
			return fmt.Errorf("%w (YAML is indented with plain spaces, and this file has a tab or a no-break space there)", locate(name, err))
		}
		return locate(name, err)
	}
	for _, doc := range file.Docs {
		if doc.Body == nil {
			continue
		}
		if err := checkKeys(name, doc.Body, reflect.TypeOf(v)); err != nil {
			return err
		}
		if err := yaml.NodeToValue(doc.Body, v, yaml.Strict()); err != nil {
			return locate(name, err)
		}
	}
	return nil
}

var oddIndent = regexp.MustCompile(`(?m)^ *[\t\x{a0}]`)

func locate(name string, err error) error {
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		return fmt.Errorf("%s:%d: expected %s here", name, wrong.Token.Position.Line, describe(wrong.DstType))
	}
	if e, ok := errors.AsType[yaml.Error](err); ok && e.GetToken() != nil {
		return fmt.Errorf("%s:%d: %s", name, e.GetToken().Position.Line, e.GetMessage())
	}
	return fmt.Errorf("%s: %w", name, err)
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list such as [a, b]"
	case reflect.Map, reflect.Struct:
		return "keys and values"
	}
	return "text"
}

// checkKeys walks the document beside its Go type, so that it can name the keys that are valid in place of an unknown one.
func checkKeys(name string, node ast.Node, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch node := node.(type) {
	case *ast.StringNode:
		if k := t.Kind(); k == reflect.Slice || k == reflect.Map || k == reflect.Struct {
			return fmt.Errorf("%s:%d: expected %s here", name, node.Token.Position.Line, describe(t))
		}
	case *ast.SequenceNode:
		for _, item := range node.Values {
			if t.Kind() == reflect.Slice {
				if err := checkKeys(name, item, t.Elem()); err != nil {
					return err
				}
			}
		}
	case *ast.MappingNode:
		for _, pair := range node.Values {
			if err := checkPair(name, pair, t); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkPair(name string, pair *ast.MappingValueNode, t reflect.Type) error {
	if t.Kind() == reflect.Map {
		return checkKeys(name, pair.Value, t.Elem())
	}
	if t.Kind() != reflect.Struct || pair.Key.IsMergeKey() {
		return nil
	}
	key := pair.Key.GetToken()
	var valid []string
	for field := range t.Fields() {
		tag, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if tag == key.Value {
			return checkKeys(name, pair.Value, field.Type)
		}
		if tag != "" && tag != "-" {
			valid = append(valid, tag)
		}
	}
	return fmt.Errorf("%s:%d: unknown key %q; %s", name, key.Position.Line, key.Value, spell.Hint(key.Value, valid))
}

// Line returns the line of the value that keys lead to, or 1.
func Line(text string, keys ...string) int {
	path := (&yaml.PathBuilder{}).Root()
	for _, key := range keys {
		path = path.Child(key)
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		return 1
	}
	node, err := path.Build().FilterFile(file)
	if err != nil || node == nil {
		return 1
	}
	return node.GetToken().Position.Line
}

var frontMatter = regexp.MustCompile(`(?s)\A(\s*)---[ \t]*(\n.*?)??\n---[ \t]*(?:\n|\z)`)

// FrontMatter splits text into the YAML between its leading --- lines, and the
// rest. The YAML keeps its line numbers, and is empty if there is none.
func FrontMatter(text string) (head, body string) {
	m := frontMatter.FindStringSubmatch(text)
	if m == nil {
		return "", text
	}
	return m[1] + m[2], text[len(m[0]):]
}
