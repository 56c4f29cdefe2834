package cli

import (
	"syscall"
	"time"
)

// relaxTimers lets the kernel be late with the runtime's monitor, which would otherwise wake some two hundred times in a
// small build, on a core that another compile could use. Nothing in a build needs an exact timer. With cgo it does nothing.
func relaxTimers() {
	_, _, _ = syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(2*time.Millisecond), 0)
}
