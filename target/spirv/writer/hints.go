package writer

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

// hintAtLoop passes what a branch says of unrolling on to [structure.Module], which finds the loop's own blocks.
func (f *function) hintAtLoop(branch *ir.Inst) {
	loop := branch.Meta.Get("llvm.loop")
	if f.Vulkan == nil || loop == nil {
		return
	}
	for _, elem := range loop.Elems {
		var control spec.LoopControl
		switch hint, _ := elem.(*ir.Node); hint.Text(0) {
		case "llvm.loop.unroll.enable", "llvm.loop.unroll.full":
			control = spec.LoopControlUnroll
		case "llvm.loop.unroll.disable":
			control = spec.LoopControlDontUnroll
		default:
			continue
		}
		here := value{id: f.code.Label()}
		f.emit(spec.OpLoopMerge, value{}, []value{here, here}, uint32(control))
		return
	}
}
