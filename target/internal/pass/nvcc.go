package pass

import (
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/triples"
)

// fastFunctions are those of float that nvcc's --use_fast_math replaces, with OpenCL's name for each approximation.
var fastFunctions = [...]struct{ opencl, libdevice, rocm, fast string }{
	{"_Z3sinf", "__nv_sinf", "__ocml_sin_f32", "native_sin"},
	{"_Z3cosf", "__nv_cosf", "__ocml_cos_f32", "native_cos"},
	{"_Z3tanf", "__nv_tanf", "__ocml_tan_f32", "native_tan"},
	{"_Z3expf", "__nv_expf", "__ocml_exp_f32", "native_exp"},
	{"_Z4exp2f", "__nv_exp2f", "__ocml_exp2_f32", "native_exp2"},
	{"_Z5exp10f", "__nv_exp10f", "__ocml_exp10_f32", "native_exp10"},
	{"_Z3logf", "__nv_logf", "__ocml_log_f32", "native_log"},
	{"_Z4log2f", "__nv_log2f", "__ocml_log2_f32", "native_log2"},
	{"_Z5log10f", "__nv_log10f", "__ocml_log10_f32", "native_log10"},
	{"_Z3powff", "__nv_powf", "__ocml_pow_f32", "native_powr"},
}

// approximateFunctions goes by the symbols that all headers call, and so serves the prelude and the SDKs alike.
func (m module) approximateFunctions() {
	fast, isNVIDIA := map[string]string{}, m.Target.Family == target.NVPTX
	if m.FastFunctions {
		for _, row := range fastFunctions {
			fast[row.opencl], fast[row.libdevice], fast[row.rocm] = row.fast, row.fast, row.fast
		}
		fast["__nv_sincosf"] = "sincos"
	}
	if m.FastFunctions && isNVIDIA && m.Target.Processor.Capability() >= 75 {
		fast["_Z4tanhf"], fast["__nv_tanhf"] = "tanh", "tanh"
	}
	// AMD's instruction would flush denormals, and clang relaxes its root.
	if m.InexactRoot && isNVIDIA {
		fast["_Z4sqrtf"], fast["__nv_sqrtf"], fast["llvm.sqrt.f32"] = "native_sqrt", "native_sqrt", "native_sqrt"
	}
	if len(fast) == 0 {
		return
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		callee := in.Callee()
		if callee == nil || fast[callee.Name] == "" || callee.Blocks != nil || mangle.InNamespace(b.fn.Name, strictNamespace) {
			return nil
		}
		switch name, args := fast[callee.Name], in.Args(); name {
		case "sincos":
			b.store(b.callBuiltin("native_sin", args[:1]), args[1], 4)
			cosine := b.callBuiltin("native_cos", args[:1])
			b.store(cosine, args[2], 4)
			return cosine // in place of a call that has no uses
		case "tanh":
			m.needs.Require(triples.Version{Major: 7})
			return b.assembly("tanh.approx.f32 $0, $1; "+ownAssembly, "=f,f", in.Typ, args...)
		default:
			return b.callBuiltin(name, args)
		}
	})
}

// limitRegisters leaves alone a kernel that states its own needs, as ptxas does for its option.
func (m module) limitRegisters() {
	if m.MaxRegisters == 0 {
		return
	}
	annotations := m.Annotations()
	var nodes []*ir.Node
	for _, fn := range m.Kernels() {
		own := annotations[fn]
		if own["maxnreg"] == 0 && !fn.Attrs.Has("nvvm.maxnreg") && fn.ThreadLimit("maxntid", own) == nil {
			nodes = append(nodes, ir.NewTuple(fn, ir.MetaString("maxnreg"), ir.NewInt(ir.I32, int64(m.MaxRegisters))))
		}
	}
	m.AddMetadata(ir.NVVMAnnotations, nodes...)
}

// restrictArguments is as if each pointer that a kernel takes were __restrict__.
func (m module) restrictArguments() {
	if !m.RestrictArguments {
		return
	}
	for _, fn := range m.Kernels() {
		for _, p := range fn.Params {
			if p.Typ.Kind == ir.PointerKind && !slices.ContainsFunc([]string{"byval", "byref"}, p.Attrs.Has) {
				p.Attrs = p.Attrs.With(ir.Attr{Key: "noalias"})
			}
		}
	}
}
