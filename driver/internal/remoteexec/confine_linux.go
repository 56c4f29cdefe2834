package remoteexec

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// landlockVersion is 0 where the kernel lacks Landlock, or has it turned off.
func landlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

func canConfine() bool { return landlockVersion() > 0 }

// confine calls work on a thread that can use only what is permitted, as can the programs that it starts.
func confine(r permissions, work func()) error {
	if !canConfine() {
		work()
		return nil
	}
	done := make(chan error)
	go func() {
		// The thread is never unlocked, and so ends with the goroutine.
		runtime.LockOSThread()
		err := restrictThread(r)
		if err == nil {
			work()
		}
		done <- err
	}()
	return <-done
}

func restrictThread(r permissions) error {
	const (
		readFile = unix.LANDLOCK_ACCESS_FS_READ_FILE
		read     = readFile | unix.LANDLOCK_ACCESS_FS_READ_DIR
		execute  = readFile | unix.LANDLOCK_ACCESS_FS_EXECUTE
		write    = read | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
			unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR
		// These are the rights that the first version knows, and those that apply to a single file.
		all    = unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1
		onFile = execute | unix.LANDLOCK_ACCESS_FS_WRITE_FILE
	)
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: all}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	for _, grant := range [...]struct {
		paths  []string
		access uint64
	}{{r.read, read}, {r.write, write}, {r.execute, execute}} {
		for _, path := range grant.paths {
			fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
			if err != nil { // not every system has each folder
				continue
			}
			rule := unix.LandlockPathBeneathAttr{Allowed_access: grant.access, Parent_fd: int32(fd)}
			var info unix.Stat_t
			if unix.Fstat(fd, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFDIR {
				rule.Allowed_access &= onFile
			}
			_, _, errno = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
			unix.Close(fd)
			if errno != 0 {
				return errno
			}
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
