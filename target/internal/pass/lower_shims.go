package pass

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// builtInSuffix ends the symbols by which the headers of CUDA and HIP call OpenCL's built-in functions.
const builtInSuffix = ".built-in"

// bindBuiltIns gives those their real names. A program that was ported from OpenCL may have a function of the same
// name, such as a get_local_id that returns threadIdx.x, which would then call itself. So that one steps aside.
func (m module) bindBuiltIns() {
	marked := map[string]*ir.Function{}
	for _, f := range m.Functions {
		if name, isMarked := strings.CutSuffix(f.Name, builtInSuffix); isMarked {
			marked[name] = f
		}
	}
	merged := map[ir.Value]ir.Value{}
	for _, f := range m.Functions {
		switch builtIn := marked[f.Name]; {
		case builtIn == nil:
		case f.Blocks == nil:
			merged[f] = builtIn
		default:
			f.Name += ".shim"
		}
	}
	for name, f := range marked {
		f.Name = name
	}
	m.ReplaceSymbols(merged)
}
