package native

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Drivers put their libraries in the system's folder. The usual search would also try the current one.
func openLibrary(name string) (uintptr, error) {
	handle, err := windows.LoadLibraryEx(name, 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	return uintptr(handle), err
}

func isAbsent(_ string, err error) bool { return errors.Is(err, windows.ERROR_MOD_NOT_FOUND) }

func lookUp(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

func cFunction(name string) (uintptr, error) {
	library, err := openLibrary("ucrtbase.dll")
	if err != nil {
		return 0, err
	}
	return lookUp(library, name)
}
