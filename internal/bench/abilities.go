package main

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

const nearTasks = 40

// abilities sets our abilities for SWE-bench Verified's systems against a published fit of the same table.
func (s *session) abilities(ctx context.Context) error {
	data := os.Getenv("SCHOOL_DATA")
	if data == "" {
		return skipped("set SCHOOL_DATA to a folder with swebench_verified.csv.gz and its published abilities; see docs/growth.md")
	}
	table, err := readTable(filepath.Join(data, "swebench_verified.csv.gz"))
	if err != nil {
		return err
	}
	rows, err := readTable(filepath.Join(data, "swebench_verified.published_1pl_abilities.csv"))
	if err != nil {
		return err
	}
	published := map[string]float64{}
	for _, row := range rows[1:] {
		if published[row[0]], err = strconv.ParseFloat(row[1], 64); err != nil {
			return err
		}
	}
	ours, took, err := s.fitted(ctx, table)
	if err != nil {
		return err
	}
	r := correlation(published, ours)
	s.report(fmt.Sprintf("%d systems, %d results: correlation %.4f", len(published), len(table)-1, r), "at least 0.99", r >= 0.99)
	s.report("importing and fitting: "+took.String(), "under 2 s", took.wall < 2)

	near := nearOwnLevel(table)
	if ours, _, err = s.fitted(ctx, near); err != nil {
		return err
	}
	r = correlation(published, ours)
	s.report(fmt.Sprintf("%d tasks near each system's level: correlation %.4f (its pass rate: %.4f)",
		nearTasks, r, correlation(published, passRates(near[1:], 0))), "at least 0.95", r >= 0.95)
	return nil
}

// fitted imports a table into a new store, and reads the abilities back.
func (s *session) fitted(ctx context.Context, table [][]string) (map[string]float64, cost, error) {
	h, err := s.newHome(ctx)
	if err != nil {
		return nil, cost{}, err
	}
	importing, err := h.importResults(ctx, table)
	if err != nil {
		return nil, cost{}, err
	}
	out, fitting, err := h.run(ctx, "students")
	if err != nil {
		return nil, cost{}, err
	}
	lines, err := readLines[struct {
		Student string
		Ability *float64
	}](out)
	abilities := map[string]float64{}
	for _, line := range lines {
		if line.Ability != nil {
			abilities[line.Student] = *line.Ability
		}
	}
	return abilities, cost{importing.wall + fitting.wall, importing.cpu + fitting.cpu}, err
}

// nearOwnLevel keeps for each system the tasks whose failure rate is nearest to its
// pass rate, both over the whole table. The choice uses neither fit.
func nearOwnLevel(table [][]string) [][]string {
	systems, tasks := passRates(table[1:], 0), passRates(table[1:], 1)
	bySystem := map[string][][]string{}
	for _, row := range table[1:] {
		bySystem[row[0]] = append(bySystem[row[0]], row)
	}
	distance := func(row []string) float64 { return math.Abs(1 - tasks[row[1]] - systems[row[0]]) }
	near := [][]string{table[0]}
	for _, system := range slices.Sorted(maps.Keys(bySystem)) {
		rows := bySystem[system]
		slices.SortStableFunc(rows, func(a, b []string) int { return cmp.Compare(distance(a), distance(b)) })
		near = append(near, rows[:min(len(rows), nearTasks)]...)
	}
	return near
}

// passRates groups rows of system, task and solved by one of the first two.
func passRates(rows [][]string, column int) map[string]float64 {
	rates, counts := map[string]float64{}, map[string]float64{}
	for _, row := range rows {
		counts[row[column]]++
		if row[2] == "1" {
			rates[row[column]]++
		}
	}
	for name, n := range counts {
		rates[name] /= n
	}
	return rates
}

// correlation is Pearson's, and not a number if b lacks a name of a's.
func correlation(a, b map[string]float64) float64 {
	var n, sx, sy, sxx, syy, sxy float64
	for name, x := range a {
		y, ok := b[name]
		if !ok {
			return math.NaN()
		}
		n, sx, sy, sxx, syy, sxy = n+1, sx+x, sy+y, sxx+x*x, syy+y*y, sxy+x*y
	}
	return (n*sxy - sx*sy) / math.Sqrt((n*sxx-sx*sx)*(n*syy-sy*sy))
}

func readTable(path string) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if filepath.Ext(path) == ".gz" {
		if text, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return csv.NewReader(text).ReadAll()
}
