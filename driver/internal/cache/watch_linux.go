package cache

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sys/unix"
)

// runWatched returns all that a program says, and reports whether it has neither started nor become another.
//
// The kernel keeps both facts until the process is reaped, and shows them to any user: the page faults
// of its children, and the name of the last file that it executed. The first file is given a name
// that no other has.
func runWatched(cmd *exec.Cmd) (answer string, alone bool, err error) {
	const name = "3" // the descriptor of the first extra file
	program, err := os.Open(cmd.Path)
	if err != nil {
		return "", false, err
	}
	defer program.Close()
	var output strings.Builder
	cmd.Path, cmd.ExtraFiles, cmd.Stdout, cmd.Stderr = "/proc/self/fd/"+name, []*os.File{program}, &output, &output
	if err := cmd.Start(); err != nil {
		return "", false, err
	}
	for errors.Is(unix.Waitid(unix.P_PID, cmd.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
		continue
	}
	status, errStatus := os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid))
	err = errors.Join(cmd.Wait(), errStatus)
	const nameField, childFaultsField = 1, 10
	fields := strings.Fields(string(status))
	return output.String(), len(fields) > childFaultsField && fields[nameField] == "("+name+")" && fields[childFaultsField] == "0", err
}
