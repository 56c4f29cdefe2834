//go:build unix

package cli

import (
	"os/exec"
	"syscall"
)

// become replaces this process, so that signals and the exit status need no relay.
func become(cmd *exec.Cmd) error { return syscall.Exec(cmd.Path, cmd.Args, cmd.Environ()) }
