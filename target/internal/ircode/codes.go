package ircode

import "github.com/tricc/tricc/target/internal/ir"

// The numbers here are those of llvm/Bitcode/LLVMBitCodes.h. What is missing is older than LLVM 15, or has no use on a GPU.

const (
	moduleBlock         = 8
	attributeListBlock  = 9
	attributeGroupBlock = 10
	constantBlock       = 11
	functionBlock       = 12
	identificationBlock = 13
	nameBlock           = 14
	metadataBlock       = 15
	attachmentBlock     = 16
	typeBlock           = 17
	useListBlock        = 18
	summaryBlock        = 20
	bundleTagBlock      = 21
	metadataKindBlock   = 22
	stringTableBlock    = 23
	fullSummaryBlock    = 24
	scopeBlock          = 26
)

// Records of the smaller blocks.
const (
	onlyRecord     = 1 // of the strings, the tags of bundles and the scopes
	producerName   = 1
	producerEpoch  = 2
	attributeList  = 2
	attributeGroup = 3
	nameOfValue    = 1
	nameOfBlock    = 2
	bodyAttachment = 11
)

// Records of the module.
const (
	moduleVersion  = 1
	moduleTriple   = 2
	moduleLayout   = 3
	moduleAsm      = 4
	moduleSection  = 5
	moduleVariable = 7
	moduleFunction = 8
	moduleComdat   = 12
	moduleNamesAt  = 13
	moduleAlias    = 14
	moduleSource   = 16
	moduleHash     = 17
	moduleGUIDs    = 20
)

// Records of types.
const (
	typeCount         = 1
	typeOpaque        = 6
	typeInt           = 7
	typeTypedPointer  = 8
	typeArray         = 11
	typeVector        = 12
	typeLiteralStruct = 18
	typeName          = 19
	typeStruct        = 20
	typeFunction      = 21
	typePointer       = 25
	typeTarget        = 26
)

// Records of constants.
const (
	constType           = 1
	constZero           = 2
	constUndef          = 3
	constInt            = 4
	constWideInt        = 5
	constFloat          = 6
	constAggregate      = 7
	constString         = 8
	constCString        = 9
	constBinary         = 10
	constCast           = 11
	constOldGEP         = 12
	constOldInBoundsGEP = 20
	constData           = 22
	constOldRangedGEP   = 24
	constPoison         = 26
	constAsm            = 30
	constRangedGEP      = 31
	constGEP            = 32
)

// Records of metadata.
const (
	metaValue       = 2
	metaNode        = 3
	metaName        = 4
	metaDistinct    = 5
	metaKind        = 6
	metaNamed       = 10
	metaStrings     = 35
	metaAttachment  = 36
	metaIndexOffset = 38
	metaIndex       = 39
)

// Records of a function's body.
const (
	bodyBlocks         = 1
	instBinary         = 2
	instCast           = 3
	instExtractElement = 6
	instInsertElement  = 7
	instShuffle        = 8
	instRet            = 10
	instBr             = 11
	instSwitch         = 12
	instUnreachable    = 15
	instPhi            = 16
	instAlloca         = 19
	instLoad           = 20
	instVAArg          = 23
	instExtractValue   = 26
	instInsertValue    = 27
	instCompare        = 28
	instSelect         = 29
	instCall           = 34
	instFence          = 36
	instAtomicLoad     = 41
	instGEP            = 43
	instStore          = 44
	instAtomicStore    = 45
	instCmpXchg        = 46
	bodyBundle         = 55
	instFNeg           = 56
	instFreeze         = 58
	instAtomicRMW      = 59
)

// The bits of a call's second operand. Its convention lies after the first.
const (
	callTail     = 1 << 0
	callMustTail = 1 << 14
	callHasType  = 1 << 15
	callNoTail   = 1 << 16
	callFastMath = 1 << 17
)

const (
	// variableHasType lies between a variable's bit for being constant and its address space.
	variableHasType = 1 << 1
	// allocaHasType is the one flag that goes with the five bits of an alloca's alignment.
	allocaHasType = 1 << 6
)

// The forms of an attribute.
const (
	attrPlain = iota
	attrNumber
	_
	attrString
	attrStringPair
	_
	attrType
	attrRange
	attrRanges
)

// Each of these has things by their number. A gap in any but those that start with "" is a number that is not understood.
var (
	simpleTypes = [...]*ir.Type{2: ir.Void, 3: ir.Float, 4: ir.Double, 5: ir.Label, 10: ir.Half, 14: ir.FP128, 16: ir.Metadata, 22: ir.Token, 23: ir.BFloat}
	linkages    = [...]ir.Linkage{
		0: ir.External, 2: ir.Appending, 3: ir.Internal, 7: ir.ExternWeak, 8: ir.Common, 9: ir.Private, 12: ir.AvailableExternally,
		16: ir.WeakAny, 17: ir.WeakODR, 18: ir.LinkOnce, 19: ir.LinkOnceODR,
	}
	visibilities = [...]string{"", "hidden", "protected"}
	unnamedAddrs = [...]string{"", "unnamed_addr", "local_unnamed_addr"}
	selections   = [...]string{1: "any", "exactmatch", "largest", "nodeduplicate", "samesize"}
	conventions  = [...]ir.CallConv{8: "fastcc", 9: "coldcc", 71: ir.PTXKernel, 72: ir.PTXDevice, 75: ir.SPIRFunc, 76: ir.SPIRKernel, 91: ir.AMDGPUKernel}
	asmKeywords  = [...]string{"sideeffect", "alignstack", "inteldialect", "unwind"} // by bit

	intOps   = [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpAnd, ir.OpOr, ir.OpXor}
	floatOps = [...]ir.Op{ir.OpFAdd, ir.OpFSub, ir.OpFMul, 4: ir.OpFDiv, 6: ir.OpFRem}
	castOps  = [...]ir.Op{
		ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpPtrToInt, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpPtrToAddr,
	}
	rmwOps = [...]ir.RMWOp{
		ir.RMWXchg, ir.RMWAdd, ir.RMWSub, ir.RMWAnd, ir.RMWNand, ir.RMWOr, ir.RMWXor, ir.RMWMax, ir.RMWMin, ir.RMWUMax, ir.RMWUMin,
		ir.RMWFAdd, ir.RMWFSub, ir.RMWFMax, ir.RMWFMin, ir.RMWUIncWrap, ir.RMWUDecWrap, ir.RMWUSubCond, ir.RMWUSubSat, ir.RMWFMaximum, ir.RMWFMinimum,
	}
	predicates = [...]ir.Predicate{
		ir.FFalse, ir.FOEQ, ir.FOGT, ir.FOGE, ir.FOLT, ir.FOLE, ir.FONE, ir.FORD, ir.FUNO, ir.FUEQ, ir.FUGT, ir.FUGE, ir.FULT, ir.FULE, ir.FUNE, ir.FTrue,
		32: ir.EQ, ir.NE, ir.UGT, ir.UGE, ir.ULT, ir.ULE, ir.SGT, ir.SGE, ir.SLT, ir.SLE,
	}
	orderings = [...]ir.Ordering{1: ir.Unordered, ir.Monotonic, ir.Acquire, ir.Release, ir.AcqRel, ir.SeqCst}

	attributeNames = [...]string{
		1: "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias",
		10: "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize",
		20: "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret",
		33: "uwtable", "zeroext", "builtin", "cold", "optnone", 39: "nonnull", 41: "dereferenceable", "dereferenceable_or_null", "convergent", 45: "argmemonly",
		48: "norecurse", "inaccessiblememonly", "inaccessiblemem_or_argmemonly", "allocsize", "writeonly", "speculatable", "strictfp",
		60: "immarg", "willreturn", "nofree", "nosync", 66: "nomerge", "null_pointer_is_valid", "noundef", "byref",
		70: "mustprogress", "nocallback", "hot", 77: "elementtype", 86: "memory", "nofpclass", "optdebug", "writable",
		91: "dead_on_unwind", "range", 94: "initializes", 100: "nodivergencesource", 102: "captures", "dead_on_return", 105: "nocreateundeforpoison", "denormal_fpenv",
	}

	fastMathBits = []ir.Flags{1: ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.Reciprocal, ir.Contract, ir.ApproxFunc, ir.Reassoc}
	wrapBits     = []ir.Flags{ir.NUW, ir.NSW}
	exactBits    = []ir.Flags{ir.Exact}
	// flagBits has what each bit of an instruction's flags stands for.
	flagBits = [...][]ir.Flags{
		ir.OpAdd: wrapBits, ir.OpSub: wrapBits, ir.OpMul: wrapBits, ir.OpShl: wrapBits, ir.OpTrunc: wrapBits,
		ir.OpUDiv: exactBits, ir.OpSDiv: exactBits, ir.OpLShr: exactBits, ir.OpAShr: exactBits,
		ir.OpOr: {ir.Disjoint}, ir.OpZExt: {ir.NonNeg}, ir.OpUIToFP: {ir.NonNeg, 2: ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.Reciprocal, ir.Contract, ir.ApproxFunc, ir.Reassoc},
		ir.OpICmp: {ir.SameSign}, ir.OpGetElementPtr: {ir.InBounds, ir.NUSW, ir.NUW},
		ir.OpFAdd: fastMathBits, ir.OpFSub: fastMathBits, ir.OpFMul: fastMathBits, ir.OpFDiv: fastMathBits, ir.OpFRem: fastMathBits, ir.OpFNeg: fastMathBits,
		ir.OpFPTrunc: fastMathBits, ir.OpFPExt: fastMathBits, ir.OpSIToFP: fastMathBits, ir.OpFCmp: fastMathBits, ir.OpSelect: fastMathBits, ir.OpPhi: fastMathBits, ir.OpCall: fastMathBits,
	}
)
