package writer

import (
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// flow is what a function knows of its blocks and of the values that pass between them.
type flow struct {
	labels map[*ir.Block]spirv.ID
	phis   map[*ir.Inst]*phi
	// passed lists what each block hands to the phis of its successors.
	passed map[*ir.Block][]handover
}

type handover struct {
	to    *phi
	value ir.Value
}

// A phi is filled in as its predecessors are written, some of them after the phi itself.
type phi struct {
	value
	operands []uint32
	filled   int
}

func (f *function) planFlow(blocks []*ir.Block) {
	f.flow = flow{map[*ir.Block]spirv.ID{}, map[*ir.Inst]*phi{}, map[*ir.Block][]handover{}}
	for _, block := range blocks {
		f.labels[block] = f.NewID()
	}
	for _, block := range blocks {
		for _, in := range block.Phis() {
			p := &phi{value: value{id: f.NewID(), typ: in.Typ}}
			f.phis[in] = p
			for v, from := range in.Incoming() {
				// LLVM lists a predecessor once for each edge, and SPIR-V once.
				list := f.passed[from]
				if f.labels[from] != 0 && (len(list) == 0 || list[len(list)-1].to != p) {
					f.passed[from] = append(list, handover{p, v})
					p.operands = append(p.operands, 0, 0)
				}
			}
		}
	}
}

func (f *function) startBlock(label spirv.ID) {
	f.code.Block(label)
	f.line = position{}
}

func (f *function) phi(in *ir.Inst) {
	p := f.phis[in]
	f.checkMergeable(in.Typ)
	f.code.Emit(spirv.Inst{Op: spec.OpPhi, Type: f.valueType(p.value), Result: p.id, Operands: p.operands})
	f.values[in] = p.value
}

func (f *function) checkMergeable(t *ir.Type) {
	if t.Name == builtins.ImageHandle || t.Name == builtins.SamplerHandle {
		f.refuse("chooses between images or samplers as it runs, which OpenCL does not allow; put the whole call in each branch")
	}
}

func (f *function) terminator(block *ir.Block, in *ir.Inst) {
	var operands []value
	if len(in.Operands) > 0 && in.Operands[0].Type() != ir.Label {
		operands = []value{f.plain(f.value(in.Operands[0]))}
	}
	var cases []uint32
	if in.Op == ir.OpSwitch {
		operands[0], cases = f.switchCases(in, operands[0])
	}
	f.handOver(block)
	f.hintAtLoop(in)

	label := func(i int) value { return value{id: f.labels[in.Operands[i].(*ir.Block)]} }
	switch {
	case in.Op == ir.OpUnreachable:
		f.do(spec.OpUnreachable)
	case in.Op == ir.OpRet && operands == nil:
		f.do(spec.OpReturn)
	case in.Op == ir.OpRet:
		f.do(spec.OpReturnValue, operands...)
	case in.Op == ir.OpSwitch:
		f.emit(spec.OpSwitch, value{}, []value{operands[0], label(1)}, cases...)
	case operands == nil:
		f.do(spec.OpBranch, label(0))
	case in.Operands[1] == in.Operands[2]:
		f.do(spec.OpBranch, label(1))
	default:
		f.do(spec.OpBranchConditional, operands[0], label(1), label(2))
	}
}

func isTrap(in *ir.Inst) bool {
	callee := in.Callee()
	return callee != nil && (callee.Name == "llvm.trap" || callee.Name == "llvm.ubsantrap")
}

// stop writes a trap in the form that [lower.Traps] takes.
func (f *function) stop(fn *ir.Function) {
	if f.trap == 0 {
		empty := f.Func(f.NewID(), f.FuncType(f.Void()), spec.FunctionControlNone)
		empty.Block(0)
		empty.Do(spec.OpReturn)
		f.trap = empty.ID
		f.SetName(f.trap, builtins.TrapName)
	}
	f.op(spec.OpFunctionCall, ir.Void, value{id: f.trap})
	if result := f.signatures[fn].result; result == ir.Void {
		f.do(spec.OpReturn)
	} else {
		f.do(spec.OpReturnValue, value{id: f.Undef(f.typeOf(result))})
	}
}

// handOver gives the phis that follow a block their values. The first value decides what a pointer points to.
func (f *function) handOver(block *ir.Block) {
	passed := f.passed[block]
	for _, h := range passed {
		v := f.value(h.value)
		if h.to.filled == 0 {
			h.to.pointee = v.pointee
		}
		h.to.operands[h.to.filled] = uint32(f.pointing(v, h.to.pointee).id)
	}
	for _, h := range passed {
		h.to.operands[h.to.filled+1] = uint32(f.code.Label())
		h.to.filled += 2
	}
}

// switchCases returns the selector of a switch, and its pairs of a literal and a label.
func (f *function) switchCases(in *ir.Inst, selector value) (value, []uint32) {
	var words []uint32
	if t := selector.typ; t != ir.I1 && !isWide(t) {
		for c, target := range in.Cases() {
			words = append(spirv.AppendNumber(words, c.(*ir.Const).Bits, f.containerBits(t.Bits), false), uint32(f.labels[target]))
		}
		return selector, words
	}
	// No literal has such a type, so the cases are numbered.
	chosen, number := f.number(ir.I32, 0), uint32(0)
	for c, target := range in.Cases() {
		number++
		chosen = f.choose(f.compare(ir.EQ, selector, f.value(c)), f.number(ir.I32, int64(number)), chosen)
		words = append(words, number, uint32(f.labels[target]))
	}
	return chosen, words
}

// loop writes a loop within the current block of the source. Each turn gets the state, and returns the
// next one and whether to go on. The result is the last state that a turn returned.
func (f *function) loop(initial value, turn func(state value) (next, again value)) value {
	before, head, after := f.code.Label(), f.NewID(), f.NewID()
	f.do(spec.OpBranch, value{id: head})
	f.startBlock(head)
	operands := []uint32{uint32(initial.id), uint32(before), 0, 0}
	state := value{id: f.code.Emit(spirv.Inst{Op: spec.OpPhi, Type: f.valueType(initial), Operands: operands}), typ: initial.typ}
	next, again := turn(state)
	operands[2], operands[3] = uint32(next.id), uint32(f.code.Label())
	f.do(spec.OpBranchConditional, again, value{id: head}, value{id: after})
	f.startBlock(after)
	return next
}

// when writes code that runs only under a condition, and returns the labels of the two ways past it.
func (f *function) when(condition value, then func()) (taken, skipped spirv.ID) {
	skipped, inside, after := f.code.Label(), f.NewID(), f.NewID()
	f.do(spec.OpBranchConditional, condition, value{id: inside}, value{id: after})
	f.startBlock(inside)
	then()
	taken = f.code.Label()
	f.do(spec.OpBranch, value{id: after})
	f.startBlock(after)
	return taken, skipped
}

// branchFor chooses between values that OpSelect does not take.
func (f *function) branchFor(condition, a, b value) value {
	f.checkMergeable(a.typ)
	taken, skipped := f.when(condition, func() {})
	return f.op(spec.OpPhi, a.typ, a, value{id: taken}, b, value{id: skipped})
}

// repeat runs a turn for each index below a count.
func (f *function) repeat(count value, turn func(index value)) {
	zero := f.number(count.typ, 0)
	run := func() {
		f.loop(zero, func(index value) (next, again value) {
			turn(index)
			next = f.binary(ir.OpAdd, index, f.number(count.typ, 1))
			return next, f.compare(ir.ULT, next, count)
		})
	}
	if n, known := count.integer(); !known {
		f.when(f.compare(ir.NE, count, zero), run)
	} else if n != 0 {
		run()
	}
}
