package results

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// grouped matches a number whose comma may set off thousands as well as decimals.
var grouped = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)

// number reads a number with a decimal point or comma.
func number[N int | float64](cell string, low, high N) (N, error) {
	if high >= 1000 && grouped.MatchString(cell) {
		return 0, errors.New("its comma could set off thousands or decimals; write no thousands separator, and a decimal point")
	}
	f, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err == nil && float64(low) <= f && f <= float64(high) && float64(N(f)) == f {
		return N(f), nil
	}
	kind := "a number"
	if _, ok := any(low).(int); ok {
		kind = "a whole number"
	}
	return 0, fmt.Errorf("write %s from %d to %d, or rename the column to have it ignored", kind, int(low), int(high))
}

func setSolved(r *row, cell string) error {
	switch strings.ToLower(cell) {
	case "1", "true", "t", "yes", "y", "solved", "resolved", "pass", "passed":
		r.solved = true
	case "0", "false", "f", "no", "n", "unsolved", "unresolved", "fail", "failed":
	default:
		n, err := number(cell, 0, 1)
		if err != nil {
			return errors.New("write 1 or 0, true or false, or yes or no")
		}
		r.solved = n == 1
	}
	return nil
}

func setScore(r *row, cell string) (err error) {
	r.score, err = number[float64](strings.TrimSpace(strings.TrimSuffix(cell, "%")), 0, 100)
	return err
}

// formulaStart holds what makes a spreadsheet run a cell, and the apostrophe that prevents it.
const formulaStart = "=+-@\t\r\n'"

// protect keeps a spreadsheet from running text.
func protect(text string) string {
	if text != "" && strings.Contains(formulaStart, text[:1]) {
		return "'" + text
	}
	return text
}

// unprotect undoes protect, and leaves any other apostrophe.
func unprotect(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && protect(rest) == cell {
		return rest
	}
	return cell
}
