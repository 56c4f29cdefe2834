package hostcode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A unit is a preprocessed source, with the #define and #include directives that were obeyed.
type unit struct {
	*code
	segments []segment
	// macros has the #define and #undef directives for each name, in order.
	macros map[string][]directive
	// declarations has a class before its members.
	declarations []*declaration
	// named has the declarations of each name, in any scope.
	named map[string][]*declaration
	// onDevice marks the tokens of what the device may run or read.
	onDevice []bool
	// forced is what a pragma makes __host__ __device__.
	forced []span
	launchers
}

// A place is a line of the user's, from 1.
type place struct {
	file string
	line int
}

// A segment is the lines after a line marker.
type segment struct {
	place
	// first is the line of the unit that it starts with.
	first int
	// isEntry is set where the file is included.
	isSystem, isEntry bool
}

const forcingPragma = "clang force_cuda_host_device "

func newUnit(text string) *unit {
	u := &unit{code: lex(text), macros: map[string][]directive{}, named: map[string][]*declaration{}}
	var begun []int
	for _, d := range u.directives {
		switch line, err := strconv.Atoi(d.name); {
		case err == nil:
			end := strings.LastIndexByte(d.rest, '"') + 1
			file, _ := strconv.Unquote(d.rest[:end])
			flags := d.rest[end:]
			u.segments = append(u.segments, segment{place{file, line}, u.lineAt(d.start) + 1, strings.Contains(flags, "3"), strings.Contains(flags, "1") || u.segments == nil})
		case d.name == "define" || d.name == "undef":
			name := d.rest[:sizeOfName(d.rest)]
			u.macros[name] = append(u.macros[name], d)
		case d.rest == forcingPragma+"begin":
			begun = append(begun, d.next)
		case d.rest == forcingPragma+"end" && len(begun) > 0:
			u.forced, begun = append(u.forced, span{begun[len(begun)-1], d.next}), begun[:len(begun)-1]
		}
	}
	u.onDevice = make([]bool, len(u.tokens))
	u.addDeclarations(u.outline(span{0, len(u.tokens)}, nil, false))
	u.findLaunchers()
	return u
}

func (u *unit) addDeclarations(list []*declaration) {
	for _, d := range list {
		u.declarations = append(u.declarations, d)
		for _, name := range u.namesOf(d) {
			u.named[name] = append(u.named[name], d)
		}
		u.markDeviceCode(d)
		for _, member := range d.members {
			member.inStandard = d.inStandard
		}
		u.addDeclarations(d.members)
	}
}

// markDeviceCode also takes a function for device code if it uses what only a kernel has, and so has lost its qualifier.
func (u *unit) markDeviceCode(d *declaration) {
	mark := func(s span) {
		for i := range s.all() {
			u.onDevice[i] = true
		}
	}
	rest := span{d.head().to, d.to}
	if len(d.declarators) > 0 && d.kind == variable && !d.declarators[0].initialiser.isEmpty() {
		rest.from = d.declarators[0].initialiser.from
	}
	// What an option such as --instantiate= has added is for the device too.
	if (span{d.from, rest.from}).any(u.isDeviceAttribute) || strings.HasPrefix(u.placeOf(d.from).file, "--") {
		mark(span{d.from, max(d.head().to, d.body.to)})
		return
	}
	if d.members != nil {
		return
	}
	for i := rest.from; i < rest.to; i++ {
		brace, _ := u.lambdaAt(i)
		switch {
		case brace > 0 && (span{i, brace}.any(u.isDeviceAttribute) || u.inside(brace).any(u.isThreadIndex)):
			mark(span{i, u.after(brace)})
			i = u.after(brace) - 1
		case u.isDeviceAttribute(i): // of a local class's member, or of a variable
			end := u.after(u.find(span{u.after(i - 2), rest.to}, "{", ";"))
			mark(span{i, min(end, rest.to)})
			i = end - 1
		case u.isThreadIndex(i):
			mark(d.span)
			return
		}
	}
}

func (u *unit) hasAttribute(i int, names ...string) bool {
	return u.is(i-1, "(") && u.is(i-2, "(") && classOf(u.at(i-3)) == attribute && slices.Contains(names, strings.Trim(u.at(i), "_"))
}

func (u *unit) isDeviceAttribute(i int) bool {
	return u.hasAttribute(i, "device", "global", "constant", "shared", "managed")
}

func (u *unit) isThreadIndex(i int) bool {
	return u.is(i, "threadIdx", "blockIdx") && u.is(i+1, ".") && !u.is(i-1, ".", "->") || u.is(i, "__syncthreads")
}

func (u *unit) isDevice(d *declaration) bool { return u.onDevice[d.from] }

func (u *unit) isForcedOnDevice(d *declaration) bool {
	return slices.ContainsFunc(u.forced, func(s span) bool { return s.has(d.from) })
}

// isHostFunction reports one that nothing but the host can run, not even the compiler.
func (u *unit) isHostFunction(d *declaration) bool {
	return d.kind == function && !u.isDevice(d) && !u.hasSpecifier(d, "constexpr", "consteval")
}

// declarationAt returns the innermost one that has a token, or nil.
func (u *unit) declarationAt(i int) *declaration {
	n, _ := slices.BinarySearchFunc(u.declarations, i+1, func(d *declaration, i int) int { return cmp.Compare(d.from, i) })
	if n == 0 {
		return nil
	}
	d := u.declarations[n-1]
	for d != nil && !d.has(i) {
		d = d.parent
	}
	return d
}

func (u *unit) segmentAt(offset int) (s segment) {
	line := u.lineAt(offset)
	if n, _ := slices.BinarySearchFunc(u.segments, line+1, func(s segment, line int) int { return cmp.Compare(s.first, line) }); n > 0 {
		s = u.segments[n-1]
		s.line += line - s.first
	}
	return s
}

func (u *unit) placeOf(i int) place { return u.segmentAt(int(u.tokens[i].start)).place }
func (u *unit) isSystem(i int) bool { return u.segmentAt(int(u.tokens[i].start)).isSystem }

// definition returns that of a macro at an offset, if it has one there.
func (u *unit) definition(name string, offset int) (found directive, isDefined bool) {
	for _, d := range u.macros[name] {
		if d.start < offset {
			found = d
		}
	}
	return found, found.name == "define"
}

// A set holds names.
type set map[string]bool

// add reports whether any was new.
func (s set) add(names ...string) (grew bool) {
	for _, name := range names {
		grew = grew || !s[name]
		s[name] = true
	}
	return grew
}

func (s set) hasAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return s[name] })
}

func (c *code) addNames(to set, s span) {
	for i := range s.all() {
		if c.isName(i) {
			to[c.at(i)] = true
		}
	}
}
