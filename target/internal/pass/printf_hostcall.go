package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// Under HIP a kernel sends each call to a thread of the host, as a message: the format, and then
// the arguments. Each of these functions takes the message's descriptor and returns the next one.
// After the last part, that is what the host's printf returned.
const (
	beginMessage = "__ockl_printf_begin"
	appendBytes  = "__ockl_printf_append_string_n"
	appendWords  = "__ockl_printf_append_args"
	// appendString is the supplement's. The host looks for the next argument after as many bytes as
	// it has printed for a string, so this one cuts or pads what it sends to that length.
	appendString = "__tricc_printf_append_string"
)

func (b builder) printThroughHostcall(items []item) {
	const wordsAtOnce = 7
	format, items := cFormat(items), items[:len(items)-1]
	isLast := func() ir.Value { return i32(1 - min(len(items), 1)) }
	zero := i64(0)

	message := b.call(beginMessage, ir.I64, zero)
	message = b.call(appendBytes, ir.I64, message, b.stringConstant(format, b.Target.Spaces.Constant), i64(len(format)+1), isLast())
	for len(items) > 0 {
		if it := items[0]; it.verb == 's' {
			items = items[1:]
			message = b.call(appendString, ir.I64, message, it.value, i64(it.signedWidth()), i64(it.precision), isLast())
			continue
		}
		words, count := slices.Repeat([]ir.Value{zero}, wordsAtOnce), 0
		for ; count < wordsAtOnce && len(items) > 0 && items[0].verb != 's'; count, items = count+1, items[1:] {
			words[count] = b.word(items[0].value)
		}
		message = b.call(appendWords, ir.I64, slices.Concat([]ir.Value{message, i32(count)}, words, []ir.Value{isLast()})...)
	}
	b.emit(ir.OpRet, ir.Void, b.emit(ir.OpAShr, ir.I32, b.resize(message, 32, true), i32(31)))
}

func (b builder) word(v ir.Value) ir.Value {
	switch v.Type().Kind {
	case ir.PointerKind:
		return b.convert(ir.OpPtrToInt, v, ir.I64)
	case ir.FloatKind:
		return b.convert(ir.OpBitCast, v, ir.I64)
	}
	return b.resize(v, 64, false)
}

// fixHostcallStrings has the messages that clang writes for HIP use [appendString] too, for a
// string with a width or a precision.
func (m module) fixHostcallStrings() {
	type part struct {
		fn   *ir.Function
		call *ir.Inst
	}
	var firsts []part
	next := map[ir.Value]*ir.Inst{} // clang makes one call for each argument
	for fn, in := range m.Calls() {
		switch callee := in.Callee(); {
		case callee == nil:
		case callee.Name == beginMessage:
			firsts = append(firsts, part{fn, in})
		case callee.Name == appendBytes, callee.Name == appendWords:
			next[in.Args()[0]] = in
		}
	}
	known := newLiterals(m.Layout)
	for _, first := range firsts {
		call := next[first.call]
		if call == nil {
			continue
		}
		// A format that is unknown or odd gives no items, and is left to the host.
		format, _ := known.at(call.Args()[1], first.fn)
		items, _ := splitFormat(format)
		for _, it := range items {
			var amounts []ir.Value
			for _, n := range []int{it.width, it.precision} {
				var amount ir.Value = i64(n) // an absent width acts as 1, for which any string has room
				if n == fromArgument && next[call] != nil {
					call = next[call]
					amount = call.Args()[2]
				}
				amounts = append(amounts, amount)
			}
			if call = next[call]; call == nil {
				break
			}
			if it.verb == 's' && call.Callee().Name == appendBytes && (it.width != absent || it.precision != absent) {
				args := slices.Concat(call.Args()[:2], amounts, call.Args()[3:])
				fixed := ir.NewCall(m.function(appendString, ir.I64, args), args...)
				call.Operands, call.Elem, call.Call = fixed.Operands, fixed.Elem, fixed.Call
			}
		}
	}
}
