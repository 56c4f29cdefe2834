package ptx

import (
	"maps"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

type function struct {
	name                string
	isEntry             bool
	parameters, results []operand
	body                []*instruction // empty if it is only declared
	labels              map[string]int
	tables              map[string][]string // of labels, for brx.idx
	// names are its registers, parameters and local variables.
	names map[string]operand
	// registers are their first values, which are junk but for the constants among them.
	registers []uint64
	constants map[uint64]int
	specials  []specialRegister
	// frameSize is that of its own parameters and its calls'.
	frameSize       uint64
	locals          []localVariable
	required, limit [3]uint32 // of a block's size; zero for none
	// steps are nil until a thread first enters it.
	steps []step

	parameterSize uint64
	pointsTo      [local + 1]bool // by its parameters
	// shared has the shared variables that it names, and others its labels and callees.
	shared []variable
	others []string
}

// A localVariable has its address in a register.
type localVariable struct {
	register, size int
	name           string
}

// Every function has these two registers.
const (
	zeroRegister = iota
	frameRegister
)

// An operand's value is the sum of a register and a constant, which covers numbers, symbols and addresses.
type operand struct {
	register int
	constant uint64
	size     int       // of a parameter
	space    space     // of a variable
	isNarrow bool      // a register of 32 bits, which an address must be cut to
	isDouble bool      // a constant that is still to get the instruction's type
	parts    []operand // of {a, b}, (a, b), a|b and [image, coordinates]
	name     string    // if it is none of these: a label, a function, or something unknown
}

// A functionParser reads one function.
type functionParser struct {
	*parser
	*function
	prefixes map[string]operand // of registers that are declared as %r<N>
	statics  map[string]variable
	lines    lineReader
	scopes   []scope
}

// A scope is a block that is still open. Inline assembly has its own, so that it can be inlined twice.
type scope struct {
	first  int                // instruction
	hidden map[string]operand // what its declarations' names mean outside
	labels map[string]int
}

func (p *parser) function(isEntry bool) {
	f := functionParser{parser: p, prefixes: map[string]operand{}, statics: map[string]variable{}, function: &function{
		isEntry: isEntry, registers: []uint64{zeroRegister: 0, frameRegister: 0},
		labels: map[string]int{}, tables: map[string][]string{}, names: map[string]operand{}, constants: map[uint64]int{},
	}}
	f.results = f.parameterList()
	f.name = f.next()
	f.parameters = f.parameterList()
	f.parameterSize = f.frameSize
	f.locals = []localVariable{{register: frameRegister, name: "the parameters of " + sanitizer.SourceName(f.name)}}
	if known := p.functions[f.name]; known == nil || len(known.body) == 0 {
		p.functions[f.name] = f.function
	}
	for !f.skip(";") {
		switch word := f.next(); word {
		case "{":
			f.block()
			f.body = append(f.body, &instruction{spelling: "ret", function: f.function, module: f.module, line: f.lines.current})
			f.locals[0].size = int(f.frameSize)
			return
		case ".reqntid":
			f.required = f.blockSize()
		case ".maxntid":
			f.limit = f.blockSize()
		case ".minnctapersm", ".maxnctapersm", ".maxnreg", ".maxclusterrank":
			f.number()
		case ".reqnctapercluster":
			f.blockSize()
		case ".pragma":
			f.skipPast(";")
		case ".noreturn", ".explicitcluster":
		default:
			lack("the directive %s", word)
		}
	}
}

func (f *functionParser) parameterList() (list []operand) {
	if f.skip("(") {
		f.list(")", func() {
			if !f.skip(".param") {
				lack("parameters in %s", f.peek())
			}
			list = append(list, f.parameter())
		})
	}
	return list
}

func (f *functionParser) parameter() operand {
	d := f.declaration()
	f.pointsTo[d.pointsTo] = true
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

// block reads a body up to its closing brace.
func (f *functionParser) block() {
	for f.openScope(); len(f.scopes) > 0; {
		switch word := f.peek(); {
		case f.skip("{"):
			f.openScope()
		case f.skip("}"):
			f.closeScope()
		case f.skip(".reg"):
			f.declareRegisters(f.next())
		case strings.HasPrefix(f.peek(), ".reg."):
			f.declareRegisters(f.next()[len(".reg"):])
		case f.skip(".param"):
			f.parameter()
			f.expect(";")
		case f.skip(".local"):
			d := f.declaration()
			name := "the private memory of " + sanitizer.SourceName(f.name)
			f.locals = append(f.locals, localVariable{f.newRegister(d.name, operand{space: local}).register, d.size, name})
			f.expect(";")
		case f.skip(".shared", ".global", ".const"):
			f.variable(spaces[word[1:]], f.statics)
		case f.skip(".pragma"):
			f.skipPast(";")
		case f.lines.read(word) || f.readFile(word):
			f.next()
		default:
			f.statement()
		}
	}
}

func (f *functionParser) openScope() {
	f.scopes = append(f.scopes, scope{len(f.body), map[string]operand{}, map[string]int{}})
}

// closeScope gives an inner block's labels names that no other has.
func (f *functionParser) closeScope() {
	s, suffix := f.scopes[len(f.scopes)-1], ""
	if f.scopes = f.scopes[:len(f.scopes)-1]; len(f.scopes) > 0 {
		suffix = " " + strconv.Itoa(len(f.tokens))
	}
	maps.Copy(f.names, s.hidden)
	for label, index := range s.labels {
		f.labels[label+suffix] = index
	}
	for _, in := range f.body[s.first:] {
		if len(in.operands) == 1 {
			if _, isOwn := s.labels[in.operands[0].name]; isOwn {
				in.operands[0].name += suffix
			}
		}
	}
}

func (f *functionParser) declareRegisters(typeName string) {
	if strings.HasPrefix(typeName, ".v") {
		lack("registers of type %s", typeName)
	}
	kind := operand{isNarrow: strings.HasSuffix(typeName, "32")}
	f.list(";", func() {
		if name := f.next(); f.skip("<") {
			f.prefixes[name] = kind
			f.list(">", func() { f.number() })
		} else {
			if outer, ok := f.names[name]; ok {
				f.scopes[len(f.scopes)-1].hidden[name] = outer
			}
			f.newRegister(name, kind)
		}
	})
}

func (f *functionParser) newRegister(name string, o operand) operand {
	o.register = len(f.registers)
	f.names[name], f.registers = o, append(f.registers, junkWord)
	return o
}

func (f *functionParser) statement() {
	in := &instruction{function: f.function, module: f.module, line: f.lines.current}
	if in.isGuarded = f.skip("@"); in.isGuarded {
		in.unless, in.guard = f.skip("!"), f.operand()
	}
	switch word := f.next(); {
	case !f.skip(":"):
		in.spelling = word
		f.list(";", func() {
			if f.skip("!") {
				in.negates = len(in.operands)
			}
			in.operands = append(in.operands, f.operand())
		})
		f.body = append(f.body, in)
	case f.skip(".callprototype", ".calltargets"):
		f.skipPast(";")
	case f.skip(".branchtargets"):
		f.list(";", func() { f.tables[word] = append(f.tables[word], f.next()) })
	default:
		f.scopes[len(f.scopes)-1].labels[word] = len(f.body)
	}
}

var closers = map[string]string{"{": "}", "(": ")", "[": "]"}

func (f *functionParser) operand() (o operand) {
	if end := closers[f.peek()]; end != "" {
		f.next()
		f.list(end, func() { o.parts = append(o.parts, f.operand()) })
		if end == "]" && len(o.parts) == 1 {
			return o.parts[0]
		}
		return o
	}
	if f.atNumber() {
		o.constant, o.isDouble = f.literal()
		return o
	}
	switch o = f.resolve(f.next()); {
	case f.skip("+") || f.peek() == "-":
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
	if kind, ok := f.prefixes[strings.TrimRight(name, "0123456789")]; ok || name == "_" {
		return f.newRegister(name, kind)
	}
	if read := specialNamed(name); read != nil {
		f.specials = append(f.specials, specialRegister{len(f.registers), read})
		return f.newRegister(name, operand{})
	}
	for _, scope := range []map[string]variable{f.statics, f.variables} {
		if v, ok := scope[name]; ok {
			if v.space == shared {
				f.shared = append(f.shared, v)
			}
			return operand{constant: v.address, space: v.space}
		}
	}
	f.others = append(f.others, name)
	return operand{name: name}
}
