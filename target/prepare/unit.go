package prepare

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

var errUnreadable = errors.New("its IR has something that no GPU runs")

// rewrite parses a module, changes it step by step, and prints it.
func rewrite(text string, o Options, steps ...func(unit) error) (string, error) {
	parsed, err := ir.Parse(text)
	if errors.As(err, new(ir.LimitError)) {
		return "", err
	}
	if err != nil {
		return "", fmt.Errorf("%w: %w", errUnreadable, err)
	}
	for _, step := range steps {
		if err := step(unit{parsed, o, &functionIndex{byName: map[string]*ir.Function{}}}); err != nil {
			return "", err
		}
	}
	return ir.Print(parsed), nil
}

// A unit is a module that has been parsed whole, for the changes that its outline cannot show.
type unit struct {
	*ir.Module
	Options
	index *functionIndex
}

// A functionIndex has the first few of a module's functions, and lasts for one pass.
type functionIndex struct {
	byName map[string]*ir.Function
	count  int
}

// function returns the function of a name, and declares it if need be.
func (u unit) function(name string, sig *ir.Type) *ir.Function {
	for ; u.index.count < len(u.Functions); u.index.count++ {
		u.index.byName[u.Functions[u.index.count].Name] = u.Functions[u.index.count]
	}
	if fn := u.index.byName[name]; fn != nil && fn.Name == name {
		return fn
	}
	return u.AddFunction(name, sig)
}

// instructions yields each instruction, after the function that has it.
func (u unit) instructions() iter.Seq2[*ir.Function, *ir.Inst] {
	return func(yield func(*ir.Function, *ir.Inst) bool) {
		for _, fn := range u.Functions {
			for in := range instructionsOf(fn) {
				if !yield(fn, in) {
					return
				}
			}
		}
	}
}

func (u unit) hasInstruction(picks func(*ir.Inst) bool) bool {
	for _, in := range u.instructions() {
		if picks(in) {
			return true
		}
	}
	return false
}

func instructionsOf(fn *ir.Function) iter.Seq[*ir.Inst] {
	return func(yield func(*ir.Inst) bool) {
		for _, block := range fn.Blocks {
			for _, in := range block.Insts {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// retypeCopies changes the types of the arguments that the code generator copies from memory of some alignment.
func (u unit) retypeCopies(change func(t *ir.Type, align int64) *ir.Type) {
	retype := func(attrs *ir.Attrs) {
		if t := attrs.Type("byval"); t != nil {
			if changed := change(t, cmp.Or(attrs.Int("align"), u.Layout.Align(t))); changed != t {
				*attrs = attrs.With(ir.Attr{Key: "byval", Type: changed})
			}
		}
	}
	for _, fn := range u.Functions {
		for _, param := range fn.Params {
			retype(&param.Attrs)
		}
	}
	for _, in := range u.instructions() {
		if in.Op == ir.OpCall {
			for i := range in.Call.ArgAttrs {
				retype(&in.Call.ArgAttrs[i])
			}
		}
	}
}

const moduleFlags = "llvm.module.flags"

// moduleFlag returns the tuple of a behaviour, a name and a value, or nil.
func (u unit) moduleFlag(name string) *ir.Node {
	for _, flag := range u.Metadata(moduleFlags) {
		if len(flag.Elems) == 3 && flag.Elems[1] == ir.MetaString(name) {
			return flag
		}
	}
	return nil
}

func (u unit) addMetadata(name string, nodes ...*ir.Node) {
	if i := slices.IndexFunc(u.Named, func(named ir.NamedMetadata) bool { return named.Name == name }); i >= 0 {
		u.Named[i].Nodes = append(u.Named[i].Nodes, nodes...)
	} else if len(nodes) > 0 {
		u.Named = append(u.Named, ir.NamedMetadata{Name: name, Nodes: nodes})
	}
}

func hasKernelConvention(fn *ir.Function) bool { return isKernel(string(fn.Conv)) }

func cast(op ir.Op, v ir.Value, to *ir.Type) *ir.Inst {
	return &ir.Inst{Op: op, Typ: to, Operands: []ir.Value{v}}
}
