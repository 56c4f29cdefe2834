package ptx

func decodeControl(in *instruction) action {
	switch in.take("uni"); in.opcode {
	case "bra":
		to := in.function.labelled(in.operands[0].name)
		return func(t *thread) { t.next, t.path = to, 31*t.path+uint64(t.next) }
	case "brx":
		in.take("idx")
		table := in.function.tables[in.operands[1].name]
		return func(t *thread) { t.next = in.function.labelled(table[uint32(t.get(in.operands[0]))]) }
	case "call":
		return decodeCall(in)
	case "ret":
		return (*thread).leave
	case "exit":
		return func(t *thread) { t.function = nil }
	case "trap":
		return func(*thread) { panic(faultf("the kernel trapped")) }
	}
	return nil
}

func (f *function) labelled(label string) int {
	index, ok := f.labels[label]
	if !ok {
		panic(faultf("there is no label %s", label))
	}
	return index
}

// decodeCall reads "(results), name, (arguments)", of which either list may be missing.
func decodeCall(in *instruction) action {
	var results, arguments []operand
	rest := in.operands
	if rest[0].parts != nil {
		results, rest = rest[0].parts, rest[1:]
	}
	if len(rest) > 1 {
		arguments = rest[1].parts
	}
	switch name, callee := rest[0].name, in.module.functions[rest[0].name]; {
	case name == "vprintf":
		return func(t *thread) {
			put(t.parameter(results[0]), t.vprintf(get(t.parameter(arguments[0])), get(t.parameter(arguments[1]))))
		}
	case callee != nil && len(callee.body) > 0:
		return func(t *thread) {
			t.results = results
			t.callers = append(t.callers, t.frame)
			t.enter(callee, t.parameters(arguments))
		}
	}
	panic(unsupported("the function %q", rest[0].name))
}
