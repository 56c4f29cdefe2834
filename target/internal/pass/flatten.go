package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// flatten inlines the calls of some functions, to any depth. A callee's blocks go where the call was, so that the
// order of the blocks stays that of the source. The copies that it works with are left for [module.eliminateDeadSymbols].
func (m module) flatten(fn *ir.Function, wanted func(*ir.Function) bool) error {
	var blocks []*ir.Block
	var allocas []*ir.Inst
	replaced, isOpen := map[ir.Value]ir.Value{}, map[*ir.Function]bool{}
	var add func(body []*ir.Block) error
	add = func(body []*ir.Block) error {
		for _, block := range body {
			for {
				blocks = append(blocks, block)
				i := slices.IndexFunc(block.Insts, func(in *ir.Inst) bool { return in.Callee() != nil && in.Callee().Blocks != nil && wanted(in.Callee()) })
				if i < 0 {
					break
				}
				call, callee := block.Insts[i], block.Insts[i].Callee()
				if isOpen[callee] {
					return fmt.Errorf("function %s is recursive, which SPIR-V does not allow; turn the recursion into a loop", builtins.SourceName(callee.Name))
				}
				rest, copied := cutOut(block, i), m.Clone(callee, "")
				allocas = append(allocas, builder{m, fn, block}.enter(copied, call, rest, replaced)...)
				isOpen[callee] = true
				if err := add(copied.Blocks); err != nil {
					return err
				}
				isOpen[callee], block = false, rest
				copied.Blocks = nil
			}
		}
		return nil
	}
	err := add(fn.Blocks)
	fn.Blocks = blocks
	fn.Prepend(allocas)
	fn.ReplaceUses(replaced)
	for again := err == nil; again; {
		again = forwardFixedValues(fn)
	}
	return err
}

// forwardFixedValues removes each variable whose only store is of a value that never changes, as those of references and of
// functions among the parameters are. LLVM no longer could, once any block may follow any other. It reports whether there was one.
func forwardFixedValues(fn *ir.Function) bool {
	allocas, isTaken := takeAllocas(fn), map[ir.Value]bool{}
	fn.Prepend(allocas)
	for _, in := range allocas {
		isTaken[in] = true
	}
	isFixed := func(v ir.Value) bool { _, isInst := v.(*ir.Inst); return !isInst || isTaken[v] }
	values, isKept := map[*ir.Inst]ir.Value{}, map[*ir.Inst]bool{nil: true}
	for in := range fn.Instructions() {
		for i, operand := range in.Operands {
			switch variable := variableOf(operand); {
			case variable == nil, in.Op == ir.OpAddrSpaceCast, in.Op == ir.OpLoad && in.Typ == variable.Elem:
			case in.Op == ir.OpStore && i == 1 && values[variable] == nil && in.Operands[0].Type() == variable.Elem && isFixed(in.Operands[0]):
				values[variable] = in.Operands[0]
			default:
				isKept[variable] = true
			}
		}
	}
	replaced, found := map[ir.Value]ir.Value{}, false
	fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		if in.Op == ir.OpLoad || in.Op == ir.OpStore {
			if variable := variableOf(in.Operands[len(in.Operands)-1]); !isKept[variable] && values[variable] != nil {
				replaced[in], found = values[variable], true
				return list
			}
		}
		return append(list, in)
	})
	fn.ReplaceUses(replaced)
	return found
}

// enter ends a block with a jump into a body that is to stand for a call, and has that return to another block.
// It returns the body's variables, and notes the values that are to be replaced.
func (b builder) enter(body *ir.Function, call *ir.Inst, rest *ir.Block, replaced map[ir.Value]ir.Value) []*ir.Inst {
	allocas := takeAllocas(body)
	for i, param := range body.Params {
		replaced[param] = call.Args()[i]
		if t := param.Attrs.Type("byval"); t != nil {
			own := &ir.Inst{Op: ir.OpAlloca, Typ: param.Typ, Elem: t, Align: max(param.Attrs.Int("align"), b.Layout.Align(t))}
			b.copyBytes(own, call.Args()[i], b.Layout.Size(t))
			allocas, replaced[param] = append(allocas, own), own
		}
	}
	b.emit(ir.OpBr, ir.Void, body.Blocks[0])
	result := &ir.Inst{Op: ir.OpPhi, Typ: call.Typ}
	for _, block := range body.Blocks {
		if last := block.Terminator(); last.Op == ir.OpRet {
			if call.Typ != ir.Void {
				result.Operands = append(result.Operands, last.Operands[0], block)
			}
			last.Op, last.Operands = ir.OpBr, []ir.Value{rest}
		}
	}
	if result.Operands != nil {
		replaced[call], rest.Insts = result, slices.Insert(rest.Insts, 0, result)
	} else if call.Typ != ir.Void {
		replaced[call] = ir.NewPoison(call.Typ)
	}
	return allocas
}

// takeAllocas removes a function's variables, and the addresses in them that never change, and returns those.
func takeAllocas(fn *ir.Function) (allocas []*ir.Inst) {
	isTaken := map[ir.Value]bool{}
	varies := func(v ir.Value) bool { _, isConstant := v.(*ir.Const); return !isConstant && !isTaken[v] }
	fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		if in.Op != ir.OpAlloca && (!isAddressStep(in) || !isTaken[in.Operands[0]]) || slices.ContainsFunc(in.Operands, varies) {
			return append(list, in)
		}
		allocas, isTaken[in] = append(allocas, in), true
		return list
	})
	return allocas
}

// cutOut removes an instruction, and returns a new block with those after it. The old one is left without a terminator.
func cutOut(block *ir.Block, i int) *ir.Block {
	rest := &ir.Block{Insts: slices.Clone(block.Insts[i+1:])}
	block.Insts = block.Insts[:i:i]
	for _, next := range rest.Terminator().Successors() {
		for _, phi := range next.Insts {
			for j, operand := range phi.Operands {
				if phi.Op == ir.OpPhi && operand == block {
					phi.Operands[j] = rest
				}
			}
		}
	}
	return rest
}

// keepInMemory gives a variable to each value that outlives its block, so that any block may then jump to any other.
// It returns those variables.
func keepInMemory(fn *ir.Function, types *ir.Types) (allocas []*ir.Inst) {
	variable := func(t *ir.Type) *ir.Inst {
		allocas = append(allocas, &ir.Inst{Op: ir.OpAlloca, Typ: types.PointerTo(t, 0), Elem: t})
		return allocas[len(allocas)-1]
	}
	store := func(v, address ir.Value) *ir.Inst {
		return &ir.Inst{Op: ir.OpStore, Typ: ir.Void, Operands: []ir.Value{v, address}}
	}
	for phi := range fn.Instructions() {
		if phi.Op != ir.OpPhi {
			continue
		}
		slot := variable(phi.Typ)
		for v, from := range phi.Incoming() {
			from.Insts = slices.Insert(slices.Clip(from.Insts), len(from.Insts)-1, store(v, slot))
		}
		phi.Op, phi.Flags, phi.Operands = ir.OpLoad, 0, []ir.Value{slot}
	}

	homes, slots := map[ir.Value]*ir.Block{}, map[ir.Value]*ir.Inst{}
	for _, block := range fn.Blocks {
		for _, in := range block.Insts {
			homes[in] = block
		}
	}
	fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		for i, operand := range in.Operands {
			if home := homes[operand]; home != nil && home != homes[in] {
				if slots[operand] == nil {
					slots[operand] = variable(operand.Type())
				}
				load := &ir.Inst{Op: ir.OpLoad, Typ: operand.Type(), Operands: []ir.Value{slots[operand]}}
				list, in.Operands[i] = append(list, load), load
			}
		}
		return append(list, in)
	})
	fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		if slot := slots[in]; slot != nil {
			return append(list, in, store(in, slot))
		}
		return append(list, in)
	})
	return allocas
}
