package shader

import (
	"cmp"
	"errors"

	"github.com/tricc/tricc/target/internal/ir"
)

// copiedType returns the struct that a parameter passes by value, or nil.
func copiedType(param *ir.Param) *ir.Type {
	return cmp.Or(param.Attrs.Type("byval"), param.Attrs.Type("byref"))
}

var errHeldPointer = errors.New("holds a pointer, and a buffer that is bound by descriptor has no address; pass the buffer as an argument of its own, or build for spirv64")

// A structAddress is a constant number of bytes into a struct that was passed by value.
type structAddress struct {
	*value
	offset int64
}

// readStructs reads the structs that were passed by value where they lie. Vulkan allows push constants only an index that
// is the same for all work-items, so a struct is copied if it has one that is not constant, or if it is written.
func (k *kernel) readStructs(entry *code) error {
	addresses := k.structAddresses()
	if len(addresses) == 0 {
		return nil
	}
	isRead := func(in *ir.Inst, a structAddress) bool {
		return in.Op == ir.OpLoad && a.offset >= 0 && a.offset+k.Layout.StoreSize(in.Typ) <= a.size
	}
	isCopied := map[*value]bool{}
	for in := range k.fn.Instructions() {
		for _, operand := range in.Operands {
			a, isAddress := addresses[operand]
			if _, isStep := addresses[in]; isAddress && !isStep && !isRead(in, a) {
				isCopied[a.value] = true
			}
			if isAddress && !k.hasAddresses && (isCopied[a.value] && hasPointer(a.typ) || isRead(in, a) && hasPointer(in.Typ)) {
				return k.refuse(a.param, errHeldPointer)
			}
		}
	}
	k.fn.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		if a, isStep := addresses[in]; isStep && !isCopied[a.value] {
			k.replacements[in] = ir.NewPoison(in.Typ)
			return list
		}
		if in.Op == ir.OpLoad {
			if a, ok := addresses[in.Operands[0]]; ok && isRead(in, a) && (!isCopied[a.value] || a.param.Attrs.Has("readonly")) {
				c := code{k.Module, list}
				k.replacements[in] = c.read(a.block, in.Typ, a.value.offset+a.offset)
				return c.list
			}
		}
		return append(list, in)
	})
	for _, v := range k.values {
		if isCopied[v] {
			k.replacements[v.param] = entry.copyOf(v)
		}
	}
	return nil
}

func (k *kernel) structAddresses() map[ir.Value]structAddress {
	addresses := map[ir.Value]structAddress{}
	for _, v := range k.values {
		if v.isIndirect() {
			addresses[v.param] = structAddress{value: v}
		}
	}
	if len(addresses) == 0 {
		return nil
	}
	for _, block := range k.fn.ReversePostOrder() {
		for _, in := range block.Insts {
			if in.Op != ir.OpGetElementPtr && in.Op != ir.OpAddrSpaceCast && in.Op != ir.OpBitCast || in.Typ.Kind != ir.PointerKind {
				continue
			}
			a, isKnown := addresses[in.Operands[0]]
			if isKnown && in.Op == ir.OpGetElementPtr {
				distance, terms := k.Layout.Distance(in)
				a.offset, isKnown = a.offset+distance, terms == nil
			}
			if isKnown {
				addresses[in] = a
			}
		}
	}
	return addresses
}

// copyOf copies words, since the type of a union does not show all of its bytes.
func (c *code) copyOf(v *value) ir.Value {
	words := c.Types.Array(int(roundUp(v.size, 4)/4), ir.I32)
	own := c.add(&ir.Inst{Op: ir.OpAlloca, Typ: c.Types.Pointer(Function), Elem: words, Align: max(v.align, 4)})
	for at := int64(0); at < v.size; at += 4 {
		c.store(c.bytes(v.block, v.offset+at, min(v.size-at, 4)), c.element(words, own, i32(at/4)))
	}
	return c.cast(ir.OpAddrSpaceCast, own, v.param.Typ)
}
