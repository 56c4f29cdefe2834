package writer

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// kernel makes an entry point of a function.
func (w *writer) kernel(fn *ir.Function, graph callGraph) {
	s := w.signature(fn)
	w.place = describe(fn)
	for _, param := range fn.Params {
		if !w.storable(param.Typ) {
			w.refuse("takes an argument of type %s, which no host can pass", param.Typ)
		}
	}
	entry := s.id
	// Nothing may call an entry point, so a kernel that is also a function gets one of its own.
	if s.isEntry = !graph.called[fn] && (w.Whole || graph.twinned[fn.Name]); !s.isEntry {
		f := w.Func(w.NewID(), s.typ, spec.FunctionControlNone)
		w.describeParams(fn, f.Params)
		w.SetBuildOptions(f.Block(0), w.optionsOf(fn))
		f.Value(spec.OpFunctionCall, w.typeOf(s.result), append([]spirv.ID{s.id}, f.Params...)...)
		f.Do(spec.OpReturn)
		entry = f.ID
	}
	w.EntryPoint(spec.ExecutionModelKernel, entry, w.symbolName(fn.Name))

	// SPIR-V lets a runtime fuse any product and sum. LLVM lets it fuse only those that say so.
	if does := graph.does[fn]; does&strictProduct != 0 && does&strictSum != 0 {
		w.ExecutionMode(entry, spec.ExecutionModeContractionOff)
	}
	for _, attribute := range builtins.KernelAttributes {
		if numbers := fn.Meta.Get(attribute.Name).Ints(); len(numbers) == attribute.Numbers {
			w.ExecutionMode(entry, attribute.Mode, xslices.Convert[uint32](numbers)...)
		}
	}
	if hint := fn.Meta.Get("vec_type_hint"); hint != nil && len(hint.Elems) > 0 && hint.Elems[0] != nil {
		t := hint.Elems[0].Type()
		if code := slices.Index(builtins.HintedTypes[:], t.Scalar()); code >= 0 {
			w.ExecutionMode(entry, spec.ExecutionModeVecTypeHint, uint32(t.Members()<<16|code))
		}
	}
	// SPIR-V has no place for what clGetKernelArgInfo reports. Runtimes look for it in these strings.
	for _, key := range builtins.ArgumentStrings {
		texts := fn.Meta.Get(key).Strings()
		if note := key + "." + fn.Name + "." + strings.Join(texts, ",") + ","; len(texts) > 0 && len(note) <= maxString {
			w.DebugString(note)
		}
	}
}

// copyKernelArguments gives each work-item its own copy of a struct that it may change. SPIR-V says
// that it has one already, but PoCL and Intel's CPU runtime let a work-group share it.
func (f *function) copyKernelArguments(fn *ir.Function) {
	for _, param := range fn.Params {
		t := param.Attrs.Type("byval")
		if t == nil || param.Attrs.Has("readonly") || param.Attrs.Has("readnone") || !f.signatures[fn].isEntry {
			continue
		}
		align := max(param.Attrs.Int("align"), 1)
		own := f.local(t, align)
		f.copyMemory(transfer{own, f.values[param], f.number(f.size, f.layout.Size(t)), access{align: align}})
		f.values[param] = own
	}
}

// declaredPointee returns what a kernel's argument points to in the source, if that is a number or a vector.
func (w *writer) declaredPointee(fn *ir.Function, i int) *ir.Type {
	name, isPointer := strings.CutSuffix(fn.Meta.Get("kernel_arg_base_type").Text(i), "*")
	scalar, lanes, ok := builtins.ParseTypeName(name)
	if !ok || !isPointer {
		return nil
	}
	return w.types.Shaped(w.scalarOf(scalar), lanes)
}

func (w *writer) describeParams(fn *ir.Function, ids []spirv.ID) {
	for i, param := range fn.Params {
		id := ids[i]
		if name := fn.Meta.Get("kernel_arg_name").Text(i); name != "" {
			w.SetName(id, name)
		}
		for _, row := range builtins.ParameterAttributes {
			if param.Attrs.Has(row.Key) && w.storable(param.Typ) {
				w.Decorate(id, spec.DecorationFuncParamAttr, uint32(row.Attribute))
			}
		}
		if param.Typ.Kind != ir.PointerKind {
			continue
		}
		if align := param.Attrs.Int("align"); align > 0 {
			w.Decorate(id, spec.DecorationAlignment, uint32(align))
		}
		// The source's "const" would not do: it may be cast away.
		if param.Attrs.Has("readonly") && !param.Attrs.Has("byval") {
			w.Decorate(id, spec.DecorationFuncParamAttr, uint32(spec.FunctionParameterAttributeNoWrite))
		}
		if strings.Contains(fn.Meta.Get("kernel_arg_type_qual").Text(i), "volatile") {
			w.Decorate(id, spec.DecorationVolatile)
		}
	}
}
