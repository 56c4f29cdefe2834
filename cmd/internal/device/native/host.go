package native

import (
	"errors"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A Host drives one runtime. Such a runtime may crash, hang or print on standard output, and may keep
// its state by thread, so a host is used by one thread of a child process: see package worker.
type Host interface {
	// Devices are in the runtime's own order.
	Devices() []runner.Device
	// Load takes an index among them. What it makes of the device lasts as long as the process.
	Load(device int, program runner.Program) (Module, error)
}

// A Module is a program on a device.
type Module interface {
	// Prepare finds the kernel and makes room for its arguments. It leaves in the scope whatever it has made, even if it fails.
	Prepare(launch runner.Launch, scope *Scope) (Call, error)
	Close() error
}

// A Call is a launch that can be run several times.
type Call interface {
	// Write gives buffers and images their first contents.
	Write() error
	// Run waits for the kernel's end, and returns its time by the device's clock.
	Run() (time.Duration, error)
	// Read returns [runner.Result.Memory].
	Read() ([][]byte, error)
}

// A Scope holds what must be released together.
type Scope struct{ releases []func() error }

// Defer has Close call a function.
func (s *Scope) Defer(release func() error) { s.releases = append(s.releases, release) }

// Close releases the newest first.
func (s *Scope) Close() (err error) {
	for _, release := range slices.Backward(s.releases) {
		err = errors.Join(err, release())
	}
	s.releases = nil
	return err
}

// MemoryFor returns room for [Call.Read] to fill.
func MemoryFor(args []runner.Arg) [][]byte {
	memory := make([][]byte, len(args))
	for i, arg := range args {
		if n := len(runner.Contents(arg)); n > 0 {
			memory[i] = make([]byte, n)
		}
	}
	return memory
}

// Addresses returns those of some values, which stay where they are until the scope is closed.
func (s *Scope) Addresses(values [][]byte) []unsafe.Pointer {
	pinner := new(runtime.Pinner)
	s.Defer(func() error { pinner.Unpin(); return nil })
	var addresses []unsafe.Pointer
	for _, value := range values {
		// Even an empty struct must have an address.
		start := &append(slices.Clip(value), 0)[0]
		pinner.Pin(start)
		addresses = append(addresses, unsafe.Pointer(start))
	}
	return addresses
}
