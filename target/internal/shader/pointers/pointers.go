// Package pointers makes logical IR, as package shader describes it, of IR that uses pointers freely.
//
// Vulkan can only index a variable, in the variable's own type. So a pointer becomes the number of an object and
// an offset in it, each variable becomes an array of one type, and an access picks its object and is cut to that type.
// An analysis finds the objects that each pointer may be in. As a rule there is one, and only an index is left.
//
// A pointer that goes where the analysis does not follow (into an integer, memory, an aggregate or a result) becomes an
// address, and exposes its objects. An access through an address looks for it among those.
package pointers

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/shader"
	"github.com/tricc/tricc/target/internal/xslices"
)

// The address spaces of portable IR.
const (
	privateSpace = iota
	globalSpace
	constantSpace
	localSpace
	genericSpace
)

// A lowering holds the state of the pass.
type lowering struct {
	*ir.Module
	program *shader.Program
	// size is the type size_t, and so that of an address.
	size *ir.Type
	// current is the function that is being worked on, for messages.
	current *ir.Function

	objects  []*object
	objectOf map[ir.Value]*object
	origins  map[ir.Value]*origin
	// named has the objects that each function names, and reached those of each kernel with all that it calls.
	named, reached map[*ir.Function][]*object
	callees        map[*ir.Function][]*ir.Function
	// searched has the candidates for the addresses that kernels follow.
	searched map[search][]*object
	// kernelOf has the first kernel to reach each function.
	kernelOf map[*ir.Function]*ir.Function
	// tables are the constants that are exposed.
	tables []*object
	// firstFree is the address after those of the objects whose sizes are known.
	firstFree int64

	// functionNumbers stand for the functions in tables.
	functionNumbers map[*ir.Function]uint64
	withoutPointers map[*ir.Type]*ir.Type
	arrayLength     *ir.Function
}

// Lower rewrites a module whose kernels have lost their parameters. It gives buffers their views.
func Lower(m *ir.Module, program *shader.Program, pointerBits int) (err error) {
	if m.Layout, err = ir.ParseLayout(builtins.Layout(pointerBits)); err != nil {
		return err
	}
	l := &lowering{
		Module: m, program: program, size: m.Types.Int(pointerBits),
		objectOf: map[ir.Value]*object{}, origins: map[ir.Value]*origin{},
		named: map[*ir.Function][]*object{}, reached: map[*ir.Function][]*object{}, kernelOf: map[*ir.Function]*ir.Function{},
		callees: map[*ir.Function][]*ir.Function{}, searched: map[search][]*object{}, withoutPointers: map[*ir.Type]*ir.Type{},
		functionNumbers: map[*ir.Function]uint64{},
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	l.dropUnreached()
	l.eachFunction(l.simplify)
	if l.size == ir.I32 {
		l.eachFunction(l.pairLongs)
	}
	l.poolObjects()
	l.traceKernels()
	l.placeObjects()
	l.eachFunction(l.noteAccesses)
	l.chooseCells()

	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return isTraced(g.Typ) })
	for g := range program.Variables {
		if isTraced(g.Typ) {
			delete(program.Variables, g)
		}
	}
	l.eachFunction(l.rewrite)
	l.eachFunction(l.retypeSignature)
	m.Functions = slices.DeleteFunc(m.Functions, func(fn *ir.Function) bool {
		return fn.Blocks == nil && fn != l.arrayLength && slices.ContainsFunc(append([]*ir.Type{fn.Sig.Elem}, fn.Sig.Fields...), isTraced)
	})
	return nil
}

func (l *lowering) eachFunction(visit func(*ir.Function)) {
	for _, l.current = range l.Functions {
		if l.current.Blocks != nil {
			visit(l.current)
		}
	}
}

// isTraced reports a pointer that the pass replaces. Those that earlier passes have made for arguments are logical already.
func isTraced(t *ir.Type) bool {
	return t.Kind == ir.PointerKind && t.Space != shader.Uniform && t.Space != shader.PushConstant && t.Space != shader.Private
}

// plain returns a type with addresses in place of pointers. An event, the only handle that is left, counts as one.
func (l *lowering) plain(t *ir.Type) *ir.Type {
	switch {
	case isTraced(t), t.Kind == ir.TargetKind:
		return l.size
	case t.Kind == ir.VectorKind:
		return l.Types.Vector(t.Len, l.plain(t.Elem))
	case t.Kind == ir.ArrayKind:
		return l.Types.Array(t.Len, l.plain(t.Elem))
	case t.Kind != ir.StructKind:
		return t
	}
	result := l.withoutPointers[t]
	if result == nil {
		result = t
		if fields := xslices.Map(t.Fields, l.plain); !slices.Equal(fields, t.Fields) {
			result = l.Types.Struct(fields, t.Packed)
		}
		l.withoutPointers[t] = result
	}
	return result
}

func (l *lowering) retypeSignature(fn *ir.Function) {
	params := xslices.Map(fn.Params, func(p *ir.Param) *ir.Type { return p.Typ })
	if sig := l.Types.Func(l.plain(fn.Sig.Elem), params, fn.Sig.Variadic); sig != fn.Sig {
		fn.Sig, fn.ResultAttrs = sig, nil
	}
}

func (l *lowering) plainSignature(sig *ir.Type) *ir.Type {
	return l.Types.Func(l.plain(sig.Elem), xslices.Map(sig.Fields, l.plain), sig.Variadic)
}

// A refusal unwinds the pass when it meets what Vulkan cannot do.
type refusal struct{ error }

// refuse ends the pass. The text completes a sentence about the current function.
func (l *lowering) refuse(format string, args ...any) {
	what := xslices.Pick(l.current.IsKernel(), "kernel", "function")
	panic(refusal{fmt.Errorf("%s %.300s %s", what, builtins.SourceName(l.current.Name), fmt.Sprintf(format, args...))})
}
