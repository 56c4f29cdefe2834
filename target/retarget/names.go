package retarget

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// checkCalls refuses those whose callee is not known, or is not to be had, and any instruction that is not known.
func (r *retargeter) checkCalls() error {
	for fn, in := range r.Instructions() {
		if in.Op == ir.OpOpaque {
			return fmt.Errorf("function %s has the instruction %s, which tricc cannot move to another target", builtins.SourceName(fn.Name), in.Opcode())
		}
	}
	for fn, call := range r.Calls() {
		switch callee := call.Callee(); {
		case callee == nil:
			return fmt.Errorf("function %s has inline assembly, calls through a pointer, or calls a function with other types than it has; none of these is portable", builtins.SourceName(fn.Name))
		case strings.HasPrefix(callee.Name, "llvm.spv."):
			return fmt.Errorf("function %s calls %s, which only SPIR-V has; use OpenCL's built-in function, or compile it to SPIR-V first", builtins.SourceName(fn.Name), callee.Name)
		}
	}
	return nil
}

// renameFunctions puts the new address spaces into names. Where private and generic memory share a
// number, two declarations can become one.
func (r *retargeter) renameFunctions() error {
	intrinsicPointer := regexp.MustCompile(`\.(?:v\d+)?p\d+[^.]*`)

	r.functions = map[string]*ir.Function{}
	merged := map[ir.Value]ir.Value{}
	for _, fn := range r.Functions {
		name := fn.Name
		switch {
		case fn.IsIntrinsic():
			name = intrinsicPointer.ReplaceAllStringFunc(name, r.intrinsicPointer)
		case !fn.Linkage.IsLocal() && !fn.IsKernel():
			name = r.mangledName(fn)
		}
		switch namesake := r.functions[name]; {
		case namesake == nil || name == "":
			fn.Name, r.functions[name] = name, fn
		case namesake.Sig == fn.Sig && len(namesake.Blocks)+len(fn.Blocks) == 0:
			merged[fn] = namesake
		default:
			return fmt.Errorf("%s has overloads for private and generic pointers, which are one type on %s; keep only the second", builtins.SourceName(fn.Name), r.to.Triple)
		}
	}
	r.ReplaceSymbols(merged)
	return nil
}

// intrinsicPointer takes a part such as ".p0", or in LLVM 15 ".p0i8".
func (r *retargeter) intrinsicPointer(part string) string {
	start := strings.IndexByte(part, 'p') + 1
	rest := strings.TrimLeft(part[start:], "0123456789")
	space, _ := strconv.Atoi(part[start : len(part)-len(rest)])
	return part[:start] + strconv.Itoa(r.space(space))
}

// mangledName returns what clang would have called a function. A pointer with no address space in its name is a
// private one in OpenCL, but in C and C++ it is generic, and is spelt so on every target.
func (r *retargeter) mangledName(fn *ir.Function) string {
	return mangle.MapSpaces(fn.Name, func(space int) int {
		if space == mangle.NoSpace && r.fromCFamily[fn] {
			return space
		}
		return r.mangledSpace(space)
	})
}

// findCFamily notes the functions that take a generic pointer and do not say so in their names, as OpenCL's would.
func (r *retargeter) findCFamily() error {
	generic, stated := r.Types.Pointer(r.from.Spaces.Generic), "U3AS"+strconv.Itoa(r.from.Spaces.Generic)
	r.fromCFamily = map[*ir.Function]bool{}
	for _, fn := range r.Functions {
		r.fromCFamily[fn] = slices.Contains(fn.Sig.Fields, generic) && !strings.Contains(fn.Name, stated)
	}
	return nil
}

// mangledSpace returns what the target's names state in place of an address space.
func (r *retargeter) mangledSpace(old int) int {
	if old == mangle.NoSpace {
		old = r.from.Spaces.Private
	}
	if space := r.space(old); space != 0 || r.model.statesSpaceZero {
		return space
	}
	return mangle.NoSpace
}
