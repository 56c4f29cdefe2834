package pass

import "github.com/tricc/tricc/target/internal/ir"

// vprintfArguments is the most that CUDA's printf takes; it prints the conversions for any more as text.
const vprintfArguments = 32

func (m module) lowerPrintfForNVIDIA() error { return m.lowerPrintf(builder.printThroughVprintf) }

// printThroughVprintf calls the CUDA driver's vprintf.
func (b builder) printThroughVprintf(items []item) {
	var status ir.Value = i32(0)
	for len(items) > 0 {
		count := vprintfArguments
		if len(items) <= count+1 { // the last has no value
			count = len(items)
		}
		format := b.stringConstant(cFormat(items[:count]), b.Target.Spaces.Global)
		status = b.emit(ir.OpOr, ir.I32, status, b.call("vprintf", ir.I32, format, b.pack(items[:count])))
		items = items[count:]
	}
	// vprintf counts arguments, where OpenCL's printf returns 0 or -1.
	b.emit(ir.OpRet, ir.Void, b.emit(ir.OpAShr, ir.I32, status, i32(31)))
}

// pack lays the values out as a C struct, and returns its address.
func (b builder) pack(items []item) ir.Value {
	var values []ir.Value
	for _, it := range items {
		if it.value != nil {
			values = append(values, it.value)
		}
	}
	if values == nil {
		return ir.NewZero(b.generic())
	}
	record := b.Types.Struct(ir.TypesOf(values), false)
	address := b.alloca(record, 8)
	for i, value := range values {
		b.store(value, b.offset(address, i32(int(b.Layout.Offset(record, i)))), 0)
	}
	return address
}
