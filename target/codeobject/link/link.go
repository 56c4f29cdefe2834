// Package link makes a code object, the shared library that ROCm's loader takes, of AMD's relocatable ELF objects.
//
// What it loads is byte for byte what ld.lld -shared -Bsymbolic -O0 gives, since that is the layout which every runtime,
// debugger and profiler has been tried with. Input that would need more than it knows is an [UnsupportedError].
// It leaves notes as they are: package codeobject first makes one of those of several objects.
//
// The facts here are from the System V ABI and https://llvm.org/docs/AMDGPUUsage.html.
package link

import (
	"debug/elf"
	"errors"
	"fmt"
)

// An Input is a relocatable file, with a name for messages.
type Input struct {
	Name string
	Data []byte
}

// Options are those of a link.
type Options struct {
	// NoUndefined refuses a reference that would be left to the loader.
	NoUndefined bool
}

// An UnsupportedError names something in an object for which only a general linker will do, if any.
type UnsupportedError struct{ Object, What string }

func (e *UnsupportedError) Error() string { return e.Object + " has " + e.What }

// ErrUndefined starts the error for each symbol that is needed, and that no object defines.
var ErrUndefined = errors.New("undefined symbol")

type linker struct {
	Options
	objects []*object
	// sections are those that the result takes, in their order.
	sections []*section
	// globals are in the order of their first mention.
	globals []*symbol
	byName  map[string]*symbol
	// groups has the signatures of the COMDAT groups that were taken.
	groups map[string]bool
	// faults are the user's, and do not stop the search for others.
	faults []error

	outputs  []*output
	segments []*segment
	tables
}

// Link returns the code object. The inputs are not changed.
func Link(inputs []Input, options Options) ([]byte, error) {
	if len(inputs) == 0 {
		return nil, errors.New("there is no object to link")
	}
	l := &linker{Options: options, byName: map[string]*symbol{}, groups: map[string]bool{}}
	for _, input := range inputs {
		if err := l.read(input); err != nil {
			return nil, err
		}
	}
	l.allocateCommons()
	if err := l.joinFrames(); err != nil {
		return nil, err
	}
	l.sign()
	if err := l.gather(); err != nil {
		return nil, err
	}
	l.defineBounds()
	if err := l.checkSpecialNames(); err != nil {
		return nil, err
	}
	if err := l.scanRelocations(); err != nil {
		return nil, err
	}
	if l.faults != nil {
		return nil, errors.Join(l.faults...)
	}
	l.addTables()
	if len(l.outputs) >= int(elf.SHN_LORESERVE)-1 {
		return nil, l.objects[0].unsupported("too many sections")
	}
	image := make([]byte, l.layOut())
	l.writeHeaders(image)
	l.writeTables(image)
	return image, l.writeSections(image)
}

// sign names the linker, beside the compilers.
func (l *linker) sign() {
	text := []byte("Linker: tricc\x00")
	l.sections = append(l.sections, &section{object: l.objects[0], data: text, SectionHeader: elf.SectionHeader{
		Name: ".comment", Type: elf.SHT_PROGBITS, Flags: elf.SHF_MERGE | elf.SHF_STRINGS, Addralign: 1, Entsize: 1, Size: uint64(len(text)),
	}})
}

func (o *object) unsupported(format string, args ...any) error {
	return &UnsupportedError{o.name, fmt.Sprintf(format, args...)}
}
