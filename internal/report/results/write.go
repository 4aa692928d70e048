package results

import (
	"bufio"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentschool/model"
)

// Format is how results are written. The zero value is plain CSV.
type Format struct{ JSON, Gzip bool }

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) Format {
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	return Format{JSON: slices.Contains([]string{".jsonl", ".ndjson", ".json"}, filepath.Ext(name)), Gzip: zipped}
}

// Write writes graded attempts so that Read gives them back.
func Write(w io.Writer, format Format, attempts iter.Seq[model.Attempt]) error {
	write := writeCSV
	if format.JSON {
		write = writeJSON
	}
	if !format.Gzip {
		return write(w, attempts)
	}
	zipped := gzip.NewWriter(w)
	return errors.Join(write(zipped, attempts), zipped.Close())
}

func writeCSV(w io.Writer, attempts iter.Seq[model.Attempt]) error {
	out, cells := csv.NewWriter(w), make([]string, len(columns))
	for i, c := range columns {
		cells[i] = c.names[0]
	}
	_ = out.Write(cells) // Error reports the first failure
	for attempt := range attempts {
		for i, c := range columns {
			cells[i] = csvCell(c.get(&attempt))
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

func csvCell(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return protect(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		// Write 1 and 0, because spreadsheets translate true and false into the user's language.
		if v {
			return "1"
		}
		return "0"
	}
	return fmt.Sprint(value)
}

func writeJSON(w io.Writer, attempts iter.Seq[model.Attempt]) error {
	out := bufio.NewWriter(w)
	for attempt := range attempts {
		before := `{"`
		for _, c := range columns {
			value, err := json.Marshal(c.get(&attempt))
			if err != nil {
				return err
			}
			fmt.Fprintf(out, `%s%s":%s`, before, c.names[0], value)
			before = `,"`
		}
		fmt.Fprintln(out, "}")
	}
	return out.Flush()
}
