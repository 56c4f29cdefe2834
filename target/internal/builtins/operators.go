package builtins

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

// Operations gives the instruction for each of LLVM's binary operators, and any other one for Booleans.
var Operations = [...]struct{ Op, OnBools spec.Op }{
	ir.OpAdd:  {spec.OpIAdd, spec.OpLogicalNotEqual},
	ir.OpSub:  {spec.OpISub, spec.OpLogicalNotEqual},
	ir.OpMul:  {spec.OpIMul, spec.OpLogicalAnd},
	ir.OpUDiv: {Op: spec.OpUDiv},
	ir.OpSDiv: {Op: spec.OpSDiv},
	ir.OpURem: {Op: spec.OpUMod},
	ir.OpSRem: {Op: spec.OpSRem},
	ir.OpShl:  {Op: spec.OpShiftLeftLogical},
	ir.OpLShr: {Op: spec.OpShiftRightLogical},
	ir.OpAShr: {Op: spec.OpShiftRightArithmetic},
	ir.OpAnd:  {spec.OpBitwiseAnd, spec.OpLogicalAnd},
	ir.OpOr:   {spec.OpBitwiseOr, spec.OpLogicalOr},
	ir.OpXor:  {spec.OpBitwiseXor, spec.OpLogicalNotEqual},
	ir.OpFAdd: {Op: spec.OpFAdd},
	ir.OpFSub: {Op: spec.OpFSub},
	ir.OpFMul: {Op: spec.OpFMul},
	ir.OpFDiv: {Op: spec.OpFDiv},
	ir.OpFRem: {Op: spec.OpFRem},
}

// OperatorOf returns LLVM's operator for an instruction, or 0. For Booleans the table has the
// arithmetic ones too, but the bitwise ones come after them.
func OperatorOf(op spec.Op) ir.Op {
	for operator, row := range slices.Backward(Operations[:]) {
		if row.Op == op || row.OnBools == op {
			return ir.Op(operator)
		}
	}
	return 0
}

// PredicateOf returns LLVM's predicate for an instruction, or 0.
func PredicateOf(op spec.Op) ir.Predicate {
	switch op {
	case spec.OpLessOrGreater:
		return ir.FONE
	case spec.OpLogicalEqual:
		return ir.EQ
	}
	return ir.Predicate(max(0, slices.Index(Comparisons[:], op)))
}

// Comparisons gives the instruction for each predicate that is not constant.
var Comparisons = [...]spec.Op{
	ir.EQ: spec.OpIEqual, ir.NE: spec.OpINotEqual,
	ir.UGT: spec.OpUGreaterThan, ir.UGE: spec.OpUGreaterThanEqual, ir.ULT: spec.OpULessThan, ir.ULE: spec.OpULessThanEqual,
	ir.SGT: spec.OpSGreaterThan, ir.SGE: spec.OpSGreaterThanEqual, ir.SLT: spec.OpSLessThan, ir.SLE: spec.OpSLessThanEqual,

	ir.FORD: spec.OpOrdered, ir.FOEQ: spec.OpFOrdEqual, ir.FONE: spec.OpFOrdNotEqual,
	ir.FOGT: spec.OpFOrdGreaterThan, ir.FOGE: spec.OpFOrdGreaterThanEqual, ir.FOLT: spec.OpFOrdLessThan, ir.FOLE: spec.OpFOrdLessThanEqual,
	ir.FUNO: spec.OpUnordered, ir.FUEQ: spec.OpFUnordEqual, ir.FUNE: spec.OpFUnordNotEqual,
	ir.FUGT: spec.OpFUnordGreaterThan, ir.FUGE: spec.OpFUnordGreaterThanEqual, ir.FULT: spec.OpFUnordLessThan, ir.FULE: spec.OpFUnordLessThanEqual,
}

// FastMathModes pairs what LLVM and SPIR-V let an operation on floats assume.
var FastMathModes = [...]struct {
	Flags ir.Flags
	Mode  spec.FPFastMathMode
}{
	{ir.NoNaNs, spec.FPFastMathModeNotNaN},
	{ir.NoInfs, spec.FPFastMathModeNotInf},
	{ir.NoSignedZeros, spec.FPFastMathModeNSZ},
	{ir.Reciprocal, spec.FPFastMathModeAllowRecip},
	{ir.Fast, spec.FPFastMathModeFast},
}

// Updates gives the instruction for each operation of atomicrmw that has one without an extension.
var Updates = [...]spec.Op{
	ir.RMWXchg: spec.OpAtomicExchange, ir.RMWAdd: spec.OpAtomicIAdd, ir.RMWSub: spec.OpAtomicISub,
	ir.RMWAnd: spec.OpAtomicAnd, ir.RMWOr: spec.OpAtomicOr, ir.RMWXor: spec.OpAtomicXor,
	ir.RMWMax: spec.OpAtomicSMax, ir.RMWMin: spec.OpAtomicSMin, ir.RMWUMax: spec.OpAtomicUMax, ir.RMWUMin: spec.OpAtomicUMin,
	ir.RMWFMinimum: spec.OpNop, // the last
}

// Orderings gives the memory semantics of each of LLVM's orderings.
var Orderings = [...]spec.MemorySemantics{
	ir.Acquire: spec.MemorySemanticsAcquire,
	ir.Release: spec.MemorySemanticsRelease,
	ir.AcqRel:  spec.MemorySemanticsAcquireRelease,
	ir.SeqCst:  spec.MemorySemanticsSequentiallyConsistent,
}

// SyncScopes are the names that LLVM's SPIR-V target gives to scopes.
var SyncScopes = [...]string{
	spec.ScopeCrossDevice: "",
	spec.ScopeDevice:      "device",
	spec.ScopeWorkgroup:   "workgroup",
	spec.ScopeSubgroup:    "subgroup",
	spec.ScopeInvocation:  "singlethread",
}

// floatIntrinsics are those of LLVM that are one instruction of OpenCL.std, on the same arguments.
var floatIntrinsics = [...]struct {
	name string
	op   spec.OpenCLOp
}{
	// The environment specification defines mad as fmuladd is defined: fused or not, but rounded correctly.
	{"fmuladd", spec.OpenCLMad},
	{"minnum", spec.OpenCLFmin}, {"minimumnum", spec.OpenCLFmin}, {"maxnum", spec.OpenCLFmax}, {"maximumnum", spec.OpenCLFmax},
	{"rint", spec.OpenCLRint}, {"nearbyint", spec.OpenCLRint}, {"roundeven", spec.OpenCLRint},
}

// ForIntrinsic returns the instruction for an intrinsic on floats, named without "llvm." and its types.
func ForIntrinsic(name string) (spec.OpenCLOp, bool) {
	for _, row := range floatIntrinsics {
		if row.name == name {
			return row.op, true
		}
	}
	if _, hasOtherParams := inTable(name); hasOtherParams {
		return 0, false
	}
	b, ok := plainMath(name)
	return spec.OpenCLOp(b.codes[Float]), ok
}
