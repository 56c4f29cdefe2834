package hostcode

import (
	"fmt"
	"hash/crc32"
	"slices"
)

// findings are what the compiler has said of a unit so far, by token.
type findings struct {
	// faults are errors in the user's own text, and rejected marks the edits that were errors themselves.
	faults   map[int]*diagnostic
	rejected map[int]bool
	// lacksHeaders is set if an #include found nothing.
	lacksHeaders bool
}

// A pruner cuts a unit down to device code and what that depends on.
//
// It never touches device code, nor what may instantiate some, and so an error there stays. A declaration
// that has an error gives way to one of the same name that is unavailable: clang then reports each use,
// and cannot take another declaration for it.
type pruner struct {
	edits
	findings
	// needed are the names that device code may depend on.
	needed set
	// reshaped are the errors for which a class has lost its layout.
	reshaped []*diagnostic
	// spares is set if a statement stays until it has an error, whatever it names.
	spares bool
	// serial numbers the names that are made up.
	serial int
}

func prune(u *unit, f findings) *pruner {
	p := &pruner{edits: newEdits(u), findings: f}
	p.pruneBodies()
	p.needed = p.neededNames()
	p.repairAll()
	return p
}

// sparing cuts the same unit again, but leaves the statements that have no error. Where templates are
// instantiated without being named, only the compiler can tell which of those matter.
func (p *pruner) sparing() *pruner {
	p = &pruner{edits: newEdits(p.unit), findings: p.findings, needed: p.needed, spares: true}
	p.pruneBodies()
	p.repairAll()
	return p
}

func (p *pruner) pruneBodies() {
	for _, d := range p.declarations {
		if p.isHostFunction(d) && !d.body.isEmpty() {
			p.pruneBody(d)
		}
	}
}

func (p *pruner) repairAll() {
	for _, d := range p.declarations {
		if !p.isDevice(d) && !p.dropped[d.specifiers.from] {
			p.repair(d)
		}
	}
	p.keepVariables()
}

// faultIn returns the first error in a span, or nil.
func (p *pruner) faultIn(spans ...span) *diagnostic {
	for _, s := range spans {
		for i := range s.all() {
			if fault := p.faults[i]; fault != nil {
				return fault
			}
		}
	}
	return nil
}

func (p *pruner) isRejected(s span) bool { return s.any(func(i int) bool { return p.rejected[i] }) }

// pruneBody need not wait for an error in the user's own functions, which saves most runs of the compiler.
func (p *pruner) pruneBody(d *declaration) {
	whole := span{d.head().to, d.to}
	fault := p.faultIn(d.span)
	if fault == nil && (p.spares || p.isSystem(d.from) || p.isForcedOnDevice(d) || p.isRejected(whole) || p.isSpecifiedForDevice(d)) {
		return
	}
	s := newSlicer(p, d)
	if !whole.any(s.isEssential) && !s.deducesResult && (p.faultIn(d.initialisers) != nil || p.isRejected(whole)) {
		if d.declarators[0].isQualified {
			p.drop(d.span)
		} else {
			p.replace(whole, ";", fault)
		}
		return
	}
	if p.faultIn(d.initialisers) != nil && !d.initialisers.any(s.isEssential) {
		p.drop(d.initialisers)
	}
	s.body(d.body.from)
	for i := p.after(d.body.from); i < d.to; i = p.after(p.after(i + 1)) { // the handlers
		p.repairParameter(p.inside(i + 1))
		s.body(p.after(i + 1))
	}
}

// isSpecifiedForDevice reports the specialisation of a device function, which need not repeat the qualifier.
func (p *pruner) isSpecifiedForDevice(d *declaration) bool {
	return d.specified && d.kind == function && slices.ContainsFunc(p.named[p.at(d.declarators[0].name)], p.isDevice)
}

// neededNames starts from the user's device code, and from what is left of the host's functions.
func (p *pruner) neededNames() set {
	needed := set{}
	var pending []*declaration
	for _, d := range p.declarations {
		if p.isRoot(d) {
			pending = append(pending, d)
		}
	}
	for seen := map[*declaration]bool{}; len(pending) > 0; pending = pending[1:] {
		d := pending[0]
		if seen[d] {
			continue
		}
		seen[d] = true
		for _, member := range d.members {
			if member.kind != function || member.declarators[0].isSpecial && !p.isHostFunction(member) {
				pending = append(pending, member)
			}
		}
		for _, part := range d.own() {
			for i := range part.all() {
				if !p.dropped[i] && p.isName(i) && needed.add(p.at(i)) {
					pending = append(pending, p.named[p.at(i)]...)
				}
			}
		}
	}
	return needed
}

func (p *pruner) isRoot(d *declaration) bool {
	return !d.inStandard && !p.isSystem(d.from) && d.any(func(i int) bool { return p.onDevice[i] || !p.dropped[i] && p.isLauncher(i) })
}

// repair deals with the errors that are in no host function's body.
func (p *pruner) repair(d *declaration) {
	parts := d.own()
	if p.isHostFunction(d) {
		parts = [2]span{d.head()}
	}
	fault := p.faultIn(parts[:]...)
	switch {
	case fault == nil:
	case d.kind == assertion:
		if !fault.isFailedAssertion() && !d.any(p.isLauncher) {
			p.drop(d.span)
		}
	case d.kind == malformed: // an unknown macro may stand for __global__, or for whole kernels
		if p.lacksHeaders && libraryOfName(p.at(p.firstName(d))) != nil {
			p.remove(d, fault)
		}
	case d.kind == using:
		if p.lacksHeaders || d.declarators != nil {
			p.remove(d, fault)
		}
	case p.isRejected(parts[0]):
		p.remove(d, fault)
	case d.kind == function:
		p.repairFunction(d, fault)
	case d.members != nil && p.faultIn(span{p.find(d.head(), ":"), d.contents.from}) == fault && !d.span.any(func(i int) bool { return p.onDevice[i] }):
		p.replace(span{p.find(d.head(), ":") + 1, d.contents.from - 1}, "public "+unknownType, fault)
		p.reshaped = append(p.reshaped, fault)
	case d.parameters != nil || d.specified || slices.ContainsFunc(d.declarators, func(one declarator) bool { return one.isQualified }):
		p.remove(d, fault)
	default:
		newSlicer(p, d).repairDeclaration(d, false)
	}
}

// firstName passes over words such as "static" and "void".
func (c *code) firstName(d *declaration) int {
	i := d.from
	for i < d.to && !c.isName(i) {
		i = c.after(i)
	}
	return i
}

// remove leaves nothing of a declaration, unless device code might then take another of the same name.
func (p *pruner) remove(d *declaration, fault *diagnostic) {
	if d.span.any(func(i int) bool { return p.onDevice[i] || p.isLauncher(i) }) || p.isSpecifiedForDevice(d) ||
		!p.isHostFunction(d) && !p.hasNoRival(d) && (p.needed.hasAny(p.namesOf(d)) || d.kind == function && d.declarators[0].isSpecial) {
		return
	}
	if d.parent != nil && (d.kind == variable || p.hasSpecifier(d, "virtual")) {
		p.serial++
		p.reshaped = append(p.reshaped, fault)
		defer p.replace(d.span, fmt.Sprintf("%s __tricc_%d;", unknownType, p.serial), fault)
	}
	for i := range d.all() {
		p.dropped[i] = true
		delete(p.prefixes, i)
		delete(p.suffixes, i)
	}
}

// hasNoRival reports a declaration without which each use by device code is an error: the definition of a variable
// that is declared elsewhere, or a namespace's alias whose name nothing else has.
func (p *pruner) hasNoRival(d *declaration) bool {
	if len(d.declarators) != 1 || d.templated || d.specified {
		return false
	}
	one := d.declarators[0]
	return d.kind == variable && one.isQualified || p.is(d.from, "namespace") && len(p.named[p.at(one.name)]) == 1
}

// repairFunction keeps a function among its overloads.
func (p *pruner) repairFunction(d *declaration, fault *diagnostic) {
	one := d.declarators[0]
	launches := d.any(p.isLauncher)
	switch {
	case p.isSpecifiedForDevice(d):
		return
	case !p.isHostFunction(d):
		if launches || one.isSpecial || d.body.isEmpty() || p.faultIn(d.head()) != nil {
			p.remove(d, fault)
		} else {
			p.replace(d.body, ";", fault)
			p.markUnavailable(d, fault)
		}
		return
	}
	repaired := false
	if result := (span{d.specifiers.from, p.startOfName(one)}); p.faultIn(result) != nil && !one.isSpecial {
		p.replace(result, p.storageOf(d)+unknownType, fault)
		if repaired = true; !launches {
			p.markUnavailable(d, fault)
		}
	}
	for _, parameter := range p.list(p.inside(one.call)) {
		p.repairParameter(parameter)
	}
	if !repaired && p.faultIn(p.inside(one.call)) == nil {
		p.remove(d, fault)
	}
}

func (p *pruner) repairParameter(parameter span) {
	equals := p.find(parameter, "=")
	declared := span{parameter.from, equals}
	if cause := p.faultIn(declared); cause != nil {
		text := fmt.Sprintf("%s<%d> ", unknownName, crc32.ChecksumIEEE([]byte(cause.subject())))
		if name := p.parameterName(declared); name > 0 {
			text += unavailable + " " + p.at(name)
		}
		p.replace(declared, text, cause)
	}
	if cause := p.faultIn(parameter); cause != nil && equals < parameter.to && !parameter.any(p.isLauncher) {
		p.replace(span{equals + 1, parameter.to}, unknownValue, cause)
	}
}

func (p *pruner) markUnavailable(d *declaration, cause *diagnostic) {
	name := d.declarators[0].name
	p.wrap(unavailable, span{p.startOfName(d.declarators[0]), name + 1}, "")
	p.causes[name] = cause
}

// startOfName passes over the stars and attributes that start a declarator.
func (c *code) startOfName(one declarator) int {
	i := c.afterAttributes(one.from)
	for i < one.name && !c.isName(i) && !c.is(i, "::", "~", "(") {
		i = c.afterAttributes(i + 1)
	}
	return i
}

// parameterName returns 0 if it has none.
func (c *code) parameterName(s span) int {
	if d := c.declaration(s, nil, true); len(d.declarators) > 0 {
		return d.declarators[0].name
	}
	return 0
}

// storageOf returns those specifiers that are no part of the type.
func (c *code) storageOf(d *declaration) (text string) {
	for i := d.specifiers.from; i < d.specifiers.to; i = c.after(i) {
		if c.is(i, "static", "extern", `"C"`, "inline", "friend", "virtual") {
			text += c.at(i) + " "
		}
	}
	return text
}

// keepVariables uses each device variable that the host did. Clang would take a static one to keep its first value.
func (p *pruner) keepVariables() {
	used := set{}
	for i, isDropped := range p.dropped {
		if isDropped {
			used[p.at(i)] = true
		}
	}
	for _, d := range p.declarations {
		isShared := func(i int) bool { return p.hasAttribute(i, "shared") }
		if d.kind != variable || !p.isDevice(d) || d.templated || d.parent != nil || p.isSystem(d.from) || d.any(isShared) {
			continue
		}
		for _, one := range d.declarators {
			if used[p.at(one.name)] && !one.isQualified && !d.specified {
				p.serial++
				p.wrap("", d.span, fmt.Sprintf("inline void __tricc_%d() { %s(%s); }", p.serial, keepCall, p.at(one.name)))
			}
		}
	}
}
