package hostcode

import "slices"

// A declaration is read by its shape alone, as the names in it may mean nothing.
type declaration struct {
	span
	kind kind
	// parent is the class of a member.
	parent *declaration
	// parameters are those of a template. Templated is also set for its members, and not for a full specialisation.
	parameters           []span
	templated, specified bool
	// specifiers start after any "template<...>".
	specifiers  span
	declarators []declarator
	// tag is the name of a class or enumeration that is declared, or 0. Contents is between its braces.
	tag         int
	contents    span
	members     []*declaration
	enumerators []int
	// body is a function's, with its braces and handlers. Initialisers are a constructor's, with their colon.
	body, initialisers span
	// inStandard is set within the namespaces of the C++ library.
	inStandard bool
}

type kind uint8

const (
	malformed kind = iota
	variable
	function
	typeName // a class, an enumeration or an alias
	using    // or a namespace's alias
	assertion
)

type declarator struct {
	span
	// name is the last identifier of its name, "operator", or 0. A structured binding has several.
	name     int
	bindings []int
	// isIndirect marks a pointer or reference, and isSpecial a constructor, destructor or operator.
	isQualified, isIndirect, isArray, isSpecial bool
	// call is the parenthesis straight after the name, or 0.
	call int
	// initialiser has its "=" or brackets.
	initialiser span
}

// outline returns the declarations of a namespace, and of those within it.
func (c *code) outline(s span, parent *declaration, inStandard bool) (list []*declaration) {
	for i := s.from; i < s.to; {
		if brace := c.scopeAt(i, s.to); brace > 0 {
			isStandard := c.is(i, "namespace") && c.is(i+1, "std", "__gnu_cxx")
			list, i = append(list, c.outline(c.inside(brace), nil, inStandard || isStandard)...), c.after(brace)
			continue
		}
		switch {
		case c.is(i, ";"):
			i++
		case c.is(i, "public", "protected", "private") && c.is(i+1, ":"):
			i += 2
		default:
			d := c.declaration(span{i, s.to}, parent, false)
			d.inStandard = inStandard
			if !d.contents.isEmpty() && d.enumerators == nil {
				d.members = c.outline(d.contents, d, inStandard)
			}
			list, i = append(list, d), d.to
		}
	}
	return list
}

// scopeAt returns the brace of a namespace or linkage that starts at a token, or 0.
func (c *code) scopeAt(i, end int) int {
	if c.is(i, "namespace") || c.is(i, "inline") && c.is(i+1, "namespace") {
		if brace := c.find(span{i, end}, "{", ";"); c.is(brace, "{") {
			return brace
		}
	}
	if c.is(i, "extern") && c.is(i+1, `"C"`, `"C++"`) && c.is(i+2, "{") {
		return i + 2
	}
	return 0
}

// declaration reads the one that starts a span. Within a function, it declares no function.
func (c *code) declaration(s span, parent *declaration, isLocal bool) *declaration {
	d := &declaration{span: s, parent: parent, templated: parent != nil && parent.templated}
	i := c.templateHeads(d)
	d.specifiers = span{i, i}
	switch {
	case c.is(i, "static_assert", "_Static_assert"):
		d.kind = assertion
	case c.is(i, "using", "concept") && c.is(c.afterAttributes(i+2), "="):
		d.kind, d.declarators = typeName, []declarator{{name: i + 1}}
	case c.is(i, "using", "namespace"):
		d.kind = using
		if !c.is(i+1, "namespace") {
			d.declarators = []declarator{{name: c.find(span{i, s.to}, "=", ";") - 1}}
		}
	default:
		i = c.declarators(d, isLocal)
	}
	if d.body.isEmpty() {
		// What cannot be understood ends with a block, as does a macro that defines a function.
		for ; i < s.to && !c.is(i, ";"); i = c.after(i) {
			if d.kind == malformed && c.is(i, "{") && c.is(i-1, ")") && !c.is(c.after(i), ";", ",") {
				i = c.after(i) - 1
				break
			}
		}
		i++
	}
	d.to = min(i, s.to)
	return d
}

func (c *code) templateHeads(d *declaration) int {
	i := d.from
	for c.is(i, "template") || c.is(i, "extern", "__extension__") && c.is(i+1, "template") || c.is(i, "__extension__") {
		end := c.afterAngles(i + 1)
		if end > i+3 {
			d.parameters, d.templated = c.list(span{i + 2, end - 1}), true
		} else if c.is(i, "template") {
			d.specified = true
		}
		i = c.afterConstraints(end)
	}
	return i
}

func (c *code) afterConstraints(i int) int {
	if !c.is(i, "requires") {
		return i
	}
	for {
		switch i++; {
		case c.is(i, "requires"):
			i = c.after(c.find(span{i, len(c.tokens)}, "{"))
		case c.is(i, "("):
			i = c.after(i)
		default:
			i, _ = c.qualifiedName(i)
		}
		if c.is(i, "|") {
			i++
		} else if !c.is(i, "&&") {
			return i
		}
	}
}

func (c *code) afterAttributes(i int) int {
	for {
		switch {
		case classOf(c.at(i)) == attribute:
			i = c.after(i + 1)
		case c.is(i, "[") && c.is(i+1, "["):
			i = c.after(i)
		default:
			return i
		}
	}
}

// qualifiedName returns the end of a name such as a::b<c>::d, and its last identifier, or 0.
func (c *code) qualifiedName(i int) (end, last int) {
	if c.is(i, "::") {
		i++
	}
	for {
		if c.is(i, "template", "~") {
			i++
		}
		if c.is(i, "operator") {
			return c.find(span{c.after(i + 1), len(c.tokens)}, "(", ";", ")", "}"), i
		}
		if !c.isName(i) {
			return i, 0
		}
		last, i = i, c.afterAngles(i+1)
		if !c.is(i, "::") {
			return i, last
		}
		i++
	}
}

// readSpecifiers reports whether they name a type.
func (c *code) readSpecifiers(d *declaration, isLocal bool) (hasType bool) {
	i := d.specifiers.from
	defer func() { d.specifiers.to = i }()
	for isBuiltin := false; ; {
		i = c.afterAttributes(i)
		switch class := classOf(c.at(i)); {
		case class == specifier:
			if i++; c.is(i, `"C"`, `"C++"`) || c.is(i-1, "explicit") && c.is(i, "(") {
				i = c.after(i)
			}
		case class == builtinType && (isBuiltin || !hasType):
			i, hasType, isBuiltin = i+1, true, true
		case hasType:
			return true
		case class == typeOperator:
			if i, hasType = c.after(i+1), true; c.is(i, "::") {
				i, _ = c.qualifiedName(i)
			}
		case class == classKey:
			i, hasType = c.readClass(d, i), true
		default:
			end, last := c.qualifiedName(i)
			if last == 0 || !isLocal && c.isSpecial(d, i, last) && c.is(end, "(") || c.is(last, "operator") {
				return false
			}
			i, hasType = end, true
		}
	}
}

// isSpecial reports the name of a constructor, destructor or operator.
func (c *code) isSpecial(d *declaration, first, last int) bool {
	isClass := func(i int) bool { return c.at(i) == c.at(last) }
	return c.is(last, "operator") || c.is(last-1, "~") || span{first, last}.any(isClass) || d.parent != nil && isClass(d.parent.tag)
}

func (c *code) readClass(d *declaration, key int) int {
	i := key + 1
	if c.is(i, "class", "struct") {
		i++
	}
	i, tag := c.qualifiedName(c.afterAttributes(i))
	if c.is(i, "final") {
		i++
	}
	if c.is(i, ":") {
		for i < d.to && !c.is(i, "{", ";") {
			i = max(c.after(i), c.afterAngles(i))
		}
	}
	if c.is(i, "{", ";") {
		d.tag = tag
	}
	if !c.is(i, "{") {
		return i
	}
	d.contents = c.inside(i)
	if c.is(key, "enum") {
		for _, item := range c.list(d.contents) {
			if c.isName(item.from) {
				d.enumerators = append(d.enumerators, item.from)
			}
		}
	}
	return c.after(i)
}

// declarators reads from the specifiers on, and returns where it stops.
func (c *code) declarators(d *declaration, isLocal bool) int {
	hasType := c.readSpecifiers(d, isLocal)
	i := d.specifiers.to
	if c.is(i, ";") && c.hasSpecifier(d, "struct", "class", "union", "enum", "friend") {
		d.kind = typeName
		return i
	}
	for {
		one := c.declarator(d, i)
		isBitField := d.parent != nil && c.is(one.to, ":")
		if one.name == 0 && !isBitField || !hasType && (isLocal || !one.isSpecial) {
			return i
		}
		if i = one.to; one.call > 0 && !isLocal && !c.hasSpecifier(d, "typedef") && c.areParameters(one.call) {
			d.declarators = append(d.declarators, one)
			return c.readFunction(d, i)
		}
		switch {
		case i < d.to && (c.is(i, "=", "{") || isBitField):
			one.initialiser = c.list(span{i, c.find(span{i, d.to}, ";")})[0]
			i = one.initialiser.to
		case one.call > 0 && !c.hasSpecifier(d, "typedef"):
			one.initialiser = span{one.call, i}
		}
		one.to = i
		d.declarators = append(d.declarators, one)
		if i >= d.to || c.is(i, ";") {
			if d.kind = variable; c.hasSpecifier(d, "typedef") {
				d.kind = typeName
			}
			return i
		}
		if !c.is(i, ",") {
			return i
		}
		i++
	}
}

// areParameters tells a function from a variable with arguments, unless those are all names.
func (c *code) areParameters(open int) bool {
	return !slices.ContainsFunc(c.list(c.inside(open)), func(item span) bool {
		return !c.is(item.from, "::", "...", "[", "this") && (!isWord(c.at(item.from)) || classOf(c.at(item.from)) == otherKeyword)
	})
}

func (c *code) declarator(d *declaration, from int) (one declarator) {
	i := from
	for ; ; i++ {
		i = c.afterAttributes(i)
		if end, last := c.qualifiedName(i); last == 0 && c.is(end-1, "::") && c.is(end, "*") {
			i = end
		}
		if !c.is(i, "*", "&", "&&", "...") && classOf(c.at(i)) != specifier {
			break
		}
		one.isIndirect = one.isIndirect || c.is(i, "*", "&", "&&")
	}
	switch end, last := c.qualifiedName(i); {
	case last > 0:
		one.name, one.isQualified, one.isSpecial = last, c.find(span{i, last}, "::") < last, c.isSpecial(d, i, last)
		if i = c.afterAttributes(end); c.is(i, "(") {
			one.call = i
		}
	case c.is(i, "[") && c.hasSpecifier(d, "auto"):
		for _, item := range c.list(c.inside(i)) {
			one.name, one.bindings = item.from, append(one.bindings, item.from)
		}
		i = c.after(i)
	case c.is(i, "(") && c.is(c.after(i), "(", "["):
		if inner := c.declarator(d, i+1); inner.to == c.inside(i).to {
			one, i = inner, c.after(i)
			if !one.isIndirect && one.call == 0 && c.is(i, "(") {
				one.call = i
			}
		}
	}
	for ; c.is(i, "(", "[", "asm", "__asm", "__asm__"); i = c.afterAttributes(c.after(i)) {
		one.isArray = one.isArray || c.is(i, "[")
	}
	one.span = span{from, i}
	return one
}

// readFunction takes what follows the parameters.
func (c *code) readFunction(d *declaration, i int) int {
	for isFree := false; i < d.to && !c.is(i, ";", "{"); {
		switch {
		case c.is(i, "requires"):
			i = c.afterConstraints(i)
		case c.is(i, ":"):
			d.initialisers.from = i
			for i < d.to && !c.is(i, ";") && (!c.is(i, "{") || !c.is(i-1, ")", "}", "...")) {
				i = c.after(i)
			}
			d.initialisers.to = i
		case c.is(i, "->", "=", ","):
			i, isFree = i+1, true
		case !isFree && (c.isName(i) && !c.is(i, "override", "final") || classOf(c.at(i)) == builtinType):
			return i
		default:
			i = max(c.after(i), c.afterAngles(i))
		}
	}
	if d.kind = function; c.is(i, "{") {
		d.body.from = i
		for i = c.after(i); c.is(i, "catch"); {
			i = c.after(c.after(i + 1))
		}
		d.body.to = i
	}
	return i
}

func (c *code) hasSpecifier(d *declaration, words ...string) bool {
	return c.find(d.specifiers, words...) < d.specifiers.to
}

// namesOf returns all that a declaration names, but for its members.
func (c *code) namesOf(d *declaration) (names []string) {
	tokens := append([]int{d.tag}, d.enumerators...)
	for _, one := range d.declarators {
		tokens = append(append(tokens, one.name), one.bindings...)
	}
	for _, i := range tokens {
		if i > 0 && c.isName(i) && !slices.Contains(names, c.at(i)) {
			names = append(names, c.at(i))
		}
	}
	return names
}

// head is a declaration without its body.
func (d *declaration) head() span {
	switch {
	case !d.initialisers.isEmpty():
		return span{d.from, d.initialisers.from}
	case !d.body.isEmpty():
		return span{d.from, d.body.from}
	case d.members != nil:
		return span{d.from, d.contents.from}
	}
	return d.span
}

// own yields the parts of a declaration that are not its members.
func (d *declaration) own() [2]span {
	if d.members == nil {
		return [2]span{d.span}
	}
	return [2]span{d.head(), {d.contents.to, d.to}}
}

func (d *declaration) any(test func(int) bool) bool {
	parts := d.own()
	return parts[0].any(test) || parts[1].any(test)
}

// A statement is a simple one, or else a block, a label, or one such as "if" with others under it.
type statement struct {
	span
	isSimple, isLabel bool
	// header is within the parentheses.
	header   span
	children []statement
}

func (c *code) statements(s span) (list []statement) {
	for s.from < s.to {
		list = append(list, c.statement(s))
		s.from = list[len(list)-1].to
	}
	return list
}

// statement reads the one that starts a span.
func (c *code) statement(s span) statement {
	st, i := statement{span: s}, c.afterAttributes(s.from)
	child := func(from int) {
		if st.to = min(from, s.to); from < s.to {
			st.children = append(st.children, c.statement(span{from, s.to}))
			st.to = st.children[len(st.children)-1].to
		}
	}
	switch open := c.find(span{i, min(i+3, s.to)}, "("); {
	case c.is(i, "{"):
		st.children, st.to = c.statements(c.inside(i)), c.after(i)
	case c.is(i, "if", "for", "while", "switch", "catch") && c.is(open, "("):
		st.header = c.inside(open)
		if child(c.after(open)); c.is(i, "if") && c.is(st.to, "else") {
			child(st.to + 1)
		}
	case c.is(i, "do"):
		child(i + 1)
		child(st.to)
	case c.is(i, "try"):
		for child(i + 1); c.is(st.to, "catch"); {
			child(st.to)
		}
	case c.is(i, "case"), c.is(i+1, ":") && isWord(c.at(i)):
		st.isLabel = true
		child(c.find(span{i, s.to}, ":") + 1)
	default:
		st.isSimple, st.to = true, min(c.find(s, ";")+1, s.to)
	}
	return st
}

// lambdaAt returns the brace of a lambda that starts at a token, or 0.
func (c *code) lambdaAt(i int) (brace int, isGeneric bool) {
	if !c.is(i, "[") || c.is(i+1, "[") || c.isName(i-1) || c.is(i-1, "]", "[", ">", "operator", "delete", "auto") || classOf(c.at(i-1)) == builtinType {
		return 0, false
	}
	isGeneric = c.is(c.after(i), "<")
	for brace = c.after(i); !c.is(brace, "{"); brace = max(c.after(brace), c.afterAngles(brace)) {
		if c.is(brace, ";", ",", ")", "]", "}", "=", "") {
			return 0, false
		}
		isGeneric = isGeneric || c.is(brace, "(") && c.find(c.inside(brace), "auto") < c.inside(brace).to
	}
	return brace, isGeneric
}
