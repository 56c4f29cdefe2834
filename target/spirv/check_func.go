package spirv

import (
	"iter"

	"github.com/tricc/tricc/target/spirv/spec"
)

// Targets yields the labels that an instruction branches to, with any repeats.
func (x *Index) Targets(in *Inst) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		if in.Op != spec.OpBranch && in.Op != spec.OpBranchConditional && in.Op != spec.OpSwitch {
			return
		}
		isTarget := in.Op == spec.OpBranch // the others start with a value
		for id := range x.Uses(in) {
			if isTarget && !yield(*id) {
				return
			}
			isTarget = true
		}
	}
}

func (c *checker) functions() error {
	c.owner = make([]ID, len(c.defs))
	for i := range c.m.Funcs {
		if err := c.function(&c.m.Funcs[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) function(f *Func) error {
	if err := c.signature(f); err != nil {
		return err
	}
	for i := range f.Blocks {
		b := &f.Blocks[i]
		if b.Label.Op != spec.OpLabel {
			return c.fault(&b.Label, "a block of function %v has no label", f.ID())
		}
		if len(b.Insts) == 0 || !b.Terminator().Op.IsTerminator() && b.Terminator().Op.Info() != nil {
			return c.fault(&b.Label, "block %v has no terminator", b.ID())
		}
		c.owner[b.ID()] = f.ID()
	}
	for i := range f.Blocks {
		b := &f.Blocks[i]
		for j := range b.Insts {
			in := &b.Insts[j]
			if in.Op < spec.OpPhi { // most are, and none of those has to do with control flow
				continue
			}
			if in.Op.IsTerminator() && in != b.Terminator() {
				return c.fault(in, "%v is not at the end of block %v", in.Op, b.ID())
			}
			if err := c.labels(f, in); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *checker) signature(f *Func) error {
	if f.Def.Op != spec.OpFunction {
		return c.fault(&f.Def, "a function starts with %v", f.Def.Op)
	}
	params := len(f.Parameters())
	if want := len(c.Def(f.Def.ID(1)).Operands) - 1; params != want {
		return c.fault(&f.Def, "function %v has %d parameters, and its type has %d", f.ID(), params, want)
	}
	if len(f.Blocks) == 0 {
		if _, linkage, _ := c.Linkage(f.ID()); linkage != spec.LinkageTypeImport {
			return c.fault(&f.Def, "function %v has no body and is not imported", f.ID())
		}
	}
	return nil
}

// labels checks that in names only blocks of its own function.
func (c *checker) labels(f *Func, in *Inst) error {
	var err error
	check := func(label ID) bool {
		if !c.defined(label) || c.owner[label] != f.ID() {
			err = c.fault(in, "%v names %v, which is not a block of function %v", in.Op, label, f.ID())
		}
		return err == nil
	}
	switch in.Op {
	case spec.OpSelectionMerge:
		check(in.ID(0))
	case spec.OpLoopMerge:
		_ = check(in.ID(0)) && check(in.ID(1))
	case spec.OpPhi:
		for i := 1; i < len(in.Operands) && err == nil; i += 2 {
			check(in.ID(i))
		}
	default:
		c.Targets(in)(check)
	}
	return err
}
