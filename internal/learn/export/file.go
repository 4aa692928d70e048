package export

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Write puts text in a file's marked block, and reports whether the file changes. Empty text creates no block.
func Write(path, text string, dryRun bool) (changed bool, err error) {
	if changed, err = write(path, text, dryRun); err != nil {
		return false, fmt.Errorf("%s is unchanged: %w", path, err)
	}
	return changed, nil
}

// Rewrite is like Write, but does nothing if the file or its block is gone.
func Rewrite(path, text string) error {
	data, _ := os.ReadFile(path) // a file that cannot be read has no block to rewrite
	if before, _ := encodingOf(data).NewDecoder().String(string(data)); !strings.Contains(before, "school:rules:begin") {
		return nil
	}
	_, err := Write(path, text, false)
	return err
}

func write(path, text string, dryRun bool) (bool, error) {
	target, old, err := read(path)
	if err != nil {
		return false, err
	}
	code := encodingOf(old)
	before, err := code.NewDecoder().String(string(old))
	if again, _ := code.NewEncoder().String(before); err != nil || again != string(old) || strings.Contains(before, "\x00") {
		return false, errors.New("it is not text in UTF-8, or in UTF-16 with a byte order mark; save it as UTF-8")
	}
	opening := before
	if isSkill(path) && text != "" {
		if opening, err = asSkill(path, before); err != nil {
			return false, err
		}
	}
	after, err := splice(opening, text)
	if err != nil || after == before || dryRun {
		return after != before, err
	}
	data, err := code.NewEncoder().Bytes([]byte(after))
	if err != nil {
		return false, err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o750); err != nil {
		return false, err
	}
	return true, renameio.WriteFile(target, data, 0o666) // an existing file keeps its permissions
}

// read resolves symlinks in path, and returns the target and its content, if it exists.
func read(path string) (target string, data []byte, err error) {
	target, err = filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		if to, err := os.Readlink(path); err == nil {
			return "", nil, fmt.Errorf("it is a link to %s, which does not exist; create that file, or remove the link", to)
		}
		return path, nil, checkName(path)
	}
	if err != nil {
		return "", nil, err
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return "", nil, err
	case !info.Mode().IsRegular():
		return "", nil, errors.New("it is not a file; name one, such as AGENTS.md")
	case info.Mode().Perm()&0o200 == 0:
		return "", nil, errors.New("it is read-only; make it writable, or name another file")
	}
	if err := checkName(target); err != nil {
		return "", nil, err
	}
	data, err = os.ReadFile(target)
	return target, data, err
}

// checkName refuses to write Markdown into another kind of file, which a symlink in a cloned repository could point at.
func checkName(path string) error {
	if slices.Contains([]string{".md", ".markdown", ".mdc", ".txt", ".cursorrules", ".clinerules", ".windsurfrules"}, strings.ToLower(filepath.Ext(path))) {
		return nil
	}
	return fmt.Errorf("%s is not a Markdown file; name one that ends in .md", path)
}

// encodingOf detects UTF-16, and otherwise leaves bytes unchanged. A byte order mark is kept as part of the text.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}
