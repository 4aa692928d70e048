package course

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"agentschool/internal/textfile"
)

// maxLine is far above the 500 KB that the longest lines of HumanEvalPlus reach.
const maxLine = 32 << 20

// line is one line of a JSON Lines file, with its number.
type line[T any] struct {
	number int
	value  T
}

// jsonLines streams a file, gzipped if its name ends in .gz, and ends at the first error.
func jsonLines[T any](path string) iter.Seq2[line[T], error] {
	return func(yield func(line[T], error) bool) {
		if err := scanLines(path, func(l line[T]) bool { return yield(l, nil) }); err != nil {
			yield(line[T]{}, err)
		}
	}
}

func scanLines[T any](path string, yield func(line[T]) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("%s is named .gz but is not a gzip file: %w", path, err)
		}
	}
	scanner := bufio.NewScanner(textfile.NewReader(r))
	scanner.Buffer(nil, maxLine)
	number := 1
	for ; scanner.Scan(); number++ {
		if len(bytes.TrimSpace(scanner.Bytes())) == 0 {
			continue
		}
		l := line[T]{number: number}
		if err := json.Unmarshal(scanner.Bytes(), &l.value); err != nil {
			if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
				return fmt.Errorf("%s:%d: %s cannot be a JSON %s", path, number, wrong.Field, wrong.Value)
			}
			return fmt.Errorf("%s:%d: expected one whole JSON object on each line (`jq -c` writes that): %w", path, number, cmp.Or(scanner.Err(), err))
		}
		if !yield(l) {
			return nil
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", path, number, maxLine>>20)
	}
	if err := scanner.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", path, number, err)
	}
	return nil
}

// id is a name that data sets write as text or as a number.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		var number json.Number
		if json.Unmarshal(data, &number) != nil {
			return err
		}
		text = strings.TrimSuffix(number.String(), ".0")
	}
	*i = id(strings.TrimSpace(text))
	return nil
}
