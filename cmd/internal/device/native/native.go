// Package native calls the vendors' runtimes without cgo, and says what a host of one must do.
package native

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A Library is a runtime's shared library.
type Library struct {
	// Names has those to try on each system, by GOOS.
	Names map[string][]string
	// Prefix starts each of its symbols.
	Prefix string
	// Origin is what a user installs to get it.
	Origin string
}

// Bind opens the library for the life of the process, and fills in a struct of functions. A field's symbol is the prefix,
// its name, and then its tag `suffix`. With the tag `optional`, it stays nil if the library lacks it.
func (l Library) Bind(functions any) error {
	handle, err := l.open()
	if err != nil {
		return err
	}
	for field, value := range reflect.ValueOf(functions).Elem().Fields() {
		name := l.Symbol(field)
		if address, err := lookUp(handle, name); err == nil {
			purego.RegisterFunc(value.Addr().Interface(), address)
		} else if field.Tag.Get("optional") == "" {
			return fmt.Errorf("the library is too old to have %s; update %s", name, l.Origin)
		}
	}
	return nil
}

// BindAddress makes a Go function, which the first argument points to, call the one at an address.
func BindAddress(function any, address uintptr) { purego.RegisterFunc(function, address) }

// Callback returns an address at which C can call a Go function, for the life of the process.
func Callback(function any) uintptr { return purego.NewCallback(function) }

// Symbol names the function that [Library.Bind] puts in a field.
func (l Library) Symbol(field reflect.StructField) string {
	return l.Prefix + field.Name + field.Tag.Get("suffix")
}

func (l Library) open() (uintptr, error) {
	var reason error
	for _, name := range l.Names[runtime.GOOS] {
		handle, err := openLibrary(name)
		if err == nil {
			return handle, nil
		}
		// One that is there and cannot be loaded has more to tell than those that are not.
		if !isAbsent(name, err) {
			reason = cmp.Or(reason, err)
		}
	}
	switch names := l.Names[runtime.GOOS]; {
	case reason != nil:
		return 0, fmt.Errorf("its library cannot be loaded: %w", reason)
	case names == nil:
		return 0, fmt.Errorf("there is none for %s", runtime.GOOS)
	default:
		return 0, fmt.Errorf("%s is not installed; it comes with %s", names[0], l.Origin)
	}
}

// Flush writes out what C's standard streams hold, such as the output of a kernel's printf.
func Flush() error {
	address, err := cFunction("fflush")
	if err != nil {
		return err
	}
	const allStreams = 0
	purego.SyscallN(address, allStreams)
	return nil
}

// Text is the C string that a buffer holds.
func Text(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(bytes.TrimSpace(text))
}

// TextAt is the C string at an address.
func TextAt(start *byte) string {
	length := 0
	for start != nil && *(*byte)(unsafe.Add(unsafe.Pointer(start), length)) != 0 {
		length++
	}
	return string(unsafe.Slice(start, length))
}
