package ptx

import (
	"fmt"
	"slices"
	"strings"
)

// windowNull is the null of shared, local and constant memory. Their address 0 is a variable's, and
// this one is the same in 32 and 64 bits.
const windowNull = "0xFFFFFFFF"

// keepNulls makes cvta turn null into null. LLVM counts on that even after its optimiser, when it moves a
// choice between a variable and null into the variable's space. But cvta only adds or masks: on sm_50 and from
// sm_90 the generic null becomes 0, and 0 becomes the start of the window.
func (m *module) keepNulls() {
	if !slices.ContainsFunc([]string{"shared", "local", "const"}, func(space string) bool {
		return m.mayHave("cvta."+space) || m.mayHave("cvta.to."+space)
	}) {
		return
	}
	e := editor{text: m.text}
	var body []instruction
	for in := range m.instructions() {
		if len(body) > 0 && body[0].function != in.function {
			guardConversions(&e, body)
			body = body[:0]
		}
		in.operands = slices.Clone(in.operands)
		body = append(body, in)
	}
	guardConversions(&e, body)
	m.text = e.String()
}

func guardConversions(e *editor, body []instruction) {
	if !slices.ContainsFunc(body, convertsWindow) {
		return
	}
	isAddress := addressRegisters(body)
	for _, in := range body {
		if !convertsWindow(in) || isAddress(in.operands[2]) {
			continue
		}
		from, to := windowNull, "0"
		if strings.HasPrefix(in.opcode, "cvta.to.") {
			from, to = to, from
		}
		width := in.opcode[strings.LastIndexByte(in.opcode, '.'):]
		e.replace(in.start, in.end, fmt.Sprintf("{ .reg .pred %%null; setp.eq%s %%null, %s, %s; %s @%%null mov%[1]s %[5]s, %[6]s; }",
			width, in.operands[2], from, e.text[in.start:in.end], in.operands[0], to))
	}
}

func convertsWindow(in instruction) bool {
	if in.name() != "cvta" || in.isInline || len(in.operands) != 3 {
		return false
	}
	space, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(in.opcode, "cvta."), "to."), ".")
	return space == "shared" || space == "local" || space == "const"
}

// addressRegisters returns a test for the operands of a function that always lie in some variable.
func addressRegisters(body []instruction) (isAddress func(operand string) bool) {
	holds := map[string]bool{}
	isAddress = func(operand string) bool { return holds[operand] || !strings.ContainsAny(operand[:1], "%-{0123456789") }
	users := map[string][]instruction{}
	for _, in := range body {
		for _, register := range in.results() {
			holds[register] = true
		}
		for _, operand := range in.operands {
			users[operand] = append(users[operand], in)
		}
	}
	// Each register is taken to hold an address until an instruction may give it something else.
	for work := slices.Clone(body); len(work) > 0; work = work[1:] {
		for _, register := range work[0].results() {
			if holds[register] && !work[0].givesAddress(isAddress) {
				holds[register], work = false, append(work, users[register]...)
			}
		}
	}
	return isAddress
}

// results returns the tokens of the first operand, unless that is a place in memory.
func (in instruction) results() []string {
	switch {
	case len(in.operands) == 0 || in.operands[0] == "[":
		return nil
	case in.operands[0] == "{":
		return in.operands[1:max(1, slices.Index(in.operands, "}"))]
	}
	return in.operands[:1]
}

func (in instruction) givesAddress(isAddress func(string) bool) bool {
	source := func(i int) bool { return 2*i < len(in.operands) && isAddress(in.operands[2*i]) }
	if in.isInline || len(in.operands) < 3 || in.operands[1] != "," {
		return false
	}
	switch in.name() {
	case "mov", "cvt", "cvta":
		return source(1)
	case "add", "or":
		return source(1) || source(2)
	case "mad":
		return isAddress(in.operands[len(in.operands)-1])
	case "selp":
		return source(1) && source(2)
	}
	return false
}
