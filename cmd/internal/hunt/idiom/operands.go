package idiom

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// A loadStyle is a way to read a field. Patterns differ by whether an operand is a load of its own or part of a wider one.
type loadStyle uint8

const (
	direct loadStyle = iota
	asVolatile
	unaligned
	fromVector // a lane of a load that others share
	fromWord   // a part of a word, by a shift or by as_type
)

func loadStyles() []loadStyle {
	return []loadStyle{direct, direct, direct, fromVector, fromVector, fromWord, fromWord, asVolatile, unaligned}
}

func (g *generator) load(t suite.Type) *node {
	row, style := "in", g.style
	if g.chance(g.uniform) {
		row = "first"
	}
	if g.chance(20) {
		style = pick(g, loadStyles()...)
	}
	index := g.IntN(RowBytes / t.Size())
	n := directLoad(t, row, index)
	switch lanes := pick(g, 2, 4); {
	case style == asVolatile:
		n.text[0] = fmt.Sprintf("((volatile global const %s *)%s)[%d]", t, row, index)
	case style == unaligned && t.Width > 1:
		element := g.IntN(RowBytes/t.Scalar.Size() - t.Width + 1)
		n.field.offset = element * t.Scalar.Size()
		n.text[0] = fmt.Sprintf("vload%d(0, (global const %s *)%s + %d)", t.Width, t.Scalar, row, element)
	case style == unaligned && integers(t):
		n.field.offset = g.IntN(RowBytes - t.Size() + 1)
		n.text[0] = fmt.Sprintf("((global const struct __attribute__((packed)) { %s x; } *)((global const char *)%s + %d))->x", t, row, n.field.offset)
	case style == fromVector && t.Width == 1:
		n.operands = []*node{g.shared(directLoad(t.Scalar.By(lanes), row, index/lanes))}
		n.text = []string{"", fmt.Sprint(".s", index%lanes)}
	case style == fromWord && t.Width == 1 && t.Size() < 4:
		lanes = 4 / t.Size()
		n.operands = []*node{g.shared(directLoad(pick(g, suite.Uint, suite.Int).By(1), row, index/lanes))}
		n.text = []string{fmt.Sprintf("as_%s(", t.Scalar.By(lanes)), fmt.Sprint(").s", index%lanes)}
		if integers(t) && g.chance(70) {
			n.text = []string{fmt.Sprintf("(%s)(", t), strings.TrimPrefix(fmt.Sprintf(" >> %d)", index%lanes*t.Scalar.Bits()), " >> 0")}
		}
	}
	return n
}

func directLoad(t suite.Type, row string, index int) *node {
	if t != suite.Uint.By(1) {
		row = fmt.Sprintf("((global const %s *)%s)", t, row)
	}
	return &node{t: t, text: []string{fmt.Sprintf("%s[%d]", row, index)}, field: &field{index * t.Size(), t}}
}

// shared returns the same load from earlier in the program, if there is one.
func (g *generator) shared(load *node) *node {
	if i := slices.IndexFunc(g.made, func(n *node) bool { return slices.Equal(n.text, load.text) }); i >= 0 {
		return g.made[i]
	}
	g.made = append(g.made, load)
	return load
}

// literal returns a constant of a kind that an idiom names. A vector's lanes are mostly equal.
func (g *generator) literal(t suite.Type, kind string) *node {
	lanes := []suite.Value{g.constant(t.Scalar, kind)}
	if t.Width > 1 && g.chance(35) {
		for len(lanes) < t.Width {
			lanes = append(lanes, g.constant(t.Scalar, kind))
		}
	}
	return literalOf(t, lanes...)
}

func literalOf(t suite.Type, lanes ...suite.Value) *node {
	var texts []string
	for _, v := range lanes {
		texts = append(texts, spellConstant(v))
	}
	text := strings.Join(texts, ", ")
	if t.Width > 1 {
		text = fmt.Sprintf("((%s)(%s))", t, text)
	}
	return &node{t: t, text: []string{text}, constant: &lanes[0]}
}

func (g *generator) constant(s suite.Scalar, kind string) suite.Value {
	size := uint64(s.Bits())
	ones := func() uint64 { return 1<<pick(g, 8, 8, 8, 16, 16, 24, 24, 32, 4, size-1, 1+g.Uint64N(size)) - 1 }
	switch kind {
	case "shift":
		return s.FromBits(pick(g, 8, 8, 8, 16, 16, 24, 32, 1, size-1, size/2, size/2-1, size-8, g.Uint64N(size), g.Uint64N(size)) % size)
	case "mask":
		return s.FromBits(pick(g, ones(), ones(), ones(), ones(), ^ones(), ones()<<(8*g.Uint64N(size/8)), ones()<<g.Uint64N(size), 0x00ff00ff00ff00ff, 1<<g.Uint64N(size)))
	case "divisor":
		return s.FromBits(pick(g, 3, 7, 10, 255, 2, 16, ^uint64(2), ^uint64(3), ones(), 1+g.Uint64N(100), g.Uint64()|1))
	}
	// Related constants make related comparisons and limits.
	if earlier := slices.DeleteFunc(slices.Clone(g.constants), func(v suite.Value) bool { return v.Scalar != s }); len(earlier) > 0 && g.chance(25) {
		return pick(g, earlier...)
	}
	v := s.FromBits(pick(g, 0, 1, 1, ^uint64(0), 2, ones(), ones()>>1, ^(ones() >> 1), ones()+1, g.Uint64N(65), -g.Uint64N(17), drawValue(g.Rand, s).Bits))
	if s.IsFloat() {
		v = s.FromFloat(pick(g, 0, 0, 0, 1, 1, 1, 2, 0.5, 4, 3, 2.5, 255, 1/(2*math.Pi), 1-s.Epsilon()/2, math.Inf(1), drawValue(g.Rand, s).Float()) * pick(g, 1.0, 1, -1))
	}
	g.constants = append(g.constants, v)
	return v
}

// spellConstant gives an expression of exactly the value's type.
func spellConstant(v suite.Value) string {
	s, x := v.Scalar, v.Float()
	var text string
	switch {
	case math.IsNaN(x):
		return fmt.Sprintf(`(%s)__builtin_nanf("")`, s)
	case math.IsInf(x, 0):
		return fmt.Sprintf("(%s)%sINFINITY", s, map[bool]string{true: "-"}[x < 0])
	case s.IsFloat():
		text = strconv.FormatFloat(x, 'g', -1, max(32, s.Bits()))
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
	case s.IsSigned() && v.Bits == 1<<(s.Bits()-1):
		return fmt.Sprintf("(%s)%#x", s, v.Bits)
	case s.IsSigned() && x < 0 || v.Bits < 256:
		text = v.String()
	default:
		text = fmt.Sprintf("%#x", v.Bits)
	}
	if s < suite.Int || s == suite.Half {
		return fmt.Sprintf("(%s)%s", s, text)
	}
	text += map[suite.Scalar]string{suite.Uint: "u", suite.Long: "L", suite.Ulong: "UL", suite.Float: "f"}[s]
	if text[0] == '-' {
		return "(" + text + ")"
	}
	return text
}
