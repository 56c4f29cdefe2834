package hostcode

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A respelling replaces some bytes of a unit, and keeps its lines.
type respelling struct {
	start, end int
	text       string
}

// respell returns a unit's text with clang's words for what only nvcc takes. Messages are those of the compile that failed.
func (u *unit) respell(messages string) string {
	all := slices.Concat(u.respellAssembly(), u.dropIdleUnrolling(), u.repeatQualifiers(parseDiagnostics(messages)))
	// After a fatal error, there may be others that were not shown.
	if strings.Contains(messages, "initialization is not supported for __shared__") || strings.Contains(messages, "fatal error") {
		all = append(all, u.leaveSharedUnset()...)
	}
	return u.respelt(all)
}

func (u *unit) respelt(all []respelling) string {
	slices.SortStableFunc(all, func(a, b respelling) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	done := 0
	for _, r := range all {
		text.WriteString(u.text[done:r.start] + r.text)
		done = r.end
	}
	return text.String() + u.text[done:]
}

func (u *unit) before(i int, text string) respelling {
	return respelling{int(u.tokens[i].start), int(u.tokens[i].start), text}
}

func (u *unit) behind(i int, text string) respelling {
	return respelling{int(u.tokens[i].end), int(u.tokens[i].end), text}
}

// respellAssembly doubles the sign in "%laneid", which in assembly with operands clang takes for the start of one.
// It also adds the commas between operands, which nvcc does without.
func (u *unit) respellAssembly() (list []respelling) {
	sign := regexp.MustCompile(`%%|%[a-zA-Z]?[\d\[]|(%)[a-zA-Z_]`)
	for i := range u.tokens {
		if !u.onDevice[i] || !u.is(i, "asm", "__asm", "__asm__") {
			continue
		}
		whole := u.inside(u.find(span{i, len(u.tokens)}, "(", ";"))
		colon := u.find(whole, ":", "::")
		for at := colon; at < whole.to; at = u.after(at) {
			if u.is(at-1, ")") && strings.HasPrefix(u.at(at), `"`) {
				list = append(list, u.before(at, ","))
			}
		}
		for at := whole.from; at < colon && colon < whole.to; at++ {
			for _, match := range sign.FindAllStringSubmatchIndex(u.at(at), -1) {
				if offset := int(u.tokens[at].start) + match[2]; match[2] >= 0 {
					list = append(list, respelling{offset, offset, "%"})
				}
			}
		}
	}
	return list
}

// dropIdleUnrolling leaves out the pragmas that nvcc ignores: one before no loop, one before another, and one whose count is not positive.
func (u *unit) dropIdleUnrolling() (list []respelling) {
	unrolls, isIdle := regexp.MustCompile(`^(no)?unroll\b`), regexp.MustCompile(`^unroll[ (]*(-|0[ )]*$)`)
	following := -1
	for _, d := range slices.Backward(u.directives) {
		if d.name != "pragma" || !unrolls.MatchString(d.rest) {
			continue
		}
		if !u.is(u.afterAttributes(d.next), "for", "while", "do") || d.next == following || isIdle.MatchString(d.rest) {
			list = append(list, respelling{d.start, d.end, ""})
		}
		following = d.next
	}
	return list
}

// leaveSharedUnset keeps a function's shared variables from their constructors and destructors, which nvcc never calls.
// Clang has an attribute for that, which it allows on any array. So a single object becomes an array of one.
func (u *unit) leaveSharedUnset() (list []respelling) {
	const unset = " __attribute__((loader_uninitialized))"
	last := 0
	for i := range u.tokens {
		if !u.hasAttribute(i, "shared") {
			continue
		}
		owner, start := u.declarationAt(i), i
		for start > 0 && !u.is(start-1, ";", "{", "}") {
			start--
		}
		if owner == nil || start <= owner.from || start == last { // the qualifier may be repeated
			continue
		}
		last = start
		d := u.declaration(span{start, owner.to}, nil, true)
		isClass := !d.specifiers.any(func(i int) bool { return classOf(u.at(i)) == builtinType && !u.isInAngles(d.specifiers, i) })
		if d.kind != variable || !isClass || u.hasSpecifier(d, "extern") || !u.is(d.to-1, ";") {
			continue
		}
		if !u.hasSpecifier(d, "static") { // as it is, but too late for the attribute
			list = append(list, u.before(d.specifiers.from, "static "))
		}
		for _, one := range d.declarators {
			switch name := u.at(one.name); {
			case one.name == 0, one.isIndirect, !one.initialiser.isEmpty():
			case one.isArray:
				list = append(list, u.behind(one.to-1, unset))
			default:
				list = append(list, u.behind(one.name, "__shared[1]"+unset), u.behind(d.to-1, " auto &"+name+" = "+name+"__shared[0];"))
			}
		}
	}
	return list
}

// isInAngles reports a token within a template's arguments or the braces of a class.
func (u *unit) isInAngles(s span, token int) bool {
	for i := s.from; i < token; {
		if i = max(u.after(i), u.afterAngles(i)); i > token {
			return true
		}
	}
	return false
}

// repeatQualifiers gives a function's definition the __device__ that only its declaration has. Clang takes it for another function.
func (u *unit) repeatQualifiers(errs []*diagnostic) (list []respelling) {
	isAmiss := map[place]bool{}
	for _, e := range errs {
		isAmiss[e.place] = isAmiss[e.place] || strings.HasPrefix(e.text, "out-of-line definition of") || strings.HasPrefix(e.text, "__host__ function") && strings.Contains(e.text, "cannot overload")
	}
	declared := map[string]*declaration{}
	for _, d := range u.declarations {
		if d.kind != function || len(d.declarators) == 0 {
			continue
		}
		name := d.declarators[0].name
		earlier := declared[u.at(name)]
		switch {
		case u.isDevice(d) && d.body.isEmpty():
			declared[u.at(name)] = d
		case earlier != nil && isAmiss[u.placeOf(name)] && !d.head().any(u.isDeviceAttribute):
			for i := range earlier.head().all() {
				if u.hasAttribute(i, "host", "device", "global") {
					list = append(list, u.before(d.specifiers.from, "__attribute__(("+u.at(i)+")) "))
				}
			}
		}
	}
	return list
}
