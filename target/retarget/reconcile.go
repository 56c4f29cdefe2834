package retarget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// Reconcile takes the text of linked modules, of which some may have been SPIR-V or have been moved by
// [Module]. It fixes the calls between them where a module could not know enough of the others, and
// refuses those that would come out wrong. Other text is returned as it is.
func Reconcile(text string) (string, error) {
	// This only spares most links a parse: a module that has no mark comes out the same either way.
	if !strings.Contains(text, retargetedMark) && !strings.Contains(text, "!"+builtins.FromSPIRV) {
		return text, nil
	}
	m, err := ir.ParseAs(text, ir.StubUnsupported)
	if err != nil {
		return "", err
	}
	wasMoved := func(s *ir.Symbol) bool { return s.Attrs.Has(retargetedMark) }
	anyMoved := slices.ContainsFunc(m.Symbols(), wasMoved)
	if m.Metadata(builtins.FromSPIRV) == nil && !anyMoved {
		return text, nil
	}
	callTwins(m)
	if anyMoved {
		matchResults(m)
	}
	narrow := spacesWithNarrowPointers(m)
	for caller, call := range m.Calls() {
		callee, isDirect := call.Operands[0].(*ir.Function)
		if !isDirect || len(callee.Blocks) == 0 || call.Elem != callee.Sig && call == builtins.Probe(caller) {
			continue
		}
		const hint = "if they do, compile both for spirv64 and link those objects"
		isMixed := caller.Attrs.Has(retargetedMark) != callee.Attrs.Has(retargetedMark)
		switch {
		case call.Elem != callee.Sig && isMixed:
			return "", fmt.Errorf("%s calls %s as %s, but that is %s; make the declarations agree, or %s", builtins.SourceName(caller.Name), builtins.SourceName(callee.Name), call.Elem, callee.Sig, hint)
		case call.Elem != callee.Sig && caller.Attrs.Has(retargetedMark):
			return "", fmt.Errorf("%s calls %s as %s, but that is %s; make the declarations agree", builtins.SourceName(caller.Name), builtins.SourceName(callee.Name), call.Elem, callee.Sig)
		case isMixed && slices.ContainsFunc(call.Args(), narrow.reachedBy):
			return "", differentWidths("%s may pass %s", builtins.SourceName(caller.Name), builtins.SourceName(callee.Name))
		case isMixed && narrow.reachedBy(call):
			return "", differentWidths("%s may get from %s", builtins.SourceName(caller.Name), builtins.SourceName(callee.Name))
		}
		// Not every producer of SPIR-V says that a narrow result is extended.
		for _, extension := range [...]string{"signext", "zeroext"} {
			if !callee.ResultAttrs.Has(extension) {
				call.Call.ResultAttrs = call.Call.ResultAttrs.Without(extension)
			}
		}
	}
	if err := cmp.Or(narrow.checkVariables(m), narrow.checkBuffers(m)); err != nil {
		return "", err
	}
	return ir.Print(m), nil
}

// callTwins redirects the calls that have turned out to be to kernels. SPIR-V imports a kernel like
// any function, and LLVM would take a call in the wrong convention to be unreachable.
func callTwins(m *ir.Module) {
	var found []*ir.Inst
	for _, call := range m.Calls() {
		if callee, ok := call.Operands[0].(*ir.Function); ok && callee.IsKernel() && !call.Call.Conv.IsKernel() && len(callee.Blocks) > 0 {
			found = append(found, call)
		}
	}
	twins := map[string]*ir.Function{}
	for _, fn := range m.Functions {
		if kernel, isTwin := strings.CutPrefix(fn.Name, builtins.TwinPrefix); isTwin && len(fn.Blocks) > 0 {
			twins[kernel] = fn
		}
	}
	for _, call := range found {
		kernel := call.Operands[0].(*ir.Function)
		if twins[kernel.Name] == nil {
			twins[kernel.Name] = m.Split(kernel, builtins.TwinPrefix+kernel.Name)
		}
		call.Operands[0], call.Call.Conv = twins[kernel.Name], twins[kernel.Name].Conv
	}
}
