package inspect

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// An Origin says what an object was compiled for, and by what.
type Origin struct {
	// Triple is zero if the object names none, and so suits any.
	Triple triples.Triple
	// Processors are the target IDs that its parts were compiled for. With none, it suits the whole triple.
	Processors []string
	// LLVM is the release that wrote bitcode.
	LLVM int
	// Linked reports machine code that is ready to be loaded, and that no link takes.
	Linked bool
}

// ErrHost is the error for a library or an object of the host's.
var ErrHost = errors.New("it is for the host, not for a GPU")

// tiesName is the named metadata in which tricc notes each source that depends on its processor.
// A node holds the target ID, the source's name and the cause.
const tiesName = "tricc.processor"

// OriginOf reads no more of bitcode, SPIR-V or an ELF file than it must, and so may miss damage.
// It fails with [ErrHost], or with [ErrFormat] for anything else.
func OriginOf(data []byte) (Origin, error) {
	switch {
	case IsForHost(data):
		return Origin{}, ErrHost
	case bitcode.Is(data):
		return bitcodeOrigin(data)
	case spirv.Is(data):
		if addressing, ok := addressingOf(data); ok {
			return Origin{Triple: spirvTriple(addressing)}, nil
		}
	case !bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		return Origin{}, ErrFormat
	}
	p, err := Read(data)
	if err != nil {
		return Origin{}, err
	}
	return Origin{Triple: p.Triple, Processors: strings.Fields(p.Processor), Linked: p.Format != target.SPIRVFile && !p.Relocatable}, nil
}

// HostSignatureSize is as much of a file as [IsForHost] looks at.
const HostSignatureSize = 20

// IsForHost reports the start of what only a host's linker takes.
func IsForHost(data []byte) bool {
	const machineOffset = 18
	if bytes.HasPrefix(data, []byte(elf.ELFMAG)) && len(data) >= HostSignatureSize {
		machine := elf.Machine(u16(data, machineOffset))
		return machine != elf.EM_AMDGPU && machine != elf.EM_CUDA
	}
	return slices.ContainsFunc([]string{
		"\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", // Mach-O, and several in one
		"\x64\x86", "\x4c\x01", "\x64\xaa", "\x00\x00\xff\xff", // COFF for x86-64, x86 and ARM64, and its imports
		"/*", "INPUT", "GROUP", "OUTPUT_FORMAT", // a linker's script, as glibc's libm.so is
	}, func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) })
}

func bitcodeOrigin(data []byte) (Origin, error) {
	t, err := bitcode.ReadTarget(data, tiesName)
	if err != nil {
		return Origin{}, err
	}
	o := Origin{LLVM: t.Producer.Major}
	if resolved, err := triples.Resolve(t.Triple); err == nil {
		o.Triple = resolved.Triple
	} else if o.Triple.UnmarshalText([]byte(t.Triple)) != nil {
		return Origin{}, ErrHost
	}
	for _, p := range t.Processors {
		o.Processors = append(o.Processors, targetID(p.Name, p.Features))
	}
	for _, tie := range t.Notes {
		o.Processors = append(o.Processors, tie[:min(1, len(tie))]...)
	}
	o.Processors = slices.Compact(slices.Sorted(slices.Values(o.Processors)))
	return o, nil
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
