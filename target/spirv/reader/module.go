package reader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

func (r *reader) module() {
	r.sourceLanguage()
	for _, list := range r.source.Sections() {
		for i := range *list {
			if r.current = &(*list)[i]; r.current.Op.Info() == nil {
				r.unknown()
			}
		}
	}
	for i := range r.source.Globals {
		r.place, r.current = 0, &r.source.Globals[i]
		r.global(r.current)
	}
	callees, entries := r.callGraph(), r.entryPoints()
	r.decideFusing(callees, entries)
	r.declareFunctions(callees, entries)
	for i := range r.source.Funcs {
		if fn := &r.source.Funcs[i]; len(fn.Blocks) > 0 {
			r.body(fn)
		}
	}
	r.zeroLocalMemory()
	r.nameInternals()
}

// sourceLanguage records the version of OpenCL C, which tells whether work-groups are uniform.
func (r *reader) sourceLanguage() {
	language, version := spec.SourceLanguageUnknown, uint32(0)
	for _, in := range r.source.Sources {
		if in.Op == spec.OpSource && in.Operands[1] >= version {
			language, version = spec.SourceLanguage(in.Operands[0]), in.Operands[1]
		}
	}
	r.out.AddMetadata(builtins.FromSPIRV, numbers(uint32(language), version))
	switch language {
	case spec.SourceLanguageOpenCL_C:
		r.version = int(version/100000*100 + version/1000%10*10)
	case spec.SourceLanguageOpenCL_CPP, spec.SourceLanguageCPP_for_OpenCL:
		r.version = 200
	}
	if r.version != 0 {
		r.out.AddMetadata("opencl.ocl.version", numbers(uint32(r.version/100), uint32(r.version/10%10)))
	}
}

func (r *reader) isOpenCL1() bool { return 0 < r.version && r.version < 200 }

func numbers(list ...uint32) *ir.Node {
	return ir.NewTuple(xslices.Map(list, func(n uint32) ir.Value { return word(n) })...)
}

// callGraph returns the functions that each one calls.
func (r *reader) callGraph() map[spirv.ID][]spirv.ID {
	callees := map[spirv.ID][]spirv.ID{}
	for i := range r.source.Funcs {
		fn := &r.source.Funcs[i]
		for in := range fn.All() {
			if in.Op == spec.OpFunctionCall {
				callees[fn.ID()] = append(callees[fn.ID()], in.ID(0))
			}
		}
	}
	return callees
}

// fusing says which products and sums of a function may be fused.
type fusing uint8

const (
	fuseAny    fusing = iota
	fuseMarked        // only those whose decoration allows it
	fuseNone
)

// decideFusing gives each function the strictest rule of those that can call it.
func (r *reader) decideFusing(callees map[spirv.ID][]spirv.ID, entries []entryPoint) {
	var roots [fuseNone + 1][]spirv.ID
	for _, e := range entries {
		roots[e.fusing] = append(roots[e.fusing], e.function)
	}
	// Under this capability, decorations alone say what is allowed.
	isExplicit := slices.ContainsFunc(r.source.Capabilities, func(in spirv.Inst) bool {
		return in.Op == spec.OpCapability && spec.Capability(in.Operands[0]) == spec.CapabilityFloatControls2
	})
	for i := range r.source.Funcs {
		// A kernel of another module may have ContractionOff.
		if _, _, isLinked := r.Linkage(r.source.Funcs[i].ID()); isLinked || isExplicit {
			roots[fuseMarked] = append(roots[fuseMarked], r.source.Funcs[i].ID())
		}
	}
	for rule := fuseMarked; rule <= fuseNone; rule++ {
		for _, id := range xslices.Reach(func(id spirv.ID) []spirv.ID { return callees[id] }, roots[rule]...) {
			r.fusing[id] = rule
		}
	}
}

// declareFunctions makes a function of each of the module's, and a kernel of each entry point.
func (r *reader) declareFunctions(callees map[spirv.ID][]spirv.ID, entries []entryPoint) {
	uses, kernels := map[spirv.ID]int{}, map[string]spirv.ID{}
	for _, list := range callees {
		for _, id := range list {
			uses[id]++
		}
	}
	for _, e := range entries {
		uses[e.function]++
		kernels[e.name] = e.function
	}
	sources := map[spirv.ID]*spirv.Func{}
	for i := range r.source.Funcs {
		source := &r.source.Funcs[i]
		id := source.ID()
		sources[id] = source
		fn := r.signature(source)
		name, linkage, isLinked := r.Linkage(id)
		entry, isKernelName := kernels[name]
		switch {
		case !isLinked:
			r.keepInternal(&fn.Symbol, id)
		case !isKernelName:
			r.link(fn, &fn.Symbol, name, linkage, len(source.Blocks) > 0)
			uses[id]++
		case entry != id || uses[id] > 1:
			// No GPU can call a kernel. Its body goes by the name that clang gives it.
			r.link(fn, &fn.Symbol, builtins.TwinPrefix+name, linkage, len(source.Blocks) > 0)
			uses[id]++
		}
		r.globals[id] = global{fn, costOfName(fn.Name)}
	}
	notes := builtins.ArgumentNotesOf(r.source)
	for _, e := range entries {
		r.kernel(e, sources[e.function], uses[e.function] == 1, notes)
	}
}

// link gives a symbol the name under which other modules know it.
func (r *reader) link(v ir.Value, s *ir.Symbol, name string, linkage spec.LinkageType, defined bool) {
	switch {
	case name == "" || defined && strings.HasPrefix(name, intrinsicPrefix):
		r.refuse("is linked under the name %q, which LLVM does not allow", name)
	case r.linked[name] != nil:
		r.refuse("is linked under the name %.300q, which something else has too", name)
	case defined == (linkage == spec.LinkageTypeImport):
		r.refuse("is both defined and imported%s", askValidator)
	}
	s.Name, s.Linkage, r.linked[name] = name, ir.External, v
	if linkage == spec.LinkageTypeLinkOnceODR {
		// Other modules may count on this copy, which LLVM's linker would drop if it were link-once.
		s.Linkage = ir.WeakODR
	}
}

const intrinsicPrefix = "llvm."

// keepInternal names a symbol for the time being. See [reader.nameInternals].
func (r *reader) keepInternal(s *ir.Symbol, id spirv.ID) {
	s.Name, s.Linkage = r.label(id), ir.Internal
	if s.Name == "" || strings.HasPrefix(s.Name, intrinsicPrefix) {
		s.Name = "id" + strconv.Itoa(int(id))
	}
}

// nameInternals comes last, when it is known which names the built-in functions take.
func (r *reader) nameInternals() {
	taken, suffix := map[string]bool{}, 0
	for _, s := range r.out.Symbols() {
		if s.Linkage != ir.Internal {
			continue
		}
		for wanted := s.Name; taken[s.Name] || r.linked[s.Name] != nil; suffix++ {
			s.Name = wanted + "." + strconv.Itoa(suffix)
		}
		taken[s.Name] = true
	}
}

// label returns the name that an id has for debugging, cut short since the IR repeats it at each use.
func (r *reader) label(id spirv.ID) string {
	const longest = 128
	if r.BuildOptions(id) != 0 {
		return ""
	}
	name := r.Name(id)
	return name[:min(len(name), longest)]
}

func costOfName(name string) int { return len(name) / 64 }
