package ir

import "math"

// Op is the opcode of an instruction.
type Op uint8

// The opcodes, with the operands of each and the other fields of [Inst] that it uses.
const (
	OpRet         Op = iota + 1 // [value]
	OpBr                        // target; or condition, then, else
	OpSwitch                    // value, default, {constant, target}
	OpCallBr                    // assembly, {argument}, default, {target}; as OpCall
	OpUnreachable               //

	OpAdd // left, right; and so on to OpFRem
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	OpTrunc // value; and so on to OpAddrSpaceCast
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	OpOpaque         // {value}; Text
	OpFNeg           // value
	OpFreeze         // value
	OpICmp           // left, right; Pred
	OpFCmp           // left, right; Pred
	OpSelect         // condition, then, else
	OpPhi            // {value, block}
	OpCall           // callee, {argument}; Elem for the function type, Call
	OpVAArg          // list
	OpExtractElement // vector, index
	OpInsertElement  // vector, element, index
	OpShuffleVector  // vector, vector, mask
	OpExtractValue   // aggregate; Indices
	OpInsertValue    // aggregate, member; Indices
	OpAlloca         // [count]; Elem, Align
	OpGetElementPtr  // pointer, {index}; Elem
	OpLoad           // pointer; Align, Ordering, Scope
	OpStore          // value, pointer; Align, Ordering, Scope
	OpFence          // Ordering, Scope
	OpCmpXchg        // pointer, expected, new; Align, Ordering, FailOrdering, Scope
	OpAtomicRMW      // pointer, value; RMW, Align, Ordering, Scope
)

// IsTerminator reports an opcode that ends a block.
func (op Op) IsTerminator() bool { return OpRet <= op && op <= OpUnreachable }

// IsBinary reports an arithmetic or bitwise opcode with two operands.
func (op Op) IsBinary() bool { return OpAdd <= op && op <= OpFRem }

// IsDivision reports a quotient or a remainder of integers.
func (op Op) IsDivision() bool { return OpUDiv <= op && op <= OpSRem }

// IsCast reports a conversion.
func (op Op) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// inConstants reports an opcode that some release allows in a constant expression.
func (op Op) inConstants() bool {
	return op.IsBinary() || op.IsCast() || op == OpGetElementPtr || op == OpFNeg || op == OpICmp || op == OpFCmp ||
		op == OpSelect || op == OpExtractElement || op == OpInsertElement || op == OpShuffleVector
}

func (op Op) String() string { return ops[op].name }

const (
	many        = math.MaxInt
	twoInts     = "two integers of one type"
	twoFloats   = "two floats of one type"
	wrapFlags   = NUW | NSW
	accessNeeds = "a pointer that fits the value, and if atomic an alignment and an ordering that suits it"
)

var ops = [...]struct {
	name        string
	least, most int // operands
	flags       Flags
	needs       string // for the error when the operands do not fit
}{
	OpRet:         {"ret", 0, 1, 0, "a value or void"},
	OpBr:          {"br", 1, 3, 0, "a label, or an i1 and two labels"},
	OpSwitch:      {"switch", 2, many, 0, "an integer, a label, and distinct constants of that type with their labels"},
	OpCallBr:      {"callbr", 2, many, 0, "inline assembly, arguments that match its type, and labels"},
	OpUnreachable: {"unreachable", 0, 0, 0, "no operands"},

	OpAdd:  {"add", 2, 2, wrapFlags, twoInts},
	OpSub:  {"sub", 2, 2, wrapFlags, twoInts},
	OpMul:  {"mul", 2, 2, wrapFlags, twoInts},
	OpUDiv: {"udiv", 2, 2, Exact, twoInts},
	OpSDiv: {"sdiv", 2, 2, Exact, twoInts},
	OpURem: {"urem", 2, 2, 0, twoInts},
	OpSRem: {"srem", 2, 2, 0, twoInts},
	OpShl:  {"shl", 2, 2, wrapFlags, twoInts},
	OpLShr: {"lshr", 2, 2, Exact, twoInts},
	OpAShr: {"ashr", 2, 2, Exact, twoInts},
	OpAnd:  {"and", 2, 2, 0, twoInts},
	OpOr:   {"or", 2, 2, Disjoint, twoInts},
	OpXor:  {"xor", 2, 2, 0, twoInts},
	OpFAdd: {"fadd", 2, 2, Fast, twoFloats},
	OpFSub: {"fsub", 2, 2, Fast, twoFloats},
	OpFMul: {"fmul", 2, 2, Fast, twoFloats},
	OpFDiv: {"fdiv", 2, 2, Fast, twoFloats},
	OpFRem: {"frem", 2, 2, Fast, twoFloats},

	OpTrunc:         {"trunc", 1, 1, wrapFlags, "an integer and a narrower type"},
	OpZExt:          {"zext", 1, 1, NonNeg, "an integer and a wider type"},
	OpSExt:          {"sext", 1, 1, 0, "an integer and a wider type"},
	OpFPTrunc:       {"fptrunc", 1, 1, Fast, "a float and a narrower type"},
	OpFPExt:         {"fpext", 1, 1, Fast, "a float and a wider type"},
	OpFPToUI:        {"fptoui", 1, 1, 0, "a float and an integer type"},
	OpFPToSI:        {"fptosi", 1, 1, 0, "a float and an integer type"},
	OpUIToFP:        {"uitofp", 1, 1, NonNeg | Fast, "an integer and a float type"},
	OpSIToFP:        {"sitofp", 1, 1, Fast, "an integer and a float type"},
	OpPtrToInt:      {"ptrtoint", 1, 1, 0, "a pointer and an integer type"},
	OpPtrToAddr:     {"ptrtoaddr", 1, 1, 0, "a pointer and an integer type"},
	OpIntToPtr:      {"inttoptr", 1, 1, 0, "an integer and a pointer type"},
	OpBitCast:       {"bitcast", 1, 1, 0, "types of one size, or pointers into one address space"},
	OpAddrSpaceCast: {"addrspacecast", 1, 1, 0, "pointers into different address spaces"},

	OpOpaque:         {"unknown to tricc", 0, many, 0, "text around each operand"},
	OpFNeg:           {"fneg", 1, 1, Fast, "a float"},
	OpFreeze:         {"freeze", 1, 1, 0, "a value"},
	OpICmp:           {"icmp", 2, 2, SameSign, "a predicate for integers, and two integers or pointers of one type"},
	OpFCmp:           {"fcmp", 2, 2, Fast, "a predicate for floats, and " + twoFloats},
	OpSelect:         {"select", 3, 3, Fast, "an i1, or one for each element, and two values of one type"},
	OpPhi:            {"phi", 0, many, Fast, "pairs of a value of its type and a label"},
	OpCall:           {"call", 1, many, Fast | tailFlags, "a pointer to a function, and arguments that match its type"},
	OpVAArg:          {"va_arg", 1, 1, 0, "a pointer and a type"},
	OpExtractElement: {"extractelement", 2, 2, 0, "a vector and an integer"},
	OpInsertElement:  {"insertelement", 3, 3, 0, "a vector, an element and an integer"},
	OpShuffleVector:  {"shufflevector", 3, 3, 0, "two vectors of one type, and a constant vector of i32 within their range"},
	OpExtractValue:   {"extractvalue", 1, 1, 0, "an aggregate and indices within it"},
	OpInsertValue:    {"insertvalue", 2, 2, 0, "an aggregate, a member and the indices of such a member"},
	OpAlloca:         {"alloca", 0, 1, 0, "a type and an integer count"},
	OpGetElementPtr:  {"getelementptr", 1, many, InBounds | NUSW | NUW, "a pointer that fits its type, and integer indices: in a struct, constant i32 within range"},
	OpLoad:           {"load", 1, 1, Volatile, accessNeeds},
	OpStore:          {"store", 2, 2, Volatile, accessNeeds},
	OpFence:          {"fence", 0, 0, 0, "an ordering of acquire or stronger"},
	OpCmpXchg:        {"cmpxchg", 3, 3, Weak | Volatile, "a pointer, two integers or pointers that fit it, and two orderings that suit it"},
	OpAtomicRMW:      {"atomicrmw", 2, 2, Volatile, "a pointer, a value that fits it and the operation, and an ordering of monotonic or stronger"},
}
