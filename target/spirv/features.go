package spirv

import (
	"slices"

	"github.com/tricc/tricc/target/spirv/spec"
)

const nonSemanticExtension = "SPV_KHR_non_semantic_info"

// A feature is something that a module uses and that not every module may.
type feature struct {
	spec.Availability
	what     string
	where    string // " in function f" at its first use, or ""
	optional bool   // it can be taken out, or said another way, when the version lacks it
}

func (f feature) String() string { return f.what + f.where }

// A survey finds the features of a module: those in the grammar, and those that
// the specification gives only in prose.
type survey struct {
	*Index
	features []feature
	seen     map[*spec.Availability]bool
	ruled    map[string]bool
	function ID
	isShader bool
	// small has, for each type of a shader that holds numbers of 8 or 16 bits, those of [smallNumbers].
	small map[ID][]int
}

func (x *Index) features() []feature {
	s := survey{Index: x, seen: make(map[*spec.Availability]bool), ruled: make(map[string]bool), isShader: !x.m.IsKernel(), small: make(map[ID][]int)}
	for in := range x.m.All() {
		if in.Op == spec.OpFunction {
			s.function = in.Result
		}
		if in.Op != spec.OpCapability && in.Op.Info() != nil {
			s.grammar(in)
			s.typeRules(in)
			s.useRules(in)
			if s.isShader {
				s.shaderRules(in)
			}
		}
	}
	if len(x.m.EntryPoints) == 0 {
		s.function = 0
		s.capability(spec.CapabilityLinkage, "a module without an entry point")
	}
	return s.features
}

func (s *survey) add(f feature) {
	if s.function != 0 {
		f.where = " in function " + s.Describe(s.function)
	}
	s.features = append(s.features, f)
}

func (s *survey) isNew(a *spec.Availability) bool {
	if a.Since == spec.Version10 && a.Until == 0 && len(a.Capabilities) == 0 || s.seen[a] {
		return false
	}
	s.seen[a] = true
	return true
}

func (s *survey) opcode(op spec.Op) {
	if info := op.Info(); info != nil && s.isNew(&info.Availability) {
		s.add(feature{Availability: info.Availability, what: info.Name, optional: successor(op) != op})
	}
}

func (s *survey) grammar(in *Inst) {
	s.opcode(in.Op)
	if in.Op == spec.OpExtInst && s.Set(in.ID(0)) == spec.SetDebugInfo {
		return // it describes the source, and may name a storage class that the code lacks
	}
	for o := range s.Operands(in) {
		if o.Kind == spec.KindLiteralSpecConstantOpInteger {
			s.opcode(spec.Op(o.Words[0]))
		}
		if c := o.Kind.Category(); c != spec.CategoryValueEnum && c != spec.CategoryBitEnum {
			continue
		}
		for _, e := range o.Kind.Enumerants(o.Words[0]) {
			if e != nil && s.isNew(&e.Availability) {
				s.add(feature{Availability: e.Availability, what: o.Kind.String() + " " + e.Name, optional: isWrapHint(*in)})
			}
		}
	}
}

func (s *survey) rule(what string, since spec.Version, capability []spec.Capability, extensions ...string) {
	if !s.ruled[what] {
		s.ruled[what] = true
		a := spec.Availability{Since: since, Capabilities: slices.Clone(capability), Extensions: slices.Clone(extensions)}
		s.add(feature{Availability: a, what: what})
	}
}

func (s *survey) capability(c spec.Capability, what string) {
	s.rule(what, spec.Version10, []spec.Capability{c})
}

// isWrapHint reports whether in only promises that some arithmetic does not overflow.
func isWrapHint(in Inst) bool {
	d, ok := decorationOf(&in)
	return ok && (d.Kind == spec.DecorationNoSignedWrap || d.Kind == spec.DecorationNoUnsignedWrap)
}

// successor returns the instruction that does the work of one that was removed.
func successor(op spec.Op) spec.Op {
	switch op {
	case spec.OpAtomicCompareExchangeWeak:
		return spec.OpAtomicCompareExchange
	case spec.OpLessOrGreater:
		return spec.OpFOrdNotEqual
	}
	return op
}
