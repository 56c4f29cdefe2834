package pass

import "github.com/tricc/tricc/target/internal/ir"

// inferPrototypes gives a function that C declares with empty parentheses the type with which it is first called.
func (m module) inferPrototypes() {
	for _, call := range m.Calls() {
		fn, isDirect := stripped(call.Operands[0]).(*ir.Function)
		if !isDirect || fn.Blocks != nil {
			continue
		}
		sig := m.Types.Func(call.Typ, ir.TypesOf(call.Args()), false)
		if fn.Sig.Variadic && len(fn.Sig.Fields) == 0 {
			m.redeclare(fn, sig)
			for i, param := range fn.Params {
				param.Attrs = call.ArgAttrs(i)
			}
		}
		if fn.Sig == sig {
			call.Operands[0], call.Elem = fn, sig
		}
	}
}

func (m module) redeclare(fn *ir.Function, sig *ir.Type) {
	fn.Sig, fn.Typ, fn.Params = sig, m.Types.PointerTo(sig, fn.Typ.Space), nil
	for _, t := range sig.Fields {
		fn.Params = append(fn.Params, &ir.Param{Typ: t})
	}
}

// useSPIRConvention restores what the front end is told to leave out, as clang allows no function
// without a prototype in that convention.
func (m module) useSPIRConvention() {
	for _, fn := range m.Functions {
		if fn.Conv == "" && !fn.IsIntrinsic() {
			fn.Conv = ir.SPIRFunc
		}
	}
	for _, call := range m.Calls() {
		if callee, isDirect := stripped(call.Operands[0]).(*ir.Function); isDirect {
			call.Call.Conv = callee.Conv
		} else if _, isAssembly := call.Operands[0].(*ir.Asm); !isAssembly {
			call.Call.Conv = ir.SPIRFunc
		}
	}
}
