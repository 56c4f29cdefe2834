//go:build linux && (amd64 || arm64)

package resident

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
)

// A standing is all that a process passes to its children, but for what goes with each job: its folder, environment,
// files and cores. Clients share a server only if they agree in it.
type standing struct {
	// privileges say what it may do. A server and its client each hold the other to their own.
	privileges string
	inherited  string
	// files are from [openFiles]. Clients need not agree in them.
	files []int
}

var (
	// privilegeFields are in /proc/PID/status, and places are links beside that.
	privilegeFields = [...]string{"Uid", "Gid", "Groups", "CapPrm", "CapEff", "CapBnd", "NoNewPrivs", "Seccomp"}
	places          = [...]string{"root", "ns/user", "ns/mnt", "ns/pid"}

	inheritedFields = [...]string{"Umask", "SigIgn", "CapInh", "CapAmb", "THP_enabled", "Mems_allowed_list", "Speculation_Store_Bypass"}
	// The socket's own namespace is the network's.
	inheritedPlaces = [...]string{"ns/ipc", "ns/uts", "ns/cgroup", "ns/time"}
	inheritedFiles  = [...]string{"limits", "cgroup", "oom_score_adj", "personality"}

	// What confines or watches a client must do so to its tools.
	oversight = [...]struct{ field, meaning string }{
		{"NoNewPrivs", "confined by no_new_privs"}, {"Seccomp", "confined by seccomp"}, {"TracerPid", "being traced"},
	}
)

func ownStanding() (standing, error) {
	privileges, status, err := privilegesOf("self")
	if err == nil {
		err = checkStatus(status)
	}
	if err != nil {
		return standing{}, err
	}
	var inherited strings.Builder
	for _, name := range inheritedFields {
		fmt.Fprintln(&inherited, field(status, name))
	}
	// What an older kernel lacks is the same for all.
	for _, name := range inheritedPlaces {
		target, _ := os.Readlink("/proc/self/" + name)
		fmt.Fprintln(&inherited, target)
	}
	for _, name := range inheritedFiles {
		text, _ := readSmall("/proc/self/" + name)
		fmt.Fprintln(&inherited, text)
	}
	scheduling, err := unix.SchedGetAttr(0, 0)
	if err != nil {
		return standing{}, os.NewSyscallError("sched_getattr", err)
	}
	const whoIsProcess = 1
	diskPriority, _, _ := unix.RawSyscall(unix.SYS_IOPRIO_GET, whoIsProcess, 0, 0)
	fmt.Fprintln(&inherited, scheduling.Policy, scheduling.Nice, scheduling.Priority, diskPriority, stamp.Of("/").Identity)
	files, err := openFiles()
	return standing{privileges, inherited.String(), files}, err
}

// checkStatus says why this process may have no server.
func checkStatus(status string) error {
	// Each side looks the other up there by its id.
	if field(status, "NSpid") != strconv.Itoa(os.Getpid()) {
		return errors.New("/proc is that of another PID namespace")
	}
	for _, o := range oversight {
		if field(status, o.field) != "0" {
			return fmt.Errorf("this process is %s", o.meaning)
		}
	}
	return nil
}

// privilegesOf also returns the process's status.
func privilegesOf(process string) (privileges, status string, err error) {
	folder := "/proc/" + process + "/"
	if status, err = readSmall(folder + "status"); err != nil {
		return "", "", err
	}
	for _, name := range privilegeFields {
		privileges += field(status, name) + "\n"
	}
	for _, name := range places {
		target, err := os.Readlink(folder + name)
		if err != nil {
			return "", "", err
		}
		privileges += target + "\n"
	}
	label, _ := readSmall(folder + "attr/current") // of SELinux or AppArmor, if the system has one
	return privileges + label, status, nil
}

func field(status, name string) string {
	_, rest, _ := strings.Cut(status, "\n"+name+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// readSmall takes three system calls for a file of /proc, which gives all of a short one at once.
func readSmall(path string) (string, error) {
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", &os.PathError{Op: "open", Path: path, Err: err}
	}
	defer unix.Close(file)
	var text [8192]byte
	n, err := unix.Read(file, text[:])
	return string(text[:max(n, 0)]), err
}

// openFiles returns those above the standard three that a child would inherit, in order. A source may name one, as /dev/fd/63.
func openFiles() (files []int, err error) {
	folder, err := store.Open("/proc/self/fd")
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	for _, name := range names {
		file, _ := strconv.Atoi(name)
		if flags, err := unix.FcntlInt(uintptr(file), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 && file > unix.Stderr {
			files = append(files, file)
		}
	}
	return files, err
}
