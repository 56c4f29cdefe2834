package idiom

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/conformance/suite"
)

// Features are what not every device can run.
type Features struct {
	Half     bool
	Groups   bool // local memory and broadcasts
	Volatile bool // private variables that are so
}

// New draws a program.
func New(r *rand.Rand, features Features) Program {
	g := &generator{Rand: r, Features: features}
	g.uniform = pick(g, 0, 0, 0, 0, 30, 100)
	g.style = pick(g, loadStyles()...)
	g.floating = g.chance(35)
	g.favourite = g.anyScalar()
	var p Program
	for range pick(g, 1, 1, 2) {
		p.Results = append(p.Results, g.result())
	}
	return p
}

// A generator has leanings that last for one program, since a pattern needs several like things to meet.
type generator struct {
	*rand.Rand
	Features
	uniform   int // the percentage of loads that are the same for a whole group
	style     loadStyle
	floating  bool
	favourite suite.Scalar

	made      []*node // to be used again
	constants []suite.Value
	variable  *node // of the block being written
}

func pick[T any](r interface{ IntN(int) int }, choices ...T) T { return choices[r.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) integer() suite.Scalar {
	if !g.favourite.IsFloat() && g.chance(30) {
		return g.favourite
	}
	return pick(g, suite.Char, suite.Uchar, suite.Short, suite.Ushort, suite.Int, suite.Int, suite.Uint, suite.Uint, suite.Uint, suite.Long, suite.Ulong)
}

func (g *generator) float() suite.Scalar {
	switch {
	case g.favourite.IsFloat() && g.chance(50):
		return g.favourite
	case g.Half && g.chance(25):
		return suite.Half
	}
	return pick(g, suite.Float, suite.Float, suite.Double)
}

func (g *generator) anyScalar() suite.Scalar {
	if g.floating && g.chance(80) || g.chance(4) {
		return g.float()
	}
	return g.integer()
}

func (g *generator) vector(s suite.Scalar) suite.Type {
	for {
		if t := s.By(pick(g, 2, 2, 2, 2, 3, 3, 4, 4, 4, 8, 16)); t.Size() <= RowBytes {
			return t
		}
	}
}

func (g *generator) anyType() suite.Type {
	if g.chance(22) {
		return g.vector(g.anyScalar())
	}
	return g.anyScalar().By(1)
}

func (g *generator) result() Result {
	t := g.anyType()
	if g.chance(2) {
		t = pick(g, suite.Float, suite.Float, suite.Double).By(pick(g, 1, 1, 1, 2))
		call := g.expand(pick(g, inexact()...), t, 1+g.IntN(2))
		call.ulps = 32
		return Result{call, plainStore(t)}
	}
	return Result{g.compound(t, pick(g, 1, 2, 2, 2, 3, 3, 4)), g.store(t)}
}

func (g *generator) store(t suite.Type) store {
	switch {
	case t.Scalar == suite.Float && g.Half && g.chance(15):
		name := "vstore_half"
		if t.Width > 1 {
			name = pick(g, name, "vstorea_half") + t.Suffix()
		}
		return store{format: name + "(%s, 0, (global half *)%s);", stored: suite.Half.By(t.Width)}
	case t.Width > 1 && g.chance(40):
		return store{format: fmt.Sprintf("vstore%d(%%s, 0, (global %s *)%%s);", t.Width, t.Scalar), stored: t}
	}
	return plainStore(t)
}

// value returns an operand of exactly the type.
func (g *generator) value(t suite.Type, depth int) *node {
	if g.variable != nil && g.variable.t == t && g.chance(30) {
		return g.variable
	}
	if like := slices.DeleteFunc(slices.Clone(g.made), func(n *node) bool { return n.t != t }); len(like) > 0 && g.chance(15) {
		return pick(g, like...)
	}
	var n *node
	switch {
	case depth > 0:
		n = g.compound(t, depth)
	case g.chance(7):
		return g.literal(t, "")
	case t.Scalar.IsFloat() || g.chance(60):
		n = g.load(t)
	default:
		n = g.expand(pick(g, narrowings()...), t, 0)
	}
	if !n.isOpen() {
		n.early = g.variable != nil && g.chance(70)
		g.made = append(g.made, n)
	}
	return n
}

// compound draws a family of idioms by its weight, and then one of them.
func (g *generator) compound(t suite.Type, depth int) *node {
	if g.chance(3) {
		return g.table(t, depth)
	}
	var drawn family
	total := 0
	for _, f := range families() {
		if f.fits(t) && (g.Groups || !f.groups) {
			if total += f.weight; g.IntN(total) < f.weight {
				drawn = f
			}
		}
	}
	return g.expand(pick(g, drawn.idioms...), t, depth)
}

var (
	alternatives = regexp.MustCompile(`'[^']*'`)
	typeLetter   = regexp.MustCompile(`(\b|_)[TUSEOPFGHWV](\b|_)`)
	conversion   = regexp.MustCompile(`\bto_([a-z]+)(\d*)`)
	placeholder  = regexp.MustCompile(`<(#[a-z]*|[a-z]+\d*)(?: ([a-z]))?>`)
)

// expand makes a node of an idiom. The comment on [families] explains the notation.
func (g *generator) expand(idiom string, t suite.Type, depth int) *node {
	n := &node{t: t}
	idiom = g.settle(idiom, t)
	if before, after, ok := strings.Cut(idiom, "\n"); ok {
		n.declaration, idiom = before+"\n", after
	}
	switch {
	case strings.Contains(idiom, t.String()+" $"):
		n.form = block
		defer func(outer *node) { g.variable = outer }(g.variable)
		g.variable = nil
	case strings.HasSuffix(idiom, ";") || strings.HasSuffix(idiom, "}"):
		n.form = statement
	}
	named := map[string]*node{}
	end := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(idiom, -1) {
		what := idiom[at[2]:at[3]]
		operand := named[what]
		if operand == nil {
			operand = g.operand(what, t, depth)
		}
		if at[4] >= 0 {
			named[idiom[at[4]:at[5]]] = operand
		}
		n.text, n.operands, end = append(n.text, idiom[end:at[0]]), append(n.operands, operand), at[1]
	}
	n.text = append(n.text, idiom[end:])
	return n
}

// settle makes all of an idiom's choices but those of its operands.
func (g *generator) settle(idiom string, t suite.Type) string {
	idiom = alternatives.ReplaceAllStringFunc(idiom, func(list string) string { return pick(g, strings.Fields(strings.Trim(list, "'"))...) })
	idiom = strings.NewReplacer("CMP", pick(g, "<", "<", ">", ">", "<=", ">=", "==", "!="), "LANES", fmt.Sprint(t.Width), "LANE", fmt.Sprintf("s%x", g.IntN(t.Width))).Replace(idiom)
	if !g.Volatile {
		idiom = strings.ReplaceAll(idiom, "volatile ", "")
	}
	types := map[string]suite.Type{}
	idiom = typeLetter.ReplaceAllStringFunc(idiom, func(match string) string {
		letter := strings.Trim(match, "_")
		types[letter] = cmp.Or(types[letter], g.typeFor(letter, t))
		return strings.Replace(match, letter, types[letter].String(), 1)
	})
	return conversion.ReplaceAllStringFunc(idiom, func(match string) string {
		if parts := conversion.FindStringSubmatch(match); parts[2] == "" {
			return "(" + parts[1] + ")"
		}
		return "convert" + strings.TrimPrefix(match, "to")
	})
}

func (g *generator) typeFor(letter string, t suite.Type) suite.Type {
	// A row bounds every type, so that any operand can be loaded.
	fitting := func(s suite.Scalar) suite.Type {
		if s.By(t.Width).Size() > RowBytes {
			return t
		}
		return s.By(t.Width)
	}
	switch letter {
	case "U":
		return t.Scalar.Unsigned().By(t.Width)
	case "S":
		return t.Scalar.Signed().By(t.Width)
	case "E":
		return t.Scalar.By(1)
	case "O", "P":
		if other := fitting(g.integer()); !other.Scalar.IsFloat() {
			return other
		}
		return t.Scalar.Signed().By(t.Width)
	case "F", "G":
		return fitting(g.float())
	case "H":
		return fitting(pick(g, suite.Char, suite.Uchar, suite.Uchar, suite.Short, suite.Ushort))
	case "W":
		if t.Scalar.Size() < 8 && !t.Scalar.IsFloat() {
			return fitting(t.Scalar + 2)
		}
	case "V":
		return g.vector(t.Scalar)
	}
	return t
}

func (g *generator) operand(what string, t suite.Type, depth int) *node {
	switch {
	case what[0] == '#':
		return g.literal(t, what[1:])
	case what == "if":
		return g.expand(pick(g, conditions()...), suite.Int.By(1), min(depth, 1+g.IntN(2)))
	case what == "do":
		defer func(outer *node) { g.variable = outer }(g.variable)
		g.variable = &node{t: t, text: []string{"$"}}
		if depth == 0 || g.chance(15) {
			return g.expand(pick(g, assignments(t)...), t, pick(g, 0, 0, 0, 2, 3))
		}
		return g.expand(pick(g, statements()...), t, min(depth, 2)-1)
	}
	return g.value(typeNamed(what), g.IntN(max(depth, 1)))
}

func typeNamed(name string) suite.Type {
	for s := range suite.Double + 1 {
		for _, width := range []int{1, 2, 3, 4, 8, 16} {
			if strings.HasPrefix(name, s.String()) && s.By(width).String() == name {
				return s.By(width)
			}
		}
	}
	panic("an idiom names the type " + name)
}
