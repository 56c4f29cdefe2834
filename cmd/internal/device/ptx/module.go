package ptx

import (
	"math/bits"
	"strconv"
	"strings"
)

type module struct {
	version    string
	capability int
	isOpenCL   bool
	memory     memory
	variables  map[string]variable
	functions  map[string]*function
	// dynamicShared is nil unless the module names that memory.
	dynamicShared *variable
}

type variable struct {
	space   space
	address uint64 // in that space
}

type parser struct {
	tokens
	*module
}

func parse(text string) *module {
	p := parser{tokenize(text), &module{variables: map[string]variable{}, functions: map[string]*function{}}}
	for len(p.tokens) > 0 {
		switch word := p.next(); word {
		case ".version":
			p.version = p.next()
		case ".target":
			p.capability, _ = strconv.Atoi(strings.Trim(p.next(), "sm_af"))
			for p.skip(",") {
				p.isOpenCL = p.next() == "texmode_independent" || p.isOpenCL
			}
		case ".section": // of debug information
			for p.next() != "}" {
				continue
			}
		case ".address_size":
			p.expect("64")
		case ".visible", ".weak", ".common", ".extern":
		case ".entry", ".func":
			p.function(word == ".entry")
		case ".global", ".const", ".shared":
			p.variable(spaces[word[1:]], p.variables)
		default:
			panic(unsupported("the directive %s", word))
		}
	}
	p.checkLoad()
	return p.module
}

// A declaration is of a variable or a parameter. An array with no length has size 0.
type declaration struct {
	name                 string
	element, size, align int
	pointsToShared       bool
}

func (p *parser) declaration() (d declaration) {
	for isPointer := false; strings.HasPrefix(p.peek(), "."); {
		switch word := p.next(); {
		case word == ".ptr":
			isPointer = true // What follows is about the memory that it points to.
		case word == ".align":
			if n := int(p.number()); !isPointer {
				d.align = n
			}
		case isPointer:
			d.pointsToShared = word == ".shared"
		default:
			d.element = typeNamed(word[1:]).size()
		}
	}
	d.name, d.size, d.align = p.next(), d.element, max(d.align, d.element)
	if p.skip("[") {
		d.size = 0
		p.list("]", func() { d.size = d.element * int(p.number()) })
	}
	return d
}

func (p *parser) variable(in space, names map[string]variable) {
	d := p.declaration()
	if _, isDeclared := names[d.name]; !isDeclared {
		names[d.name] = p.allocate(in, d)
	}
	data := p.memory.region(in, names[d.name].address).data
	element := func() {
		put(data[:d.element], p.initialiser())
		data = data[d.element:]
	}
	if p.skip("=") {
		if p.skip("{") {
			p.list("}", element)
		} else {
			element()
		}
	}
	p.expect(";")
}

func (m *module) allocate(in space, d declaration) variable {
	r, first := region{align: uint64(d.align), data: make([]byte, d.size)}, uint64(0)
	if in == shared && m.capability >= 90 {
		first = reservedShared
	}
	if in != shared || d.size > 0 {
		return variable{in, m.memory.place(in, first, r)}
	}
	if m.dynamicShared == nil {
		r.room = maxShared
		m.dynamicShared = &variable{in, m.memory.place(in, first, r)}
	}
	return *m.dynamicShared
}

// initialiser reads a number, an address such as "x+8" or "generic(x)", or a byte of one, as in "0xFF00(x)".
func (p *parser) initialiser() uint64 {
	if c := p.peek()[0]; c == '-' || isDigit(c) {
		n := p.number()
		if !p.skip("(") {
			return n
		}
		if p.version < "7.1" {
			panic(faultf("PTX %s has no masks", p.version))
		}
		defer p.expect(")")
		return p.initialiser() & n >> bits.TrailingZeros64(n)
	}
	isGeneric := p.peek() == "generic" && p.tokens[1] == "(" && p.skip("generic") && p.skip("(")
	name := p.next()
	v, known := p.variables[name]
	address := v.address
	if !known && p.functions[name] == nil { // No call goes through a function's address, so 0 will do.
		panic(unsupported("the address of %s", name))
	}
	if isGeneric {
		p.expect(")")
		address += v.space.window()
	}
	if p.skip("+") {
		address += p.number()
	}
	return address
}
