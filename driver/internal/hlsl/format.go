package hlsl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// formatNamed takes DXC's names. Formats of 64 bits are left out, as glslc's HLSL has no such images.
func formatNamed(name string) (spec.ImageFormat, bool) {
	if name == "r11g11b10f" {
		return spec.ImageFormatR11fG11fB10f, true
	}
	for format := range spec.ImageFormatR64ui {
		if strings.ToLower(format.String()) == name {
			return format, true
		}
	}
	return 0, false
}

// The operands of OpTypeImage.
const (
	imageSampled = 5
	imageFormat  = 6
	// isStorage is the value of the first for an image that is read and written without a sampler.
	isStorage = 2
)

// A formatter serves [[vk::image_format]]. Glslc has inlined every function, so each use of an image
// leads straight back to its variable.
type formatter struct {
	*spirv.Builder
	module *spirv.Module
	// images holds the variables that have a format, and the values that come from them.
	images map[spirv.ID]image
}

type image struct {
	name   string
	format spec.ImageFormat
}

func setFormats(m *spirv.Module, s *source) error {
	if len(s.formats) == 0 {
		return nil
	}
	f, variables := formatter{spirv.NewBuilder(m), m, map[spirv.ID]image{}}, variablesOf(m)
	var retyped []spirv.Inst
	for _, name := range slices.Sorted(maps.Keys(s.formats)) {
		variable, format := f.Def(variables[name]), s.formats[name]
		typ := elementOf(f.Index, variable.Type)
		if typ.Op != spec.OpTypeImage || typ.Operands[imageSampled] != isStorage {
			continue // nothing uses it, or its view decides
		}
		if want := texelOf(format); format != spec.ImageFormatUnknown && want != f.texelOf(typ) {
			return fmt.Errorf("the format of %s is for %s texels, but its type has %s; change one of them", name, want, f.texelOf(typ))
		}
		variable.Type = f.with(format, variable.Type)
		f.images[variable.Result], retyped = image{name, format}, append(retyped, variable)
		if needed := spec.KindImageFormat.Enumerant(uint32(format)).Capabilities; len(needed) > 0 {
			require(m, needed[0])
		}
	}
	for i := range m.Funcs {
		for in := range m.Funcs[i].All() {
			if err := f.follow(in); err != nil {
				return err
			}
		}
	}
	redeclare(m, retyped)
	return nil
}

func (f formatter) follow(in *spirv.Inst) error {
	var from image
	for id := range f.Uses(in) {
		if used, ok := f.images[*id]; ok {
			from = used
		}
	}
	if from == (image{}) {
		return nil
	}
	switch isUnknown := from.format == spec.ImageFormatUnknown; in.Op {
	case spec.OpAccessChain, spec.OpInBoundsAccessChain, spec.OpLoad, spec.OpCopyObject:
		in.Type, f.images[in.Result] = f.with(from.format, in.Type), from
	case spec.OpImageRead, spec.OpImageSparseRead:
		if isUnknown {
			require(f.module, spec.CapabilityStorageImageReadWithoutFormat)
		}
	case spec.OpImageWrite:
		if isUnknown {
			require(f.module, spec.CapabilityStorageImageWriteWithoutFormat)
		}
	case spec.OpImageTexelPointer, spec.OpImageQuerySize, spec.OpImageQuerySamples:
	default:
		return fmt.Errorf("cannot give %s its format, as the shader copies it or chooses it while it runs; use it by name in each branch", from.name)
	}
	return nil
}

// inner returns the place of the operand that a pointer or array type is built on, or -1.
func inner(typ spirv.Inst) int {
	switch typ.Op {
	case spec.OpTypePointer:
		return 1
	case spec.OpTypeArray, spec.OpTypeRuntimeArray:
		return 0
	default:
		return -1
	}
}

// elementOf looks through pointers and arrays.
func elementOf(index *spirv.Index, id spirv.ID) spirv.Inst {
	typ := index.Def(id)
	for inner(typ) >= 0 {
		typ = index.Def(typ.ID(inner(typ)))
	}
	return typ
}

// with returns a type whose image has another format.
func (f formatter) with(format spec.ImageFormat, id spirv.ID) spirv.ID {
	typ := f.Def(id)
	operands := slices.Clone(typ.Operands)
	if at := inner(typ); at >= 0 {
		operands[at] = uint32(f.with(format, typ.ID(at)))
	} else {
		operands[imageFormat] = uint32(format)
	}
	return f.Type(typ.Op, operands...)
}

func texelOf(format spec.ImageFormat) string {
	switch name := format.String(); {
	case strings.HasSuffix(name, "ui"):
		return "uint"
	case strings.HasSuffix(name, "i"):
		return "int"
	}
	return "float"
}

func (f formatter) texelOf(image spirv.Inst) string {
	switch texel := f.Def(image.ID(0)); {
	case texel.Op == spec.OpTypeFloat:
		return "float"
	case texel.Operands[1] == 0:
		return "uint"
	}
	return "int"
}
