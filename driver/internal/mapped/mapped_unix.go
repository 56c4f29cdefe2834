//go:build unix

package mapped

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"syscall"
)

// Lend passes an open file's contents to a function, and reads only the pages that it touches. It must keep no part of them.
func Lend(file *os.File, size int64, use func(data []byte) error) (err error) {
	data, err := syscall.Mmap(int(file.Fd()), 0, int(size), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		// It is empty, or its file system maps nothing.
		if data, err = io.ReadAll(file); err != nil {
			return err
		}
		return use(data)
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		_ = syscall.Munmap(data)
		switch failure := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("%s was cut short while it was being read", file.Name())
		default:
			panic(failure)
		}
	}()
	return use(data)
}
