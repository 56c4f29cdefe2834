package ptx

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

type module struct {
	version    string
	capability int
	isForNVCL  bool
	memory     memory
	variables  map[string]variable
	functions  map[string]*function
	// pointed has the functions whose address is taken, in the order of those addresses.
	pointed []string
	files   map[int]string
	// dynamicShared is nil unless the module names that memory.
	dynamicShared *variable
	// sizes has the bytes of each space's variables, without the gaps that the interpreter leaves.
	sizes [local]uint64
}

type variable struct {
	space       space
	address     uint64 // in that space
	size, align uint64
}

type parser struct {
	tokens
	*module
}

func parse(text string) *module {
	p := parser{tokenize(text), &module{variables: map[string]variable{}, functions: map[string]*function{}, files: map[int]string{}}}
	for len(p.tokens) > 0 {
		switch word := p.next(); word {
		case ".version":
			p.version = p.next()
		case ".target":
			p.capability, _ = strconv.Atoi(strings.Trim(p.next(), "sm_af"))
			for p.skip(",") {
				p.isForNVCL = p.next() == "texmode_independent" || p.isForNVCL
			}
			p.memory = newMemory(p.capability, p.tokens)
		case ".section": // of debug information
			p.skipPast("}")
		case ".pragma":
			p.skipPast(";")
		case ".address_size":
			if p.next() != "64" {
				lack("addresses of 32 bits")
			}
		case ".visible", ".weak", ".common", ".extern":
		case ".entry", ".func":
			p.function(word == ".entry")
		case ".alias":
			alias := p.next()
			p.expect(",")
			p.functions[alias] = p.functions[p.next()]
			p.expect(";")
		case ".global", ".const", ".shared":
			p.variable(spaces[word[1:]], p.variables)
		default:
			if !p.readFile(word) {
				lack("the directive %s", word)
			}
		}
	}
	if p.capability == 0 {
		refuse("the PTX names no target")
	}
	p.checkLoad()
	return p.module
}

// A declaration is of a variable or a parameter. An array with no length has size 0.
type declaration struct {
	name        string
	element     dataType
	size, align int
	pointsTo    space
}

func (p *parser) declaration() (d declaration) {
	lanes := 1
	for isPointer := false; strings.HasPrefix(p.peek(), "."); {
		for word := range strings.SplitSeq(p.next()[1:], ".") {
			switch {
			case word == "ptr":
				isPointer = true // What follows is about the memory that it points to.
			case word == "align":
				if n := int(p.number()); !isPointer {
					d.align = n
				}
			case word == "attribute": // .managed, as all memory is here
				p.skipPast(")")
			case word == "v2" || word == "v4":
				lanes = int(word[1] - '0')
			case word == "texref" || word == "surfref":
				d.element = typeNamed("b64") // Only its address is used.
			case isPointer:
				d.pointsTo = spaces[word]
			default:
				d.element = typeNamed(word)
			}
		}
	}
	d.name, d.size = p.next(), lanes*d.element.size()
	d.align = max(d.align, d.size, 1)
	for p.skip("[") {
		var length uint64
		p.list("]", func() { length = p.number() })
		if d.size *= int(min(length, maxVariables+1)); d.size > maxVariables {
			lack("room for %s", d.name)
		}
	}
	return d
}

func (p *parser) variable(in space, names map[string]variable) {
	d := p.declaration()
	var initial []byte
	if p.skip("=") {
		initial = p.initialisers(nil, d.element)
	}
	if d.size == 0 {
		d.size = len(initial)
	}
	if _, isDeclared := names[d.name]; !isDeclared {
		names[d.name] = p.allocate(in, d)
	}
	if initial != nil {
		copy(p.memory[in].At(names[d.name].address).Data, initial)
	}
	p.expect(";")
}

func (m *module) allocate(in space, d declaration) variable {
	isDynamic := in == shared && d.size == 0
	if isDynamic && m.dynamicShared != nil {
		return *m.dynamicShared
	}
	v := variable{space: in, size: uint64(d.size), align: uint64(d.align)}
	if m.sizes[in] = alignUp(m.sizes[in], v.align) + v.size; m.sizes[in] > maxVariables {
		lack("room for %s", d.name)
	}
	r := sanitizer.Region{Start: m.firstAddress(in), Name: in.sourceName() + " variable " + sanitizer.SourceName(d.name), ReadOnly: in == constant}
	if r.Data = make([]byte, d.size); isDynamic {
		r.Data, m.dynamicShared = make([]byte, m.mostShared()), &v // This keeps the room until a launch fills it.
	}
	v.address = m.memory[in].Append(r)
	return v
}

func (p *parser) initialisers(data []byte, element dataType) []byte {
	if p.skip("{") {
		p.list("}", func() { data = p.initialisers(data, element) })
		return data
	}
	data = append(data, make([]byte, element.size())...)
	put(data[len(data)-element.size():], p.initialiser(element))
	return data
}

// initialiser reads a number, an address such as "x+8" or "generic(x)", or a byte of one, as in "0xFF00(x)".
func (p *parser) initialiser(element dataType) uint64 {
	if p.atNumber() {
		n, isDouble := p.literal()
		if !p.skip("(") {
			return choose(isDouble && element.bits == 32, narrowed(n), n)
		}
		if p.version < "7.1" {
			refuse("PTX %s has no masks", p.version)
		}
		masked := p.initialiser(element) & n >> bits.TrailingZeros64(n)
		p.expect(")")
		return masked
	}
	isGeneric := p.peek() == "generic" && p.tokens[1] == "(" && p.skip("generic") && p.skip("(")
	name := p.next()
	v, known := p.variables[name]
	if !known {
		v = variable{space: global, address: p.addressOf(name)}
	}
	if isGeneric {
		p.expect(")")
		v.address += v.space.window()
	}
	if p.skip("+") {
		v.address += p.number()
	}
	return v.address
}

// A function's address is its place among those that have one, and is in no region.
const firstFunction, functionGap = 1 << 16, 16

func (m *module) addressOf(name string) uint64 {
	if m.functions[name] == nil {
		lack("the address of %s", name)
	}
	if !slices.Contains(m.pointed, name) {
		m.pointed = append(m.pointed, name)
	}
	return firstFunction + functionGap*uint64(slices.Index(m.pointed, name))
}
