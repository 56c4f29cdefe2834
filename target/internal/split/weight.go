package split

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// Weights are in about the work for one operation on a scalar. A wrong one costs time, and nothing else.
const (
	kernelWeight  = 60
	libraryWeight = 6
	// largestUnrolled is that of the largest loop that the optimiser unrolls without being asked.
	largestUnrolled = 500
	mostTrips       = 64
	heaviest        = 1 << 20
)

// weigh estimates the work of compiling a function, with all of its calls inlined.
func (p *program) weigh(f *ir.Function) (weight int) {
	const inProgress = -1
	switch weight, isKnown := p.weights[f]; {
	case weight == inProgress:
		p.recursive[f] = true
		return 0
	case isKnown:
		return weight
	}
	p.weights[f] = inProgress
	if f.IsKernel() {
		weight = kernelWeight
	}
	// Clang writes the blocks of a loop one after the other, from its test to its step.
	before := make(map[*ir.Block]int, len(f.Blocks))
	for _, b := range f.Blocks {
		before[b] = weight
		for _, in := range b.Insts {
			weight = min(weight+p.weighInstruction(in), heaviest)
		}
		if targets := b.Terminator().Operands; len(targets) == 1 {
			header, _ := targets[0].(*ir.Block)
			if start, isLoop := before[header]; isLoop {
				weight = min(start+unrolled(weight-start, header, b), heaviest)
				delete(before, header)
			}
		}
	}
	p.weights[f] = weight
	return weight
}

func (p *program) weighInstruction(in *ir.Inst) int {
	switch callee := in.Callee(); {
	case in.Op == ir.OpAlloca, in.Op == ir.OpLoad, in.Op == ir.OpStore, in.Op.IsCast():
		return 0 // in unoptimised code, nearly all are for local variables
	case callee == nil:
	case callee.Blocks != nil:
		return p.weigh(callee)
	case !callee.IsIntrinsic():
		return libraryWeight * in.Typ.Lanes()
	case strings.HasPrefix(callee.Name, "llvm.lifetime."):
		return 0
	}
	return in.Typ.Lanes()
}

// unrolled returns the weight of a loop, given that of one trip. It takes a counter that is compared with a constant to start from zero.
func unrolled(body int, header, latch *ir.Block) int {
	trips := min(lastConstant(header, ir.OpICmp)/max(lastConstant(latch, ir.OpAdd), 1), mostTrips)
	var properties []ir.Value
	if loop := latch.Terminator().Meta.Get("llvm.loop"); loop != nil {
		properties = loop.Elems
	}
	isAsked := slices.ContainsFunc(properties, func(v ir.Value) bool {
		property, _ := v.(*ir.Node)
		return slices.Contains([]string{"llvm.loop.unroll.enable", "llvm.loop.unroll.full", "llvm.loop.unroll.count"}, property.Text(0))
	})
	if all := body * int(trips); trips > 1 && (isAsked || all <= largestUnrolled) {
		return all
	}
	return body
}

// lastConstant returns the second operand of a block's last such operation, or 0.
func lastConstant(b *ir.Block, op ir.Op) (value int64) {
	for _, in := range b.Insts {
		if in.Op == op {
			value, _ = ir.IntValue(in.Operands[1])
		}
	}
	return value
}
