package retarget

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// ModelSource is OpenCL C 2.0 that has one of each thing that a target gives attributes to. It is to
// be compiled with the options of the build, and without LLVM's passes.
const ModelSource = `typedef struct { int words[32]; } block;
global int variable;
__attribute__((overloadable)) void function(block b, generic int *p) {}
kernel void entry(block b) {}
`

// A model shows what one compiler makes of a source.
type model struct {
	*ir.Module
	kernel, function *ir.Function
	variable         *ir.Global
	// hasTwins is set if a call to a kernel goes to a function beside it.
	hasTwins bool
	// statesSpaceZero is set if mangled names have AMD's 0 for generic memory, as those of older releases do.
	statesSpaceZero bool
}

func readModel(text string) (model, error) {
	parsed, err := ir.Parse(text)
	if err != nil {
		return model{}, err
	}
	m := model{Module: parsed}
	for _, fn := range m.Functions {
		switch {
		case fn.Name == "entry" && len(fn.Params) == 1:
			m.kernel = fn
		case fn.Name == builtins.TwinPrefix+"entry":
			m.hasTwins = true
		case mangle.BaseName(fn.Name) == "function" && len(fn.Params) == 2:
			m.function = fn
			mangle.MapSpaces(fn.Name, func(space int) int {
				m.statesSpaceZero = space == 0
				return space
			})
		}
	}
	if i := slices.IndexFunc(m.Globals, func(g *ir.Global) bool { return g.Name == "variable" }); i >= 0 {
		m.variable = m.Globals[i]
	}
	if m.kernel == nil || m.function == nil || m.variable == nil {
		return model{}, errors.New("it lacks a part of its source; leave out options that optimise or rename")
	}
	return m, nil
}

// retargetedMark is an attribute of each function and variable that has been moved. See [Reconcile].
const retargetedMark = "tricc-retargeted"

// followModel gives symbols and the module all that the compiler would have.
func (r *retargeter) followModel() error {
	for _, g := range r.Globals {
		if !g.IsIntrinsic() {
			expose(&g.Symbol, &r.model.variable.Symbol)
		}
		if !g.IsIntrinsic() && !g.Alias {
			g.Attrs = g.Attrs.With(ir.Attr{Key: retargetedMark, Quoted: true})
		}
	}
	// LLVM 19 states the version of AMD's code objects in a constant.
	for _, g := range r.model.Globals {
		if _, isNumber := ir.IntValue(g.Init); isNumber && g.Linkage == ir.WeakODR {
			g.Typ, r.Globals = r.Types.Pointer(g.Typ.Space), append(r.Globals, g)
		}
	}
	var annotations []*ir.Node
	for _, fn := range r.Functions {
		if !fn.IsIntrinsic() {
			r.adoptAttributes(fn)
		}
		if fn.IsKernel() && len(fn.Blocks) > 0 {
			annotations = append(annotations, ir.NewTuple(fn, ir.MetaString("kernel"), ir.NewInt(ir.I32, 1)))
		}
	}
	for _, call := range r.Calls() {
		call.Call.Conv = call.Callee().Conv
	}
	if r.model.Metadata(ir.NVVMAnnotations) != nil {
		r.SetMetadata(ir.NVVMAnnotations, annotations...)
	}
	r.SetMetadata(ir.ModuleFlags, r.flags()...)
	r.SetMetadata("opencl.spir.version")
	return nil
}

func expose(s, like *ir.Symbol) {
	if !s.Linkage.IsLocal() {
		s.Visibility, s.DSOLocal = like.Visibility, like.DSOLocal
	}
}

// adoptAttributes gives a function the convention, the visibility and the attributes of its kind.
func (r *retargeter) adoptAttributes(fn *ir.Function) {
	like, convention := r.model.function, target.ConventionOf(string(fn.Conv))
	if convention == target.Kernel {
		like = r.model.kernel
	}
	fn.Conv = ir.ConventionFor(r.to, convention)
	// A hidden declaration would hide the kernel that it may turn out to be.
	if len(fn.Blocks) > 0 {
		expose(&fn.Symbol, &like.Symbol)
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: retargetedMark, Quoted: true})
	}

	isUniform := builtins.HasUniformWorkGroups(fn)
	fn.Attrs = fn.Attrs.Without("frame-pointer")
	for _, a := range like.Attrs {
		switch a.Key {
		case "convergent", "norecurse", "noinline", "optnone": // these tell of the model's own functions
		case "optsize", "minsize":
			if !fn.Attrs.Has("optnone") {
				fn.Attrs = fn.Attrs.With(a)
			}
		default:
			fn.Attrs = fn.Attrs.With(a)
		}
	}
	if isUniform { // as the source's standard has it; the model knows only the options
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: builtins.UniformWorkGroups, Value: "true", Quoted: true})
	}
	const flatSize = "amdgpu-flat-work-group-size"
	if required := fn.Meta.Get("reqd_work_group_size"); required != nil && like.Attrs.Has(flatSize) {
		items := int64(1)
		for _, n := range required.Ints() {
			items *= n
		}
		count := strconv.FormatInt(items, 10)
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: flatSize, Value: count + "," + count, Quoted: true})
	} else if isFromCPlusPlus(fn) && like.Attrs.Has(flatSize) {
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: flatSize, Value: "1,1024", Quoted: true})
	}
}

// isFromCPlusPlus reports a kernel of SYCL or HIP, whose hosts do not keep to OpenCL's 256 work-items.
func isFromCPlusPlus(kernel *ir.Function) bool {
	return strings.HasPrefix(kernel.Name, "_Z") || strings.HasPrefix(kernel.Name, "__sycl_kernel_")
}

// flags returns the model's, and those of the module's that its debug information needs.
func (r *retargeter) flags() []*ir.Node {
	flags := slices.Clone(r.model.Metadata(ir.ModuleFlags))
	if flag := r.ModuleFlag("Debug Info Version"); flag != nil {
		flags = append(flags, flag)
	}
	return flags
}
