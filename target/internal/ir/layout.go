package ir

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// A Layout gives the sizes and alignments, in bytes, that a datalayout string prescribes.
// It remembers each struct that it has measured, so a body must not change after that.
// A target extension type counts as a pointer into space 0, as those of OpenCL do in LLVM.
type Layout struct {
	AllocaSpace  int
	GlobalSpace  int
	ProgramSpace int

	text                  string
	ints, floats, vectors map[int]int64 // alignment by width in bits
	pointers              map[int]pointerLayout
	structAlign           int64
	structs               map[*Type]*structLayout
}

type pointerLayout struct {
	bits  int
	align int64
}

type structLayout struct {
	size, align int64
	offsets     []int64
}

func defaultLayout() *Layout {
	return &Layout{
		ints:        map[int]int64{1: 1, 8: 1, 16: 2, 32: 4, 64: 4},
		floats:      map[int]int64{},
		vectors:     map[int]int64{},
		pointers:    map[int]pointerLayout{0: {64, 8}},
		structAlign: 1,
		structs:     map[*Type]*structLayout{},
	}
}

// ParseLayout reads a datalayout string.
func ParseLayout(text string) (*Layout, error) {
	if len(text) > maxLayout {
		return nil, fmt.Errorf("the data layout is longer than %d bytes", maxLayout)
	}
	l := defaultLayout()
	l.text = text
	for spec := range strings.SplitSeq(text, "-") {
		if text != "" && (spec == "" || !l.apply(spec[0], spec[1:])) {
			return nil, fmt.Errorf("the data layout has a malformed part, %q", spec)
		}
	}
	return l, nil
}

// apply takes in one specification and reports whether it is well formed.
func (l *Layout) apply(letter byte, rest string) bool {
	switch letter {
	case 'e', 'E':
		return rest == ""
	case 'm', 'n', 'S', 's', 'F':
		return true // nothing that bears on sizes
	case 'p':
		rest = strings.TrimLeft(rest, "ue")
	}
	var n []int
	for i, field := range strings.Split(rest, ":") {
		value, err := strconv.ParseUint(field, 10, 24)
		if err != nil && (i > 0 || field != "") {
			return false
		}
		n = append(n, int(value))
	}
	isAlign := func(i int) bool { return i < len(n) && n[i] >= 8 && isPowerOfTwo(int64(n[i])) }
	switch {
	case letter == 'A':
		l.AllocaSpace = n[0]
	case letter == 'G':
		l.GlobalSpace = n[0]
	case letter == 'P':
		l.ProgramSpace = n[0]
	case letter == 'i' && isAlign(1):
		l.ints[n[0]] = int64(n[1] / 8)
	case letter == 'f' && isAlign(1):
		l.floats[n[0]] = int64(n[1] / 8)
	case letter == 'v' && isAlign(1):
		l.vectors[n[0]] = int64(n[1] / 8)
	case letter == 'a' && len(n) > 1 && (n[1] == 0 || isAlign(1)):
		l.structAlign = max(1, int64(n[1]/8))
	case letter == 'p' && isAlign(2) && n[1] > 0:
		l.pointers[n[0]] = pointerLayout{n[1], int64(n[2] / 8)}
	default:
		return false
	}
	return true
}

// String returns the datalayout string.
func (l *Layout) String() string { return l.text }

func (l *Layout) pointer(space int) pointerLayout {
	if p, ok := l.pointers[space]; ok {
		return p
	}
	return l.pointers[0]
}

// PointerBits returns the width of a pointer into an address space.
func (l *Layout) PointerBits(space int) int { return l.pointer(space).bits }

// bits returns the width of a scalar or a vector.
func (l *Layout) bits(t *Type) int64 {
	switch t.Kind {
	case PointerKind, TargetKind:
		return int64(l.PointerBits(t.Space))
	case VectorKind:
		return int64(t.Len) * l.bits(t.Elem)
	}
	return int64(t.Bits)
}

// StoreSize returns how many bytes a store of the type may write: 12 for <3 x float>.
func (l *Layout) StoreSize(t *Type) int64 {
	switch t.Kind {
	case ArrayKind:
		size := l.Size(t.Elem)
		if size > 0 && int64(t.Len) > MaxTypeSize/size {
			return MaxTypeSize + 1
		}
		return int64(t.Len) * size
	case StructKind:
		return l.measure(t).size
	}
	return (l.bits(t) + 7) / 8
}

// Size returns the distance between elements of the type in an array: 16 for <3 x float>.
// It does not overflow: for any type larger than [MaxTypeSize] it gives some number that is too.
func (l *Layout) Size(t *Type) int64 {
	if t.Kind == ArrayKind {
		return l.StoreSize(t)
	}
	return roundUp(l.StoreSize(t), l.Align(t))
}

// Align returns the alignment that the ABI requires of the type.
func (l *Layout) Align(t *Type) int64 {
	var stated int64
	switch t.Kind {
	case ArrayKind:
		return l.Align(t.Elem)
	case StructKind:
		if t.Packed {
			return 1
		}
		return max(l.structAlign, l.measure(t).align)
	case PointerKind, TargetKind:
		return l.pointer(t.Space).align
	case IntKind:
		return l.intAlign(t.Bits)
	case FloatKind:
		stated = l.floats[t.Bits]
	case VectorKind:
		stated = l.vectors[int(l.bits(t))]
	}
	if stated > 0 {
		return stated
	}
	return 1 << bits.Len64(uint64(max(1, l.StoreSize(t))-1))
}

// intAlign takes the narrowest listed width that is wide enough, or else the widest.
func (l *Layout) intAlign(width int) int64 {
	if align, ok := l.ints[width]; ok {
		return align
	}
	best := 0
	for listed := range l.ints {
		if best < width && listed > best || width <= listed && listed < best {
			best = listed
		}
	}
	return l.ints[best]
}

// Offset returns where a field of a struct begins.
func (l *Layout) Offset(t *Type, field int) int64 { return l.measure(t).offsets[field] }

// A Term is an index that is not constant, with the bytes that each of its steps covers.
type Term struct {
	Index Value
	Scale int64
}

// Distance returns what a getelementptr adds, as a constant and the terms beside it.
func (l *Layout) Distance(gep *Inst) (constant int64, terms []Term) {
	t := &Type{Kind: ArrayKind, Elem: gep.Elem}
	for _, index := range gep.Operands[1:] {
		if t.Kind == StructKind {
			field, _ := FieldIndex(index)
			constant, t = constant+l.Offset(t, field), t.Fields[field]
			continue
		}
		t = t.Elem
		if n, known := IntValue(index); known {
			constant += n * l.Size(t)
		} else {
			terms = append(terms, Term{index, l.Size(t)})
		}
	}
	return constant, terms
}

func (l *Layout) measure(t *Type) *structLayout {
	if s := l.structs[t]; s != nil {
		return s
	}
	s := &structLayout{align: 1, offsets: make([]int64, len(t.Fields))}
	for i, field := range t.Fields {
		if !t.Packed {
			align := l.Align(field)
			s.size, s.align = roundUp(s.size, align), max(s.align, align)
		}
		s.offsets[i] = s.size
		s.size = min(s.size+l.Size(field), MaxTypeSize+1)
	}
	s.size = roundUp(s.size, s.align)
	l.structs[t] = s
	return s
}

func roundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }
