package hostcode

import (
	"fmt"
	"slices"
	"strings"
)

// A slicer cuts a host function down to the statements that may instantiate device code, and the declarations
// that those name. The function will never run, so the flow of control and the values of variables do not matter.
type slicer struct {
	*pruner
	// locals has the scopes of each name that the function declares. There it hides a launcher.
	locals        map[string][]span
	localCarriers set
	// used are the names in what has been kept, which is decided from the last statement to the first.
	// Captured are those in lambdas, where it matters whether they are constants.
	used, captured set
	deducesResult  bool
}

func newSlicer(p *pruner, d *declaration) *slicer {
	s := &slicer{pruner: p, locals: map[string][]span{}, localCarriers: set{}, used: set{}, captured: set{}}
	if d.kind != function {
		return s
	}
	s.deducesResult = p.hasSpecifier(d, "auto") && p.find(d.head(), "->") == d.head().to || d.specifiers.any(p.isDeducedType)
	if p.hasUnnamed {
		s.noteGenerics(d)
	}
	for _, parameter := range p.list(p.inside(d.declarators[0].call)) {
		s.noteLocal(parameter, d.to)
	}
	ends := []int{d.to}
	for i := range d.body.all() {
		if p.is(i-1, "{", "}", ";") || p.is(i-2, "for", "if") {
			s.noteLocal(span{i, p.find(span{i, d.to}, ";", ":", ")", "}")}, ends[len(ends)-1])
		}
		if p.is(i, "{") {
			ends = append(ends, p.after(i))
		} else if p.is(i, "(") && p.is(i-1, "for", "if") {
			ends = append(ends, p.statement(span{i - 1, d.to}).to)
		}
		for len(ends) > 1 && ends[len(ends)-1] <= i+1 {
			ends = ends[:len(ends)-1]
		}
	}
	return s
}

// noteGenerics takes for carriers a template's types, and whatever it calls that is of a deduced type.
func (s *slicer) noteGenerics(d *declaration) {
	isConcept := func(named *declaration) bool { return s.is(named.specifiers.from, "concept") }
	for owner := d; owner != nil; owner = owner.parent {
		for _, parameter := range owner.parameters {
			_, kind := s.qualifiedName(parameter.from)
			if s.is(parameter.from, "class", "typename", "template") || slices.ContainsFunc(s.named[s.at(kind)], isConcept) {
				s.localCarriers.add(s.at(s.find(parameter, "=") - 1))
			}
		}
	}
	called, generic := set{}, set{}
	for i := range d.all() {
		switch {
		case !s.isName(i):
		case s.is(i+1, "("):
			called.add(s.at(i))
		case s.is(i+1, ",", ")") && (s.is(i-1, "auto") || s.is(i-1, "&", "&&") && s.is(i-2, "auto")):
			generic.add(s.at(i))
		}
	}
	for name := range called {
		isGenericMember := func(m *declaration) bool {
			return m.parent != nil && m.parent == d.parent && m.kind == variable && m.specifiers.any(s.isCarrier)
		}
		if generic[name] || slices.ContainsFunc(s.named[name], isGenericMember) {
			s.localCarriers.add(name)
		}
	}
}

func (c *code) isDeducedType(i int) bool { return c.is(i, "auto") && c.is(i-2, "decltype") }

func (s *slicer) noteLocal(text span, scopeEnd int) {
	d := s.declaration(text, nil, true)
	typed := d.specifiers
	if d.kind != variable || s.hasSpecifier(d, "auto") {
		typed = d.span
	}
	if d.kind == malformed {
		return
	}
	isClass := !d.contents.isEmpty() && d.contents.any(s.isLauncher)
	if isClass || typed.any(s.isCarrier) || typed.any(s.isLaunchingLambda) {
		s.localCarriers.add(s.namesOf(d)...)
	}
	for _, name := range s.namesOf(d) {
		s.locals[name] = append(s.locals[name], span{text.from, scopeEnd})
	}
}

func (s *slicer) isLocal(i int) bool {
	return !s.is(i-1, "::", ".", "->") && slices.ContainsFunc(s.locals[s.at(i)], func(scope span) bool { return scope.has(i) })
}

// isApplied reports a name that is called, launched or given a template's arguments.
func (s *slicer) isApplied(i int) bool { return s.is(i+1, "(", "<<<") || s.afterAngles(i+1) > i+1 }

func (s *slicer) isCarrier(i int) bool {
	return s.localCarriers[s.at(i)] && !s.is(i-1, ".", "->") || s.carriers[s.at(i)] && !s.isLocal(i)
}

func (s *slicer) isTemplate(i int) bool {
	return s.isLibraryCall(i) || s.templates[s.at(i)] != nil && (s.isApplied(i) || !s.is(i-1, ".", "->") && !s.isLocal(i))
}

// isEssential reports a token that must stay. That goes for the launch of anything but a plain kernel,
// as it may be one that is missing.
func (s *slicer) isEssential(i int) bool {
	if s.isLaunch(i) {
		for i--; s.is(i, ")"); {
			i--
		}
		return !s.kernels[s.at(i)] && !s.isLocal(i)
	}
	return s.onDevice[i] || s.isTemplate(i) || s.isCarrier(i)
}

func (s *slicer) body(brace int) {
	s.block(s.statements(s.inside(brace)))
	s.wrap("", span{brace, brace + 1}, hostOnly)
	s.causes[brace] = s.faultIn(s.inside(brace))
}

// block reports whether anything stays, as do the methods for its parts.
func (s *slicer) block(list []statement) (stays bool) {
	for _, st := range slices.Backward(list) {
		stays = s.slice(st) || stays
	}
	return stays
}

// slice turns any statement with others under it into a plain block, unless it chooses among them or deduces a type.
func (s *slicer) slice(st statement) bool {
	if st.isSimple {
		return s.simple(st.span)
	}
	frame := []span{st.span}
	for _, child := range st.children {
		frame[len(frame)-1].to = child.from
		frame = append(frame, span{child.to, st.to})
	}
	stays := s.block(st.children)
	if s.is(s.afterAttributes(st.from), "{") && stays {
		return true
	}
	if !stays && !frame[0].any(s.isEssential) && (!s.spares || st.header.isEmpty() || s.faultIn(st.header) != nil) {
		s.drop(st.span)
		return false
	}
	isOdd := frame[0].any(func(i int) bool { return !st.header.has(i) && s.isEssential(i) })
	if st.isLabel && !isOdd { // what it declares is in scope after it
		s.drop(frame[0])
		return true
	}
	for _, child := range st.children {
		s.wrap("{", child.span, "}")
	}
	if isOdd || s.is(st.header.from-2, "constexpr") || s.keepsRange(st) {
		s.keep(frame[0])
		return true
	}
	for _, part := range frame {
		s.drop(span{part.from, min(part.to, max(part.from, st.header.from))})
		s.drop(span{max(part.from, st.header.to), part.to})
	}
	s.header(st)
	s.wrap("{", st.span, "}")
	return true
}

// rangeColon returns the colon of a loop over a range, or 0.
func (s *slicer) rangeColon(st statement) int {
	if colon := s.find(st.header, ":", ";"); s.is(st.header.from-2, "for") && s.is(colon, ":") {
		return colon
	}
	return 0
}

func (s *slicer) keepsRange(st statement) bool {
	colon := s.rangeColon(st)
	return colon > 0 && (st.header.any(s.isEssential) || s.faultIn(st.header) == nil && (s.spares || s.used[s.at(colon-1)] || s.is(colon-1, "]")))
}

// header makes a statement of each of its clauses.
func (s *slicer) header(st statement) {
	if st.header.isEmpty() {
		return
	}
	if colon := s.rangeColon(st); colon > 0 || s.is(st.header.from-2, "catch") {
		d := s.declaration(span{st.header.from, s.find(st.header, ":")}, nil, true)
		switch fault := s.faultIn(st.header); {
		case !s.used.hasAny(s.namesOf(d)):
			s.drop(st.header)
		case s.faultIn(d.span) == nil && !s.hasSpecifier(d, "auto"):
			s.keep(d.span)
			s.drop(span{d.to, st.header.to})
			s.wrap("", st.header, "= "+unknownValue+";")
		default:
			s.replace(st.header, s.poisoned(d)+";", fault)
		}
		return
	}
	var clauses []statement
	for rest := st.header; !rest.isEmpty(); rest.from = clauses[len(clauses)-1].to {
		clauses = append(clauses, statement{span: span{rest.from, min(s.find(rest, ";")+1, rest.to)}, isSimple: true})
	}
	s.block(clauses)
	s.wrap("", st.header, ";")
}

func (s *slicer) simple(text span) bool {
	d := s.declaration(text, nil, true)
	fault := s.ownFault(text)
	isResult := s.deducesResult && s.is(text.from, "return")
	switch {
	case d.kind == assertion && (fault == nil || fault.isFailedAssertion()): // it may guard a kernel's parameters
	case d.kind == using && d.declarators == nil && fault == nil:
	case !isResult && !text.any(s.isEssential) && !s.used.hasAny(s.namesOf(d)) && !s.isSpared(text):
		s.drop(text)
		return false
	case fault == nil:
	case d.kind != malformed:
		s.repairDeclaration(d, true)
	default:
		expression := span{text.from, s.find(text, ";")}
		if isResult {
			expression.from++
		}
		s.salvage(expression, fault)
	}
	s.keep(text)
	return true
}

// isSpared leaves out a jump, which has lost its target.
func (s *slicer) isSpared(text span) bool {
	return s.spares && !text.isEmpty() && !s.is(s.afterAttributes(text.from), "break", "continue", "goto", ";") && s.ownFault(text) == nil
}

// ownFault leaves out the bodies of lambdas and the configurations of launches, which [slicer.keep] sees to.
func (s *slicer) ownFault(text span) *diagnostic {
	for i := text.from; i < text.to; i++ {
		if fault := s.faults[i]; fault != nil {
			return fault
		}
		if brace, _ := s.lambdaAt(i); brace > 0 && s.faultIn(span{i, brace}) == nil {
			i = s.inside(brace).to
		} else if config := s.configuration(i); !config.isEmpty() && !config.any(s.isEssential) {
			i = config.to - 1
		}
	}
	return nil
}

// configuration returns what is between <<< and >>>.
func (c *code) configuration(open int) span {
	if !c.is(open, "<<<") {
		return span{}
	}
	for i := open + 1; !c.is(i, ";", ")", "}", ""); i = c.after(i) {
		if c.is(i, ">") && c.is(i+1, ">") && c.is(i+2, ">") && c.is(i+3, "(") {
			return span{open + 1, i}
		}
	}
	return span{}
}

// keep notes the names in what is left of a span.
func (s *slicer) keep(text span) {
	for i := text.from; i < text.to; i++ {
		brace, _ := s.lambdaAt(i)
		config := s.configuration(i)
		switch {
		case s.dropped[i]:
		case s.isName(i):
			s.used.add(s.at(i))
		case !config.isEmpty() && !config.any(s.isEssential):
			s.replace(config, "1, 1", nil)
		case brace == 0:
		case !s.onDevice[i] && (s.faultIn(s.inside(brace)) != nil || s.inside(brace).any(s.isLaunch)):
			inner := *s
			inner.deducesResult = true
			inner.body(brace)
			s.addNames(s.used, span{i, brace})
			i = s.inside(brace).to
		default:
			s.addNames(s.captured, span{i, s.after(brace)})
		}
	}
}

// salvage reduces an expression to its essential parts and an unknown value. It does nothing where that might
// change what they instantiate, and then returns false.
func (s *slicer) salvage(expression span, cause *diagnostic) bool {
	parts, ok := s.essentialParts(expression)
	if !ok || expression.isEmpty() {
		return false
	}
	rest := expression
	for _, part := range parts {
		s.drop(span{rest.from, part.from})
		rest.from = part.to
		s.repairArguments(part)
		if s.is(part.to-1, ")") {
			s.wrap("(void)", part, ",")
		} else {
			s.wrap(keepCall+"(", part, "),")
		}
	}
	s.drop(rest)
	s.wrap("(", expression, unknownValue+")")
	s.causes[expression.from] = cause
	return true
}

func (s *slicer) essentialParts(expression span) (parts []span, ok bool) {
	for i := expression.from; i < expression.to; i++ {
		end := s.endOfMention(i)
		if brace, isGeneric := s.lambdaAt(i); brace > 0 && s.inside(brace).any(s.isEssential) {
			if end = s.after(brace); isGeneric && !s.onDevice[i] {
				return nil, false
			}
		}
		switch {
		case end > i:
			parts, i = append(parts, span{i, end}), end-1
		case s.is(i, "(") && s.faults[i-1] != nil && s.faults[i-1].isUndeclared() && s.inside(i).any(s.isCarrier):
			// What is not declared instantiates nothing, but its arguments may.
			for _, argument := range s.list(s.inside(i)) {
				if argument.any(s.isEssential) {
					parts = append(parts, argument)
				}
			}
			i = s.inside(i).to
		case s.isEssential(i):
			return nil, false
		}
	}
	return parts, true
}

// endOfMention returns the end of an expression such as a.b<c>(d) that starts at a token and needs no context
// to instantiate its template, or 0.
func (s *slicer) endOfMention(from int) (end int) {
	if s.is(from-1, ".", "->", "::", "template") || !s.isName(from) && !s.is(from, "::", "this", "(") {
		return 0
	}
	isMention := false
	for i, wantsName := from, true; ; {
		switch config := s.configuration(i); {
		case s.is(i, "::", ".", "->", "template"):
			i, wantsName = i+1, true
		case wantsName && (s.isName(i) || s.is(i, "this")):
			next := s.afterAngles(i + 1)
			if isMention = s.isTemplate(i); !isMention && !s.is(next, "::", "(", "<<<") {
				next = i + 1
			}
			if isMention && next > i+1 {
				end = next
			}
			i, wantsName = next, false
		case !config.isEmpty():
			i, isMention = config.to+3, isMention || s.isEssential(i)
		case s.is(i, "(") || s.is(i, "[") && i > from:
			if i, wantsName = s.after(i), false; isMention {
				end, isMention = i, false
			}
		default:
			return end
		}
	}
}

// repairArguments gives a call unknown values for the arguments that have errors, where their types do not matter.
func (s *slicer) repairArguments(call span) {
	callee, stated := "", 0
	for i := call.from; i < call.to; i = s.after(i) {
		switch config := s.configuration(i); {
		case !config.isEmpty():
			i = config.to
		case s.isTemplate(i):
			callee, stated = s.at(i), 0
			if end := s.afterAngles(i + 1); end > i+1 {
				stated, i = len(s.list(span{i + 2, end - 1})), end-1
			}
		case s.is(i, "(") && callee == "" && s.isLaunch(s.after(i)):
			for j := range s.inside(i).all() {
				if s.isTemplate(j) && callee == "" {
					callee, stated = s.at(j), len(s.list(span{j + 2, s.afterAngles(j+1) - 1}))
				}
			}
		case s.is(i, "(") && callee != "":
			for n, argument := range s.list(s.inside(i)) {
				if fault := s.ownFault(argument); fault != nil && s.ignoresType(callee, stated, n) {
					s.salvage(argument, fault)
				}
			}
			callee = ""
		}
	}
}

// repairDeclaration takes that of variables or types. A variable keeps its type if that is known.
func (s *slicer) repairDeclaration(d *declaration, isLocal bool) {
	isConstant := s.hasSpecifier(d, "const") && (!isLocal || s.captured.hasAny(s.namesOf(d))) || s.hasSpecifier(d, "constexpr", "constinit")
	keepsTypes := d.kind == variable && !isConstant && !s.hasSpecifier(d, "auto") && !s.isRejected(d.span) && s.ownFault(d.specifiers) == nil &&
		!slices.ContainsFunc(d.declarators, func(one declarator) bool {
			return s.ownFault(one.span) != nil && (one.isArray || s.is(one.initialiser.from, ":") || s.ownFault(span{one.from, max(one.from, one.initialiser.from)}) != nil || one.initialiser.isEmpty())
		})
	if d.specifiers.any(s.isEssential) {
		return
	}
	if keepsTypes {
		for _, one := range d.declarators {
			if fault := s.ownFault(one.initialiser); fault != nil && s.salvage(s.valueOf(one), fault) {
				s.drop(span{one.initialiser.from, s.valueOf(one).from})
				s.wrap("=", one.initialiser, "")
			}
		}
		return
	}
	fault, text := s.faultIn(d.span), span{d.from, s.find(d.span, ";")}
	if !d.span.any(s.isEssential) {
		s.replace(text, s.poisoned(d), fault)
	} else if d.kind == variable && d.parent == nil && len(d.declarators) == 1 && s.salvage(s.valueOf(d.declarators[0]), fault) {
		s.serial++
		s.replace(span{d.from, s.valueOf(d.declarators[0]).from}, fmt.Sprintf("%s, __tricc_%d =", s.poisoned(d), s.serial), fault)
	}
	if d.parent != nil && d.kind == variable && !s.hasSpecifier(d, "static") {
		s.reshaped = append(s.reshaped, fault)
	}
}

// valueOf returns an initialiser without its "=".
func (c *code) valueOf(one declarator) span {
	if c.is(one.initialiser.from, "=") {
		return span{one.initialiser.from + 1, one.initialiser.to}
	}
	return one.initialiser
}

// poisoned returns a declaration of the same names, whose every use is an error.
func (s *slicer) poisoned(d *declaration) string {
	var types, values []string
	for _, name := range s.namesOf(d) {
		isEnumerator := slices.ContainsFunc(d.enumerators, func(i int) bool { return s.at(i) == name })
		switch {
		case isEnumerator && s.is(s.find(d.specifiers, "enum")+1, "class", "struct"):
		case !isEnumerator && (d.kind != variable || d.tag > 0 && s.at(d.tag) == name):
			types = append(types, name+unavailable)
		default:
			values = append(values, name+unavailable)
		}
	}
	var parts []string
	if types != nil {
		parts = append(parts, "typedef "+unknownType+" "+strings.Join(types, ", "))
	}
	if values != nil {
		parts = append(parts, s.storageOf(d)+unknownType+" "+strings.Join(values, ", "))
	}
	return strings.Join(parts, "; ")
}
