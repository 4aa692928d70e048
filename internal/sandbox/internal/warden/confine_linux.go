package warden

import (
	"fmt"
	"os"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The versions of Landlock that brought what we use. Before the first, a job
// could empty any file of the user's.
const (
	abiTruncate = 3
	abiScopes   = 6
	abiUnix     = 9
)

// Program returns the path by which the running program starts itself.
func Program() (string, error) { return "/proc/self/exe", nil }

func adoptOrphans() error {
	return os.NewSyscallError("subreaper", unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
}

// confine restricts the calling thread alone, which the library's own Restrict cannot do.
func confine(rules *Rules) error {
	// Where keyrings are refused to us they are refused to the job too.
	_, _ = unix.KeyctlInt(unix.KEYCTL_JOIN_SESSION_KEYRING, 0, 0, 0, 0)
	// A limit of 1, unlike 0, also keeps a crash from the host's core-dump handler.
	_ = unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{Cur: 1, Max: 1})
	if rules == nil {
		return nil
	}
	abi, err := ll.LandlockGetABIVersion()
	if err != nil {
		return fmt.Errorf("this kernel has Landlock turned off: %w", err)
	}
	if abi < abiTruncate {
		return fmt.Errorf("this kernel has Landlock version %d, and %d (Linux 6.2) is needed", abi, abiTruncate)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("no_new_privs", err)
	}
	if err := restrictFiles(rules, abi); err != nil {
		return fmt.Errorf("landlock: %w", err)
	}
	if err := filterCalls(abi >= abiUnix); err != nil {
		return fmt.Errorf("seccomp: %w", err)
	}
	var none [2]unix.CapUserData
	return os.NewSyscallError("capset", unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]))
}

func restrictFiles(rules *Rules, abi int) error {
	const (
		read    = ll.AccessFSExecute | ll.AccessFSReadFile | ll.AccessFSReadDir
		devices = ll.AccessFSMakeChar | ll.AccessFSMakeBlock
	)
	handled := ll.RulesetAttr{HandledAccessFS: ll.AccessFSTruncate<<1 - 1}
	if abi >= abiScopes {
		handled.Scoped = ll.ScopeAbstractUnixSocket | ll.ScopeSignal
	}
	if abi >= abiUnix {
		handled.HandledAccessFS |= ll.AccessFSResolveUnix
	}
	ruleset, err := ll.LandlockCreateRuleset(&handled, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	for access, paths := range map[uint64][]string{read: rules.Read, handled.HandledAccessFS &^ devices: rules.Write} {
		for _, path := range paths {
			if err := allow(ruleset, path, access); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return ll.LandlockRestrictSelf(ruleset, 0)
}

func allow(ruleset int, path string, access uint64) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // what we cannot reach, the job cannot either
	}
	if !info.IsDir() {
		access &= ll.AccessFSExecute | ll.AccessFSReadFile | ll.AccessFSWriteFile | ll.AccessFSTruncate
	}
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return ll.LandlockAddPathBeneathRule(ruleset, &ll.PathBeneathAttr{AllowedAccess: access, ParentFd: fd}, 0)
}
