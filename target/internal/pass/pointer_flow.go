package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// A place is some bytes on from an address.
type place struct {
	base   ir.Value
	offset int64
}

// A pointerFlow follows pointers back through a module, whatever the order in which its code runs.
type pointerFlow struct {
	literals
	// sources has all that may be in a parameter, in the result of a function, and in any part of a
	// local variable. It lacks those that other code may set.
	sources map[ir.Value][]ir.Value
	// copied are the addresses from which a local variable is filled.
	copied map[ir.Value][]ir.Value
}

func newPointerFlow(m module) *pointerFlow {
	f := &pointerFlow{newLiterals(m.Layout), map[ir.Value][]ir.Value{}, map[ir.Value][]ir.Value{}}
	add := func(to, v ir.Value) { f.sources[to] = append(f.sources[to], v) }
	escapes, unseenCalls := map[ir.Value]bool{}, m.mentions()
	for fn, in := range m.Instructions() {
		if callee := in.Callee(); callee != nil && in.Elem == callee.Sig {
			unseenCalls[callee]--
			for i, param := range callee.Params {
				add(param, in.Args()[i])
			}
		} else if in.Op == ir.OpRet && len(in.Operands) > 0 && (fn.Linkage.IsLocal() || m.Whole) {
			add(fn, in.Operands[0])
		}
		for i, operand := range in.Operands {
			switch variable, _ := stepsTo(operand); {
			case ir.Definition(variable) == nil || ir.Definition(variable).Op != ir.OpAlloca:
			case in.Op == ir.OpStore && i == 1:
				add(variable, in.Operands[0])
			case callsIntrinsic(in, "memcpy") && i == 1:
				f.copied[variable] = append(f.copied[variable], in.Args()[1])
			case in.Op != ir.OpLoad && !isStep(in) && !callsIntrinsic(in, "lifetime", "memcpy"):
				escapes[variable] = true
			}
		}
	}
	for variable := range escapes {
		delete(f.sources, variable)
		delete(f.copied, variable)
	}
	for _, fn := range m.Functions {
		if unseenCalls[fn] > 0 || !fn.Linkage.IsLocal() {
			for _, param := range fn.Params {
				delete(f.sources, param)
			}
		}
	}
	return f
}

func isStep(in *ir.Inst) bool {
	return in != nil && (in.Op == ir.OpGetElementPtr || in.Op == ir.OpAddrSpaceCast || in.Op == ir.OpBitCast)
}

// stepsTo returns what an address is computed from, and the casts and offsets on the way.
func stepsTo(address ir.Value) (base ir.Value, steps []*ir.Inst) {
	for in := ir.Definition(address); isStep(in) && len(steps) < ir.MaxNesting; in = ir.Definition(address) {
		address, steps = in.Operands[0], append(steps, in)
	}
	return address, steps
}

// mostPlaces bounds the code that is made for a choice among them.
const mostPlaces = 256

// places returns where an address may be. An index that is not constant must be into a variable of the program.
func (f *pointerFlow) places(at place) []place {
	base, steps := stepsTo(at.base)
	var scales []int64
	for _, step := range steps {
		if step.Op == ir.OpGetElementPtr {
			distance, terms := f.layout.Distance(step)
			at.offset += distance
			for _, term := range terms {
				scales = append(scales, term.Scale)
			}
		}
	}
	if scales == nil {
		return []place{{base, at.offset}}
	}
	stride := slices.Min(scales)
	g, isGlobal := base.(*ir.Global)
	if !isGlobal || stride <= 0 || f.layout.Size(g.Elem)/stride > mostPlaces || slices.ContainsFunc(scales, func(n int64) bool { return n%stride != 0 }) {
		return nil
	}
	var all []place
	for offset := (at.offset%stride + stride) % stride; offset < f.layout.Size(g.Elem); offset += stride {
		all = append(all, place{g, offset})
	}
	return all
}

// loaded returns all the pointers that a load may give.
func (f *pointerFlow) loaded(load *ir.Inst) (values []ir.Value) {
	base, _ := stepsTo(load.Operands[0])
	if _, isGlobal := base.(*ir.Global); isGlobal {
		for _, at := range f.places(place{base: load.Operands[0]}) {
			v, rest := f.initial(at.base, at.offset)
			if v == nil || rest != 0 {
				return nil
			}
			values = append(values, v)
		}
		return values
	}
	if in := ir.Definition(base); in == nil || in.Op != ir.OpAlloca {
		return nil
	}
	values = slices.Clone(f.sources[base])
	for _, from := range f.copied[base] {
		base, _ := stepsTo(from)
		g, isGlobal := base.(*ir.Global)
		if !isGlobal || !g.Constant || g.ExternallyInitialized || g.Init == nil {
			return nil
		}
		values = append(values, g.Init)
	}
	return values
}

// constantsBehind returns the places in constant strings to which a pointer may lead, or nil if it may lead to any other.
func (f *pointerFlow) constantsBehind(pointer ir.Value) (found []place) {
	seen, work := map[ir.Value]int64{}, []place{{base: pointer}}
	for ; len(work) > 0; work = work[1:] {
		places := f.places(work[0])
		if places == nil {
			return nil
		}
		for _, at := range places {
			if _, isGlobal := at.base.(*ir.Global); isGlobal {
				if _, isString := f.stringAt(at); !isString || len(found) == mostPlaces {
					return nil
				} else if !slices.Contains(found, at) {
					found = append(found, at)
				}
				continue
			}
			// A pointer that a loop advances has no end of places.
			if offset, isSeen := seen[at.base]; isSeen && offset != at.offset {
				return nil
			} else if isSeen {
				continue
			}
			seen[at.base] = at.offset
			earlier, isKnown := f.before(at.base)
			if !isKnown {
				return nil
			}
			for _, v := range earlier {
				work = append(work, place{v, at.offset})
			}
		}
	}
	return found
}

// before returns the values that another one is sure to be among.
func (f *pointerFlow) before(v ir.Value) (values []ir.Value, isKnown bool) {
	switch v := v.(type) {
	case *ir.Param:
		values = f.sources[v]
	case *ir.Const: // a table, or what leads to no string
		return v.Elems, v.Kind != ir.ConstExpr
	case *ir.Inst:
		switch {
		case v.Op == ir.OpSelect:
			values = v.Operands[1:]
		case v.Op == ir.OpPhi:
			for value := range v.Incoming() {
				values = append(values, value)
			}
		case v.Op == ir.OpLoad:
			values = f.loaded(v)
		case v.Callee() != nil:
			values = f.sources[v.Callee()]
		}
	}
	return values, values != nil
}
