package prepare

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// initializerPrefix starts the name of a constant from which clang copies a local variable's initial value.
const initializerPrefix = "@__const."

// storeInitialAddresses stores such a value in place of the copy, if it has the address of a writable
// variable. In SPIR-V, constant memory cannot hold one.
func (u unit) storeInitialAddresses() error {
	for _, in := range u.instructions() {
		if !callsIntrinsic(in, "memcpy") {
			continue
		}
		from, isGlobal := in.Args()[1].(*ir.Global)
		if !isGlobal || !from.Constant || from.Type().Space != u.Target.Spaces.Constant || !hasWritableAddress(from.Init) {
			continue
		}
		if size, _ := ir.IntValue(in.Args()[2]); size == u.Layout.Size(from.Elem) {
			*in = ir.Inst{Op: ir.OpStore, Typ: ir.Void, Operands: []ir.Value{from.Init, in.Args()[0]}, Align: max(in.ArgAttrs(0).Int("align"), 1)}
		}
	}
	return nil
}

func hasWritableAddress(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Global:
		return !v.Constant
	case *ir.Const:
		return slices.ContainsFunc(v.Parts(), hasWritableAddress)
	}
	return false
}
