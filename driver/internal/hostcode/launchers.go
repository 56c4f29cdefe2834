package hostcode

import "slices"

// launchers are the names through which host code adds to device code, which it does only by instantiating
// templates. They are found without regard to scope, and so are too many, if anything.
type launchers struct {
	// kernels are those that are compiled whether or not the host names them.
	kernels set
	// templates are those of kernels and of device variables, and any that name one of these, at any remove.
	templates map[string][]*declaration
	// carriers are the types that may instantiate such a template where it is not named: by a constructor or an
	// operator, say. Their aliases and variables, and the functions that return them, are carriers too.
	carriers set
	// hasUnnamed is set if host code may instantiate one of the templates and name none: through a carrier,
	// a generic lambda, an operator, a default value or the C++ library.
	hasUnnamed bool
	// hasLibrary is set if the system's headers have __host__ __device__ templates that lead to kernels, as Thrust's do.
	// To follow those by name would make a launcher of nearly every name.
	hasLibrary bool
}

func (u *unit) findLaunchers() {
	u.launchers = launchers{kernels: set{}, templates: map[string][]*declaration{}, carriers: set{}}
	var pending, library []*declaration
	for _, d := range u.declarations {
		isKernel := d.head().any(func(i int) bool { return u.hasAttribute(i, "global") })
		switch {
		case d.inStandard:
		case !u.isDevice(d):
			pending = append(pending, d)
		case d.templated && (isKernel || d.kind == variable):
			u.addTemplate(d)
		case isKernel:
			u.kernels.add(u.namesOf(d)...)
		case !d.templated || !d.head().any(func(i int) bool { return u.hasAttribute(i, "host") }):
		case u.isSystem(d.from) && !d.any(u.isLaunch):
			library = append(library, d)
		default:
			pending = append(pending, d)
		}
	}
	for grew := len(u.templates) > 0; grew; {
		grew = false
		u.hasLibrary = u.hasLibrary || slices.ContainsFunc(library, func(d *declaration) bool { return d.any(u.isSystemTemplate) })
		pending = slices.DeleteFunc(pending, func(d *declaration) bool {
			isNew := u.addLauncher(d)
			grew = grew || isNew
			return isNew
		})
	}
	u.hasUnnamed = u.hasLibrary
	for _, d := range u.declarations {
		u.hasUnnamed = u.hasUnnamed || len(u.carriers) > 0 || len(u.templates) > 0 && !u.isDevice(d) && u.launchesUnnamed(d)
	}
	// A loop over a range and a structured binding call these.
	u.hasUnnamed = u.hasUnnamed || slices.ContainsFunc([]string{"begin", "end", "get"}, u.isLaunchingFunction)
}

func (u *unit) launchesUnnamed(d *declaration) bool {
	switch {
	case d.inStandard: // as a container calls its allocator
		return d.any(func(i int) bool { return u.isLaunchingFunction(u.at(i)) })
	case d.any(u.isLaunchingLambda):
		return true
	case d.kind == function:
		one := d.declarators[0]
		return u.inside(one.call).any(u.isLauncher) || one.isSpecial && d.templated && d.any(u.isLauncher)
	}
	return d.parent != nil && d.any(u.isLauncher)
}

func (u *unit) isLaunchingFunction(name string) bool {
	return slices.ContainsFunc(u.templates[name], u.isHostFunction)
}

func (u *unit) isLaunch(i int) bool { return u.is(i, "<<<") }

func (u *unit) isLauncher(i int) bool {
	return u.templates[u.at(i)] != nil || u.carriers[u.at(i)] || u.isLibraryCall(i)
}

func (u *unit) isSystemTemplate(i int) bool {
	return slices.ContainsFunc(u.templates[u.at(i)], func(d *declaration) bool { return u.isSystem(d.from) })
}

// isLibraryCall reports the name in a call of the user's such as thrust::sort(a, b).
func (u *unit) isLibraryCall(i int) bool {
	if !u.hasLibrary || !u.is(i-1, "::") || !u.is(i+1, "(") || u.isSystem(i) {
		return false
	}
	l := libraryOfHeader(u.at(i-2) + "/")
	return l != nil && l.hasKernels
}

// isLaunchingLambda reports the start of a generic lambda, whose calls may instantiate device code.
func (u *unit) isLaunchingLambda(i int) bool {
	brace, isGeneric := u.lambdaAt(i)
	return isGeneric && u.inside(brace).any(u.isLauncher)
}

func (u *unit) addTemplate(d *declaration) {
	for _, name := range u.namesOf(d) {
		u.templates[name] = append(u.templates[name], d)
	}
}

// addLauncher reports whether a declaration has turned out to be one.
func (u *unit) addLauncher(d *declaration) bool {
	isCarrier := func(i int) bool { return u.carriers[u.at(i)] }
	if d.kind != function {
		if !d.any(isCarrier) && !d.any(u.isLaunchingLambda) && (!d.templated || !d.any(u.isLauncher)) {
			return false
		}
		u.carriers.add(u.namesOf(d)...)
		if d.kind == variable {
			u.addClasses(d.parent)
		}
		return true
	}
	one := d.declarators[0]
	returned := span{d.specifiers.from, one.from}
	if u.hasSpecifier(d, "auto") {
		returned = d.span
	}
	returnsCarrier := returned.any(isCarrier) || returned.any(u.isLaunchingLambda)
	if returnsCarrier {
		u.carriers.add(u.namesOf(d)...)
	}
	isGeneric := d.templated || u.find(u.inside(one.call), "auto") < u.inside(one.call).to
	if !isGeneric || !d.any(func(i int) bool { return i != one.name && u.isLauncher(i) }) {
		return returnsCarrier
	}
	switch {
	case !one.isSpecial && !u.hasSpecifier(d, "virtual") && u.find(d.head(), "override") == d.head().to:
		u.addTemplate(d)
	case d.parent != nil:
		u.addClasses(d.parent)
	default: // a member's definition, or an operator on its parameters' classes
		for i := range d.head().all() {
			for _, class := range u.named[u.at(i)] {
				if class.members != nil && !class.inStandard {
					u.addClasses(class)
				}
			}
		}
	}
	return true
}

func (u *unit) addClasses(class *declaration) {
	for ; class != nil; class = class.parent {
		u.carriers.add(u.namesOf(class)...)
	}
}

// ignoresType reports that the type of a call's argument cannot change what the call instantiates, given
// how many of the template's arguments are stated.
func (u *unit) ignoresType(callee string, stated, argument int) bool {
	return u.templates[callee] != nil && !slices.ContainsFunc(u.templates[callee], func(d *declaration) bool {
		if d.kind != function {
			return true
		}
		deduced := set{"auto": true, "...": true}
		for n, parameter := range d.parameters {
			end := u.find(parameter, "=")
			if n >= stated || u.find(parameter, "...") < end {
				deduced.add(u.at(end - 1))
			}
		}
		parameters := u.list(u.inside(d.declarators[0].call))
		return len(parameters) > 0 && parameters[min(argument, len(parameters)-1)].any(func(i int) bool { return deduced[u.at(i)] })
	})
}
