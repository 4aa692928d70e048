package connect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/text/textfile"
)

const bom = "\ufeff"

// jsonFile edits JSON as text, so that every byte outside an edit stays as the user saved it.
type jsonFile struct{ text, eol string }

// value is the place of a JSON value in the text.
type value struct {
	key string
	// from is where its key starts, or the value itself in an array.
	from, start, end int
}

func parseJSON(name, text string) (*jsonFile, error) {
	body := strings.TrimPrefix(text, bom)
	if err := textfile.Check(name, 1, []byte(body)); err != nil {
		return nil, err
	}
	if strings.Trim(body, " \t\r\n") == "" { // JSON allows no other white space
		return &jsonFile{text + "{}" + lineEnd(text), lineEnd(text)}, nil
	}
	var object map[string]json.RawMessage
	err := json.Unmarshal([]byte(body), &object)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(body[:max(syntax.Offset-1, 0)], "\n")
		return nil, fmt.Errorf("%s:%d: this is not JSON, which allows no comments or trailing commas (%w); correct the file", name, line, err)
	} else if object == nil {
		return nil, fmt.Errorf("%s does not hold a JSON object; correct the file", name)
	}
	return &jsonFile{text, lineEnd(text)}, nil
}

func (f *jsonFile) raw(v value) string { return f.text[v.start:v.end] }

func (f *jsonFile) root() value {
	start := strings.IndexByte(f.text, '{')
	return value{from: start, start: start, end: strings.LastIndexByte(f.text, '}') + 1}
}

// items lists an object's members or an array's elements. Any other value has none.
func (f *jsonFile) items(parent value) (items []value) {
	d := json.NewDecoder(strings.NewReader(f.raw(parent)))
	open, _ := d.Token() // parseJSON has checked the syntax
	if _, nests := open.(json.Delim); !nests {
		return nil
	}
	for d.More() {
		rest := f.text[parent.start+int(d.InputOffset()):]
		v := value{from: len(f.text) - len(strings.TrimLeft(rest, ", \t\r\n"))}
		if open == json.Delim('{') {
			key, _ := d.Token()
			v.key, _ = key.(string)
		}
		var raw json.RawMessage
		_ = d.Decode(&raw)
		v.end = parent.start + int(d.InputOffset())
		v.start = v.end - len(raw)
		items = append(items, v)
	}
	return items
}

// find follows keys from the root. Of a repeated key it takes the last, as the agents do.
func (f *jsonFile) find(path ...string) (v value, found bool) {
	v = f.root()
next:
	for _, key := range path {
		for _, item := range slices.Backward(f.items(v)) {
			if item.key == key {
				v = item
				continue next
			}
		}
		return value{}, false
	}
	return v, true
}

// add puts an item at the end of an object or array, laid out like the rest of the file.
func (f *jsonFile) add(parent value, key string, item any) {
	items := f.items(parent)
	lead := f.newline(parent.from) + f.unit()
	if len(items) > 0 {
		lead = f.text[parent.start+1 : items[0].from]
	}
	text := f.encode(item, lead)
	if key != "" {
		text = f.encode(key, "") + ": " + text
	}
	if len(items) == 0 {
		f.splice(parent.start+1, parent.end-1, lead+text+f.newline(parent.from))
		return
	}
	end := items[len(items)-1].end
	f.splice(end, end, ","+lead+text)
}

func (f *jsonFile) replace(v value, item any) {
	f.splice(v.start, v.end, f.encode(item, f.newline(v.from)))
}

// remove undoes add.
func (f *jsonFile) remove(parent, v value) {
	items := f.items(parent)
	switch i := slices.Index(items, v); {
	case i > 0:
		f.splice(items[i-1].end, v.end, "")
	case len(items) > 1:
		f.splice(v.from, items[1].from, "")
	default:
		f.splice(parent.start+1, parent.end-1, "")
	}
}

func (f *jsonFile) splice(start, end int, text string) { f.text = f.text[:start] + text + f.text[end:] }

// newline returns a line end, and the indent of the line that holds an offset.
func (f *jsonFile) newline(offset int) string {
	line := f.text[strings.LastIndexByte(f.text[:offset], '\n')+1:]
	return f.eol + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// unit is one level of the file's indent.
func (f *jsonFile) unit() string {
	if items := f.items(f.root()); len(items) > 0 {
		if indent := strings.TrimLeft(f.newline(items[0].from), "\r\n"); indent != "" {
			return indent
		}
	}
	return "  "
}

// encode writes a value that follows the white space lead. It takes one line unless lead starts a line.
func (f *jsonFile) encode(item any, lead string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if i := strings.LastIndexByte(lead, '\n'); i >= 0 {
		encoder.SetIndent(lead[i+1:], f.unit())
	}
	_ = encoder.Encode(item) // our own plain types
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", f.eol)
}

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// blanks holds the text of objects and arrays that were empty or null before something was added to them, by their
// path. With it, taking that out again leaves the same bytes.
type blanks map[string]string

// container returns the object or array at a path, and makes it if it is missing. empty is "{}" or "[]".
func (f *jsonFile) container(name string, was blanks, empty string, path ...string) (value, error) {
	v, found := f.find(path...)
	if !found {
		parent, err := f.container(name, was, "{}", path[:len(path)-1]...)
		if err != nil {
			return v, err
		}
		f.add(parent, path[len(path)-1], json.RawMessage(empty))
		v, _ = f.find(path...)
		return v, nil
	}
	key := strings.Join(path, ".")
	if f.raw(v) != "null" && f.raw(v)[0] != empty[0] {
		return v, fmt.Errorf("%s: %s should look like %s; correct the file", name, key, empty)
	}
	if len(f.items(v)) == 0 {
		was[key] = f.raw(v)
		f.splice(v.start, v.end, empty)
		v, _ = f.find(path...)
	}
	return v, nil
}

// prune undoes container, for each part of the path that is empty.
func (f *jsonFile) prune(was blanks, path ...string) {
	v, _ := f.find(path...)
	if len(f.items(v)) > 0 {
		return
	}
	if text, ok := was[strings.Join(path, ".")]; ok {
		f.splice(v.start, v.end, text)
	} else if len(path) > 0 {
		parent, _ := f.find(path[:len(path)-1]...)
		f.remove(parent, v)
		f.prune(was, path[:len(path)-1]...)
	}
}
