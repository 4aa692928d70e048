package release

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	root   = "../.."
	record = "api.txt"
)

var update = flag.Bool("update", false, "add what is newly exported to "+record)

// The record only grows: -update adds lines and never drops one, so that no command can excuse a break.
func TestExportedAPIIsAsRecorded(t *testing.T) {
	data, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	var exported []string
	for _, pkg := range importable(t) {
		exported = append(exported, describe(pkg)...)
	}
	for _, line := range without(promised, exported) {
		t.Errorf("promised, but removed or changed: %s", line)
	}
	added := without(exported, promised)
	if *update {
		all := slices.Sorted(slices.Values(append(promised, added...)))
		if err := os.WriteFile(record, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(added) > 0 {
		t.Errorf("exported, but not recorded. Unexport it, or promise it for good with `make api`:\n%s", strings.Join(added, "\n"))
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// importable loads the packages that another module may import, from the compiler's export data.
func importable(t *testing.T) []*types.Package {
	// Walking the folders here, not in `go list`, tells the test cache to rerun when their files change.
	var folders []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case d.IsDir() && (d.Name()[0] == '.' || slices.Contains([]string{"internal", "cmd", "testdata", "dist"}, d.Name())):
			return fs.SkipDir
		case strings.HasSuffix(path, ".go"):
			folders = append(folders, "./"+filepath.Dir(path))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	list := exec.Command("go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, folders...)...)
	list.Dir, list.Stderr = root, os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var packages []*types.Package
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		open := func(string) (io.ReadCloser, error) { return os.Open(file) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

// describe gives one line for each promise that a package makes.
func describe(pkg *types.Package) []string {
	var lines []string
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch o := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			lines = append(lines, fmt.Sprintf("const %s %s = %s", name, spell(o.Type()), o.Val()))
		case *types.Var:
			lines = append(lines, fmt.Sprintf("var %s %s", name, spell(o.Type())))
		case *types.Func:
			lines = append(lines, "func "+name+signature(o))
		case *types.TypeName:
			lines = append(lines, describeType(o)...)
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(pkg.Path(), "agentschool/") + ": " + line
	}
	return lines
}

func describeType(o *types.TypeName) []string {
	// An interface is one line, because a method added to it breaks those who implement it.
	head := "type " + o.Name()
	lines := []string{head + " " + spell(o.Type().Underlying())}
	if s, ok := o.Type().Underlying().(*types.Struct); ok {
		lines[0] = head + " struct"
		for i := range s.NumFields() {
			if f := s.Field(i); f.Exported() {
				line := fmt.Sprintf("%s field %s %s", head, f.Name(), spell(f.Type()))
				if name, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); name != "" {
					line += " json:" + name
				}
				lines = append(lines, line)
			}
		}
	}
	onValue := types.NewMethodSet(o.Type())
	for m := range types.NewMethodSet(types.NewPointer(o.Type())).Methods() {
		if f := m.Obj().(*types.Func); f.Exported() {
			kind := " method "
			if onValue.Lookup(f.Pkg(), f.Name()) == nil {
				kind = " pointer method "
			}
			lines = append(lines, head+kind+f.Name()+signature(f))
		}
	}
	return lines
}

// signature leaves out the names of parameters, which callers cannot depend on.
func signature(f *types.Func) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(vars...)
	}
	s, generics := f.Signature(), ""
	for p := range s.TypeParams().TypeParams() {
		generics += fmt.Sprintf("[%s %s]", p.Obj().Name(), spell(p.Constraint()))
	}
	bare := types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	return generics + strings.TrimPrefix(spell(bare), "func")
}

func spell(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
