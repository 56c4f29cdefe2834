package codeobject

import (
	"debug/elf"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/elfnote"
	"github.com/tricc/tricc/target/internal/msgpack"
)

type fields = map[string]msgpack.Value

// metadata is one note.
type metadata struct {
	fields  fields
	kernels []fields
}

const (
	kernelsKey, formatsKey = "amdhsa.kernels", "amdhsa.printf"
	targetKey, versionKey  = "amdhsa.target", "amdhsa.version"
)

func isMetadata(note elfnote.Note) bool { return note.Kind == elfnote.AMDMetadata() }

// notes returns those of a section, which package inspect has checked.
func (o *Object) notes(index int) []elfnote.Note {
	if o.file.Sections[index].Type != elf.SHT_NOTE || o.Version == 0 {
		return nil
	}
	notes, _ := elfnote.Read(o.contents(elf.SectionIndex(index)))
	return notes
}

func (o *Object) readMetadata() {
	for index := range o.file.Sections {
		for _, note := range o.notes(index) {
			if isMetadata(note) {
				m := metadata{fields: msgpack.Value(note.Body).Fields()}
				for _, k := range m.fields[kernelsKey].Elements() {
					m.kernels = append(m.kernels, k.Fields())
				}
				o.metadata = append(o.metadata, m)
			}
		}
	}
}

func (o *Object) prints() bool {
	return slices.ContainsFunc(o.metadata, func(m metadata) bool { return m.fields[formatsKey].Elements() != nil })
}

// mergeMetadata leaves one note for all objects. ROCm's comgr merges several, but without a word drops
// the kernels of one whose version differs, or that is the second with formats for printf.
// The kernels that order names come first.
func mergeMetadata(objects []*Object, t target.Target, order []string) error {
	merged := fields{}
	kernels, err := describedKernels(objects, order)
	if err != nil {
		return err
	}
	formats, err := printfFormats(objects)
	if err != nil {
		return err
	}
	for _, o := range objects {
		for _, m := range o.metadata {
			newest := max(merged[versionKey], m.fields[versionKey]) // two small numbers, which sort as they are encoded
			maps.Copy(merged, m.fields)
			merged[versionKey] = newest
		}
	}
	merged[kernelsKey], merged[targetKey] = msgpack.Array(kernels), msgpack.Text(t.Triple.String()+"--"+t.TargetID())
	if formats != nil {
		merged[formatsKey] = msgpack.Array(formats)
	}
	maps.DeleteFunc(merged, func(_ string, v msgpack.Value) bool { return v == "" })

	pending := []elfnote.Note{{Kind: elfnote.AMDMetadata(), Body: string(msgpack.Map(merged))}}
	for _, o := range objects {
		for index := range o.file.Sections {
			if notes := o.notes(index); slices.ContainsFunc(notes, isMetadata) {
				o.replace(elf.SectionIndex(index), elfnote.Write(append(slices.DeleteFunc(notes, isMetadata), pending...)))
				pending = nil
			}
		}
	}
	return nil
}

// describedKernels returns the metadata of each kernel. Of a template that several objects have, it is that of the copy which a linker keeps.
func describedKernels(objects []*Object, order []string) (list []msgpack.Value, _ error) {
	kept := map[string]*kernel{}
	for _, o := range objects {
		for _, k := range o.kernels {
			if first := kept[k.name]; first == nil || first.binding() != elf.STB_GLOBAL && k.binding() == elf.STB_GLOBAL {
				kept[k.name] = k
			}
		}
	}
	for _, name := range order {
		if k := kept[name]; k != nil && k.fields != nil {
			list, k.listed = append(list, msgpack.Map(k.fields)), true
		}
	}
	for _, o := range objects {
		for _, m := range o.metadata {
			for _, described := range m.kernels {
				symbol := described[".symbol"].Text()
				name, isDescriptor := strings.CutSuffix(symbol, descriptorSuffix)
				switch k := kept[name]; {
				case !isDescriptor || k == nil || k.binding() == elf.STB_LOCAL:
					return nil, fmt.Errorf("the metadata of %s names %s, which is no kernel's descriptor that a runtime can see; define the kernel with .globl and .amdhsa_kernel, and name it with %s",
						o.Name, symbol, descriptorSuffix)
				case k.object == o && !k.listed:
					list, k.listed = append(list, msgpack.Map(described)), true
				}
			}
		}
	}
	return list, nil
}

// printfFormats joins the tables of formats. Each starts with the number by which code refers to it, or with 0 and then a hash.
func printfFormats(objects []*Object) (list []msgpack.Value, _ error) {
	users, seen := map[string]*Object{}, map[string]bool{}
	for _, o := range objects {
		for _, m := range o.metadata {
			for _, value := range m.fields[formatsKey].Elements() {
				format := value.Text()
				number, _, _ := strings.Cut(format, ":")
				switch first := users[number]; {
				case seen[format]:
				case first != nil && number != "0":
					return nil, fmt.Errorf("%s and %s both call printf, and their machine code gives different formats the same number; %s", first.Name, o.Name, useSources)
				default:
					list, users[number], seen[format] = append(list, value), o, true
				}
			}
		}
	}
	return list, nil
}
