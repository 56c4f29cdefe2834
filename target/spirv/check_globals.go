package spirv

import (
	"github.com/tricc/tricc/target/spirv/spec"
)

func (c *checker) sections() error {
	c.depth = make([]uint16, len(c.defs))
	models := 0
	for s, list := range c.m.Sections() {
		for i := range *list {
			in := &(*list)[i]
			if in.Op == spec.OpMemoryModel {
				models++
			}
			if models > 1 {
				return c.fault(in, "it has a second memory model")
			}
			if err := c.placed(in, section(s)); err != nil {
				return err
			}
		}
	}
	if models == 0 {
		return c.fault(nil, "it has no memory model")
	}
	return nil
}

func (c *checker) groups() error {
	sizes := make(map[ID]int)
	for id, list := range c.m.groups() {
		for _, d := range list {
			sizes[id] += 3 + len(d.Operands)
		}
	}
	total := 0
	for i := range c.m.Annotations {
		in := &c.m.Annotations[i]
		if in.Op != spec.OpGroupDecorate && in.Op != spec.OpGroupMemberDecorate {
			continue
		}
		if total += sizes[in.ID(0)] * len(in.Operands[1:]); total > maxGrouped {
			return c.fault(in, "decoration groups stand for more than %d words", maxGrouped)
		}
		if err := c.expect(in, in.ID(0), spec.OpDecorationGroup); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) placed(in *Inst, s section) error {
	switch home := sectionOf(in.Op); {
	case home == anywhere && (s != inGlobals || in.Result == 0):
		c.notUnderstood(in, in.Op.String()+" in this place")
	case home != s && (s != inGlobals || home < inBodies):
		return c.fault(in, "%v is in the wrong section", in.Op)
	case s == inGlobals:
		return c.global(in)
	}
	return nil
}

// global makes sure that a walk down from a type or a constant ends, and soon,
// unless it goes through a forward pointer.
func (c *checker) global(in *Inst) error {
	switch {
	case in.Op == spec.OpTypeForwardPointer:
		if !c.defined(in.ID(0)) || c.Def(in.ID(0)).Op.Class() != spec.ClassTypeDeclaration {
			return c.expect(in, in.ID(0), spec.OpTypePointer)
		}
		c.depth[in.ID(0)] = max(c.depth[in.ID(0)], 1)
		return nil
	case in.Op == spec.OpLine, in.Op == spec.OpNoLine:
		return nil
	case in.Result == 0:
		c.notUnderstood(in, in.Op.String()) // it continues the instruction before it
		return nil
	case in.Op == spec.OpExtInst, in.Op == spec.OpExtInstWithForwardRefsKHR:
		return nil // debug information may refer forwards
	}
	nests := in.Op.Class() == spec.ClassTypeDeclaration || in.Op == spec.OpConstantComposite || in.Op == spec.OpSpecConstantComposite
	depth := uint16(1)
	for id := range c.Uses(in) {
		switch op := c.Def(*id).Op; {
		case !c.defined(*id), op == spec.OpFunction && in.Op == spec.OpConstantFunctionPointerINTEL:
		case c.depth[*id] == 0:
			return c.fault(in, "%v refers to %v, which is not a type, constant or variable before it", in.Op, *id)
		case nests && id != &in.Type:
			depth = max(depth, c.depth[*id]+1)
		}
	}
	c.depth[in.Result] = depth
	if depth > maxDepth {
		return c.fault(in, "%v is nested more than %d deep", in.Result, maxDepth)
	}
	return nil
}
