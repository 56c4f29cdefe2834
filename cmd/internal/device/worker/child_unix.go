//go:build unix

package worker

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// bequeath passes a file to a process that is yet to start, under the name that it returns.
func bequeath(process *exec.Cmd, file *os.File) (string, error) {
	process.ExtraFiles = []*os.File{file}
	// An interrupt from the terminal is for the parent, which would else take the child's end for a crash.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return "3", nil
}

func inherited(name string) (*os.File, error) {
	descriptor, err := strconv.Atoi(name)
	if err != nil {
		return nil, err
	}
	// A program that the runtime starts must not hold the pipe open after a crash.
	syscall.CloseOnExec(descriptor)
	return os.NewFile(uintptr(descriptor), name), nil
}

// namelessFile is gone once every process has closed it.
func namelessFile() (*os.File, error) {
	f, err := os.CreateTemp("", "tricc-run")
	if err != nil {
		return nil, err
	}
	return f, os.Remove(f.Name())
}
