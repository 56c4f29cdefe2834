package inspect

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// ErrHost is wrapped by the error for code that is for a host.
var ErrHost = errors.New("not for a GPU")

// ReadTarget is [Read] for a search among objects and libraries. It reads no more of bitcode or SPIR-V
// than tells their target, and so may miss damage, or be content with the start of a file.
// For text other than PTX it fails with [ErrFormat] or [ErrHost].
func ReadTarget(data []byte) (*Program, error) {
	switch {
	case isForHost(data):
		return nil, ErrHost
	case bitcode.Is(data):
		return readBitcodeTarget(data)
	case spirv.Is(data):
		if addressing, ok := addressingOf(data); ok {
			return newSPIRVProgram(addressing), nil
		}
	case !bytes.HasPrefix(data, []byte(elf.ELFMAG)) && !IsPTX(data):
		return nil, ErrFormat
	}
	return Read(data)
}

// isForHost reports the start of what only a host's linker takes.
func isForHost(data []byte) bool {
	const machineOffset = 18
	if bytes.HasPrefix(data, []byte(elf.ELFMAG)) && len(data) >= machineOffset+2 {
		machine := elf.Machine(u16(data, machineOffset))
		return machine != elf.EM_AMDGPU && machine != elf.EM_CUDA
	}
	return slices.ContainsFunc([]string{
		"\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", // Mach-O, and several in one
		"\x64\x86", "\x4c\x01", "\x64\xaa", "\x00\x00\xff\xff", // COFF for x86-64, x86 and ARM64, and its imports
		"/*", "INPUT", "GROUP", "OUTPUT_FORMAT", // a linker's script, as glibc's libm.so is
	}, func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) })
}

// addressingOf finds the addressing model, which is among a module's first instructions.
func addressingOf(module []byte) (spec.AddressingModel, bool) {
	const headerSize = 20
	var order binary.ByteOrder = binary.LittleEndian
	if order.Uint32(module) != spec.Magic {
		order = binary.BigEndian
	}
	for at := headerSize; at+8 <= len(module); {
		word := order.Uint32(module[at:])
		if spec.Op(word&0xffff) == spec.OpMemoryModel {
			return spec.AddressingModel(order.Uint32(module[at+4:])), true
		}
		at += 4 * cmp.Or(int(word>>16), len(module))
	}
	return 0, false
}
