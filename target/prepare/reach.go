package prepare

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/llvm"
)

// kernels returns the names of the kernels that a module defines, in its order.
func kernels(o llvm.Outline) []string {
	annotated := map[string]bool{}
	for _, e := range o {
		// Before LLVM 20, this is the only mark of a kernel that did not come from OpenCL.
		if e.Kind == llvm.MetadataEntity && len(e.Uses) == 1 && strings.Contains(e.Text, `!"kernel", i32 1`) {
			annotated[e.Uses[0]] = true
		}
	}
	var names []string
	for _, e := range o {
		if e.Kind == llvm.FunctionEntity && !e.IsDeclaration() && (annotated[e.Name] || e.HasKeyword(isKernel)) {
			names = append(names, e.Name)
		}
	}
	return names
}

// kernelSet is [kernels] for looking names up.
func kernelSet(o llvm.Outline) map[string]bool {
	set := map[string]bool{}
	for _, name := range kernels(o) {
		set[name] = true
	}
	return set
}

// internalize lets the optimiser drop a function once it is inlined. It also gives a plain
// "inline" function a body of its own, where C99 would have it defined in some other file.
func (m *module) internalize() {
	isKernel := kernelSet(m.Outline)
	for _, e := range m.Outline {
		if e.Kind != llvm.FunctionEntity || e.IsDeclaration() || isKernel[e.Name] {
			continue
		}
		if linkage := e.Linkage(); linkage == llvm.AvailableExternally || m.Whole && !linkage.IsLocal() {
			e.Internalize()
		}
	}
}

// dropUnreached deletes here what the optimiser would first have to parse, and at -O0 would keep.
func (m *module) dropUnreached() {
	roots := kernels(m.Outline)
	for _, e := range m.Outline {
		switch {
		case !e.IsGlobal():
			roots = append(roots, e.Uses...)
		case e.Kind == llvm.VariableEntity && strings.HasPrefix(e.Name, "llvm."), // such as llvm.used
			strings.Trim(e.Name, "0123456789") == "",                                              // older releases allow no gap in the numbering
			e.Kind == llvm.VariableEntity && strings.Contains(e.Text, " externally_initialized "), // a host looks it up by name
			!m.Whole && !e.IsDeclaration() && !e.Linkage().IsLocal():
			roots = append(roots, e.Name)
		}
	}
	reachedFrom := reach(m.Globals(), roots)
	m.Outline = slices.DeleteFunc(m.Outline, func(e *llvm.Entity) bool {
		_, isReached := reachedFrom[e.Name]
		return e.IsGlobal() && !isReached
	})
}

// reach maps the roots, and all that they use, to the first root that reaches each.
func reach(globals map[string]*llvm.Entity, roots []string) map[string]string {
	first := map[string]string{}
	for _, root := range roots {
		for pending := []string{root}; len(pending) > 0; {
			name := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if _, isReached := first[name]; globals[name] != nil && !isReached {
				first[name], pending = root, append(pending, globals[name].Uses...)
			}
		}
	}
	return first
}

// firstKernels maps each global to the first kernel that reaches it.
func firstKernels(o llvm.Outline) map[string]string { return reach(o.Globals(), kernels(o)) }

// user names what needs a global, for a message: a kernel if there is one.
func (m *module) user(name string) string {
	if kernel := firstKernels(m.Outline)[name]; kernel != "" {
		return "kernel " + Demangle(kernel)
	}
	for _, e := range m.Outline {
		if e.IsGlobal() && slices.Contains(e.Uses, name) {
			return "function " + Demangle(e.Name)
		}
	}
	return "function " + Demangle(name)
}

// inlineKernelCalls removes calls to kernels, which no GPU can make and clang before 21 leaves in.
// It also puts a kernel's body back from its twin, which clang marks as never to be inlined for NVIDIA.
func (m *module) inlineKernelCalls() error {
	names := kernelSet(m.Outline)
	isKernel := func(name string) bool { return strings.HasPrefix(name, builtins.TwinPrefix) || names[name] }
	for _, e := range m.Outline {
		if e.Kind != llvm.FunctionEntity || !slices.ContainsFunc(e.Uses, isKernel) {
			continue
		}
		var edits []llvm.Edit
		for _, c := range callsIn(e, isKernel) {
			edits = append(edits, llvm.Edit{Start: c.end, End: c.end, Text: " alwaysinline"})
		}
		e.Apply(edits)
	}
	return nil
}

// A call is a direct call in a function's text.
type call struct {
	// typeStart is the offset of the callee's type where that is spelt out, else of the callee.
	typeStart int
	callee    llvm.Token
	arguments [][]llvm.Token
	end       int
}

func callsIn(function *llvm.Entity, isCallee func(name string) bool) []call {
	var calls []call
	tokens := llvm.Tokens(function.Text)
	inBody := false
	for i, t := range tokens[:len(tokens)-1] {
		if t.Kind != llvm.GlobalName {
			continue
		}
		if inBody && tokens[i+1].Is("(") && isCallee(t.Value()) {
			arguments, closing := llvm.Group(tokens[i+1:])
			calls = append(calls, call{tokens[openingBefore(tokens, i)].Start, t, arguments, tokens[i+1+closing].End})
		}
		inBody = true
	}
	return calls
}

// openingBefore returns the index of the parenthesis that closes just before tokens[i], or else i.
func openingBefore(tokens []llvm.Token, i int) int {
	depth := 0
	for j := i - 1; j >= 0 && (depth > 0 || j == i-1); j-- {
		if tokens[j].Is(")") {
			depth++
		} else if depth > 0 && tokens[j].Is("(") {
			if depth--; depth == 0 {
				return j
			}
		}
	}
	return i
}

func isKernel(convention string) bool { return target.ConventionOf(convention) == target.Kernel }
