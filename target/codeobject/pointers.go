package codeobject

import (
	"maps"
	"slices"
)

// A tracker finds the functions whose addresses some code does more with than call. Any kernel might later read one
// from memory. An address starts in a pair of scalar registers, and this follows its low half, in the order of the listing.
type tracker map[int]*atom

// follow takes in one instruction, with the function that a relocation puts into it, or nil.
func (held tracker) follow(name string, operands []string, function *atom) {
	if startsWith(name, "s_swappc", "s_swap_pc", "s_setpc", "s_set_pc") {
		return
	}
	var result string
	if len(operands) > 0 && startsWith(name, "s_", "v_read", "v_cmp") && !startsWith(name, "s_cmp", "s_bitcmp") && !isScalarStore(name) {
		result, operands = operands[0], operands[1:]
	}
	read := []*atom{function}
	for register, f := range held {
		if slices.ContainsFunc(operands, func(operand string) bool { return hasScalar(operand, register) }) {
			read = append(read, f)
		}
	}
	read = slices.DeleteFunc(read, func(f *atom) bool { return f == nil })
	maps.DeleteFunc(held, func(register int, _ *atom) bool { return hasScalar(result, register) })

	// A load is from the global offset table.
	if class, first, _ := registerRange(result); class == 's' && len(read) == 1 && startsWith(name, "s_add", "s_load", "s_mov") {
		held[first] = read[0]
		return
	}
	for _, f := range read {
		f.isStored = true
	}
}

func isScalarStore(name string) bool {
	return startsWith(name, "s_store", "s_atomic", "s_buffer_store", "s_buffer_atomic", "s_scratch_store")
}

func hasScalar(operand string, register int) bool {
	class, first, last := registerRange(operand)
	return class == 's' && first <= register && register <= last
}
