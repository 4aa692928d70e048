package courses

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"agentschool/internal/app/core"
	"agentschool/internal/report/profile"
	"agentschool/internal/report/results"
	"agentschool/model"
)

// ResultsImport asks for results that were made elsewhere to be stored.
type ResultsImport struct {
	Path string
	// From, if set, is read instead of the file.
	From io.Reader
	// Course and Student are the defaults for results that do not give their own.
	Course, Student string
	ImportChoice
}

// ImportedResults counts what a results file contained, and how much of it was new.
type ImportedResults struct {
	Results  int `json:"results"`
	Added    int `json:"added"`
	Students int `json:"students"`
	Tasks    int `json:"tasks"`
	// Matched counts the tasks found in a stored course. Ambiguous counts tasks left unmatched because several courses have them.
	Matched   int `json:"matched"`
	Ambiguous int `json:"ambiguous"`
	// Corrected counts the results that replaced an earlier result.
	Corrected int `json:"corrected"`
	// Import is the import's ID, or 0 if nothing changed.
	Import int64 `json:"import"`
}

// String summarises the import for both front ends.
func (r ImportedResults) String() string {
	text := fmt.Sprintf("Results: %d added, %d already stored. Students: %d. Tasks: %d, with %d found in a stored course.",
		r.Added, max(r.Results-r.Added-r.Corrected, 0), r.Students, r.Tasks, r.Matched)
	if r.Corrected > 0 {
		text += fmt.Sprintf("\nCorrected in import %d: %d.", r.Import, r.Corrected)
	} else if r.Import > 0 {
		text += fmt.Sprintf("\nThis is import %d.", r.Import)
	}
	if r.Ambiguous > 0 {
		text += fmt.Sprintf("\nTasks that several courses have: %d. The file names no course for them, so they went to the course %s.", r.Ambiguous, model.ResultsCourse)
	}
	return text
}

// ImportResults stores a file's results atomically, skipping results that are already stored.
func (svc *CourseService) ImportResults(ctx context.Context, req ResultsImport) (ImportedResults, error) {
	if req.Course != "" {
		if err := CheckCourseName(req.Course); err != nil {
			return ImportedResults{}, err
		}
	}
	path := req.Path
	if req.From != nil {
		path = ""
	}
	from, err := svc.ImportSource(ctx, req.ImportChoice, model.ResultsFile, path)
	if err != nil {
		return ImportedResults{}, err
	}
	if req.From == nil {
		file, err := os.Open(req.Path)
		if err != nil {
			return ImportedResults{}, err
		}
		defer file.Close()
		req.From = file
	}
	read, err := results.Read(req.Path, req.From, time.Now(), strings.TrimSpace(req.Student))
	if err != nil {
		return ImportedResults{}, err
	}
	done, err := svc.placeResults(ctx, read, req.Course)
	if err != nil {
		return done, err
	}
	stored, err := svc.Store.AddResults(ctx, read, from)
	if err == nil {
		done.Import, done.Added, done.Corrected = stored.Import, stored.Added, stored.Corrected
		_, err = profile.Load(ctx, svc.Store) // updates the cached ledger now, so that the next profile is quick
	}
	if err == nil {
		_, err = profile.LoadResults(ctx, svc.Store) // and the next map
	}
	return done, err
}

// ResultsExport asks for graded attempts and suspected fakes to be written, oldest first.
type ResultsExport struct {
	// Path's extension selects the format. If the file exists, the error is an fs.ErrExist, unless Replace is set.
	Path    string
	Replace bool
	// To, if set, is written to instead of the file, as CSV or JSON Lines.
	To   io.Writer
	JSON bool
	// Student and Course narrow the export, if they are set.
	Student, Course string
}

// ExportResults writes results and returns their number. A file is written atomically.
func (svc *CourseService) ExportResults(ctx context.Context, req ResultsExport) (int, error) {
	if req.Student != "" {
		if err := svc.StudentSvc.CheckStudent(ctx, req.Student); err != nil {
			return 0, err
		}
	}
	var count int
	var readErr error
	attempts := func(yield func(model.Attempt) bool) {
		count = 0
		var page []model.Attempt
		for page, readErr = range svc.Store.AttemptPages(ctx, model.AttemptFilter{Student: req.Student, Course: req.Course, OldestFirst: true}) {
			for _, a := range page {
				if !a.Graded() && !a.Has(model.SuspectedFake) {
					continue
				}
				if count++; !yield(a) {
					return
				}
			}
		}
	}
	if attempts(func(model.Attempt) bool { return false }); count == 0 && req.Course != "" {
		return 0, cmp.Or(readErr, core.WithAdvice(core.Usagef("there are no such results in a course %q", req.Course), model.ListAll, "attempt"))
	}
	if req.To != nil {
		err := results.Write(req.To, results.Format{JSON: req.JSON}, attempts)
		return count, cmp.Or(err, readErr)
	}
	if slices.Contains([]string{".xlsx", ".xls", ".ods"}, strings.ToLower(filepath.Ext(req.Path))) {
		return 0, core.Usagef("results are written as CSV or JSON Lines; name a .csv file, which a spreadsheet opens")
	}
	if info, err := os.Stat(req.Path); err == nil && !info.Mode().IsRegular() {
		return 0, core.Usagef("%s is not an ordinary file; name one, such as results.csv", req.Path)
	} else if err == nil && !req.Replace {
		return 0, fmt.Errorf("%s: %w", req.Path, fs.ErrExist)
	}
	file, err := renameio.NewPendingFile(req.Path, renameio.WithTempDir(filepath.Dir(req.Path)))
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", req.Path, cmp.Or(errors.Unwrap(err), err))
	}
	defer file.Cleanup() //nolint:errcheck // it only removes what a failure left
	if err := results.Write(file, results.FormatOf(req.Path), attempts); err != nil || readErr != nil {
		return 0, cmp.Or(err, readErr)
	}
	return count, file.CloseAtomicallyReplace()
}

// ImportChoice says how a file relates to earlier imports. If neither field is set, this is inferred from its content.
type ImportChoice struct {
	// Replace is the ID of the import that the file replaces.
	Replace int64
	// NewRun imports every result as new, even if the file resembles an earlier import.
	NewRun bool
}

// Imports lists the imported files of results and of answers, oldest first.
func (svc *CourseService) Imports(ctx context.Context) ([]model.Import, error) {
	return svc.Store.Imports(ctx)
}

// RemoveImport withdraws every attempt that an import added, and returns the removed import.
func (svc *CourseService) RemoveImport(ctx context.Context, id int64) (model.Import, error) {
	found, err := svc.findImport(ctx, id)
	if err != nil {
		return found, err
	}
	return found, svc.Store.RemoveImport(ctx, id)
}

func (svc *CourseService) findImport(ctx context.Context, id int64) (model.Import, error) {
	imports, err := svc.Store.Imports(ctx)
	if err != nil {
		return model.Import{}, err
	}
	i := slices.IndexFunc(imports, func(i model.Import) bool { return i.ID == id })
	if i < 0 {
		return model.Import{}, core.NotFound("import", id)
	}
	return imports[i], nil
}

// ImportSource checks an ImportChoice for a file of the given kind. A pipe is recorded without a path.
func (svc *CourseService) ImportSource(ctx context.Context, choice ImportChoice, kind, path string) (from model.ImportSource, err error) {
	from = model.ImportSource{Replace: choice.Replace, NewRun: choice.NewRun}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if from.File, err = filepath.Abs(path); err != nil {
			return from, err
		}
	}
	if choice.Replace == 0 {
		return from, nil
	}
	if choice.NewRun {
		return from, core.Usagef("a file either replaces an import or is a new run; choose one")
	}
	old, err := svc.findImport(ctx, choice.Replace)
	if err == nil && old.Kind != kind {
		err = core.WithAdvice(core.Usagef("import %d holds %s, and this file holds %s", old.ID, old.Kind, kind), model.RemoveImport, old.ID)
	}
	return from, err
}

// Rereadable returns a path that can be read twice, by copying a pipe to a temporary file.
func Rereadable(path string) (file string, remove func(), err error) {
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() || info.IsDir() {
		return path, func() {}, err
	}
	pipe, err := os.Open(path)
	if err != nil {
		return "", nil, err
	}
	defer pipe.Close()
	spool, err := os.CreateTemp("", "school-answers-*.jsonl")
	if err != nil {
		return "", nil, err
	}
	defer spool.Close()
	remove = func() { os.Remove(spool.Name()) }
	if _, err := io.Copy(spool, pipe); err != nil {
		remove()
		return "", nil, err
	}
	return spool.Name(), remove, nil
}
