package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/triples"
)

// placeOf says where a Vulkan host puts an argument.
func placeOf(a inspect.Argument) string {
	if a.SpecID != nil {
		return fmt.Sprintf("constant %d counts %s", *a.SpecID, list(when(a.ElementSize == 1, "bytes"), when(a.ElementSize != 1, count("elements of %d bytes", a.ElementSize))))
	}
	return storageOf(a.Place)
}

func storageOf(p reflection.Place) string {
	if p.In == "" || p.In == reflection.PushConstant {
		return when(p.In != "", "push constants")
	}
	return fmt.Sprintf("%s at set %d, binding %d", spaced(p.In), p.Set, p.Binding)
}

func wholePlace(p reflection.Place) string {
	return list(storageOf(p), when(p.Size != 0, fmt.Sprintf("%d bytes at offset %d", p.Size, p.Offset)))
}

func spaced[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }

// printSupplies prints what a kernel takes from a Vulkan host beside its arguments.
func printSupplies(w io.Writer, k inspect.Kernel, m *reflection.Module, told *reflection.Kernel) {
	rows := [][2]string{{"push constants", count("%d bytes", int(m.PushConstantSize(told)))}}
	if k.DynamicShared != nil {
		rows = append(rows, [2]string{reflection.DynamicShared, placeOf(*k.DynamicShared)})
	}
	for i, a := range told.Arguments {
		of := fmt.Sprintf(" of #%d", i)
		rows = append(rows, [][2]string{{"channel order" + of, wholePlace(a.ChannelOrder)}, {"channel type" + of, wholePlace(a.ChannelType)}, {"mask" + of, wholePlace(a.SamplerMask)}}...)
	}
	if told.Prints && m.Printf != nil {
		rows = append(rows, [2]string{"printf", list(wholePlace(m.Printf.Place), fmt.Sprintf("%d bytes long", m.Printf.Size))})
	}
	printRows(w, "  ", rows)
}

// printReflection prints what the kernels of a Vulkan module share.
func (p inspection) printReflection(w io.Writer) {
	m := p.Reflection
	if m == nil {
		return
	}
	var supplies, symbols, needs [][]string
	for _, r := range m.Ranges {
		supplies = append(supplies, []string{spaced(r.Name), wholePlace(r.Place)})
	}
	for _, s := range m.Samplers {
		supplies = append(supplies, []string{fmt.Sprintf("sampler %#x", s.Mask), wholePlace(s.Place)})
	}
	if d := m.Constants; d != nil {
		supplies = append(supplies, []string{fmt.Sprintf("%d bytes of constants", d.Size), wholePlace(d.Place)})
	}
	if d := m.Variables; d != nil {
		supplies = append(supplies, []string{fmt.Sprintf("%d bytes of variables", d.Size), wholePlace(d.Place)})
		for _, s := range d.Symbols {
			symbols = append(symbols, []string{fmt.Sprint(s.Offset), fmt.Sprint(s.Size), demangle.Filter(s.Name)})
		}
	}
	for _, n := range p.Needs {
		from := []string{when(n.Since != triples.Version{}, "Vulkan "+n.Since.String()), when(n.Extension != n.Name, n.Extension)}
		needs = append(needs, []string{spaced(n.Kind), n.Name, strings.ReplaceAll(list(from...), ", ", " or ")})
	}
	printTable(w, "the host supplies", nil, supplies)
	printTable(w, "variables", []string{"offset", "size", "name"}, symbols)
	printTable(w, "the device needs", []string{"kind", "name", "part of"}, needs)
}
