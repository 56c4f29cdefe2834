// Package interpret runs a module's global constructors at build time, since no runtime of OpenCL does.
// LLVM's optimiser would run only those without loops, and none at -O0.
package interpret

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// constructorList is the variable that lists them.
const constructorList = "llvm.global_ctors"

// The limits keep a build short. A step is an instruction, or 16 bytes of memory.
const (
	maxSteps = 1 << 25
	maxDepth = 1000
)

// Constructors makes what they compute the initial values of the variables, and removes the list.
func Constructors(m *ir.Module, t target.Target) (err error) {
	at := slices.IndexFunc(m.Globals, func(g *ir.Global) bool { return g.Name == constructorList })
	if at < 0 {
		return nil
	}
	x := &machine{Module: m, layout: m.Layout, spaces: t.Spaces, objects: map[ir.Value]*object{}}
	if m.Layout.String() == "" {
		x.layout, _ = ir.ParseLayout(builtins.Layout(t.PointerBits))
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	for _, fn := range listed(m.Globals[at]) {
		x.call(fn, nil)
		if fn.Linkage.IsLocal() { // clang has left it for a host to launch
			m.Demote(fn)
		}
	}
	m.Globals = slices.Delete(m.Globals, at, at+1)
	for _, g := range m.Globals {
		if o := x.objects[g]; o != nil && o.isChanged {
			x.keep(g, o)
		}
	}
	m.RetypeAddresses()
	return nil
}

// listed returns the functions of a list in the order of their priorities.
func listed(list *ir.Global) []*ir.Function {
	var entries [][]ir.Value
	if c, ok := list.Init.(*ir.Const); ok {
		for _, entry := range c.Elems {
			if entry, ok := entry.(*ir.Const); ok && len(entry.Elems) >= 2 {
				entries = append(entries, entry.Elems)
			}
		}
	}
	priority := func(entry []ir.Value) int64 { n, _ := ir.IntValue(entry[0]); return n }
	slices.SortStableFunc(entries, func(a, b []ir.Value) int { return cmp.Compare(priority(a), priority(b)) })
	var functions []*ir.Function
	for _, entry := range entries {
		if fn := functionOf(entry[1]); fn != nil {
			functions = append(functions, fn)
		}
	}
	return functions
}

// functionOf looks through aliases and casts.
func functionOf(v ir.Value) *ir.Function {
	switch v := v.(type) {
	case *ir.Function:
		return v
	case *ir.Global:
		if v.Alias {
			return functionOf(v.Init)
		}
	case *ir.Const:
		if v.Kind == ir.ConstExpr && v.Expr.Op.IsCast() {
			return functionOf(v.Expr.Operands[0])
		}
	}
	return nil
}

type machine struct {
	*ir.Module
	layout  *ir.Layout
	spaces  target.AddressSpaces
	objects map[ir.Value]*object
	steps   int64
	depth   int
	// subject is the variable that is being constructed, for messages.
	subject *ir.Global
}

// A value is a number, an address with its object, or the members of anything else.
type value struct {
	bits    uint64
	base    *object
	members []value
}

// A refusal unwinds a constructor that only a device could run.
type refusal struct{ error }

func (x *machine) refuse(format string, args ...any) {
	subject := "a constructor at program scope"
	if x.subject != nil {
		subject = "the constructor of variable " + builtins.SourceName(x.subject.Name)
	}
	panic(refusal{fmt.Errorf("%s %s, so it cannot run at build time, and no runtime would run it; give the variable a constant value, or assign it in a kernel",
		subject, fmt.Sprintf(format, args...))})
}

func (x *machine) spend(steps int64) {
	if x.steps += steps; x.steps > maxSteps {
		x.refuse("takes more than %d steps", maxSteps)
	}
}

// A frame holds the values of one call.
type frame map[ir.Value]value

func (x *machine) call(fn *ir.Function, args []value) value {
	if len(fn.Blocks) == 0 {
		return x.library(fn, args)
	}
	if x.depth++; x.depth > maxDepth || len(args) < len(fn.Params) {
		x.refuse("calls more than %d deep, or without its arguments", maxDepth)
	}
	if strings.HasPrefix(fn.Name, "__cxx_global_var_init") {
		x.subject = onlyVariable(fn)
	}
	f := frame{}
	for i, param := range fn.Params {
		f[param] = args[i]
		if param.Attrs.Has("byval") {
			size := x.layout.Size(param.Attrs.Type("byval"))
			f[param] = x.allocate(size)
			x.copyBytes(f[param], args[i], size)
		}
	}
	for block := fn.Blocks[0]; ; {
		last := len(block.Insts) - 1
		x.spend(int64(len(block.Insts)))
		for _, in := range block.Insts[:last] {
			if in.Op != ir.OpPhi {
				f[in] = x.execute(f, in)
			}
		}
		if end := block.Insts[last]; end.Op == ir.OpRet {
			x.depth--
			return append(x.operands(f, end.Operands), value{})[0]
		}
		block = x.branch(f, block)
	}
}

// onlyVariable returns the one that clang's function for a variable initialises, unless it names others too.
func onlyVariable(fn *ir.Function) *ir.Global {
	var named []*ir.Global
	fn.Rewrite(func(v ir.Value) ir.Value {
		if g, ok := v.(*ir.Global); ok && !g.Constant && !g.Alias && g.Init != nil {
			named = append(named, g)
		}
		return v
	})
	if named = slices.Compact(named); len(named) != 1 {
		return nil
	}
	return named[0]
}

// branch returns the block that follows one, and sets its phis.
func (x *machine) branch(f frame, from *ir.Block) *ir.Block {
	in := from.Terminator()
	var to *ir.Block
	switch {
	case in.Op == ir.OpBr && len(in.Operands) == 1:
		to = in.Operands[0].(*ir.Block)
	case in.Op == ir.OpBr:
		to = in.Operands[2-x.number(x.value(f, in.Operands[0]))].(*ir.Block)
	case in.Op == ir.OpSwitch:
		to = in.Operands[1].(*ir.Block)
		selector := x.number(x.value(f, in.Operands[0]))
		for c, target := range in.Cases() {
			x.spend(1)
			if c.(*ir.Const).Bits == selector {
				to = target
			}
		}
	default:
		x.refuse("reaches %s", in.Op)
	}
	passed := xslices.Map(to.Phis(), func(phi *ir.Inst) value {
		return x.value(f, phi.Operands[slices.Index(phi.Operands, ir.Value(from))-1])
	})
	for i, v := range passed {
		f[to.Insts[i]] = v
	}
	return to
}

func (x *machine) operands(f frame, list []ir.Value) []value {
	return xslices.Map(list, func(v ir.Value) value { return x.value(f, v) })
}

func (x *machine) value(f frame, v ir.Value) value {
	switch v := v.(type) {
	case *ir.Const:
		return x.constant(v)
	case *ir.Global:
		if v.Alias {
			return x.value(nil, v.Init)
		}
		return value{base: x.objectOf(v)}
	case *ir.Function:
		return value{base: x.objectOf(v)}
	}
	return f[v]
}

// constant takes whatever is undefined to be zero.
func (x *machine) constant(c *ir.Const) value {
	if c.Kind == ir.ConstExpr {
		return x.execute(nil, c.Expr)
	}
	return x.build(c.Typ, func(i int) value { return x.value(nil, c.Member(i)) }, func() value { return value{bits: c.Bits} })
}

// build makes a value of its members, or as a scalar if its type has none.
func (x *machine) build(t *ir.Type, member func(i int) value, scalar func() value) value {
	if t.Kind != ir.VectorKind && !t.IsAggregate() {
		if t.Bits > 64 || t == ir.BFloat {
			x.refuse("uses the type %s", t)
		}
		return scalar()
	}
	x.spend(int64(t.Members()))
	return value{members: xslices.Make(t.Members(), member)}
}

// number returns the bits of a value that must not depend on where anything lies.
func (x *machine) number(v value) uint64 {
	if v.base != nil {
		x.refuse("computes with an address")
	}
	return v.bits
}

func (x *machine) execute(f frame, in *ir.Inst) value {
	v := x.operands(f, in.Operands)
	switch in.Op {
	case ir.OpCall:
		callee := functionOf(in.Operands[0])
		if callee == nil {
			x.refuse("has inline assembly, or calls through a pointer")
		}
		return x.call(callee, v[1:])
	case ir.OpAlloca:
		return x.allocate(x.layout.Size(in.Elem) * int64(min(append(v, value{bits: 1})[0].bits, maxSteps)))
	case ir.OpLoad:
		return x.load(v[0], in.Typ)
	case ir.OpStore:
		x.store(v[1], in.Operands[0].Type(), v[0])
		return value{}
	case ir.OpFence:
		return value{}
	case ir.OpGetElementPtr:
		return x.element(in, v)
	}
	return x.compute(in, v)
}
