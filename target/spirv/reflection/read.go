package reflection

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// maxArguments bounds what a few bytes of a damaged module can ask for.
const maxArguments = 1 << 20

// Has reports whether a module carries reflection, and so was made of kernels and not of shaders.
func Has(m *spirv.Module) bool {
	return slices.ContainsFunc(m.Imports, func(in spirv.Inst) bool { return strings.HasPrefix(in.Text(0), clspvSet) })
}

// Read returns the reflection of a module from tricc or clspv, or nil if it has none. The module should pass [spirv.Module.Check].
func Read(m *spirv.Module) (*Module, error) {
	if !Has(m) {
		return nil, nil
	}
	r := reader{Index: m.Index(), out: &Module{Kernels: []Kernel{}}, kernels: map[spirv.ID]int{}, sources: map[spirv.ID]Source{}}
	sets := map[spirv.ID]string{}
	for _, in := range m.Imports {
		sets[in.Result] = in.Text(0)
	}
	for in := range m.All() {
		if in.Op != spec.OpExtInst {
			continue
		}
		switch r.rest = in.Operands[2:]; {
		case strings.HasPrefix(sets[in.ID(0)], clspvSet):
			r.instruction(in.Operands[1], in.Result)
		case sets[in.ID(0)] == ownSet && in.Operands[1] == opSymbol:
			r.symbols = append(r.symbols, Symbol{Name: r.text(), Offset: r.number(), Size: r.number()})
		case sets[in.ID(0)] == ownSet:
			r.ofModule(in.Operands[1])
		}
		if r.err != nil {
			return nil, fmt.Errorf("the module's reflection is damaged: instruction %v %w", in.Result, r.err)
		}
	}
	return r.finish()
}

type reader struct {
	*spirv.Index
	out       *Module
	kernels   map[spirv.ID]int
	sources   map[spirv.ID]Source
	arguments int // of all kernels
	// These may come before the buffer that they describe.
	pointers []Pointer
	symbols  []Symbol
	formats  []Format

	// rest holds the operands of the current instruction that are still to be read.
	rest []uint32
	err  error
}

func (r *reader) fail(text string) {
	if r.err == nil {
		r.err = errors.New(text)
	}
}

func (r *reader) more() bool { return len(r.rest) > 0 }

func (r *reader) id() (id spirv.ID) {
	if !r.more() {
		r.fail("lacks an operand")
		return 0
	}
	id, r.rest = spirv.ID(r.rest[0]), r.rest[1:]
	return id
}

func (r *reader) number() uint32 {
	n, ok := r.IntValue(r.id())
	if !ok {
		r.fail("has an operand that should be a number")
	}
	return uint32(n)
}

func (r *reader) text() string {
	def := r.Def(r.id())
	if def.Op != spec.OpString {
		r.fail("has an operand that should be a string")
	}
	return def.Text(0)
}

func (r *reader) fields(list []*uint32) {
	for _, field := range list {
		*field = r.number()
	}
}

func (r *reader) place(in Storage, hasRange bool) Place {
	p := Place{In: in}
	r.fields(p.operands(hasRange))
	return p
}

func (r *reader) kernel() *Kernel {
	i, ok := r.kernels[r.id()]
	if !ok {
		r.fail("names no kernel")
		return &Kernel{}
	}
	return &r.out.Kernels[i]
}

// grow gives a kernel at least so many arguments, and reports whether it could.
func (r *reader) grow(k *Kernel, count uint64) bool {
	more := int64(count) - int64(len(k.Arguments))
	if more > int64(maxArguments-r.arguments) {
		r.fail("has too many arguments")
	} else if more > 0 {
		k.Arguments, r.arguments = append(k.Arguments, make([]Argument, more)...), r.arguments+int(more)
	}
	return r.err == nil
}

func (r *reader) argument() *Argument {
	if k, ordinal := r.kernel(), r.number(); r.grow(k, uint64(ordinal)+1) {
		return &k.Arguments[ordinal]
	}
	return &Argument{}
}

// instruction passes over one that it does not know: the last that were added ask nothing of a host.
func (r *reader) instruction(op uint32, result spirv.ID) {
	switch op {
	case opKernel:
		r.kernels[result], r.out.Kernels = len(r.out.Kernels), append(r.out.Kernels, r.declaration())
	case opArgumentInfo:
		r.sources[result] = r.source()
	case opWorkGroupSize:
		k := r.kernel()
		k.WorkGroupSize = [3]uint32{r.number(), r.number(), r.number()}
	case opSampler:
		r.out.Samplers = append(r.out.Samplers, LiteralSampler{Place: r.place(SamplerDescriptor, false), Mask: r.number()})
	case opPointer:
		r.pointers = append(r.pointers, Pointer{Target: r.number(), Offset: r.number(), Size: r.number()})
	case opFormat:
		f := Format{ID: r.number(), Text: r.text()}
		for r.more() {
			f.Sizes = append(f.Sizes, r.number())
		}
		r.formats = append(r.formats, f)
	default:
		r.ofArgument(op)
		r.ofModule(op)
	}
}

func find[T any](forms []form[T], op uint32) *form[T] {
	if i := slices.IndexFunc(forms, func(f form[T]) bool { return f.op == op }); i >= 0 {
		return &forms[i]
	}
	return nil
}

func (r *reader) ofArgument(op uint32) {
	if f := find(argumentForms[:], op); f != nil {
		a := r.argument()
		a.Kind, a.Place = f.what, Place{In: f.in}
		if r.fields(a.operands()); r.more() {
			a.Source = r.sources[r.id()]
		}
	}
	if f := find(factForms[:], op); f != nil {
		a := r.argument()
		*f.what(a) = r.place(f.in, true)
	}
}

func (r *reader) ofModule(op uint32) {
	for _, f := range specForms {
		if ids := f.ids(r.out); f.op == op {
			for *ids = nil; len(*ids) < f.count; {
				*ids = append(*ids, r.number())
			}
		}
	}
	if f := find(rangeForms[:], op); f != nil {
		r.out.Ranges = append(r.out.Ranges, Range{Name: f.what, Place: r.place(f.in, true)})
	}
	if f := find(dataForms[:], op); f != nil {
		d := &Data{Place: r.place(f.in, false)}
		var err error
		if d.Bytes, err = hex.DecodeString(r.text()); err != nil {
			r.fail("has data that is not hexadecimal")
		}
		if d.Size = uint32(len(d.Bytes)); r.more() {
			d.Size = max(d.Size, r.number())
		}
		*f.what(r.out) = d
	}
	if f := find(printfForms[:], op); f != nil {
		r.out.Printf = &Printf{Place: r.place(f.in, false), Size: r.number()}
	}
}

func (r *reader) declaration() Kernel {
	r.id()
	k := Kernel{Name: r.text(), Arguments: []Argument{}}
	if r.more() {
		r.grow(&k, uint64(r.number()))
	}
	k.Prints = r.more() && r.number()&mayPrint != 0
	if r.more() {
		_, size, _ := strings.Cut(r.text(), subGroupAttribute)
		_, _ = fmt.Sscanf(size, "%d", &k.SubGroupSize) // most kernels have none
	}
	return k
}

func (r *reader) source() Source {
	s := Source{Name: r.text()}
	named := func(names []string, first uint32) string {
		if r.more() {
			if i := r.number() - first; i < uint32(len(names)) {
				return names[i]
			}
		}
		return ""
	}
	if r.more() {
		s.Type = r.text()
	}
	s.AddressSpace, s.Access = named(addressSpaces[:], firstAddressSpace), named(accesses[:], firstAccess)
	if r.more() {
		qualifiers := r.number()
		for bit, is := range s.qualifiers() {
			*is = qualifiers>>bit&1 != 0
		}
	}
	return s
}

func (r *reader) finish() (*Module, error) {
	if r.out.Printf != nil {
		r.out.Printf.Formats = r.formats
	}
	size := uint64(0)
	if d := r.out.Variables; d != nil {
		d.Pointers, d.Symbols, size = r.pointers, r.symbols, uint64(d.Size)
	}
	isOutside := func(offset, bytes uint32) bool { return uint64(offset)+uint64(bytes) > size }
	if slices.ContainsFunc(r.pointers, func(p Pointer) bool { return isOutside(p.Offset, p.Size) || p.Size != 4 && p.Size != 8 }) ||
		slices.ContainsFunc(r.symbols, func(s Symbol) bool { return isOutside(s.Offset, s.Size) }) {
		return nil, errors.New("the module's reflection is damaged: a variable lies outside the buffer of variables")
	}
	return r.out, nil
}
