package native

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"runtime"

	"github.com/ebitengine/purego"
)

// Sprintf formats as the C library does. An argument is a string, or the bits of a number.
func Sprintf(format string, args ...any) (string, error) {
	address, err := cFunction("vsnprintf")
	if err != nil || runtime.GOARCH != "amd64" {
		return "", cmp.Or(err, errors.ErrUnsupported)
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	addressOf := func(data []byte) uintptr {
		pins.Pin(&data[0])
		return reflect.ValueOf(data).Pointer()
	}
	var stack []byte
	for _, arg := range args {
		bits, _ := arg.(uint64)
		if text, ok := arg.(string); ok {
			bits = uint64(addressOf([]byte(text + "\x00")))
		}
		stack = binary.LittleEndian.AppendUint64(stack, bits)
	}
	// purego cannot pass a double to a variadic function. This is a va_list whose registers are used up.
	const integerRegisters, allRegisters = 48, 176
	list, _ := binary.Append(nil, binary.LittleEndian, []uint64{integerRegisters | allRegisters<<32, uint64(addressOf(append(stack, make([]byte, 64)...))), 0})
	text := make([]byte, 1<<14)
	length, _, _ := purego.SyscallN(address, addressOf(text), uintptr(len(text)), addressOf([]byte(format+"\x00")), addressOf(list))
	if uint32(length) >= uint32(len(text)) {
		return "", fmt.Errorf("the C library cannot print %q", format)
	}
	return string(text[:uint32(length)]), nil
}
