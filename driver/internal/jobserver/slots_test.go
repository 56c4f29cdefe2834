//go:build unix

package jobserver

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestSlotsKeepToMakesLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	fifo, err := os.OpenFile(path, os.O_RDWR, 0)
	if err == nil {
		_, err = fifo.WriteString("+")
	}
	if err != nil {
		t.Fatal(err)
	}
	defer fifo.Close()
	flags := "-j2 --jobserver-auth=fifo:" + path
	slots := NewSlots(flags, 8)
	defer slots.Close()

	ctx, cancel := context.WithCancel(t.Context())
	depth := 0
	var nest func() error
	nest = func() error {
		if depth++; depth == 2 {
			time.AfterFunc(3*pollInterval, cancel)
		}
		return slots.Do(ctx, nest)
	}
	if err := slots.Do(ctx, nest); err == nil || depth != 2 {
		t.Errorf("got %d slots and %v; want the process's own, and one for the token", depth, err)
	}
	other := NewSlots(flags, 8)
	defer other.Close()
	if own, second, third := other.claim(), other.claim(), other.claim(); !own || !second || third {
		t.Error("make has not got its one token back")
	}
}
