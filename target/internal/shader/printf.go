package shader

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// What is left of printf once it is lowered. The two functions have no bodies until the buffer has a place.
const (
	// PrintReserve is i32 (i32 words), and returns the index of the first.
	PrintReserve = "__tricc_printf_reserve"
	// PrintStore is i32 (i32 index, i32 word). Beyond the buffer's end it stores nothing, and returns -1 in place of 0.
	PrintStore = "__tricc_printf_store"
	// PrintFormats names the metadata that lists the formats by id. Each is its text, and then the sizes of the arguments.
	PrintFormats = "tricc.printf"
)

func (a *abi) bindPrintf(kernels []*kernel, u users) {
	named := func(name string) *ir.Function {
		if i := slices.IndexFunc(a.Functions, func(fn *ir.Function) bool { return fn.Name == name && fn.Blocks == nil }); i >= 0 {
			return a.Functions[i]
		}
		return nil
	}
	reserve, store := named(PrintReserve), named(PrintStore)
	if reserve == nil || u[&reserve.Symbol] == nil {
		return
	}
	p := &reflection.Printf{Place: reflection.Place{In: reflection.StorageBuffer, Set: a.sets}, Size: cmp.Or(a.layout.PrintfBuffer, reflection.DefaultPrintfBuffer)}
	for id, node := range a.Metadata(PrintFormats) {
		format := reflection.Format{ID: uint32(id), Text: node.Text(0)}
		if sizes := ir.NewTuple(node.Elems[1:]...).Ints(); len(sizes) > 0 {
			format.Sizes = xslices.Convert[uint32](sizes)
		}
		p.Formats = append(p.Formats, format)
	}
	a.reflection.Printf = p
	prints := u.of(&reserve.Symbol)
	for _, k := range kernels {
		k.Prints = prints[&k.fn.Symbol]
	}
	buffer := a.supply(a.Module, "__tricc_printf_buffer", a.Types.Array(0, ir.I32), StorageBuffer, &Resource{Set: a.sets, Restrict: true})
	words := i32(int64(p.Size / 4))
	// The count stops once the buffer is full, so that it never wraps around.
	a.defineGuarded(reserve, words, words, func(c *code) ir.Value {
		count := c.load(ir.I32, c.element(buffer.Elem, buffer, i32(0)))
		count.Ordering = ir.Monotonic
		return count
	}, func(c *code) ir.Value {
		before := c.emit(ir.OpAtomicRMW, ir.I32, c.element(buffer.Elem, buffer, i32(0)), reserve.Params[0])
		before.RMW, before.Ordering, before.Align = ir.RMWAdd, ir.Monotonic, 4
		return c.emit(ir.OpAdd, ir.I32, before, i32(1))
	})
	if store != nil {
		a.defineGuarded(store, words, i32(-1), func(*code) ir.Value { return store.Params[0] }, func(c *code) ir.Value {
			c.store(store.Params[1], c.element(buffer.Elem, buffer, store.Params[0]))
			return i32(0)
		})
	}
}

// defineGuarded gives a function the body "return index() < limit ? body() : otherwise".
func (a *abi) defineGuarded(fn *ir.Function, limit, otherwise ir.Value, index, body func(*code) ir.Value) {
	head, then, last := &ir.Block{}, &ir.Block{}, &ir.Block{}
	c := &code{Module: a.Module}
	isInside := c.emit(ir.OpICmp, ir.I1, index(c), limit)
	isInside.Pred = ir.ULT
	c.emit(ir.OpBr, ir.Void, isInside, then, last)
	head.Insts, c.list = c.list, nil
	result := body(c)
	c.emit(ir.OpBr, ir.Void, last)
	then.Insts, c.list = c.list, nil
	c.emit(ir.OpRet, ir.Void, c.emit(ir.OpPhi, ir.I32, result, then, otherwise, head))
	last.Insts = c.list
	fn.Linkage, fn.Blocks = ir.Internal, []*ir.Block{head, then, last}
}
