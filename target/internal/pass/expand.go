package pass

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// expand visits each instruction, with a builder that inserts before it. If visit returns a value,
// that takes the instruction's place.
func (m module) expand(visit func(b builder, in *ir.Inst) ir.Value) {
	b := builder{module: m}
	var insts []*ir.Inst // a copy, so that the block keeps its array
	for _, b.fn = range m.Functions {
		replaced := map[ir.Value]ir.Value{}
		for _, b.block = range b.fn.Blocks {
			insts = append(insts[:0], b.block.Insts...)
			b.block.Insts = b.block.Insts[:0]
			for _, in := range insts {
				start := len(b.block.Insts)
				if v := visit(b, in); v != nil {
					replaced[in] = v
				} else if b.add(in); len(b.block.Insts) == start+1 {
					continue // as most do
				}
				locate(b.block.Insts[start:], in)
			}
		}
		b.fn.ReplaceUses(replaced)
	}
}

// locate puts new instructions at the place in the source of the one that they were made for.
func locate(added []*ir.Inst, original *ir.Inst) {
	location := original.Meta.Get("dbg")
	if location == nil || len(added) == 0 {
		return
	}
	records := original.Records
	original.Records = nil
	added[0].Records = records
	for _, in := range added {
		if in.Meta == nil {
			in.Meta = ir.Attachments{{Kind: "dbg", Node: location}}
		}
	}
}

func (b builder) assembly(text, constraints string, result *ir.Type, args ...ir.Value) *ir.Inst {
	sig := b.Types.Func(result, ir.TypesOf(args), false)
	callee := &ir.Asm{Typ: b.Types.PointerTo(sig, b.Layout.ProgramSpace), Text: text, Constraints: constraints}
	if result == ir.Void {
		callee.Keywords = []string{"sideeffect"}
	}
	return b.add(&ir.Inst{Op: ir.OpCall, Typ: result, Elem: sig, Operands: append([]ir.Value{callee}, args...), Call: &ir.CallSite{}})
}

// eachLane applies a function of scalars that keeps their type.
func (b builder) eachLane(v ir.Value, change func(ir.Value) ir.Value) ir.Value {
	return b.lanewise(v.Type(), []ir.Value{v}, func(scalars []ir.Value) ir.Value { return change(scalars[0]) })
}

// lanewise makes a value of a type from what compute gives for each lane of some operands. A scalar is in every lane.
func (b builder) lanewise(t *ir.Type, operands []ir.Value, compute func(scalars []ir.Value) ir.Value) ir.Value {
	if t.Kind != ir.VectorKind {
		return compute(slices.Clone(operands))
	}
	var vector ir.Value = ir.NewPoison(t)
	for lane := range t.Len {
		scalars := slices.Clone(operands)
		for i, v := range operands {
			if v.Type().Kind == ir.VectorKind {
				scalars[i] = b.emit(ir.OpExtractElement, v.Type().Elem, v, i32(lane))
			}
		}
		vector = b.emit(ir.OpInsertElement, t, vector, compute(scalars), i32(lane))
	}
	return vector
}

// pair makes a struct of two values.
func (b builder) pair(t *ir.Type, first, second ir.Value) ir.Value {
	half := b.add(&ir.Inst{Op: ir.OpInsertValue, Typ: t, Operands: []ir.Value{ir.NewPoison(t), first}, Indices: []int{0}})
	return b.add(&ir.Inst{Op: ir.OpInsertValue, Typ: t, Operands: []ir.Value{half, second}, Indices: []int{1}})
}

// insertAtStart puts instructions after a function's variables.
func insertAtStart(fn *ir.Function, instructions []*ir.Inst) {
	entry := fn.Blocks[0]
	entry.Insts = slices.Insert(entry.Insts, slices.IndexFunc(entry.Insts, func(in *ir.Inst) bool { return in.Op != ir.OpAlloca }), instructions...)
}

// splat gives a constant the shape of a type.
func (m module) splat(shape *ir.Type, c *ir.Const) ir.Value {
	if shape.Kind == ir.VectorKind {
		return ir.NewSplat(m.Types.WithScalar(shape, c.Typ), c)
	}
	return c
}

// callsIntrinsic takes the first parts of names, such as "fma" for llvm.fma.f32.
func callsIntrinsic(in *ir.Inst, names ...string) bool {
	if callee := in.Callee(); callee != nil {
		rest, isIntrinsic := strings.CutPrefix(callee.Name, "llvm.")
		for _, name := range names {
			if types, ok := strings.CutPrefix(rest, name); isIntrinsic && ok && (types == "" || types[0] == '.') {
				return true
			}
		}
	}
	return false
}
