package opt

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Settings say which specialisation constants to fix, and at what.
type Settings struct {
	// Values gives text such as "-47", "0xff", "2.5" or "true" for each SpecId.
	Values map[uint32]string

	// FreezeRest fixes all other constants at their defaults. Without it, a host
	// can still set them.
	FreezeRest bool

	// ZeroUndefined gives the value 0 to a constant operation whose result SPIR-V leaves undefined, such as
	// a quotient that the module selects only when its divisor is not 0.
	ZeroUndefined bool
}

// Specialize turns specialisation constants into ordinary ones, folds all that
// then has a known result, and removes what that leaves dead.
//
// Folding is exact. What SPIR-V leaves undefined, such as division by zero, is
// not folded. It is an error if a value does not fit the type of its constant,
// or if no constant has its id.
func Specialize(m *spirv.Module, settings Settings) (*spirv.Module, error) {
	if err := m.CheckKnown(); err != nil {
		return nil, err
	}
	r, err := reflection.Read(m)
	if err != nil {
		return nil, err
	} else if r != nil {
		return specializeKernels(m, r, settings)
	}
	return setAndFold(m, settings)
}

func setAndFold(m *spirv.Module, settings Settings) (*spirv.Module, error) {
	values, err := parseSettings(m, settings.Values)
	if err != nil {
		return nil, err
	}
	m = m.Clone()
	m.Ungroup()
	frozen := freeze(m, values, settings)
	f := newFolder(m)
	if err := checkSizes(m, f.Index, frozen); err != nil {
		return nil, err
	}
	for i := range m.Funcs {
		f.function(&m.Funcs[i])
	}
	return finish(m)
}

// freeze returns the ids that it has made constant. The globals are added again
// one by one, so that any constant that folding makes comes before its use.
func freeze(m *spirv.Module, values map[spirv.ID]uint64, settings Settings) map[spirv.ID]bool {
	globals := m.Globals
	m.Globals = nil
	f := newFolder(m)
	frozen := make(map[spirv.ID]bool)
	for _, in := range globals {
		value, isSet := values[in.Result]
		was := in.Op
		switch {
		case isSet:
			in = f.sameAs(in, f.Constant(in.Type, value))
		case in.Op == spec.OpSpecConstantComposite && !slices.ContainsFunc(in.Operands, f.isVariableWord):
			in.Op = spec.OpConstantComposite
		case in.Op == spec.OpSpecConstantOp:
			operation := spirv.Inst{Op: spec.Op(in.Operands[0]), Type: in.Type, Result: in.Result, Operands: in.Operands[1:]}
			if in = f.sameAs(in, f.fold(operation)); in.Op == was && settings.ZeroUndefined && f.isUndefined(operation) {
				in = f.sameAs(in, f.Null(in.Type))
			}
		case settings.FreezeRest || !f.Has(in.Result, spec.DecorationSpecId):
			in.Op = frozenOp(in.Op)
		}
		f.Add(in)
		if in.Op != was {
			frozen[in.Result] = true
		}
	}
	m.Annotations = slices.DeleteFunc(m.Annotations, func(in spirv.Inst) bool {
		return frozen[in.ID(0)] && in.Op == spec.OpDecorate && !suitsConstant(spec.Decoration(in.Operands[1]))
	})
	return frozen
}

// isUndefined takes an operation that has not been folded.
func (f *folder) isUndefined(in spirv.Inst) bool {
	switch _, lanes := f.Scalar(in.Type); in.Op {
	case spec.OpUDiv, spec.OpSDiv, spec.OpUMod, spec.OpSRem, spec.OpSMod:
		return !slices.ContainsFunc(in.Operands, f.isVariableWord)
	case spec.OpShiftLeftLogical, spec.OpShiftRightLogical, spec.OpShiftRightArithmetic:
		return lanes == 1 && !slices.ContainsFunc(in.Operands, f.isVariableWord) // a vector's other lanes are defined
	}
	return false
}

func (f *folder) isVariableWord(word uint32) bool { return !f.IsFixed(spirv.ID(word)) }

// sameAs redefines the result of in as a copy of a constant, if it is one.
func (f *folder) sameAs(in spirv.Inst, constant spirv.ID) spirv.Inst {
	def := f.Def(constant)
	if !f.IsFixed(constant) || def.Type != in.Type {
		return in
	}
	return spirv.Inst{Op: def.Op, Type: in.Type, Result: in.Result, Operands: slices.Clone(def.Operands)}
}

// suitsConstant reports whether a decoration outlives the operation that it was on.
func suitsConstant(d spec.Decoration) bool {
	return d == spec.DecorationBuiltIn || d == spec.DecorationRelaxedPrecision
}

// checkSizes refuses values that would make the module invalid.
func checkSizes(m *spirv.Module, x *spirv.Index, frozen map[spirv.ID]bool) error {
	for _, in := range slices.Concat(m.Globals, m.ExecutionModes) {
		var sizes []uint32
		what := "the work-group size"
		switch {
		case in.Op == spec.OpTypeArray:
			sizes, what = in.Operands[1:], "the length of an array"
		case in.Op == spec.OpExecutionModeId && spec.ExecutionMode(in.Operands[1]) == spec.ExecutionModeLocalSizeId:
			sizes = in.Operands[2:]
		case in.Op == spec.OpConstantComposite && x.Has(in.Result, spec.DecorationBuiltIn):
			sizes = in.Operands
		}
		for _, word := range sizes {
			id := spirv.ID(word)
			// No array or work-group has 2^31 elements, so a set top bit means a negative number.
			width := x.Width(x.Def(id).Type)
			if value, ok := x.IntValue(id); ok && frozen[id] && (value == 0 || width >= 32 && value>>(width-1) != 0) {
				size := int64(value<<(64-width)) >> (64 - width)
				return fmt.Errorf("with these values, %s (%s) is %d: it must be at least 1", what, x.Describe(id), size)
			}
		}
	}
	return nil
}
