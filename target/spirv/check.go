package spirv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/spirv/spec"
)

// MaxBound is the specification's limit on [Module.Bound].
const MaxBound = 1<<22 - 1

// Other limits on size. The first is the specification's too.
const (
	maxWords   = 1<<16 - 1 // in one instruction
	maxDepth   = 1023      // of nested types, and of nested composite constants
	maxGrouped = 1 << 20   // words of decorations that groups stand for
)

// Check reports the first fault in the structure of m as a [*FormatError]:
// operands that do not fit the grammar, an id that is defined twice or never,
// a block without a terminator, a branch out of its function, a missing body,
// a type or constant that contains itself, or a size beyond the limits.
//
// It does not check the types of operands, and does not replace spirv-val.
func (m *Module) Check() error {
	_, err := m.check()
	return err
}

// CheckKnown is like [Module.Check], but also fails if there is anything in m
// whose ids cannot be found. Only then is it safe to renumber or remove ids.
func (m *Module) CheckKnown() error {
	unknown, err := m.check()
	return cmp.Or(err, unknown)
}

type checker struct {
	*Index
	unknown error       // the first thing not understood
	perhaps map[ID]bool // what unknown instructions may define
	depth   []uint16    // of each global seen so far, from 1
	owner   []ID        // the function of each label
}

func (m *Module) check() (unknown, err error) {
	if m.Version.Major() != 1 {
		return nil, damaged(1, "%v is not a version of SPIR-V", m.Version)
	}
	if m.Bound == 0 || m.Bound > MaxBound {
		return nil, damaged(3, "the id bound %d is not between 1 and %d", m.Bound, MaxBound)
	}
	c := checker{Index: m.emptyIndex(), perhaps: make(map[ID]bool)}
	if m.Version > spec.Latest {
		c.unknown = fmt.Errorf("SPIR-V %v is newer than %v, the last known version", m.Version, spec.Latest)
	}
	// Each pass relies on those before it.
	for _, pass := range []func() error{c.definitions, c.references, c.sections, c.groups, c.functions} {
		if err := pass(); err != nil {
			return nil, err
		}
	}
	return c.unknown, nil
}

// offset returns where an instruction starts, in words; for nil, the module's end.
func (m *Module) offset(target *Inst) int {
	at := headerWords
	for in := range m.All() {
		if in == target {
			break
		}
		at += in.words()
	}
	return at
}

func (c *checker) fault(in *Inst, format string, args ...any) error {
	return damaged(c.m.offset(in), format, args...)
}

func (c *checker) notUnderstood(in *Inst, what string) {
	if c.unknown == nil {
		c.unknown = fmt.Errorf("SPIR-V at offset %d: %s is not supported", 4*c.m.offset(in), what)
	}
}

func tooLong(in *Inst) error {
	return fmt.Errorf("%v has %d words, and the limit is %d", in.Op, in.words(), maxWords)
}

func (c *checker) definitions() error {
	for in := range c.m.All() {
		switch info := in.Op.Info(); {
		case in.words() > maxWords:
			return c.fault(in, "%v", tooLong(in))
		case in.Result >= c.m.Bound:
			return c.fault(in, "%v is not below the bound %d", in.Result, c.m.Bound)
		case c.defined(in.Result):
			return c.fault(in, "%v is defined twice", in.Result)
		case info == nil:
			c.notUnderstood(in, in.Op.String())
			for _, word := range in.Operands[:min(2, len(in.Operands))] {
				c.perhaps[ID(word)] = true
			}
		case info.HasType != (in.Type != 0) || info.HasResult != (in.Result != 0):
			return c.fault(in, "%v cannot have the type %v and the result %v", in.Op, in.Type, in.Result)
		case info.HasResult:
			c.define(in)
		}
	}
	return nil
}

// isForeign reports whether id is one that only an unknown instruction can have defined.
func (c *checker) isForeign(id ID) bool {
	return !c.defined(id) && id != 0 && id < c.m.Bound && c.perhaps[id]
}

func (c *checker) references() error {
	missing, isMissing, isUnknown := ID(0), false, false
	look := func(o Operand) bool {
		if o.Kind.Category() != spec.CategoryID {
			isUnknown = o.Kind == spec.KindUnknown
		} else if id := ID(o.Words[0]); !c.defined(id) && !c.isForeign(id) {
			missing, isMissing = id, true
		}
		return true
	}
	for in := range c.m.All() {
		if in.Type != 0 && c.op(in.Type).Class() != spec.ClassTypeDeclaration && !c.isForeign(in.Type) {
			return c.fault(in, "the type of %v is %v, which is no type", in.Op, in.Type)
		}
		if !c.isPlain(in) {
			if fault := c.walk(in, look); fault != "" {
				return c.fault(in, "%v %s", in.Op, fault)
			}
		}
		if isMissing {
			return c.fault(in, "%v refers to %v, which is not defined", in.Op, missing)
		}
		if isUnknown && c.unknown == nil && !takesOnlyLiterals(in.Op) {
			c.notUnderstood(in, c.describeUnknown(in))
		}
		isUnknown = false
		if err := c.meaning(in); err != nil {
			return err
		}
	}
	return nil
}

// isPlain reports whether in has one of the commonest right forms, which need no
// walk: defined ids, with at most indexes, an alignment or the class of a local variable among them.
func (c *checker) isPlain(in *Inst) bool {
	info, words := in.Op.Info(), in.Operands
	if info == nil {
		return false
	}
	for i, o := range info.Operands {
		switch {
		case i == len(words):
			return o.Count != spec.One
		case o == spec.Operand{Kind: spec.KindMemoryAccess, Count: spec.Optional}:
			return len(words) == i+2 && spec.MemoryAccess(words[i]) == spec.MemoryAccessAligned
		case o == spec.Operand{Kind: spec.KindLiteralInteger, Count: spec.Repeated}:
			return true
		case o == spec.Operand{Kind: spec.KindIdRef, Count: spec.Repeated} && in.Op != spec.OpExtInst:
			return !slices.ContainsFunc(words[i:], func(id uint32) bool { return !c.defined(ID(id)) })
		case o.Kind == spec.KindStorageClass:
			if spec.StorageClass(words[i]) != spec.StorageClassFunction {
				return false
			}
		case o.Kind != spec.KindIdRef || !c.defined(ID(words[i])):
			return false
		}
	}
	return len(words) == len(info.Operands)
}

// takesOnlyLiterals reports whether the operands of an unknown enumerant cannot be ids.
func takesOnlyLiterals(op spec.Op) bool {
	switch op {
	case spec.OpDecorate, spec.OpMemberDecorate, spec.OpDecorateString, spec.OpMemberDecorateString, spec.OpExecutionMode:
		return true
	}
	return false
}

func (c *checker) describeUnknown(in *Inst) string {
	if in.Op == spec.OpExtInst {
		return fmt.Sprintf("this form of instruction %d of %q", in.Operands[1], c.Def(in.ID(0)).Text(0))
	}
	return "this form of " + in.Op.String()
}

// meaning checks what the users of a module rely on to find their way in it.
func (c *checker) meaning(in *Inst) error {
	switch in.Op {
	case spec.OpEntryPoint:
		return c.expect(in, in.ID(1), spec.OpFunction)
	case spec.OpFunctionCall:
		return c.expect(in, in.ID(0), spec.OpFunction)
	case spec.OpFunction:
		return c.expect(in, in.ID(1), spec.OpTypeFunction)
	case spec.OpExtInst, spec.OpExtInstWithForwardRefsKHR:
		return c.expect(in, in.ID(0), spec.OpExtInstImport)
	case spec.OpDecorate:
		if op := c.op(in.ID(0)); spec.Decoration(in.Operands[1]) == spec.DecorationLinkageAttributes &&
			op != spec.OpFunction && !isVariable(op) && op != spec.OpDecorationGroup && !c.isForeign(in.ID(0)) {
			return c.fault(in, "%v is %v, which cannot have linkage", in.ID(0), op)
		}
	case spec.OpConstant, spec.OpSpecConstant:
		if want := numberWords(c.Width(in.Type)); c.defined(in.Type) && want != len(in.Operands) {
			return c.fault(in, "the value of %v has %d words, and its type has %d", in.Result, len(in.Operands), want)
		}
	}
	return nil
}

func (c *checker) expect(in *Inst, id ID, op spec.Op) error {
	if got := c.op(id); got != op {
		return c.fault(in, "%v is %v, where %v is needed", id, got, op)
	}
	return nil
}
