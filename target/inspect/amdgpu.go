package inspect

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/elfnote"
	"github.com/tricc/tricc/triples"
)

// The facts here are from https://llvm.org/docs/AMDGPUUsage.html.
const (
	abiHSA, abiPAL, abiMesa elf.OSABI = 64, 65, 66
	flagsOffset                       = 48

	// headerKernel is the type of a kernel's symbol in Mesa's ABI and in code object version 2.
	// Elsewhere a kernel is a plain function with a descriptor.
	headerKernel     elf.SymType = 10
	descriptorSuffix             = ".kd"
)

func readCodeObject(f elfFile, p *Program) error {
	if f.Class == elf.ELFCLASS64 {
		p.PointerBits = 64
	}
	switch f.OSABI {
	case abiHSA:
		p.Triple, p.CodeObjectVersion = triples.Triple{Arch: triples.AMDGCN, Vendor: triples.AMD, OS: triples.AMDHSA}, int(f.ABIVersion)+2
	case abiPAL:
		p.Triple = triples.Triple{Arch: triples.AMDGCN, Vendor: triples.AMD, OS: triples.AMDPAL}
	case abiMesa:
		p.Triple = triples.Triple{Arch: triples.AMDGCN, Vendor: triples.Mesa, OS: triples.Mesa3D}
	}
	// An object from assembly may have no note. The bits for features mean something else in other versions.
	if f.Class == elf.ELFCLASS64 {
		flags := u32(f.data, flagsOffset)
		if p.CodeObjectVersion < 4 {
			flags &= 0xff
		}
		p.Processor = target.FromELFFlags(flags)
	}
	var notes amdMetadata
	for _, s := range f.Sections {
		if s.Type == elf.SHT_NOTE {
			if err := notes.readNotes(f.contents(s)); err != nil {
				return fmt.Errorf("section %q: %w", s.Name, err)
			}
		}
	}
	// The environment, though empty, has its place: amdgcn-amd-amdhsa--gfx9-generic:xnack+.
	if parts := strings.SplitN(notes.target, "-", 5); len(parts) == 5 {
		triple, err := triples.Parse(strings.TrimSuffix(strings.Join(parts[:4], "-"), "-"))
		if err != nil {
			return err
		}
		p.Triple, p.Processor = triple, parts[4]
	}
	if err := readAMDSymbols(f, p, notes.kernels); err != nil {
		return err
	}
	if notes.hasOpenCLFormats {
		p.Runtime = target.OpenCLRuntime
	} else if notes.hasHIPFormats || p.callsHost() {
		p.Runtime = target.HIPRuntime
	}
	return nil
}

// callsHost reports code that uses the hostcall buffer, which ROCclr supplies only under HIP.
//
// That hidden argument alone does not tell: LLVM lists every one that it has not proved unused,
// and so all of them at -O0. The library's functions are then not inlined, and tell instead.
func (p *Program) callsHost() bool {
	return slices.ContainsFunc(p.Kernels, func(k Kernel) bool {
		has := func(name string) bool {
			return slices.ContainsFunc(k.HiddenArguments, func(a Argument) bool { return a.Name == name })
		}
		return has("hostcall_buffer") && !has("multigrid_sync_arg")
	}) || slices.ContainsFunc(p.Functions, func(f Function) bool {
		return strings.HasPrefix(f.Name, "__ockl_hostcall_") || strings.HasPrefix(f.Name, "__ockl_printf_")
	})
}

func readAMDSymbols(f elfFile, p *Program, described []Kernel) error {
	// A loader sees only the dynamic symbols. The others, unless stripped, name all functions.
	all, err := f.Symbols()
	visible := all
	if f.Type == elf.ET_DYN {
		visible, err = f.DynamicSymbols()
		if all == nil {
			all = visible
		}
	}
	if err != nil {
		return err
	}
	codeSizes := map[string]int64{}
	for _, s := range all {
		if s.Section != elf.SHN_UNDEF && !strings.HasSuffix(s.Name, descriptorSuffix) {
			codeSizes[s.Name] = sizeOf(s.Size).orZero()
			p.addELFSymbol(s)
		}
	}
	var others []Kernel
	unlisted := map[string]bool{}
	for _, s := range visible {
		name, isDescriptor := strings.CutSuffix(s.Name, descriptorSuffix)
		k := Kernel{Function: Function{Name: name}}
		switch kind := elf.ST_TYPE(s.Info); {
		case s.Name == "":
		case s.Section == elf.SHN_UNDEF:
			p.Undefined = append(p.Undefined, s.Name)
		case kind == headerKernel:
			if err := k.readHeader(f, s); err != nil {
				return fmt.Errorf("kernel %q: %w", name, err)
			}
			fallthrough
		case isDescriptor && kind == elf.STT_OBJECT:
			others, unlisted[name] = append(others, k), true
		}
	}
	// The metadata has the order of the source, and the dynamic symbols that of a hash table.
	for _, k := range append(described, others...) {
		if unlisted[k.Name] {
			k.CodeSize, unlisted[k.Name] = codeSizes[k.Name], false
			p.Kernels = append(p.Kernels, k)
		}
	}
	return nil
}

// readHeader reads the amd_kernel_code_t at the start of a kernel's code.
func (k *Kernel) readHeader(f elfFile, s elf.Symbol) error {
	const (
		properties, dynamicStackBit      = 56, 1 << 20
		private, local, argumentBlock    = 60, 64, 72
		scalar, vector, logWaveSize, end = 84, 86, 103, 256
	)
	if int(s.Section) >= len(f.Sections) {
		return errors.New("its symbol is in no section")
	}
	section := f.Sections[s.Section]
	code, at := f.contents(section), s.Value-section.Addr
	if at > uint64(len(code)) || len(code[at:]) < end {
		return errors.New("its header runs past the end of its section")
	}
	header := code[at:]
	k.PrivateMemory, k.LocalMemory = new(int64(u32(header, private))), new(int64(u32(header, local)))
	k.DynamicStack = u32(header, properties)&dynamicStackBit != 0
	k.ArgumentBlockSize = new(int64(u32(header, argumentBlock)))
	k.Registers = Registers{Vector: new(u16(header, vector)), Scalar: new(u16(header, scalar))}
	k.SubGroupSize = int(uint8(1) << header[logWaveSize])
	return nil
}

// readNotes reads a section of notes. A code object that was linked from several has those of each.
func (m *amdMetadata) readNotes(data []byte) error {
	notes, err := elfnote.Read(data)
	for _, note := range notes {
		switch {
		case note.Kind == elfnote.AMDMetadata():
			err = cmp.Or(err, m.read(note.Body))
		case note.Kind == elfnote.AMDTarget():
			m.target = strings.TrimRight(note.Body, "\x00")
		}
	}
	return err
}
