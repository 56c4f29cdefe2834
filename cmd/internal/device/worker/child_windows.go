package worker

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

func bequeath(process *exec.Cmd, file *os.File) (string, error) {
	handle := syscall.Handle(file.Fd())
	process.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{handle}, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return strconv.FormatUint(uint64(handle), 10), syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
}

func inherited(name string) (*os.File, error) {
	handle, err := strconv.ParseUint(name, 10, 64)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), name), syscall.SetHandleInformation(syscall.Handle(handle), syscall.HANDLE_FLAG_INHERIT, 0)
}

func namelessFile() (*os.File, error) {
	return os.OpenFile(filepath.Join(os.TempDir(), "tricc-run"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
