package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var looksLikeJSON = regexp.MustCompile(`^\s*(\[\s*)?\{`)

// readJSON reads objects that follow one another, or that one array holds.
func (f *file) readJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	inArray := bytes.TrimSpace(text)[0] == '['
	if inArray {
		_, _ = decoder.Token() // the bracket that was just seen
	}
	line, counted := 1, 0
	nextLine := func() int {
		start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], ", \t\r\n"))
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		return line
	}
	var names []string
	var places []int
	for decoder.More() {
		line := nextLine()
		var object map[string]any
		err := decoder.Decode(&object)
		if err != nil {
			return f.errorf(line, "expected a whole JSON object for each result: %w", err)
		}
		if keys := slices.Sorted(maps.Keys(object)); places == nil || !slices.Equal(keys, names) {
			names = keys
			if places, err = locate(names); err != nil {
				return f.errorf(line, "%w", err)
			}
		}
		if lacks := missing(places); len(lacks) > 0 {
			return f.errorf(line, `the object has no %s; write it like {"student": "a", "task": "b", "solved": true}`, strings.Join(lacks, " and no "))
		}
		cells := make([]string, len(names))
		for _, at := range places {
			if at < 0 {
				continue
			}
			var ok bool
			if cells[at], ok = cellOf(object[names[at]]); !ok {
				return f.errorf(line, "%s holds a list or an object; give it one value", names[at])
			}
		}
		if err := f.add(line, cells, places); err != nil {
			return err
		}
	}
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return f.errorf(nextLine(), "the array is not closed; the file may be cut short")
		}
	}
	line = nextLine()
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return f.errorf(line, "there is more after the last result; remove it")
	}
	return nil
}

func cellOf(value any) (cell string, ok bool) {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v), true
	case json.Number:
		return strings.TrimSuffix(v.String(), ".0"), true // pandas writes a whole id so
	case bool:
		return strconv.FormatBool(v), true
	}
	return "", value == nil
}
