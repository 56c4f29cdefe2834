package prepare

import (
	"fmt"
	"iter"

	"github.com/tricc/tricc/target/internal/ir"
)

// rewrite parses a module, changes it step by step, and prints it.
func rewrite(text string, o Options, steps ...func(unit) error) (string, error) {
	parsed, err := ir.Parse(text)
	if err != nil {
		return "", fmt.Errorf("its IR has something that no GPU runs: %w", err)
	}
	for _, step := range steps {
		if err := step(unit{parsed, o}); err != nil {
			return "", err
		}
	}
	return ir.Print(parsed), nil
}

// A unit is a module that has been parsed whole, for the changes that its outline cannot show.
type unit struct {
	*ir.Module
	Options
}

// instructions yields each instruction, after the function that has it.
func (u unit) instructions() iter.Seq2[*ir.Function, *ir.Inst] {
	return func(yield func(*ir.Function, *ir.Inst) bool) {
		for _, fn := range u.Functions {
			for _, block := range fn.Blocks {
				for _, in := range block.Insts {
					if !yield(fn, in) {
						return
					}
				}
			}
		}
	}
}

func hasKernelConvention(fn *ir.Function) bool { return isKernel(string(fn.Conv)) }

func cast(op ir.Op, v ir.Value, to *ir.Type) *ir.Inst {
	return &ir.Inst{Op: op, Typ: to, Operands: []ir.Value{v}}
}
