package pass

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
)

// An item is some text, and the scalar that is printed after it. The last item of a call has only text.
type item struct {
	text string
	specifier
	// value has the type that C passes: i32, i64, double or a generic pointer.
	value ir.Value
}

// A printer writes the body of a function that prints the items, and returns 0 or -1.
type printer func(builder, []item)

type promoter func(builder, specifier, ir.Value) ir.Value

// lowerPrintf gives each call of printf a function of its own. No library can do the work on NVIDIA,
// whose printf has no vectors; on AMD, some libraries define a printf that prints nothing.
func (m module) lowerPrintf(write printer) error {
	return m.lowerPrintfAs(builder.promote, write, func(v ir.Value) ir.Value { return v })
}

// lowerPrintfAs hands each argument to the function as pass makes it, and each scalar to the printer as promote does.
func (m module) lowerPrintfAs(promote promoter, write printer, pass func(ir.Value) ir.Value) error {
	known, count := newLiterals(m.Layout), 0
	for caller, call := range m.Calls() {
		if !isPrintf(call.Operands[0]) {
			continue
		}
		pieces, err := readPrintCall(call.Args(), func(v ir.Value) (string, bool) { return known.at(v, caller) })
		if err != nil {
			return fmt.Errorf("printf in %s: %w", builtins.SourceName(caller.Name), err)
		}
		operands := xslices.Map(pieces[:len(pieces)-1], func(p item) ir.Value { return pass(p.value) })
		b := m.define("__tricc_printf_"+strconv.Itoa(count), ir.I32, ir.TypesOf(operands))
		write(b, b.scalarItems(pieces, promote))
		count++
		lowered := ir.NewCall(b.fn, operands...)
		call.Operands, call.Elem, call.Call, call.Flags = lowered.Operands, lowered.Elem, lowered.Call, 0
	}
	if count > 0 {
		m.dropUnused(func(v ir.Value) bool { return isPrintf(v) || known.read[v] })
	}
	return nil
}

func isPrintf(v ir.Value) bool {
	fn, ok := v.(*ir.Function)
	if !ok || fn.Blocks != nil || mangle.BaseName(fn.Name) != "printf" {
		return false
	}
	f, isMangled := mangle.Parse(fn.Name) // as C++ for OpenCL has it
	return fn.Name == "printf" || isMangled && f.Variadic && len(f.Params) == 1 && f.Params[0].Const && f.Params[0].Base == mangle.Char
}

// readPrintCall pairs each conversion with its argument. A string literal becomes part of the text.
func readPrintCall(args []ir.Value, literal func(ir.Value) (string, bool)) ([]item, error) {
	format, isKnown := "", false
	if len(args) > 0 {
		format, isKnown = literal(args[0])
	}
	if !isKnown {
		return nil, errors.New("the format is not known at compile time, as OpenCL requires; pass a string literal, or a choice among some that this link has")
	}
	pieces, err := splitFormat(format)
	if err != nil {
		return nil, err
	}
	if len(pieces) > len(args) {
		return nil, fmt.Errorf("the format %q needs %d arguments, and has %d", format, len(pieces)-1, len(args)-1)
	}
	var items []item
	var text strings.Builder
	for i, p := range pieces {
		text.WriteString(p.text)
		if p.verb != 0 {
			p.value = args[i+1]
			if err := p.check(format, i+2); err != nil {
				return nil, err
			}
		}
		if p.verb == 's' {
			if s, ok := literal(p.value); ok {
				text.WriteString(p.fitted(s))
				continue
			}
		}
		p.text = text.String()
		items = append(items, p)
		text.Reset()
	}
	return items, nil
}

func (it item) check(format string, position int) error {
	if it.width == fromArgument || it.precision == fromArgument {
		return fmt.Errorf("the format %q takes a width or precision from an argument, which OpenCL lacks; write the number in place of the *", format)
	}
	if t := it.value.Type().Scalar(); t.Kind != ir.PointerKind && (t.Kind != ir.IntKind && t.Kind != ir.FloatKind || t.Bits > 64) {
		return fmt.Errorf("argument %d is not a number, a vector or a pointer; print its members one by one", position)
	}
	return nil
}

// scalarItems takes the values from the function's parameters, and makes an item of each lane.
func (b builder) scalarItems(pieces []item, promote promoter) (items []item) {
	for i, parameter := range b.fn.Params {
		p := pieces[i]
		for lane := range max(p.lanes, 1) {
			p.value = parameter
			if t := parameter.Typ; t.Kind == ir.VectorKind {
				p.value = b.emit(ir.OpExtractElement, t.Elem, parameter, i32(lane%t.Len))
			}
			p.value = promote(b, p.specifier, p.value)
			items, p.text = append(items, p), ","
		}
	}
	return append(items, pieces[len(pieces)-1])
}

// promote returns a scalar as the type that C passes for a conversion.
// The two need not agree, as size_t printed with %d shows.
func (b builder) promote(c specifier, v ir.Value) ir.Value {
	wantsPointer, wantsFloat := c.verb == 's' || c.verb == 'p', strings.IndexByte("fFeEgGaA", c.verb) >= 0
	switch t := v.Type(); {
	case t.Kind == ir.PointerKind && wantsPointer:
		return b.convert(ir.OpAddrSpaceCast, v, b.generic())
	case t.Kind == ir.FloatKind && wantsFloat:
		return b.convert(ir.OpFPExt, v, ir.Double)
	case t.Kind == ir.PointerKind:
		v = b.convert(ir.OpPtrToInt, v, ir.I64)
	case t.Kind == ir.FloatKind:
		v = b.convert(ir.OpBitCast, v, b.Types.Int(t.Bits))
	}
	switch {
	case wantsPointer:
		return b.convert(ir.OpIntToPtr, v, b.generic())
	case wantsFloat:
		return b.convert(ir.OpSIToFP, v, ir.Double)
	}
	bits, signed := c.integerBits(), c.verb == 'd' || c.verb == 'i'
	return b.resize(b.resize(v, bits, signed), max(bits, 32), signed)
}

// cFormat returns the format with which C prints the items. A long has 32 bits on Windows.
func cFormat(items []item) string {
	var format strings.Builder
	for _, it := range items {
		format.WriteString(strings.ReplaceAll(it.text, "%", "%%"))
		if it.value != nil {
			format.WriteString(it.specification("ll"))
		}
	}
	return format.String()
}

// specification formats the conversion of the promoted value, with the given length if that has 64 bits.
func (it item) specification(long string) string {
	if it.value.Type() != ir.I64 {
		long = ""
	}
	return "%" + it.options() + long + string(it.verb)
}

// stringConstant adds a C string to the module, and returns its generic address.
func (b builder) stringConstant(text string, space int) ir.Value {
	content := ir.NewString(b.Types, text+"\x00")
	g := b.AddGlobal(fmt.Sprintf("%s_format_%d", b.fn.Name, len(b.Globals)), content.Typ, space)
	g.Linkage, g.UnnamedAddr, g.Constant, g.Init = ir.Private, "unnamed_addr", true, content
	return ir.NewExpr(ir.NewCast(ir.OpAddrSpaceCast, g, b.generic()))
}
