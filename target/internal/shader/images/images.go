// Package images takes OpenCL's images and samplers to Vulkan.
//
// Vulkan's samplers cannot do all that OpenCL's must, so none is used. A sampler is its flags, and the
// supplement addresses and filters with them, one pixel at a time. [Lower] makes calls of the supplement
// before the optimiser, which folds a constant sampler away. [Bind] then finds the image of each access.
package images

import (
	"github.com/tricc/tricc/target/internal/ir"
)

// The functions that tell what a handle is. They have no body: Bind answers them.
const (
	sizeQuery  = "__image_size"
	orderQuery = "__image_channel_order"
	typeQuery  = "__image_channel_type"
)

// A builder collects the instructions that stand for one.
type builder struct {
	types *ir.Types
	list  []*ir.Inst
}

func (b *builder) add(in *ir.Inst) *ir.Inst {
	b.list = append(b.list, in)
	return in
}

func (b *builder) emit(op ir.Op, result *ir.Type, operands ...ir.Value) *ir.Inst {
	return b.add(&ir.Inst{Op: op, Typ: result, Operands: operands})
}

// convert leaves a value alone that already has the type.
func (b *builder) convert(op ir.Op, v ir.Value, to *ir.Type) ir.Value {
	if v.Type() == to {
		return v
	}
	return b.add(ir.NewCast(op, v, to))
}

func word(n int) ir.Value { return ir.NewInt(ir.I32, int64(n)) }
