package inspect

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/ptxscan"
)

// ptxGeneric stands for the space of a pointer that names none.
const ptxGeneric = ".generic"

// A ptxVariable is a variable or a parameter.
type ptxVariable struct {
	name  string
	space string // where it is itself, such as ".param"
	// pointee is the space or the handle that a parameter is said to point to, or "".
	pointee             string
	element             string // a type such as ".u32", or a handle such as ".texref"
	count               size   // of elements
	lanes               size
	align, pointeeAlign size // 0 if not stated
	isArray, unsized    bool
	hasFunction         bool // in its initial value
}

// readVariables reads a declaration that starts with token, up to its semicolon.
func (r *ptxReader) readVariables(token []byte, visit func(ptxVariable)) {
	start := r.Start
	common, token := r.readDirectives(token)
	for ptxscan.IsName(token) {
		v := common
		if token = r.readDeclarator(&v, token); string(token) == "=" {
			token = r.readInitialiser(&v)
		}
		visit(v)
		if string(token) != "," {
			break
		}
		token = r.Token()
	}
	if token == nil {
		r.Fail(start, "the text ends inside this declaration")
	} else if string(token) != ";" {
		r.Fail(r.Start, "unexpected %s", token)
	}
}

// readDirectives reads those before a name, and returns the first token that is none.
func (r *ptxReader) readDirectives(token []byte) (ptxVariable, []byte) {
	v := ptxVariable{space: string(token), count: 1, lanes: 1}
	for token = r.Token(); len(token) > 0 && token[0] == '.'; token = r.Token() {
		switch directive := string(token); {
		case directive == ".attribute":
			r.Token()
			r.SkipNested('(', ')')
		case directive == ".ptr":
			v.pointee = ptxGeneric
		case directive == ".align" && v.pointee != "":
			v.pointeeAlign = ptxNumber(r.Token())
		case directive == ".align":
			v.align = ptxNumber(r.Token())
		case directive == ".v2", directive == ".v4", directive == ".v8":
			v.lanes = ptxNumber(token[2:])
		case v.pointee != "":
			v.pointee = directive
		default:
			v.element = directive
		}
	}
	return v, token
}

// readDeclarator reads a name with its dimensions, and returns the token after them.
func (r *ptxReader) readDeclarator(v *ptxVariable, name []byte) []byte {
	v.name = string(name)
	for {
		opening := r.Token()
		if string(opening) != "[" && string(opening) != "<" {
			return opening
		}
		start := r.Pos
		r.SkipNested(opening[0], opening[0]+2) // ASCII has each closing bracket two places on
		length := bytes.TrimSpace(r.Text[start:max(start, r.Pos-1)])
		v.isArray, v.unsized, v.count = true, v.unsized || len(length) == 0, v.count.times(ptxNumber(length))
	}
}

// readInitialiser notes the functions whose address it has, and returns the token that ends it.
func (r *ptxReader) readInitialiser(v *ptxVariable) []byte {
	for depth := 0; ; {
		switch token := r.Token(); string(token) {
		case "", ";":
			return token
		case "{", "(":
			depth++
		case ",", "}", ")":
			if depth == 0 {
				return token
			}
			if token[0] != ',' {
				depth--
			}
		default:
			if ptxscan.IsName(token) && r.takeAddress(r.symbols[string(token)]) {
				v.hasFunction = true
			}
		}
	}
}

// elementSize reads the width in the name of a type: .b8, .f32, .f16x2.
func (v ptxVariable) elementSize() size {
	width, repeat, isPacked := strings.Cut(strings.TrimLeft(v.element, ".bsuf"), "x")
	bits := ptxNumber([]byte(width))
	if isPacked {
		bits = bits.times(ptxNumber([]byte(repeat)))
	}
	if bits <= 0 || bits%8 != 0 {
		return unknown
	}
	return v.lanes.times(bits / 8)
}

func (v ptxVariable) size() size { return v.elementSize().times(v.count) }

func (v ptxVariable) shape() shape { return shape{v.size(), v.elementSize().max(v.align)} }

// readParameters reads a list whose opening bracket has been read.
func (r *ptxReader) readParameters(function string) []Argument {
	start := r.Start
	arguments := []Argument{}
	token := r.Token()
	for string(token) == ".param" || string(token) == ".reg" {
		var v ptxVariable
		if v, token = r.readDirectives(token); token != nil && !ptxscan.IsName(token) {
			r.Fail(r.Start, "a parameter has no name")
		}
		token = r.readDeclarator(&v, token)
		a := r.argument(v)
		// Compilers make up names of this form, and keep nothing of the source's.
		if v.name != function+"_param_"+strconv.Itoa(len(arguments)) {
			a.Name = v.name
		}
		arguments = append(arguments, a)
		if string(token) == "," {
			token = r.Token()
		}
	}
	if token == nil {
		r.Fail(start, "this ( is never closed")
	} else if string(token) != ")" {
		r.Fail(r.Start, "unexpected %s", token)
	}
	return arguments
}

func (r *ptxReader) argument(v ptxVariable) Argument {
	var a Argument
	switch element := v.elementSize(); {
	case v.pointee != "":
		if a = ptxPointer(v.pointee); a.Kind == Pointer {
			a.PointeeAlign = v.pointeeAlign.orZero()
		}
	case element == unknown:
		a = ptxPointer(v.element)
	case !v.isArray && (v.element == ".f32" || v.element == ".f64"):
		a.Kind, a.Type = Value, floatType(int(8*element/v.lanes), int(v.lanes))
	case v.isArray || int(8*element) != r.program.PointerBits: // else it may be a pointer that is not marked
		a.Kind = Value
	}
	a.setShape(v.shape())
	return a
}

// ptxPointer describes an argument that refers to a space, or to a kind of handle.
func ptxPointer(to string) Argument {
	switch to {
	case ".global":
		return Argument{Kind: Pointer, AddressSpace: Global}
	case ".const":
		return Argument{Kind: Pointer, AddressSpace: Constant}
	case ".shared":
		return Argument{Kind: Pointer, AddressSpace: Local}
	case ".local":
		return Argument{Kind: Pointer, AddressSpace: Private}
	case ptxGeneric:
		return Argument{Kind: Pointer, AddressSpace: Generic}
	case ".texref", ".surfref":
		return Argument{Kind: Image}
	case ".samplerref":
		return Argument{Kind: Sampler}
	}
	return Argument{}
}

// ptxNumber returns the value of an integer, or unknown.
func ptxNumber(token []byte) size {
	n, err := strconv.ParseUint(string(bytes.TrimSuffix(token, []byte("U"))), 0, 64)
	if err != nil {
		return unknown
	}
	return sizeOf(n)
}
