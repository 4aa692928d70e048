package repo

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Entry is one file of a stored tree.
type Entry struct {
	Path string `json:"path"`
	// Blob is git's hash of the content, so a commit's files can be identified without reading them.
	Blob string `json:"blob"`
	Exec bool   `json:"exec,omitempty"`
	Link bool   `json:"link,omitempty"`
}

// BlobHash returns the hash under which content is stored.
func BlobHash(data []byte) string {
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// object returns the path at which an entry's content is stored. Trees are unpacked as hard links to these files, and
// hard links share permission bits, so executable content is stored separately, with the suffix "x".
func (t *Trees) object(e Entry) string {
	name := e.Blob[2:]
	if e.Exec {
		name += "x"
	}
	return t.dir + "/objects/" + e.Blob[:2] + "/" + name
}

func (e Entry) mode() fs.FileMode {
	if e.Exec {
		return 0o755
	}
	return 0o644
}

// put writes a file atomically, unless it already exists.
func put(file string, data []byte, mode fs.FileMode) error {
	// Comparing sizes detects a file that a power cut left empty.
	whole := func() bool {
		info, err := os.Stat(file)
		return err == nil && info.Size() == int64(len(data))
	}
	if whole() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if err := temp.Chmod(mode); err != nil {
		return err
	}
	// A file that another process has just written may be locked, so it is not replaced.
	if os.Link(temp.Name(), file) == nil || whole() {
		return nil
	}
	return os.Rename(temp.Name(), file)
}
