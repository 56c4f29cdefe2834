package pass

import (
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/triples"
)

// ownAssembly is a comment in the inline assembly of tricc's headers, which its tests have assembled.
const ownAssembly = "// tricc"

// analyzeNeeds finds what the module asks of the code generator, and of the stages after it.
func (m module) analyzeNeeds() {
	needs := &m.needs
	needs.Assembler, needs.GlobalConstants = len(m.Asm) > 0, m.hasForeignConstantPointer()
	for _, node := range m.Metadata(builtins.ProgramText) {
		needs.Comments = append(needs.Comments, node.Text(0))
	}
	for _, g := range m.Globals {
		// Before this, an initial value is either bytes or whole addresses.
		if word := int64(m.Target.PointerBits / 8); m.splitsAddress(g.Init, 0, m.Layout.Size(g.Elem)%word == 0) {
			needs.Require(triples.Version{Major: 7, Minor: 1})
		}
	}
	for _, fn := range m.Functions {
		needs.RequireIntrinsic(fn.Name)
	}
	for _, in := range m.Instructions() {
		switch in.Op {
		case ir.OpAlloca:
			if len(in.Operands) > 0 && !isConstant(in.Operands[0]) {
				needs.Require(triples.Version{Major: 7, Minor: 3})
			}
		case ir.OpCmpXchg, ir.OpAtomicRMW:
			if in.Operands[1].Type().Bits == 128 {
				needs.Require(triples.Version{Major: 8, Minor: 3})
				if in.Scope == "" {
					needs.Require(triples.Version{Major: 8, Minor: 4}) // for .sys
				}
			}
		case ir.OpCall, ir.OpCallBr:
			if asm, ok := in.Operands[0].(*ir.Asm); ok && isUsersAssembly(asm) {
				needs.Assembler = true
			}
		}
	}
}

// splitsAddress reports a constant at an offset that holds an address anywhere but in one of a variable's whole words.
func (m module) splitsAddress(v ir.Value, offset int64, hasWholeWords bool) bool {
	c, isConst := v.(*ir.Const)
	if v == nil {
		return false
	}
	if !isConst || c.Kind == ir.ConstExpr {
		return !ir.IsNull(v) && (!hasWholeWords || offset%int64(m.Target.PointerBits/8) != 0)
	}
	for i, member := range c.Elems {
		if m.splitsAddress(member, offset+m.Layout.MemberOffset(c.Typ, i), hasWholeWords) {
			return true
		}
	}
	return false
}

// hasForeignConstantPointer reports that some constant pointer may not come from the address of a
// variable. One from a struct or a buffer may be the host's, and one from zeroed bytes is null.
func (m module) hasForeignConstantPointer() (found bool) {
	isConstantPointer := func(t *ir.Type) bool {
		return t.Scalar().Kind == ir.PointerKind && t.Scalar().Space == m.Target.Spaces.Constant
	}
	for _, fn := range m.Kernels() {
		for _, p := range fn.Params {
			found = found || isConstantPointer(p.Typ)
		}
	}
	for _, in := range m.Instructions() {
		switch {
		case !isConstantPointer(in.Typ):
		case in.Op == ir.OpLoad:
			variable, _ := in.Operands[0].(*ir.Inst)
			found = found || variable == nil || variable.Op != ir.OpAlloca || variable.Elem != in.Typ
		case in.Op.IsCast(), in.Op == ir.OpExtractValue:
			found = true
		}
	}
	m.Rewrite(func(v ir.Value) ir.Value {
		if c, ok := v.(*ir.Const); ok && isConstantPointer(c.Typ) {
			found = found || ir.IsNull(c) || c.Kind == ir.ConstExpr && c.Expr.Op.IsCast()
		}
		return v
	})
	return found
}

// analyzeSuspects lists the passes for which the code generator must be paused.
func (m module) analyzeSuspects() {
	for _, p := range table() {
		if p.applies(CodeGen, &m.Options) && (p.suspects == nil || p.suspects(m)) {
			m.needs.Pause = append(m.needs.Pause, p.title())
		}
	}
}

// Suspected returns the passes for which NVIDIA's code generator must pause in a part of a module that has been through [Lower].
func Suspected(part *ir.Module, o Options) []string {
	m := module{part, &context{Options: o}}
	if o.Target.Family == target.NVPTX {
		m.analyzeSuspects()
	}
	return m.needs.Pause
}
