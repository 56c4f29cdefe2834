package ptx

import "strings"

type function struct {
	name                string
	isEntry             bool
	parameters, results []operand
	body                []*instruction // empty if it is only declared
	labels              map[string]int
	tables              map[string][]string // of labels, for brx.idx
	// names are its registers, and the parameters and local variables that lie in its frame.
	names           map[string]operand
	registers       int
	frameSize       uint64
	specials        map[int]special // by the register that holds each
	required, limit [3]uint32       // of a block's size; zero for none

	parameterSize uint64
	takesShared   bool
	// shared has the addresses of the shared variables that it names, and others its labels and callees.
	shared []uint64
	others []string
}

// Every function has these two registers.
const (
	zeroRegister = iota
	frameRegister
	firstFreeRegister
)

// An operand's value is the sum of a register and a constant, which covers numbers, symbols and addresses.
type operand struct {
	register int
	constant uint64
	size     int       // of a parameter
	parts    []operand // of {a, b}, (a, b), a|b and [image, coordinates]
	name     string    // if it is none of these: a label, a function, or something unknown
}

// A functionParser reads one function. The names of an inner block stay in view after it, which does valid PTX no harm.
type functionParser struct {
	*parser
	*function
	prefixes map[string]bool // of registers that are declared as %r<N>
	statics  map[string]variable
}

func (p *parser) function(isEntry bool) {
	f := functionParser{parser: p, prefixes: map[string]bool{}, statics: map[string]variable{}, function: &function{
		isEntry: isEntry, registers: firstFreeRegister,
		labels: map[string]int{}, tables: map[string][]string{}, names: map[string]operand{}, specials: map[int]special{},
	}}
	f.results = f.parameterList()
	f.name = f.next()
	f.parameters = f.parameterList()
	f.parameterSize = f.frameSize
	p.functions[f.name] = f.function
	for !f.skip(";") {
		switch word := f.next(); word {
		case "{":
			f.block()
			return
		case ".reqntid":
			f.required = f.blockSize()
		case ".maxntid":
			f.limit = f.blockSize()
		case ".minnctapersm", ".maxnreg":
			f.number()
		case ".noreturn":
		default:
			panic(unsupported("the directive %s", word))
		}
	}
}

func (f *functionParser) parameterList() (list []operand) {
	if f.skip("(") {
		f.list(")", func() {
			f.expect(".param")
			list = append(list, f.frameVariable())
		})
	}
	return list
}

func (f *functionParser) frameVariable() operand {
	d := f.declaration()
	f.takesShared = f.takesShared || d.pointsToShared
	offset := alignUp(f.frameSize, uint64(d.align))
	f.frameSize, f.names[d.name] = offset+uint64(d.size), operand{register: frameRegister, constant: offset, size: d.size}
	return f.names[d.name]
}

func (f *functionParser) blockSize() [3]uint32 {
	size := [3]uint32{1, 1, 1}
	for d := 0; d == 0 || f.skip(","); d++ {
		size[d] = uint32(f.number())
	}
	return size
}

func (f *functionParser) block() {
	for !f.skip("}") {
		switch {
		case f.skip("{"):
			f.block()
		case f.skip(".reg"):
			f.next()
			f.list(";", f.declareRegister)
		case f.skip(".param", ".local"):
			f.frameVariable()
			f.expect(";")
		case f.skip(".shared"):
			f.variable(shared, f.statics)
		case f.skip(".pragma"):
			for f.next() != ";" {
				continue
			}
		default:
			f.statement()
		}
	}
}

func (f *functionParser) declareRegister() {
	name := f.next()
	if f.skip("<") {
		f.prefixes[name] = true
		f.list(">", func() { f.number() })
	} else {
		f.newRegister(name)
	}
}

func (f *functionParser) newRegister(name string) operand {
	f.names[name] = operand{register: f.registers}
	f.registers++
	return f.names[name]
}

func (f *functionParser) statement() {
	in := &instruction{function: f.function, module: f.module}
	if in.isGuarded = f.skip("@"); in.isGuarded {
		in.unless, in.guard = f.skip("!"), f.operand()
	}
	switch word := f.next(); {
	case !f.skip(":"):
		in.spelling = word
		f.list(";", func() { in.operands = append(in.operands, f.operand()) })
		f.body = append(f.body, in)
	case f.skip(".branchtargets"):
		f.list(";", func() { f.tables[word] = append(f.tables[word], f.next()) })
	default:
		f.labels[word] = len(f.body)
	}
}

func (f *functionParser) operand() (o operand) {
	if end := map[string]string{"{": "}", "(": ")", "[": "]"}[f.peek()]; end != "" {
		f.next()
		f.list(end, func() { o.parts = append(o.parts, f.operand()) })
		if end == "]" && len(o.parts) == 1 {
			return o.parts[0]
		}
		return o
	}
	if c := f.peek()[0]; c == '-' || isDigit(c) {
		return operand{constant: f.number()}
	}
	switch o = f.resolve(f.next()); {
	case f.skip("+"):
		o.constant += f.number()
	case f.skip("|"):
		o = operand{parts: []operand{o, f.operand()}}
	}
	return o
}

func (f *functionParser) resolve(name string) operand {
	if o, ok := f.names[name]; ok {
		return o
	}
	if name == "_" || f.prefixes[strings.TrimRight(name, "0123456789")] {
		return f.newRegister(name)
	}
	if read := specialNamed(name); read != nil {
		f.specials[f.registers] = read
		return f.newRegister(name)
	}
	for _, scope := range []map[string]variable{f.statics, f.variables} {
		if v, ok := scope[name]; ok {
			if v.space == shared {
				f.shared = append(f.shared, v.address)
			}
			return operand{constant: v.address}
		}
	}
	f.others = append(f.others, name)
	return operand{name: name}
}
