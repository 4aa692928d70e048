// Package child is the first process of a sandbox: it builds the job's file
// system, starts the job without privileges, and ends when the job does.
//
// The program starts itself again under Name, and this package's init takes
// over. Go initialises the earliest import path whose imports are ready, so
// that happens before any costly package is initialised, provided that this one
// imports nothing beyond os and what os imports.
package child

import "os"

// Name is the argv[0] that marks a process as the child.
const Name = "school-sandbox"

// Paths as the job sees them. They never vary, because build caches are keyed by path.
const (
	Tree  = "/school/work"
	Home  = "/school/home"
	Cache = "/school/cache"
)

// Paths under the child's root that the parent uses after Ready and before the job starts.
const (
	// Staged becomes the job's root.
	Staged = "/staged"
	// CacheChanges receives what the job writes to Cache.
	CacheChanges = "/changes" + Cache
)

// ScratchSize limits all that a job writes. Its writes are held in memory, so nothing is left on disk.
const ScratchSize = "size=4g"

// Hostname is what the job's machine is called.
const Hostname = "school"

// The parent and the child talk over a socket at descriptor 3. The child sends Ready once everything is mounted. The
// parent adds its files and sends Ready back, and the job starts. Any other message from the child is an error's text.
// The child exits when the parent's end closes. A parent-death signal would not do, as it fires when the starting
// thread ends.
const (
	Ready     = 0
	controlFD = 3
)

// Plan tells the child what to mount and run. Its host paths have their symlinks resolved.
type Plan struct {
	Shared      []string // host paths, shown read-only at the same place
	TreeLayers  []string // host folders under Tree, topmost first
	CacheLayers []string // host folders under Cache, topmost first
	ReadOnly    []string // paths in Tree, relative to it, that are read-only; only with Disk
	Dir         string   // the working folder, relative to Tree
	Path        []string // where to look for the program
	Env         []string
	Argv        []string
	// Nested lets the job make namespaces for jobs of its own, and leaves /proc
	// writable for that. It is for the warm interpreter, never for a job's code.
	Nested bool
	// Online leaves the job on the host's network. It is for agents, and excludes Nested.
	Online bool
	// AsRoot gives the job the user id 0. It still has no capabilities. Bubblewrap ignores this, since older versions do not drop them all.
	AsRoot bool
	// Disk, if set, is a host folder that holds the job's Home, Tree and Cache, which then outlive it.
	Disk   string
	Stdin  *os.File // attached by the parent; nil gives an empty input
	Stdout *os.File // attached by the parent; if nil, the parent collects the output
}

func (p *Plan) lists() []*[]string {
	return []*[]string{&p.Shared, &p.TreeLayers, &p.CacheLayers, &p.Path, &p.Env, &p.Argv, &p.ReadOnly}
}

// Args is the child's command line: after Dir and Disk, each value follows a letter that names its list.
func (p *Plan) Args() []string {
	args := []string{Name, p.Dir, p.Disk}
	for i, list := range p.lists() {
		for _, value := range *list {
			args = append(args, string(rune('a'+i)), value)
		}
	}
	switch { // the only argument that is not part of a pair
	case p.Nested:
		args = append(args, "nested")
	case p.Online:
		args = append(args, "online")
	}
	return args
}
