package mangle

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/ianlancetaylor/demangle"
)

// These take any symbol, where [Parse] takes only those that could be a built-in function's.

// Demangle returns a symbol as C++ would write it. One that is not mangled stays as it is.
func Demangle(symbol string) string { return demangle.Filter(symbol) }

// BaseName is [Demangle] without the parameters: "sin" for _Z3sinf.
func BaseName(symbol string) string {
	r := reader{rest: symbol}
	if !r.eat("_Z") {
		return symbol
	}
	// A library has thousands of plain functions, for which the demangler is far too slow.
	if name := r.name(); name != "" && !r.eat("I") && !r.eat("B") {
		return name
	}
	return demangle.Filter(symbol, demangle.NoParams)
}

// InNamespace reports a symbol that a namespace at the top level declares.
func InNamespace(symbol, namespace string) bool {
	r := reader{rest: symbol}
	return r.eat("_ZN") && r.name() == namespace
}

// Guarded returns the variable whose initialisation a symbol guards, or "", and whether that lies in a function.
func Guarded(symbol string) (variable string, inFunction bool) {
	rest, isGuard := strings.CutPrefix(symbol, "_ZGV")
	if !isGuard {
		return "", false
	}
	return "_Z" + rest, strings.HasPrefix(rest, "Z")
}

// IsInternal reports a symbol that is, or whose template arguments involve, something private to its
// file. It also reports one that is not mangled.
func IsInternal(symbol string) bool {
	tree, err := demangle.ToAST(symbol)
	if err != nil || strings.Contains(symbol, "_GLOBAL__N_") || strings.Contains(symbol, "$_") {
		return true
	}
	// The mark of internal linkage is an L before an identifier, which the demangler drops.
	var identifiers []string
	tree.Traverse(func(node demangle.AST) bool {
		if name, ok := node.(*demangle.Name); ok {
			identifiers = append(identifiers, string(appendName(nil, name.Name)), "@")
		}
		return true
	})
	skeleton := strings.NewReplacer(identifiers...).Replace(symbol)
	enumerator := regexp.MustCompile(`L@n?\d+E`)
	return strings.Contains(enumerator.ReplaceAllString(skeleton, ""), "L@")
}

// NoSpace is the address space of a pointee whose name states none.
const NoSpace = -1

// component matches a pointer or a reference up to its address space, which for arrays follows the
// dimensions; an address space by itself; or something with digits or capitals that is neither.
var component = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[PRO](?:A\d+_)*(?:U3AS\d)?|U3AS\d|oR|[ST][0-9A-Z]{0,2}_|(?:Dv|DF|A)\d+_|L[a-z]+\d+E|[CD]\d)`)
})

// MapSpaces changes the address spaces in a symbol of OpenCL. Whether or not one is written, every
// pointee has one, so the numbers by which later parts refer to earlier ones stay the same.
func MapSpaces(symbol string, change func(space int) int) string {
	const prefix = "U3AS"
	if !strings.HasPrefix(symbol, "_Z") || !strings.ContainsAny(symbol, "PROU") {
		return symbol
	}
	var mapped strings.Builder
	for r := (reader{rest: symbol}); r.rest != ""; {
		rest := r.rest
		part := component().FindString(rest)
		if part == "" {
			r.name()
			part = rest[:max(1, len(rest)-len(r.rest))]
		}
		r.rest = rest[len(part):]
		before, digit, hasSpace := strings.Cut(part, prefix)
		if strings.IndexByte("PROU", part[0]) < 0 || part == "U" {
			mapped.WriteString(part)
			continue
		}
		space := NoSpace
		if hasSpace {
			space = int(digit[0] - '0')
		}
		mapped.WriteString(before)
		if changed := change(space); changed != NoSpace {
			mapped.WriteString(prefix + strconv.Itoa(changed))
		}
	}
	return mapped.String()
}
