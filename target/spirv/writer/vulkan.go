package writer

import (
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/pass"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/internal/lower"
	"github.com/tricc/tricc/target/spirv/internal/prune"
	"github.com/tricc/tricc/target/spirv/internal/structure"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// Vulkan has the options that only that environment has.
type Vulkan struct {
	Triple triples.Triple
	Layout reflection.Layout
	// Relaxed says how far the command lets floats stray.
	Relaxed spirv.BuildOptions
	// DumpPrefix, if it is set, starts the paths of files that get the IR after each pass.
	DumpPrefix string
}

// shaderState is the part of a [writer] that only Vulkan needs.
type shaderState struct {
	program *shader.Program
	images  map[*shader.View]spirv.ID
	entries []entry
	factsOf map[*ir.Function]*facts
	// views counts the variables of each resource.
	views map[*shader.Resource]int
	// laidOut has the types for memory that the host shares.
	laidOut map[*ir.Type]spirv.ID
	// hostConstants are the specialisation constants that tricc adds, by their SpecId.
	hostConstants map[uint32]spirv.ID
	primitives    map[*ir.Function]func(*function, *ir.Inst) value
	// uniforms are the results of the functions that a whole sub-group calls.
	uniforms map[spirv.ID]bool
	groupSizes
}

type entry struct {
	kernel *ir.Function
	id     spirv.ID
	// reached has the kernel, and all the functions that it leads to.
	reached []*ir.Function
}

// facts are what a function takes from the kernels that reach it, and what it asks of them.
type facts struct {
	// isCoherent is set if other work-items must see its accesses to global memory.
	isCoherent bool
	// groupSize is that of all those kernels, unless sizesDiffer.
	groupSize   groupSize
	sizesDiffer bool
	floatModes
}

// notLogical is the refusal of what the passes should not have left.
const notLogical = "has %s, which tricc could not put in terms that Vulkan has"

func (w *writer) environment() string { return xslices.Pick(w.Vulkan != nil, "Vulkan", "OpenCL") }

func (w *writer) forVulkan() (*spirv.Module, error) {
	t, err := target.Resolve(target.Query{Triple: w.Vulkan.Triple})
	if err != nil {
		return nil, err
	}
	w.source.Layout = w.layout
	result, err := pass.Apply(w.source, pass.Shader, pass.Options{Target: t, Whole: true, ArgumentLayout: w.Vulkan.Layout, Dump: w.Vulkan.DumpPrefix != "", DumpPrefix: w.Vulkan.DumpPrefix})
	if err != nil {
		return nil, err
	}
	w.shaderState = shaderState{
		program: result.Program, factsOf: map[*ir.Function]*facts{}, views: map[*shader.Resource]int{},
		images: map[*shader.View]spirv.ID{}, uniforms: map[spirv.ID]bool{},
		laidOut: map[*ir.Type]spirv.ID{}, hostConstants: map[uint32]spirv.ID{}, primitives: map[*ir.Function]func(*function, *ir.Inst) value{},
	}
	for _, g := range w.source.Globals {
		w.views[w.program.Variables[g]]++
	}
	_, version := w.Vulkan.Triple.VulkanVersions()
	w.Version = spec.MakeVersion(uint8(version.Major), uint8(version.Minor))
	w.module()
	w.declareGroupSizes()
	w.declareFloatModes()
	lower.Traps(w.out)
	w.checkBound()
	prune.Run(w.out, false)
	if err := structure.Module(w.out, w.uniforms); err != nil {
		return nil, err
	}
	w.out.Compact()
	if err := w.out.DeclareForVulkan(w.Version); err != nil {
		return nil, err
	}
	return w.out, w.program.Reflection().Write(w.out)
}

// computeShader makes an entry point of a kernel.
func (w *writer) computeShader(kernel *ir.Function, graph callGraph) {
	if w.place = describe(kernel); len(kernel.Params) > 0 || graph.called[kernel] {
		w.refuse(notLogical, "an argument or a caller")
	}
	s := w.signature(kernel)
	s.isEntry = true
	w.EntryPoint(spec.ExecutionModelGLCompute, s.id, w.symbolName(kernel.Name))
	e := entry{kernel, s.id, xslices.Reach(graph.calleesOf, kernel)}
	w.entries = append(w.entries, e)
	size, isCoherent := groupSizeOf(kernel), graph.does[kernel]&ordersGlobalMemory != 0
	for _, fn := range e.reached {
		if w.factsOf[fn] == nil {
			w.factsOf[fn] = &facts{groupSize: size}
		}
		its := w.factsOf[fn]
		its.isCoherent, its.sizesDiffer = its.isCoherent || isCoherent, its.sizesDiffer || its.groupSize != size
	}
}

// callBuiltinOfVulkan translates those that neither a pass nor the library has spelled out.
func (f *function) callBuiltinOfVulkan(b *builtin, in *ir.Inst) value {
	t, args := in.Typ, func() []value { return f.operands(in.Args()) }
	switch b.Form {
	case builtins.Variable:
		return f.workItemOfVulkan(spec.BuiltIn(b.Code), t, args())
	case builtins.Barrier, builtins.Fence:
		f.barrierOfVulkan(b, in)
		return value{}
	case builtins.SpecConstant:
		return f.fromExact(f.specConstant(t, args()[0], args()[1]))
	}
	f.refuse("calls %s, which tricc does not have for Vulkan, or which -nogpulib left out; add a file that defines it", builtins.SourceName(in.Callee().Name))
	return value{}
}

// hostConstant returns a specialisation constant of tricc's own.
func (w *writer) hostConstant(specID, initial uint32) value {
	if w.hostConstants[specID] == 0 {
		id := w.Add(spirv.Inst{Op: spec.OpSpecConstant, Type: w.Int(32), Operands: []uint32{initial}})
		w.Decorate(id, spec.DecorationSpecId, specID)
		w.hostConstants[specID] = id
	}
	return value{id: w.hostConstants[specID], typ: ir.I32}
}
