package codeobject

import (
	"bytes"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
)

// JoinParts is [Join] for the objects that were generated from the parts of one module. Each must have its own copy of
// all that it calls, as only then do its kernels have the registers and the stack for that. The metadata gets the kernels in the given order.
func JoinParts(parts []*Object, t target.Target, kernels []string) error {
	owners := map[string]*Object{}
	for _, o := range parts {
		for _, s := range o.symbols {
			if elf.ST_TYPE(s.Info) == elf.STT_FUNC && elf.ST_BIND(s.Info) != elf.STB_LOCAL && s.Section != elf.SHN_UNDEF {
				owners[s.Name] = o
			}
		}
		for _, k := range o.kernels { // which is named only to be launched
			delete(owners, k.name)
		}
	}
	isFollowed := false
	for _, o := range slices.Backward(parts) {
		for _, s := range o.symbols {
			if owner := owners[s.Name]; owner != nil && owner != o && elf.ST_BIND(s.Info) != elf.STB_LOCAL {
				return fmt.Errorf("two parts of the module share the function %s", s.Name)
			}
		}
		if text, end := o.codeEnd(); end > 0 {
			if isFollowed {
				o.trimPadding(text, end)
			}
			isFollowed = true
		}
	}
	alignCopies(parts)
	return mergeMetadata(parts, t, kernels)
}

// alignCopies gives all copies of a variable the largest alignment that the optimiser chose for one, as a linker keeps only the first.
func alignCopies(parts []*Object) {
	largest := map[string]uint64{}
	for _, o := range parts {
		for _, s := range o.file.Sections {
			largest[s.Name] = max(largest[s.Name], s.Addralign)
		}
	}
	for _, o := range parts {
		for i, s := range o.file.Sections {
			if s.Flags&elf.SHF_GROUP != 0 {
				o.setField(elf.SectionIndex(i), alignmentField, largest[s.Name])
			}
		}
	}
}

// codeEnd returns the offset after the last function in the ordinary section for code, or 0 if it has none.
func (o *Object) codeEnd() (text elf.SectionIndex, end uint64) {
	for _, s := range o.symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && int(s.Section) < len(o.file.Sections) && o.file.Sections[s.Section].Name == ".text" {
			text, end = s.Section, max(end, s.Value+s.Size)
		}
	}
	return text, end
}

// trimPadding cuts the kilobyte or less with which LLVM ends a module's code, so that the instruction cache never fetches
// beyond it. The code of the next part does as well.
func (o *Object) trimPadding(text elf.SectionIndex, end uint64) {
	const kernelAlignment = 256
	code := o.contents(text)
	if kept := blocks(int(end), kernelAlignment) * kernelAlignment; end < uint64(len(code)) && kept < len(code) {
		// s_nop 0, and s_code_end.
		for _, filler := range [...]string{"\x00\x00\x80\xbf", "\x00\x00\x9f\xbf"} {
			if padding := code[end:]; bytes.Count(padding, []byte(filler))*len(filler) == len(padding) {
				o.setField(text, sizeField, uint64(kept))
			}
		}
	}
}
