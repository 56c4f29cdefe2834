package writer

import (
	"cmp"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

func (w *writer) module() {
	if len(w.source.Asm) > 0 {
		w.refuse("has assembly, which SPIR-V cannot hold")
	}
	w.resolveAliases()
	if w.Vulkan == nil {
		w.retypeHandles()
	}
	w.sourceLanguage()
	for _, node := range w.source.Metadata(builtins.ProgramText) {
		w.DebugString(builtins.ProgramText + " " + node.Text(0))
	}

	graph := w.callGraph()
	for _, fn := range w.source.Functions {
		switch {
		case len(fn.Blocks) == 0:
		case fn.IsKernel() && w.Vulkan != nil:
			w.computeShader(fn, graph)
		case fn.IsKernel():
			w.kernel(fn, graph)
		case w.exports(&fn.Symbol) && !isDiscardable(fn.Linkage):
			w.signature(fn)
		}
	}
	for _, g := range w.source.Globals {
		if g.Init != nil && !g.Alias && w.exports(&g.Symbol) && !isDiscardable(g.Linkage) && !g.IsIntrinsic() {
			w.global(g)
		}
	}
	for next := 0; next < len(w.pending); next++ {
		w.function(w.pending[next])
	}
}

func (w *writer) resolveAliases() {
	targets := map[ir.Value]ir.Value{}
	for _, g := range w.source.Globals {
		if g.Alias {
			targets[g] = g.Init
		}
	}
	w.source.ReplaceUses(targets)
}

func (w *writer) exports(s *ir.Symbol) bool {
	return !w.Whole && s.Name != "" && !s.Linkage.IsLocal() && s.Linkage != ir.AvailableExternally
}

// isDiscardable reports a definition that every module which needs it has a copy of.
func isDiscardable(linkage ir.Linkage) bool { return strings.HasPrefix(string(linkage), "linkonce") }

// link names a symbol, and imports or exports it as its linkage says.
func (w *writer) link(id spirv.ID, s *ir.Symbol, defined bool) {
	if s.Name != "" {
		w.SetName(id, s.Name)
	}
	linkage := spec.LinkageTypeLinkOnceODR
	switch {
	case !defined:
		linkage = spec.LinkageTypeImport
	case !w.exports(s):
		return
	case s.Linkage == ir.External || s.Linkage == "":
		linkage = spec.LinkageTypeExport
	}
	w.SetLinkage(id, w.symbolName(s.Name), linkage)
}

// sourceLanguage records the newest version of OpenCL C that went into the module.
func (w *writer) sourceLanguage() {
	for _, node := range w.source.Metadata("opencl.ocl.version") {
		if numbers := node.Ints(); len(numbers) == 2 {
			w.version = max(w.version, numbers[0]*100000+numbers[1]*1000)
		}
	}
	if w.version > 0 {
		w.Add(spirv.Inst{Op: spec.OpSource, Operands: []uint32{uint32(spec.SourceLanguageOpenCL_C), uint32(w.version)}})
	}
}

// optionsOf returns those that a function's attributes show.
func (w *writer) optionsOf(fn *ir.Function) (o spirv.BuildOptions) {
	old := cmp.Or(fn.Attrs.Value(builtins.FlushesDenormals.Key), fn.Attrs.Value("denormal-fp-math"))
	if strings.HasPrefix(old, "preserve-sign") || strings.HasSuffix(fn.Attrs.Value("denormal_fpenv"), "preservesign") {
		o |= spirv.DenormalsAreZero
	}
	// Before OpenCL 2.0, the version says as much.
	if fn.IsKernel() && builtins.HasUniformWorkGroups(fn) && (w.version == 0 || w.version >= 200000) {
		o |= spirv.UniformWorkGroups
	}
	return o
}

// A callGraph tells what each function does, itself or through those that it calls.
type callGraph struct {
	called map[*ir.Function]bool
	does   map[*ir.Function]effects
	// callees has only those with a body.
	callees map[*ir.Function][]*ir.Function
	// twinned holds the kernels whose body other modules reach under another name.
	twinned map[string]bool
}

func (g callGraph) calleesOf(fn *ir.Function) []*ir.Function { return g.callees[fn] }

type effects uint8

const (
	strictProduct      effects = 1 << iota // a multiplication that may not be fused
	strictSum                              // an addition that may not be fused
	ordersGlobalMemory                     // a barrier, fence or atomic operation that does, for Vulkan
	visiting
	visited
)

func (w *writer) callGraph() callGraph {
	graph := callGraph{map[*ir.Function]bool{}, map[*ir.Function]effects{}, map[*ir.Function][]*ir.Function{}, map[string]bool{}}
	for _, fn := range w.source.Functions {
		if name, ok := strings.CutPrefix(fn.Name, builtins.TwinPrefix); ok {
			graph.twinned[name] = true
		}
		if fn.IsKernel() || w.exports(&fn.Symbol) {
			w.visit(fn, graph)
		}
	}
	return graph
}

func (w *writer) visit(fn *ir.Function, graph callGraph) effects {
	switch does := graph.does[fn]; {
	case does&visited != 0:
		return does
	case does&visiting != 0:
		w.place = describe(fn)
		w.refuse("is recursive, which %s does not allow; turn the recursion into a loop", w.environment())
	}
	graph.does[fn] = visiting
	does := visited
	if len(fn.Blocks) == 0 && !fn.IsIntrinsic() && w.builtin(fn) == nil {
		does |= strictProduct | strictSum // for all that can be known of another module
	}
	for in := range fn.Instructions() {
		if w.Vulkan != nil && w.orderingOf(in).semantics()&uint32(globalMemory) != 0 {
			does |= ordersGlobalMemory
		}
		switch callee := in.Callee(); {
		case callee != nil:
			if len(callee.Blocks) > 0 {
				graph.callees[fn] = append(graph.callees[fn], callee)
			}
			graph.called[callee] = true
			does |= w.visit(callee, graph)
		case in.Flags.Has(ir.Contract):
		case in.Op == ir.OpFMul:
			does |= strictProduct
		case in.Op == ir.OpFAdd, in.Op == ir.OpFSub:
			does |= strictSum
		}
	}
	graph.does[fn] = does
	return does
}
