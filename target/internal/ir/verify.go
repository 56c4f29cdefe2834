package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks what the users of a module rely on. [Parse] has done so for the modules that it
// returns; Verify is for those that a program has built or changed.
//
//   - Types are well formed and within the limits, and those in memory have a size.
//   - Constants fit their types. No alias leads back to itself. Symbols have distinct names.
//   - Each block has its phis first and ends in its only terminator. None branches to the entry.
//   - Each instruction satisfies [Types.ResultType], and each ret fits its function.
//   - Each phi has one value for each edge into its block.
//   - Each value is defined in the module or function, and dominates its uses in reachable blocks.
//
// It knows neither the signatures of intrinsics nor the meaning of metadata.
func Verify(m *Module) error {
	if f := catch(func() { verify(m, false) }); f != nil {
		return errors.New(f.message)
	}
	return nil
}

// A failure unwinds the parser or the verifier, as a panic that catch stops.
type failure struct {
	offset  int
	message string
	isLimit bool
}

// A LimitError is about IR that may well be valid. It gives no line, which would rarely be the user's.
type LimitError string

func (e LimitError) Error() string { return string(e) }

func tooDeep(what string) *failure {
	return &failure{message: fmt.Sprintf("%s is nested more than %d deep, which is tricc's limit; use fewer levels", what, MaxNesting), isLimit: true}
}

func catch(work func()) (f *failure) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *failure:
			f = r
		default:
			panic(r)
		}
	}()
	work()
	return nil
}

// shorten keeps a quotation of the input from swamping a message.
func shorten(text string) string {
	const limit = 200
	if len(text) > limit {
		return text[:limit] + "..."
	}
	return text
}

type verifier struct {
	*Module
	parsed  bool // the parser has checked the types of each instruction and constant
	shapes  map[*Type]shape
	aliases map[*Global]int // the length of the chain from each; 0 while it is being followed
	symbols roster
	nodes   nodeQueue

	// What is being checked, for messages.
	symbol *Symbol
	named  *Type
	offset int32

	body
}

func (v *verifier) require(ok bool, message string) {
	if !ok {
		v.fail("%s", message)
	}
}

func (v *verifier) fail(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if v.symbol != nil && v.symbol.Name != "" {
		message = fmt.Sprintf("in @%s: %s", shorten(string(appendName(nil, v.symbol.Name, 0))), message)
	}
	panic(&failure{offset: int(v.offset), message: message})
}

func verify(m *Module, parsed bool) {
	v := verifier{Module: m, parsed: parsed, shapes: map[*Type]shape{}, aliases: map[*Global]int{}}
	for _, t := range slices.Concat(m.Types.derived, m.Types.Structs) {
		v.offset = t.offset
		v.checkType(t)
	}
	for _, t := range slices.Concat(m.Types.Structs, m.Types.derived) {
		v.offset, v.named = t.offset, t
		v.shape(t, 0)
	}
	names := make(map[string]bool, len(m.Globals)+len(m.Functions))
	for _, s := range m.Symbols() {
		v.symbol, v.offset = s, s.offset
		v.require(s.Name == "" || !names[s.Name], "two symbols have this name")
		names[s.Name] = true
		v.symbols.add(&s.place)
	}
	for _, g := range m.Globals {
		v.checkGlobal(g)
	}
	for _, g := range m.Globals {
		v.symbol, v.offset = &g.Symbol, g.offset
		v.aliasLength(g, 0)
	}
	for _, f := range m.Functions {
		v.checkFunction(f)
	}
	v.symbol = nil
	v.nodes.addNamed(m)
	v.nodes.drain(v.checkNode)
}

func (v *verifier) checkSymbol(s *Symbol, elem *Type, defined bool) {
	v.symbol, v.offset = s, s.offset
	v.require(s.Typ.pointsTo(elem), "the type of its address does not fit")
	v.checkAlign(s.Align)
	if !isLinkage(string(s.Linkage)) || defined && s.Linkage == ExternWeak ||
		!defined && s.Linkage != External && s.Linkage != ExternWeak {
		v.fail("it cannot have the linkage %q", s.Linkage)
	}
	v.nodes.addAttached(s.Meta)
}

func (v *verifier) checkAlign(align int64) {
	if align != 0 && (!isPowerOfTwo(align) || align > MaxAlign) {
		v.fail("an alignment must be a power of two up to %d, not %d", int64(MaxAlign), align)
	}
}

func (v *verifier) checkGlobal(g *Global) {
	v.checkSymbol(&g.Symbol, g.Elem, g.Init != nil)
	if g.Init != nil {
		v.checkConstant(g.Init, 0)
	}
	if g.Alias {
		v.require(g.Elem != nil && g.Init != nil && g.Init.Type() == g.Typ, "an alias needs an address of its own type")
		return
	}
	v.require(g.Elem.isData(), "a variable cannot have this type")
	if g.Init != nil {
		v.require(g.Init.Type() == g.Elem, "the initial value has another type")
		v.checkSized(g.Elem)
	}
}

// aliasLength returns how many aliases and constants lie between a value and what it stands for.
func (v *verifier) aliasLength(value Value, depth int) (length int) {
	switch value := value.(type) {
	case *Const:
		for _, part := range value.Parts() {
			length = max(length, 1+v.aliasLength(part, depth+1))
		}
	case *Global:
		var met bool
		if length, met = v.aliases[value]; value.Alias && !met {
			v.checkDepth(depth)
			v.aliases[value] = 0
			length = 1 + v.aliasLength(value.Init, depth+1)
			v.aliases[value] = length
		}
		v.require(length > 0 || !value.Alias, "an alias leads back to itself")
	}
	v.checkDepth(length)
	return length
}

func (v *verifier) checkDepth(depth int) {
	switch {
	case depth <= MaxNesting:
	case v.symbol != nil:
		panic(tooDeep("something in " + shorten(v.symbol.Name)))
	case v.named != nil && v.named.Identified:
		panic(tooDeep("the type " + shorten(v.named.Name)))
	default:
		panic(tooDeep("a type"))
	}
}

func (v *verifier) checkConstant(value Value, depth int) {
	switch value := value.(type) {
	case *Global:
		v.checkMember(&value.Symbol)
	case *Function:
		v.checkMember(&value.Symbol)
	case *Const:
		v.checkDepth(depth)
		for _, part := range value.Parts() {
			v.checkConstant(part, depth+1)
		}
		if value.Kind == ConstExpr && value.Expr != nil && value.Expr.Op.inConstants() {
			v.checkOperation(value.Expr)
		}
		if !v.parsed && !value.fits() {
			v.fail("a constant does not fit its type, %s", shorten(value.Typ.String()))
		}
	default:
		v.fail("only a constant can be used here")
	}
}

func (v *verifier) checkMember(s *Symbol) {
	if !v.symbols.has(&s.place) {
		v.fail("@%s is not in the module", s.Name)
	}
}

// fits reports whether a constant agrees with its type, given that its parts do with theirs.
func (c *Const) fits() bool {
	t := c.Typ
	if !t.isData() {
		return t == Token && (c.Kind == ConstZero || c.Kind == ConstUndef || c.Kind == ConstPoison)
	}
	switch c.Kind {
	case ConstInt, ConstFloat:
		return (c.Kind == ConstInt && t.Kind == IntKind || c.Kind == ConstFloat && t.Kind == FloatKind) &&
			c.Bits>>t.Bits == 0 && (c.Wide != nil) == (t.Bits > 64)
	case ConstNull:
		return t.Kind == PointerKind
	case ConstZero:
		return !t.isScalar()
	case ConstString:
		return t.Kind == ArrayKind && t.Elem == I8 && t.Len == len(c.Bytes)
	case ConstSplat:
		return t.Kind == VectorKind && len(c.Elems) == 1 && c.Elems[0].Type() == t.Elem
	case ConstExpr:
		return c.Expr != nil && c.Expr.Op.inConstants() && c.Expr.Typ == t
	case ConstAggregate:
		if !t.IsAggregate() && t.Kind != VectorKind || t.Opaque || len(c.Elems) != t.Members() {
			return false
		}
		for i, elem := range c.Elems {
			if elem.Type() != t.Member(i) {
				return false
			}
		}
	}
	return true
}

// checkNode checks a node that functions can share.
func (v *verifier) checkNode(n *Node) {
	v.offset = n.offset
	v.require(!n.isLocal(), "a DIArgList belongs directly in a call or a debug record")
	v.require(n.Labels == nil || len(n.Labels) == len(n.Elems), "either all fields of a node have labels, or none")
	for _, elem := range n.Elems {
		if _, ok := elem.(Literal); ok {
			continue
		}
		v.require(n.Kind != "DIExpression", "a DIExpression holds only operators and numbers")
		switch elem := elem.(type) {
		case nil, MetaString:
		case *Node:
			v.nodes.add(elem)
		default:
			v.checkConstant(elem, 0)
		}
	}
}
