package reflection

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Write adds r to a module that has an entry point for each kernel, and no reflection yet. The
// instructions follow the last function, since none may name what comes later.
func (r *Module) Write(m *spirv.Module) error {
	if len(r.Kernels) == 0 {
		return nil
	}
	functions := map[string]spirv.ID{}
	for _, in := range m.EntryPoints {
		functions[in.Text(2)] = in.ID(1)
	}
	w := writer{Builder: spirv.NewBuilder(m)}
	w.set = w.Import(clspvSet + r.version())
	for i := range r.Kernels {
		k := &r.Kernels[i]
		if functions[k.Name] == 0 {
			return fmt.Errorf("the module has no entry point %s", k.Name)
		}
		w.kernel(k, functions[k.Name])
	}
	w.shared(r)
	last := &m.Funcs[len(m.Funcs)-1]
	last.After = append(last.After, w.list...)
	if m.Version < spec.Version16 && !slices.ContainsFunc(m.Extensions, isExtension) {
		w.Add(spirv.Inst{Op: spec.OpExtension, Operands: spirv.AppendString(nil, extension)})
	}
	return nil
}

func isExtension(in spirv.Inst) bool { return in.Op == spec.OpExtension && in.Text(0) == extension }

// version returns the earliest that will do, as a validator refuses those that it does not know.
func (r *Module) version() string {
	for _, k := range r.Kernels {
		if slices.ContainsFunc(k.Arguments, func(a Argument) bool { return a.SamplerMask.In != "" }) {
			return "6"
		}
	}
	return "5"
}

type writer struct {
	*spirv.Builder
	set  spirv.ID
	list []spirv.Inst
}

func (w *writer) add(op uint32, operands ...[]spirv.ID) spirv.ID {
	return w.addTo(w.set, op, operands...)
}

func (w *writer) addTo(set spirv.ID, op uint32, operands ...[]spirv.ID) spirv.ID {
	words := append([]uint32{uint32(set), op}, spirv.Words(slices.Concat(operands...)...)...)
	w.list = append(w.list, spirv.Inst{Op: spec.OpExtInst, Type: w.Void(), Result: w.NewID(), Operands: words})
	return w.list[len(w.list)-1].Result
}

func (w *writer) numbers(list ...uint32) []spirv.ID { return xslices.Map(list, w.Uint32) }
func (w *writer) text(s string) []spirv.ID          { return []spirv.ID{w.DebugString(s)} }

func (w *writer) fields(list []*uint32) []spirv.ID {
	return xslices.Map(list, func(field *uint32) spirv.ID { return w.Uint32(*field) })
}

func (w *writer) kernel(k *Kernel, function spirv.ID) {
	flags := xslices.Pick[uint32](k.Prints, mayPrint, 0)
	kernel := []spirv.ID{w.add(opKernel, []spirv.ID{function}, w.text(k.Name), w.numbers(uint32(len(k.Arguments)), flags), w.text(k.attributes()))}
	if k.WorkGroupSize != [3]uint32{} {
		w.add(opWorkGroupSize, kernel, w.numbers(k.WorkGroupSize[:]...))
	}
	for i := range k.Arguments {
		a, ordinal := &k.Arguments[i], w.numbers(uint32(i))
		for _, f := range argumentForms {
			if f.what == a.Kind && f.in == a.Place.In {
				w.add(f.op, kernel, ordinal, w.fields(a.operands()), []spirv.ID{w.source(&a.Source)})
			}
		}
		for _, f := range factForms {
			if place := f.what(a); f.in == place.In {
				w.add(f.op, kernel, ordinal, w.fields(place.operands(true)))
			}
		}
	}
}

func (k *Kernel) attributes() string {
	var list []string
	if size := k.WorkGroupSize; size != [3]uint32{} {
		list = append(list, fmt.Sprintf(workGroupAttribute, size[0], size[1], size[2]))
	}
	if k.SubGroupSize != 0 {
		list = append(list, fmt.Sprintf("%s%d)", subGroupAttribute, k.SubGroupSize))
	}
	return strings.Join(list, " ")
}

func (w *writer) source(s *Source) spirv.ID {
	if s.Type == "" {
		return w.add(opArgumentInfo, w.text(s.Name))
	}
	var qualifiers uint32
	for bit, is := range s.qualifiers() {
		qualifiers |= xslices.Pick[uint32](*is, 1<<bit, 0)
	}
	space, access := firstAddressSpace+slices.Index(addressSpaces[:], s.AddressSpace), firstAccess+slices.Index(accesses[:], s.Access)
	return w.add(opArgumentInfo, w.text(s.Name), w.text(s.Type), w.numbers(uint32(space), uint32(access), qualifiers))
}

// shared writes what all kernels have in common.
func (w *writer) shared(r *Module) {
	for _, f := range specForms {
		if ids := *f.ids(r); ids != nil {
			w.add(f.op, w.numbers(ids...))
		}
	}
	for _, f := range rangeForms {
		if i := slices.IndexFunc(r.Ranges, func(r Range) bool { return r.Name == f.what }); i >= 0 {
			w.add(f.op, w.fields(r.Ranges[i].Place.operands(true)))
		}
	}
	for _, s := range r.Samplers {
		w.add(opSampler, w.fields(s.Place.operands(false)), w.numbers(s.Mask))
	}
	for _, f := range dataForms {
		switch d := *f.what(r); {
		case d == nil || d.Place.In != f.in:
		case int(d.Size) == len(d.Bytes):
			w.add(f.op, w.fields(d.Place.operands(false)), w.text(hex.EncodeToString(d.Bytes)))
		default:
			w.addTo(w.Import(ownSet), f.op, w.fields(d.Place.operands(false)), w.text(hex.EncodeToString(d.Bytes)), w.numbers(d.Size))
		}
	}
	for _, f := range printfForms {
		if p := r.Printf; p != nil && p.Place.In == f.in {
			w.add(f.op, w.fields(p.Place.operands(false)), w.numbers(p.Size))
			for _, format := range p.Formats {
				w.add(opFormat, w.numbers(format.ID), w.text(format.Text), w.numbers(format.Sizes...))
			}
		}
	}
	if d := r.Variables; d != nil {
		for _, p := range d.Pointers {
			w.add(opPointer, w.numbers(p.Target, p.Offset, p.Size))
		}
		for _, s := range d.Symbols {
			w.addTo(w.Import(ownSet), opSymbol, w.text(s.Name), w.numbers(s.Offset, s.Size))
		}
	}
}

// Strip takes all non-semantic instructions out of a module, reflection among them. A device before Vulkan 1.3
// needs that, unless it has VK_KHR_shader_non_semantic_info.
func Strip(m *spirv.Module) {
	removeSets(m, func(name string) bool { return spec.SetNamed(name) == spec.SetNonSemantic })
	m.Extensions = slices.DeleteFunc(m.Extensions, isExtension)
}

// Remove takes out only the reflection, so that another can be written.
func Remove(m *spirv.Module) {
	removeSets(m, func(name string) bool { return strings.HasPrefix(name, clspvSet) || name == ownSet })
}

func removeSets(m *spirv.Module, picks func(name string) bool) {
	sets := map[spirv.ID]bool{}
	m.Imports = slices.DeleteFunc(m.Imports, func(in spirv.Inst) bool {
		sets[in.Result] = picks(in.Text(0))
		return sets[in.Result]
	})
	strip := func(list *[]spirv.Inst) {
		*list = slices.DeleteFunc(*list, func(in spirv.Inst) bool {
			return (in.Op == spec.OpExtInst || in.Op == spec.OpExtInstWithForwardRefsKHR) && sets[in.ID(0)]
		})
	}
	strip(&m.Globals)
	for i := range m.Funcs {
		for list := range m.Funcs[i].Lists() {
			strip(list)
		}
	}
}
