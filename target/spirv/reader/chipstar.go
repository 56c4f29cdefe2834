package reader

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv/spec"
)

// chipStar's runtime links a few functions into each module that it loads. Each is one instruction.

// parseChipStar knows __chip_ballot, and the names such as __chip_atomic_add_system_f32.
func parseChipStar(symbol string) (n friendlyName, ok bool) {
	if symbol == "_Z13__chip_balloti" {
		return friendlyName{op: spec.OpGroupNonUniformBallot, scope: new(spec.ScopeSubgroup)}, true
	}
	rest, ok := strings.CutPrefix(symbol, "__chip_atomic_")
	if !ok {
		return n, false
	}
	operation, rest, _ := strings.Cut(rest, "_")
	n.op = map[string]spec.Op{"add": spec.OpAtomicFAddEXT, "min": spec.OpAtomicFMinEXT, "max": spec.OpAtomicFMaxEXT}[operation]
	n.scope = new(spec.ScopeDevice)
	if after, isSystem := strings.CutPrefix(rest, "system_"); isSystem {
		n.scope, rest = new(spec.ScopeCrossDevice), after
	}
	return n, n.op != 0 && (rest == "f32" || rest == "f64")
}

func (l *friendly) chipStar(name friendlyName, args []ir.Value, result *ir.Type) ir.Value {
	run := func(result *ir.Type, operands ...ir.Value) ir.Value {
		l.current = l.instruction(name, operands, result)
		return l.statement(l.current)
	}
	switch scope := word(uint32(*name.scope)); {
	case name.op == spec.OpGroupNonUniformBallot && len(args) == 1:
		words := run(l.types.Vector(4, ir.I32), scope, l.is(args[0], ir.NE, 0))
		return l.cast(ir.OpBitCast, l.lengthen(words, 2), ir.I64)
	case len(args) == 2: // the address is an integer
		return run(result, l.cast(ir.OpIntToPtr, args[0], l.pointerType(spec.StorageClassGeneric)), scope, word(uint32(spec.MemorySemanticsRelaxed)), args[1])
	}
	l.invalid("it has other arguments than chipStar's")
	return nil
}
