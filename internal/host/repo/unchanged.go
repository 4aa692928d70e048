package repo

import (
	"crypto/sha1"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// settled is the age from which a file's times can be trusted. A newer file may be written again within one tick of the
// disk's clock, which is two seconds on the coarsest.
const settled = 2 * time.Second

// stamp is a hash of a file's path, inode, size, mode and times, and of its content in the last commit.
type stamp [sha1.Size]byte

// stamps remembers the files of a checkout that were read and found equal to the last commit, so that the next
// snapshot need not read them.
type stamps struct {
	file        string
	known, kept map[stamp]bool
}

func (t *Trees) loadStamps(p Project) *stamps {
	s := &stamps{file: filepath.Join(t.stamps, p.ID())}
	data, _ := os.ReadFile(s.file) // without it, every file is read
	s.known, s.kept = make(map[stamp]bool, len(data)/sha1.Size), make(map[stamp]bool, len(data)/sha1.Size)
	for ; len(data) >= sha1.Size; data = data[sha1.Size:] {
		s.known[stamp(data)] = true
	}
	return s
}

// save ignores errors, since the stamps only save time.
func (s *stamps) save() {
	data, same := make([]byte, 0, len(s.kept)*sha1.Size), len(s.kept) == len(s.known)
	for kept := range s.kept {
		data, same = append(data, kept[:]...), same && s.known[kept]
	}
	if !same && os.MkdirAll(filepath.Dir(s.file), 0o700) == nil {
		_ = renameio.WriteFile(s.file, data, 0o600)
	}
}

// sighting is what a file's metadata tells.
type sighting struct {
	// Entry is the file as it is if it equals the last commit.
	Entry
	// stamp is zero unless it is a committed, regular file that has settled.
	stamp stamp
	// unchanged says that it does equal the last commit, and that its content is stored whole.
	unchanged bool
}

// sight looks at the metadata of the named files. head has the last commit's blobs.
func (t *Trees) sight(p Project, s *stamps, names []string, head map[string]string) []sighting {
	seen, before := make([]sighting, len(names)), time.Now().Add(-settled).UnixNano()
	for i, name := range names {
		seen[i].Path, seen[i].Blob = name, head[name]
	}
	var all sync.WaitGroup
	for part := range slices.Chunk(seen, 1+len(seen)/runtime.GOMAXPROCS(0)) {
		all.Go(func() {
			var text []byte
			for i := range part {
				f := &part[i]
				var file, object unix.Stat_t
				if f.Blob == "" || unix.Lstat(p.Root+"/"+f.Path, &file) != nil || file.Mode&unix.S_IFMT != unix.S_IFREG ||
					max(file.Ctim.Nano(), file.Mtim.Nano()) > before {
					continue
				}
				text, _ = binary.Append(append(append(text[:0], f.Path...), f.Blob...), binary.LittleEndian,
					[]int64{int64(file.Ino), file.Size, int64(file.Mode), file.Mtim.Nano(), file.Ctim.Nano()}) // integers always encode
				f.Exec, f.stamp = file.Mode&0o100 != 0, sha1.Sum(text)
				f.unchanged = s.known[f.stamp] && unix.Stat(t.object(f.Entry), &object) == nil && object.Size == file.Size
			}
		})
	}
	all.Wait()
	return seen
}
