package ptx

import (
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

func decodeControl(in *instruction) action {
	switch in.opcode {
	case "bra":
		in.take("uni")
		to := in.function.labelled(in.operands[0].name)
		return func(t *thread) { t.jump(to) }
	case "brx":
		in.take("uni")
		in.take("idx")
		var table []int
		for _, label := range in.function.tables[in.operands[1].name] {
			table = append(table, in.function.labelled(label))
		}
		return func(t *thread) {
			index := uint32(t.get(in.operands[0]))
			if int(index) >= len(table) {
				sanitizer.Fail(runner.Forbidden, "it takes case %d of a switch that has %d", index, len(table))
			}
			t.jump(table[index])
		}
	case "call":
		in.take("uni")
		return decodeCall(in)
	case "ret":
		in.take("uni")
		return func(t *thread) {
			t.leave()
			t.yields = t.hasExited()
		}
	case "exit":
		return func(t *thread) { t.function, t.callers, t.yields = nil, t.callers[:0], true }
	case "trap", "brkpt":
		return func(*thread) { panic(&runner.Fault{Kind: runner.Trap}) }
	case "nanosleep":
		in.take("u32")
		return func(t *thread) { t.yields = true }
	}
	return nil
}

func (t *thread) jump(to int) { t.next, t.path = to, 31*t.path+uint64(t.next)+uint64(to)<<32 }

func (f *function) labelled(label string) int {
	index, ok := f.labels[label]
	if !ok {
		refuse("there is no label %s", label)
	}
	return index
}

// decodeCall reads "(results), function, (arguments), prototype". Either list may be missing, and only a pointer has the last.
func decodeCall(in *instruction) action {
	var results, arguments []operand
	rest := in.operands
	if rest[0].parts != nil {
		results, rest = rest[0].parts, rest[1:]
	}
	if len(rest) > 1 {
		arguments = rest[1].parts
	}
	if name := rest[0].name; name != "" {
		return in.module.callOf(name, arguments, results)
	}
	calls := map[uint64]action{}
	return func(t *thread) {
		address := t.get(rest[0])
		if calls[address] == nil {
			n := (address - firstFunction) / functionGap
			if n >= uint64(len(t.module.pointed)) || address%functionGap != 0 {
				sanitizer.Fail(runner.Forbidden, "it calls the address %#x, which is no function's", address)
			}
			calls[address] = t.module.callOf(t.module.pointed[n], arguments, results)
		}
		calls[address](t)
	}
}

func (m *module) callOf(name string, arguments, results []operand) action {
	if callee := m.functions[name]; callee != nil && len(callee.body) > 0 {
		return func(t *thread) { t.call(callee, arguments, results) }
	}
	call := systemCall(name)
	if call == nil {
		lack("the function %q", name)
	}
	return func(t *thread) {
		values := make([]uint64, len(arguments))
		for i, o := range arguments {
			values[i] = get(t.parameter(o))
		}
		if result := call(t, values); len(results) > 0 {
			put(t.parameter(results[0]), result)
		}
	}
}
