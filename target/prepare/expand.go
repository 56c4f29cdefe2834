package prepare

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// expand visits each instruction, with a builder that inserts before it. If visit returns a value,
// that takes the instruction's place.
func (u unit) expand(visit func(b builder, in *ir.Inst) ir.Value) {
	b := builder{unit: u, callees: map[string]*ir.Function{}}
	for _, b.fn = range u.Functions {
		replaced := map[ir.Value]ir.Value{}
		for _, b.block = range b.fn.Blocks {
			insts := b.block.Insts
			b.block.Insts = make([]*ir.Inst, 0, len(insts))
			for _, in := range insts {
				if v := visit(b, in); v != nil {
					replaced[in] = v
				} else {
					b.add(in)
				}
			}
		}
		if len(replaced) > 0 {
			b.fn.ReplaceUses(replaced)
		}
	}
}

func (b builder) assembly(text, constraints string, result *ir.Type, args ...ir.Value) *ir.Inst {
	sig := b.Types.Func(result, typesOf(args), false)
	callee := &ir.Asm{Typ: b.Types.PointerTo(sig, b.Layout.ProgramSpace), Text: text, Constraints: constraints}
	if result == ir.Void {
		callee.Keywords = []string{"sideeffect"}
	}
	return b.add(&ir.Inst{Op: ir.OpCall, Typ: result, Elem: sig, Operands: append([]ir.Value{callee}, args...), Call: &ir.CallSite{}})
}

// eachLane applies a function of scalars that keeps their type.
func (b builder) eachLane(v ir.Value, change func(ir.Value) ir.Value) ir.Value {
	t := v.Type()
	if t.Kind != ir.VectorKind {
		return change(v)
	}
	var whole ir.Value = ir.NewPoison(t)
	for lane := range t.Len {
		whole = b.emit(ir.OpInsertElement, t, whole, change(b.emit(ir.OpExtractElement, t.Elem, v, i32(lane))), i32(lane))
	}
	return whole
}

// splat gives a constant the shape of a type.
func (u unit) splat(shape *ir.Type, c *ir.Const) ir.Value {
	if shape.Kind == ir.VectorKind {
		return ir.NewSplat(u.Types.WithScalar(shape, c.Typ), c)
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
