//go:build !linux

package cache

import (
	"errors"
	"os/exec"
)

func runWatched(*exec.Cmd) (answer string, alone bool, err error) {
	return "", false, errors.New("only Linux shows whether one program runs another")
}
