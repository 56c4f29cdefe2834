// Package codeobject prepares AMD's relocatable ELF objects for a linker.
//
// A linker only lays out sections. It leaves a note of metadata for each object, where a runtime wants one,
// and kernels whose registers and stack do not cover the functions that they call in other objects. [Join] mends both,
// and package link then makes the code object.
//
// The facts here are from https://llvm.org/docs/AMDGPUUsage.html.
package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

// Needs are what code asks of the link that takes it. What it leaves open is zero.
type Needs struct {
	Triple triples.Triple
	// Processor is a target ID.
	Processor string
	// Version is that of the code object.
	Version, WaveSize int
}

// An Object is a relocatable file.
type Object struct {
	// Name is for messages.
	Name string
	Needs
	// Data is the file, with the changes that [Join] has made.
	Data []byte

	file    *elf.File
	symbols []elf.Symbol
	kernels []*kernel
	// metadata has an entry for each note. A file that a linker has written may have several.
	metadata []metadata
}

// Read takes a copy of an object, and refuses any other ELF file.
func Read(name string, data []byte) (*Object, error) {
	program, err := inspect.Read(data)
	switch {
	case errors.Is(err, inspect.ErrFormat):
		return nil, errors.New("this is machine code, but not for a GPU; compile its source with tricc -c")
	case err != nil:
		return nil, fmt.Errorf("%w; build it again", err)
	case program.Format == target.Cubin:
		return nil, errors.New("this is a cubin, which only NVIDIA's nvlink links; compile its source with tricc -c, and without --cuda-device-only")
	case !program.Relocatable:
		return nil, errors.New("this code object is already linked; give tricc its sources or objects")
	case program.PointerBits != 64 || program.Processor == "" || program.CodeObjectVersion != 0 && program.CodeObjectVersion < 4:
		return nil, errors.New("its processor is unknown, or its code object version is before 4; compile it again with -mcpu=")
	}
	o := &Object{Name: name, Needs: Needs{Triple: program.Triple, Processor: program.Processor, Version: program.CodeObjectVersion}, Data: slices.Clone(data)}
	if err := o.parse(); err != nil {
		return nil, fmt.Errorf("damaged object: %w; build it again", err)
	}
	return o, nil
}

func (o *Object) parse() (err error) {
	o.file, err = elf.NewFile(bytes.NewReader(o.Data))
	if err != nil {
		return err
	}
	if o.file.Data != elf.ELFDATA2LSB {
		return errors.New("it is big-endian")
	}
	o.symbols, err = o.file.Symbols()
	if err != nil {
		return err
	}
	if o.Version != 0 { // the linker and the loader go by the header
		o.Processor = target.FromELFFlags(binary.LittleEndian.Uint32(o.Data[flagsOffset:]))
	}
	o.readMetadata()
	o.readWaveSymbol()
	return o.readKernels()
}

// Symbols returns those that other objects can see.
func (o *Object) Symbols() (symbols []bitcode.Symbol) {
	isKernel := map[string]bool{}
	for _, k := range o.kernels {
		isKernel[k.name] = true
	}
	for _, s := range o.symbols {
		// A descriptor goes with its kernel, which IR has under one name.
		name, isDescriptor := strings.CutSuffix(s.Name, descriptorSuffix)
		if binding := elf.ST_BIND(s.Info); binding != elf.STB_LOCAL && (!isDescriptor || !isKernel[name]) {
			isWeak := binding == elf.STB_WEAK || s.Section == elf.SHN_COMMON
			symbols = append(symbols, bitcode.Symbol{Name: s.Name, Defined: s.Section != elf.SHN_UNDEF, Weak: isWeak, Kernel: isKernel[s.Name]})
		}
	}
	return symbols
}

// Places in ELF's header, and in that of a section.
const (
	sectionTableOffset, flagsOffset, headerSizeOffset = 40, 48, 58
	startField, sizeField, alignmentField             = 24, 32, 48
)

// contents returns a section's part of Data, or nil if it has none. Package inspect has checked the extents.
func (o *Object) contents(index elf.SectionIndex) []byte {
	if int(index) >= len(o.file.Sections) {
		return nil
	}
	s := o.file.Sections[index]
	if s.Type == elf.SHT_NOBITS || s.FileSize == 0 {
		return nil
	}
	return o.Data[s.Offset:][:s.FileSize]
}

// setField changes one of 64 bits in a section's header.
func (o *Object) setField(index elf.SectionIndex, field, value uint64) {
	order := binary.LittleEndian
	header := order.Uint64(o.Data[sectionTableOffset:]) + uint64(index)*uint64(order.Uint16(o.Data[headerSizeOffset:]))
	order.PutUint64(o.Data[header+field:], value)
}

// replace gives a section new contents, at the end of the file.
func (o *Object) replace(index elf.SectionIndex, contents []byte) {
	o.Data = append(o.Data, make([]byte, -len(o.Data)&7)...)
	o.setField(index, startField, uint64(len(o.Data)))
	o.setField(index, sizeField, uint64(len(contents)))
	o.Data = append(o.Data, contents...)
}

// Join edits objects so that a linker makes a right code object of them. The listing is what llvm-objdump -d prints for
// them all, in their order; it may be empty unless [MayCall] and [HasDisassembler]. The result names the kernels that no metadata describes.
func Join(objects []*Object, t target.Target, listing string) (undescribed []string, err error) {
	for _, o := range objects {
		for _, k := range o.kernels {
			if k.fields == nil {
				undescribed = append(undescribed, k.name)
			}
		}
		if o.Version != 0 {
			flags := o.Data[flagsOffset:]
			binary.LittleEndian.PutUint32(flags, t.WithELFFeatures(binary.LittleEndian.Uint32(flags)))
		}
	}
	if MayCall(objects) {
		if err := coverCalls(objects, t.Processor, listing); err != nil {
			return nil, err
		}
	}
	return undescribed, mergeMetadata(objects, t, nil)
}
