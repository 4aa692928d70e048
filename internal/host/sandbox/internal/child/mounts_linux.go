package child

import (
	"os"
	"syscall"
	"unsafe"
)

const (
	host = "/host"

	sysMountSetattr = 442
	atRecursive     = 0x8000
	attrReadOnly    = 0x1
	attrNoSetuid    = 0x2
)

// steps runs system calls until one fails, and keeps that error.
type steps struct{ err error }

func (s *steps) do(op, path string, call func() error) {
	if s.err != nil {
		return
	}
	if err := call(); err != nil {
		s.err = &os.PathError{Op: op, Path: path, Err: err}
	}
}

// stage moves the host's files aside and assembles the job's root under Staged.
func stage(plan *Plan) error {
	var s steps
	s.mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, "")
	// After pivot_root the host's /tmp is visible again, so this mount does not hide layers stored there.
	s.mount("tmpfs", "/tmp", "tmpfs", syscall.MS_NOSUID|syscall.MS_NODEV, ScratchSize)
	s.mkdir("/tmp" + host)
	s.do("pivot to", "/tmp", func() error { return syscall.PivotRoot("/tmp", "/tmp"+host) })
	s.mkdir(Staged)
	s.mount(Staged, Staged, "", syscall.MS_BIND, "")

	for _, folder := range []string{"/tmp", "/var/tmp", "/dev/shm", Home} {
		s.writable(folder, nil)
	}
	s.writable(Tree, plan.TreeLayers)
	s.writable(Cache, plan.CacheLayers)
	if plan.Disk != "" {
		for _, place := range []string{Home, Tree, Cache} {
			s.mount(host+plan.Disk+place, Staged+place, "", syscall.MS_BIND, "")
		}
	}
	for _, name := range plan.ReadOnly {
		path := Staged + Tree + "/" + name
		s.mount(path, path, "", syscall.MS_BIND, "")
		s.readOnly(path, 0)
	}
	for _, path := range plan.Shared {
		s.share(path)
	}

	s.mkdir(Staged + "/proc")
	s.mount("proc", Staged+"/proc", "proc", syscall.MS_NOSUID|syscall.MS_NODEV|syscall.MS_NOEXEC, "")
	if !plan.Nested {
		// Forbid new user namespaces, in which the job would regain capabilities.
		limit := Staged + "/proc/sys/user/max_user_namespaces"
		s.do("set", limit, func() error { return os.WriteFile(limit, []byte("0"), 0) })
		// If root starts the job, the job could otherwise change the kernel's settings under /proc.
		s.readOnly(Staged+"/proc", 0)
	}
	if !plan.Online { // an agent's login may be encrypted with the machine's name
		s.do("set hostname", Hostname, func() error { return syscall.Sethostname([]byte(Hostname)) })
	}
	return s.err
}

// enter makes Staged the read-only root, and unmounts the host's files.
func enter() error {
	var s steps
	s.readOnly(Staged, 0)
	s.do("enter", Staged, func() error { return syscall.Chdir(Staged) })
	s.do("pivot to", Staged, func() error { return syscall.PivotRoot(".", ".") })
	s.do("detach", host, func() error { return syscall.Unmount(".", syscall.MNT_DETACH) })
	s.do("enter", Tree, func() error { return syscall.Chdir(Tree) })
	return s.err
}

// writable mounts a throw-away folder, over the given host folders if there are any.
func (s *steps) writable(place string, layers []string) {
	changes, work := "/changes"+place, "/overlay"+place
	s.mkdir(changes)
	s.mkdir(Staged + place)
	if len(layers) == 0 {
		s.mount(changes, Staged+place, "", syscall.MS_BIND, "")
		return
	}
	s.mkdir(work + "/work")
	options := "userxattr,upperdir=" + changes + ",workdir=" + work + "/work,lowerdir="
	for i, layer := range layers {
		// Refer to layers by symlink, since commas and colons in host paths would break the mount options.
		link := work + "/" + string(rune('a'+i))
		s.do("link", layer, func() error { return os.Symlink(host+layer, link) })
		options += link + ":"
	}
	s.mount("overlay", Staged+place, "overlay", syscall.MS_NOSUID|syscall.MS_NODEV, options[:len(options)-1])
}

func (s *steps) share(path string) {
	s.do("make room for", path, func() error { return mountPoint(host+path, Staged+path) })
	s.mount(host+path, Staged+path, "", syscall.MS_BIND|syscall.MS_REC, "")
	s.readOnly(Staged+path, atRecursive)
}

// mountPoint creates an empty file at target if source is a file, and a folder otherwise.
func mountPoint(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.MkdirAll(target, 0o755)
	}
	slash := len(target) - 1
	for target[slash] != '/' {
		slash--
	}
	if err := os.MkdirAll(target[:slash], 0o755); err != nil {
		return err
	}
	return syscall.Mknod(target, syscall.S_IFREG|0o644, 0)
}

func (s *steps) mkdir(path string) {
	s.do("make", path, func() error { return os.MkdirAll(path, 0o755) })
}

func (s *steps) mount(source, target, kind string, flags uintptr, options string) {
	s.do("mount "+kind, target, func() error { return syscall.Mount(source, target, kind, flags, options) })
}

// readOnly uses mount_setattr, since a remount would miss the mounts below path.
func (s *steps) readOnly(path string, flags uintptr) {
	s.do("make read-only", path, func() error {
		name, err := syscall.BytePtrFromString(path)
		if err != nil {
			return err
		}
		attr := [4]uint64{attrReadOnly | attrNoSetuid}
		// The call fails with EBUSY while a file is open for writing, as it briefly may be in a process our parent just forked.
		errno := syscall.EBUSY
		for tries := 0; errno == syscall.EBUSY && tries < 1000; tries++ {
			if tries > 0 {
				_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 5e6}, nil)
			}
			_, _, errno = syscall.Syscall6(sysMountSetattr, 0, uintptr(unsafe.Pointer(name)), flags,
				uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
		}
		return failure("mount_setattr", errno)
	})
}
