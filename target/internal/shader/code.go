package shader

import (
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A code is a list of instructions that is being written.
type code struct {
	*ir.Module
	list []*ir.Inst
}

func (c *code) add(in *ir.Inst) *ir.Inst {
	c.list = append(c.list, in)
	return in
}

func (c *code) emit(op ir.Op, result *ir.Type, operands ...ir.Value) *ir.Inst {
	return c.add(&ir.Inst{Op: op, Typ: result, Operands: operands})
}

// cast leaves a value alone that already has the type.
func (c *code) cast(op ir.Op, v ir.Value, to *ir.Type) ir.Value {
	if v.Type() == to {
		return v
	}
	return c.add(ir.NewCast(op, v, to))
}

// element returns the address of a member of the array or struct at an address.
func (c *code) element(whole *ir.Type, address, index ir.Value) ir.Value {
	return c.add(&ir.Inst{Op: ir.OpGetElementPtr, Typ: address.Type(), Elem: whole, Operands: []ir.Value{address, i32(0), index}})
}

func (c *code) load(t *ir.Type, address ir.Value) *ir.Inst {
	return c.add(&ir.Inst{Op: ir.OpLoad, Typ: t, Operands: []ir.Value{address}, Align: c.Layout.Align(t)})
}

func (c *code) store(v, address ir.Value) {
	c.emit(ir.OpStore, ir.Void, v, address).Align = c.Layout.Align(v.Type())
}

// insert sets a member of a vector, an array or a struct.
func (c *code) insert(whole, member ir.Value, i int) ir.Value {
	if whole.Type().Kind == ir.VectorKind {
		return c.emit(ir.OpInsertElement, whole.Type(), whole, member, i32(int64(i)))
	}
	return c.add(&ir.Inst{Op: ir.OpInsertValue, Typ: whole.Type(), Operands: []ir.Value{whole, member}, Indices: []int{i}})
}

// pointerAt returns a device address as a pointer of some type.
func (c *code) pointerAt(address ir.Value, t *ir.Type) ir.Value {
	return c.cast(ir.OpAddrSpaceCast, c.cast(ir.OpIntToPtr, address, c.Types.Pointer(Physical)), t)
}

func i32(n int64) *ir.Const { return ir.NewInt(ir.I32, n) }

func roundUp(n, align int64) int64 { return (n + align - 1) / align * align }

// addPrivate adds a variable through which a kernel hands a value to the functions that it calls.
func addPrivate(m *ir.Module, name string, t *ir.Type) *ir.Global {
	g := m.AddGlobal(name, t, Private)
	g.Linkage, g.Init, g.Align = ir.Internal, ir.NewUndef(t), m.Layout.Align(t)
	return g
}

// supply adds a variable for a resource.
func (p *Program) supply(m *ir.Module, name string, t *ir.Type, space int, r *Resource) *ir.Global {
	g := m.AddGlobal(name, t, space)
	p.Variables[g] = r
	return g
}

// users tells which functions and variables lead to which.
type users map[*ir.Symbol][]*ir.Symbol

func usersIn(m *ir.Module) users {
	u, graph := users{}, m.SymbolGraph()
	for _, user := range m.Symbols() {
		for _, used := range graph[user] {
			u[used] = append(u[used], user)
		}
	}
	return u
}

// of returns some symbols, and all that reach any.
func (u users) of(symbols ...*ir.Symbol) map[*ir.Symbol]bool {
	set := map[*ir.Symbol]bool{}
	for _, s := range xslices.Reach(func(s *ir.Symbol) []*ir.Symbol { return u[s] }, symbols...) {
		set[s] = true
	}
	return set
}

func symbolsOf(globals []*ir.Global) []*ir.Symbol {
	return xslices.Map(globals, func(g *ir.Global) *ir.Symbol { return &g.Symbol })
}
