package ir

import (
	"iter"
	"strings"
)

// An Inst is an instruction, or the body of a constant expression.
// The comments on the opcodes say which operands and fields each has.
type Inst struct {
	Op           Op
	Pred         Predicate
	RMW          RMWOp
	Ordering     Ordering
	FailOrdering Ordering
	Flags        Flags
	Typ          *Type // of the result; Void if there is none
	Name         string
	Operands     []Value
	Elem         *Type
	Align        int64  // 0 if not stated
	Scope        string // the syncscope; empty for the whole system
	// Indices also holds the inrange of a constant getelementptr: two bounds, or before LLVM 19
	// the position of the operand that has it.
	Indices []int
	Call    *CallSite
	// Text is what stands before, between and after the operands of an opaque instruction.
	Text    []string
	Meta    Attachments
	Records []*Node // the debug records that come before it
	place
}

// Opcode returns the keyword of an instruction, also of an opaque one.
func (in *Inst) Opcode() string {
	if in.Op == OpOpaque {
		keyword, _, _ := strings.Cut(in.Text[0], " ")
		return keyword
	}
	return in.Op.String()
}

// Type returns the type of the result.
func (in *Inst) Type() *Type { return in.Typ }

// A CallSite holds what only calls have. Every call has one.
type CallSite struct {
	Conv        CallConv
	Attrs       Attrs
	ResultAttrs Attrs
	ArgAttrs    []Attrs // may be shorter than the arguments; see [Inst.ArgAttrs]
	Bundles     []Bundle
}

// A Bundle is a tagged list of further operands of a call.
type Bundle struct {
	Tag      string
	Operands []Value
}

// Asm is inline assembly, which can only be called.
type Asm struct {
	Typ         *Type    // a pointer, as that of any callee
	Keywords    []string // sideeffect, alignstack, inteldialect, unwind
	Text        string
	Constraints string
}

// Type returns a pointer type.
func (a *Asm) Type() *Type { return a.Typ }

// NewCall returns a call of a function, in that function's convention.
func NewCall(f *Function, args ...Value) *Inst {
	return &Inst{Op: OpCall, Typ: f.Sig.Elem, Elem: f.Sig, Operands: append([]Value{f}, args...), Call: &CallSite{Conv: f.Conv}}
}

// NewCast returns a conversion.
func NewCast(op Op, v Value, to *Type) *Inst { return &Inst{Op: op, Typ: to, Operands: []Value{v}} }

// Definition returns the instruction or the constant expression that computes a value, or nil.
func Definition(v Value) *Inst {
	if c, ok := v.(*Const); ok {
		return c.Expr
	}
	in, _ := v.(*Inst)
	return in
}

// Callee returns the function that a call names. It returns nil for any other instruction, for an
// indirect call, and for a call through another type than the function's, which C and linking allow.
func (in *Inst) Callee() *Function {
	if in.Op == OpCall {
		if f, ok := in.Operands[0].(*Function); ok && f.Sig == in.Elem {
			return f
		}
	}
	return nil
}

// Args returns the arguments of a call.
func (in *Inst) Args() []Value {
	if in.Op == OpCallBr {
		return in.Operands[1:min(1+len(in.Elem.Fields), len(in.Operands))]
	}
	return in.Operands[1:]
}

// labels returns the targets of a callbr.
func (in *Inst) labels() []Value { return in.Operands[1+len(in.Args()):] }

// ArgAttrs returns the attributes that a call gives an argument.
func (in *Inst) ArgAttrs(i int) Attrs {
	if i < len(in.Call.ArgAttrs) {
		return in.Call.ArgAttrs[i]
	}
	return nil
}

// Incoming yields the values of a phi with their blocks. A block comes once for each edge from it.
func (in *Inst) Incoming() iter.Seq2[Value, *Block] { return pairs(in.Operands) }

// Cases yields the constants of a switch with their targets.
func (in *Inst) Cases() iter.Seq2[Value, *Block] { return pairs(in.Operands[2:]) }

func pairs(operands []Value) iter.Seq2[Value, *Block] {
	return func(yield func(Value, *Block) bool) {
		for i := 0; i < len(operands); i += 2 {
			if !yield(operands[i], operands[i+1].(*Block)) {
				return
			}
		}
	}
}

// Mask returns the mask of a shufflevector, with -1 for an undefined element.
func (in *Inst) Mask() []int {
	c := in.Operands[2].(*Const)
	mask := make([]int, c.Typ.Len)
	for i := range mask {
		mask[i] = -1
		if n, ok := IntValue(c.Member(i)); ok {
			mask[i] = int(n)
		}
	}
	return mask
}

// Flags is a set of the keywords that qualify an opcode.
type Flags uint32

// The flags, in the order in which they are printed, though those of [Fast] go before any but a tail.
const (
	Tail Flags = 1 << iota
	MustTail
	NoTail
	Weak
	Volatile
	InBounds
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NonNeg
	SameSign
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	Reciprocal
	Contract
	ApproxFunc

	Fast      = Reassoc | NoNaNs | NoInfs | NoSignedZeros | Reciprocal | Contract | ApproxFunc
	tailFlags = Tail | MustTail | NoTail
)

var flagNames = [...]string{
	"tail", "musttail", "notail", "weak", "volatile", "inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
}

// Has reports whether all of those flags are set.
func (f Flags) Has(flags Flags) bool { return f&flags == flags }

// Predicate is the condition of a comparison.
type Predicate uint8

// The predicates of icmp, and then of fcmp in LLVM's order, on which [Predicate.Holds] relies.
const (
	EQ Predicate = iota + 1
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE

	FFalse
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
)

var predicateNames = [...]string{
	"", "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
}

func (p Predicate) String() string { return predicateNames[p] }

// Ordering is the memory ordering of an atomic operation.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

var orderingNames = [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

func (o Ordering) String() string { return orderingNames[o] }

// RMWOp is the operation of an atomicrmw.
type RMWOp uint8

// The operations: on any scalar, on integers, and on floats.
const (
	RMWXchg RMWOp = iota + 1

	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat

	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWFMaximum
	RMWFMinimum
	RMWFMaximumNum
	RMWFMinimumNum
)

var rmwNames = [...]string{
	"", "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat",
	"fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum",
}

func (op RMWOp) String() string { return rmwNames[op] }
