package pass

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// literals finds the C strings that pointers in unoptimised IR are sure to lead to.
type literals struct {
	layout *ir.Layout
	// assigned has, for each function so far, the one value of each variable that has only one.
	assigned map[*ir.Function]map[ir.Value]ir.Value
	// read are the constants in which a string has been found.
	read map[ir.Value]bool
}

func newLiterals(layout *ir.Layout) literals {
	return literals{layout, map[*ir.Function]map[ir.Value]ir.Value{}, map[ir.Value]bool{}}
}

// at returns the string at an address in a function.
func (l literals) at(address ir.Value, fn *ir.Function) (string, bool) {
	base, offset := l.resolve(address, fn, 0)
	return l.stringAt(place{base, offset})
}

func (l literals) stringAt(p place) (string, bool) {
	content, offset := l.initial(p.base, p.offset)
	c, ok := content.(*ir.Const)
	if !ok || c.Kind != ir.ConstString && c.Kind != ir.ConstZero {
		return "", false
	}
	l.read[p.base] = true
	if c.Kind == ir.ConstZero {
		return "", true
	}
	text, _, ended := strings.Cut(c.Bytes[offset:], "\x00")
	return text, ended
}

// resolve returns an address as a constant number of bytes from a value that it cannot look through.
func (l literals) resolve(address ir.Value, fn *ir.Function, depth int) (base ir.Value, offset int64) {
	in := ir.Definition(address)
	// A variable may be assigned its own value.
	if in == nil || depth > ir.MaxNesting {
		return address, 0
	}
	switch in.Op {
	case ir.OpAddrSpaceCast, ir.OpBitCast:
		return l.resolve(in.Operands[0], fn, depth+1)
	case ir.OpGetElementPtr:
		if more, terms := l.layout.Distance(in); terms == nil {
			base, offset = l.resolve(in.Operands[0], fn, depth+1)
			return base, offset + more
		}
	case ir.OpLoad:
		base, offset = l.resolve(in.Operands[0], fn, depth+1)
		stored, rest := l.initial(base, offset)
		if stored == nil {
			stored, rest = l.onlyValues(fn)[base], offset
		}
		if stored != nil && rest == 0 && stored.Type() == in.Typ {
			return l.resolve(stored, fn, depth+1)
		}
	}
	return address, 0
}

// initial returns the innermost part of a constant variable that has a given byte, and the byte's
// offset in that part. It returns nil for any other variable.
func (l literals) initial(base ir.Value, offset int64) (ir.Value, int64) {
	g, ok := base.(*ir.Global)
	if !ok || !g.Constant || g.ExternallyInitialized || g.Init == nil || offset < 0 {
		return nil, 0
	}
	for part := g.Init; offset < l.layout.Size(part.Type()); {
		c, ok := part.(*ir.Const)
		if !ok || c.Kind != ir.ConstAggregate {
			return part, offset
		}
		i := len(c.Elems) - 1
		if c.Typ.Kind == ir.StructKind {
			for l.layout.Offset(c.Typ, i) > offset {
				i--
			}
			offset -= l.layout.Offset(c.Typ, i)
		} else {
			size := l.layout.Size(c.Typ.Elem)
			i, offset = int(offset/size), offset%size
		}
		part = c.Elems[i]
	}
	return nil, 0
}

// onlyValues maps each local variable that is assigned once, and never escapes, to its value.
func (l literals) onlyValues(fn *ir.Function) map[ir.Value]ir.Value {
	if values, ok := l.assigned[fn]; ok {
		return values
	}
	values, varies := map[ir.Value]ir.Value{}, map[ir.Value]bool{}
	for in := range fn.Instructions() {
		for i, operand := range in.Operands {
			switch variable := localVariable(operand); {
			case variable == nil, in.Op == ir.OpLoad, in.Op == ir.OpAddrSpaceCast, callsIntrinsic(in, "lifetime"):
			case in.Op == ir.OpStore && i == 1 && values[variable] == nil:
				values[variable] = in.Operands[0]
			default:
				varies[variable] = true
			}
		}
	}
	for variable := range varies {
		delete(values, variable)
	}
	l.assigned[fn] = values
	return values
}

// localVariable returns the alloca that an address is, in whichever address space, or nil.
func localVariable(address ir.Value) ir.Value {
	for range ir.MaxNesting {
		in, ok := address.(*ir.Inst)
		if ok && in.Op == ir.OpAlloca {
			return in
		} else if !ok || in.Op != ir.OpAddrSpaceCast {
			break
		}
		address = in.Operands[0]
	}
	return nil
}
