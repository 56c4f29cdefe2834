package inspect

import (
	"cmp"
	"debug/elf"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// NVIDIA does not publish this format. These numbers are those that cuobjdump shows beside their
// names, for the cubins of CUDA 12 and 13.
const (
	entryFlag, sharedFlag = 0x10, 0x40 // in a symbol's "other" field

	// The attributes in .nv.info.KERNEL.
	attrMaxThreads, attrRequiredThreads = 0x05, 0x10
	attrArgumentBlockSize               = 0x19
	attrArgument, attrLargeArgument     = 0x17, 0x45
	// Those in .nv.info, which start with the index of a symbol.
	attrStackSize, attrRegisters = 0x12, 0x2f
	// The one in .nv.compat that marks a processor such as sm_90a.
	attrAccelerated = 0x09

	// From sm_90 on, a linked kernel's shared memory starts with this much for the system.
	reservedShared       = 1024
	reservedSharedSymbol = ".nv.reservedSmem.offset0"
)

type cubinReader struct {
	elfFile
	program  *Program
	sections map[string]*elf.Section
}

func readCubin(f elfFile, p *Program) error {
	r := cubinReader{f, p, make(map[string]*elf.Section, len(f.Sections))}
	for _, s := range f.Sections {
		r.sections[s.Name] = s
	}
	if err := r.readTarget(); err != nil {
		return err
	}
	symbols, err := f.Symbols()
	if err != nil {
		return err
	}
	var reserved size
	if slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == reservedSharedSymbol }) {
		reserved = reservedShared
	}
	kernels := map[uint32]int{} // by the index of the symbol
	for i, s := range symbols {
		switch {
		case strings.HasPrefix(s.Name, ".nv."): // ptxas's own
		case s.Section == elf.SHN_UNDEF:
			sizedAtLaunch := s.Other&sharedFlag != 0 && s.Size == 0
			if elf.ST_BIND(s.Info) == elf.STB_GLOBAL && !sizedAtLaunch && !suppliedByCUDA(s.Name) {
				p.Undefined = append(p.Undefined, s.Name)
			}
		case elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Other&entryFlag != 0:
			k, err := r.kernel(s, reserved)
			if err != nil {
				return err
			}
			kernels[uint32(i+1)], p.Kernels = len(p.Kernels), append(p.Kernels, k) // debug/elf leaves out symbol 0
		default:
			p.addELFSymbol(s)
		}
	}
	return r.attributes(".nv.info", func(code byte, value []byte) {
		if len(value) != 8 {
			return
		}
		i, isKernel := kernels[u32(value, 0)]
		switch n := u32(value, 4); {
		case !isKernel:
		case code == attrRegisters:
			p.Kernels[i].Registers.Vector = new(int(n))
		case code == attrStackSize && n == math.MaxUint32:
			p.Kernels[i].DynamicStack = true
		case code == attrStackSize:
			p.Kernels[i].PrivateMemory = new(int64(n))
		}
	})
}

func (r cubinReader) readTarget() error {
	p := r.program
	flagsOffset := 48
	p.PointerBits = 64
	if r.Class == elf.ELFCLASS32 {
		p.PointerBits, flagsOffset = 32, 36
	}
	p.Triple = nvidiaTriple(p.PointerBits)
	var number uint8
	var accelerated bool
	switch flags := u32(r.data, flagsOffset); r.ABIVersion {
	case 7:
		number, accelerated = uint8(flags), flags&0x800 != 0
	case 8:
		number, accelerated = uint8(flags>>8), flags&0x8 != 0
	default:
		return nil
	}
	err := r.attributes(".nv.compat", func(code byte, value []byte) {
		accelerated = accelerated || code == attrAccelerated && len(value) > 0 && value[0] != 0
	})
	p.Processor = "sm_" + strconv.Itoa(int(number))
	if accelerated {
		p.Processor += "a"
	}
	return err
}

// attributes visits the records of a section, if there is one. Each has a form, a code, and two
// bytes that are the value, or in the last form its length.
func (r cubinReader) attributes(section string, visit func(code byte, value []byte)) error {
	const headerSize, sizedForm = 4, 4
	for data := r.contents(r.sections[section]); len(data) > 0; {
		start, end := 2, headerSize
		if len(data) >= headerSize && data[0] == sizedForm {
			start, end = headerSize, headerSize+u16(data, 2)
		}
		if end > len(data) {
			return fmt.Errorf("section %q ends inside an attribute", section)
		}
		visit(data[1], data[start:end])
		data = data[end:]
	}
	return nil
}

func (r cubinReader) kernel(s elf.Symbol, reserved size) (Kernel, error) {
	k := Kernel{Function: Function{Name: s.Name, CodeSize: sizeOf(s.Size).orZero()}}
	// Until a link, the variables that kernels have in common belong to none of them.
	if !r.program.Relocatable {
		k.LocalMemory = new(int64(0))
		if shared := r.sections[".nv.shared."+s.Name]; shared != nil {
			k.LocalMemory = max(sizeOf(shared.Size)-reserved, unknown).optional()
		}
	}
	info := ".nv.info." + s.Name
	if r.sections[info] == nil {
		return k, nil
	}
	k.ArgumentBlockSize = new(int64(0))
	arguments := map[int]Argument{}
	err := r.attributes(info, func(code byte, value []byte) {
		dimensions := func() [3]int { return [3]int{int(u32(value, 0)), int(u32(value, 4)), int(u32(value, 8))} }
		switch {
		case code == attrArgumentBlockSize && len(value) == 2:
			k.ArgumentBlockSize = new(int64(u16(value, 0)))
		case len(value) != 12:
		case code == attrRequiredThreads:
			k.RequiredWorkGroupSize = dimensions()
		case code == attrMaxThreads:
			k.MaxWorkGroupSize = workItems(dimensions())
		case code == attrArgument:
			arguments[u16(value, 4)] = r.argument(u16(value, 6), u16(value, 10)>>2, value[8], value[9]&0xf)
		case code == attrLargeArgument:
			arguments[u16(value, 4)] = r.argument(u16(value, 6), u16(value, 8), value[10], value[11]&0xf)
		}
	})
	k.Arguments = make([]Argument, len(arguments))
	for i := range k.Arguments {
		var found bool
		if k.Arguments[i], found = arguments[i]; !found {
			return k, cmp.Or(err, fmt.Errorf("section %q lacks argument %d", info, i))
		}
	}
	return k, err
}

func (r cubinReader) argument(offset, length int, logPointeeAlign, space byte) Argument {
	spaces := [...]string{"", ".local", ".shared", ".const", ".global", ptxGeneric, ".texref", ".surfref", ".samplerref"}
	var a Argument
	switch {
	case int(space) >= len(spaces):
	case space > 0:
		a = ptxPointer(spaces[space])
	case 8*length != r.program.PointerBits: // else it may be a pointer that was not marked
		a.Kind = Value
	}
	// A handle that is not passed as a pointer has no place in the block.
	if offset == math.MaxUint16 {
		return a
	}
	a.Offset, a.Size = new(int64(offset)), new(int64(length))
	if a.Kind != Value && a.Kind != "" {
		a.Align = int64(length)
	}
	// Zero stands for no alignment too.
	if a.Kind == Pointer && logPointeeAlign > 0 {
		a.PointeeAlign = sizeOf(1 << logPointeeAlign).orZero()
	}
	return a
}
