package reader

import (
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

const (
	friendlyPrefix = "__spirv_"
	builtInPrefix  = friendlyPrefix + "BuiltIn"
)

// A friendlyName is what a symbol such as __spirv_ConvertFToU_Ruchar_sat says.
type friendlyName struct {
	// op is OpExtInst for an instruction of OpenCL.std, and OpVariable for a built-in variable.
	op       spec.Op
	extended spec.OpenCLOp
	builtIn  spec.BuiltIn
	// axis is the lane that a name such as __spirv_WorkgroupId_y picks, or -1.
	axis        int
	decorations []spirv.Decoration
	params      []mangle.Type
	// scope is set for a function of chipStar's, whose name gives it.
	scope *spec.Scope
}

// IsInstruction reports the name of a function that stands for one of SPIR-V's instructions or built-in variables.
func IsInstruction(symbol string) bool {
	_, ok := parseFriendly(symbol)
	return ok
}

// parseFriendly reports false for a name that SPIR-V does not have, which some other module may define.
func parseFriendly(symbol string) (n friendlyName, ok bool) {
	if !strings.Contains(symbol, friendlyPrefix) || builtins.DeclaresSpecConstant(symbol) {
		return n, false
	}
	symbol, _, _ = strings.Cut(symbol, ".") // LLVM numbers namesakes
	name, params := mangle.Operands(symbol)
	rest, ok := strings.CutPrefix(name, friendlyPrefix)
	if !ok {
		return n, false
	}
	n = friendlyName{axis: -1, params: params}
	stem, suffixes, _ := strings.Cut(rest, "_")
	if stem == "ocl" {
		n.op = spec.OpExtInst
		n.extended, suffixes, ok = cutExtended(suffixes)
	} else if n.op, ok = opNamed(stem); !ok {
		n.op = spec.OpVariable
		n.builtIn, ok = builtInNamed(strings.TrimPrefix(stem, "BuiltIn"))
	}
	for suffix := range strings.SplitSeq(suffixes, "_") {
		mode, rounds := builtins.Builtin{Rounding: suffix}.RoundingMode()
		switch {
		case rounds:
			n.decorations = append(n.decorations, spirv.Decoration{Kind: spec.DecorationFPRoundingMode, Operands: []uint32{uint32(mode)}})
		case suffix == "sat":
			n.decorations = append(n.decorations, spirv.Decoration{Kind: spec.DecorationSaturatedConversion})
		case suffix == "x", suffix == "y", suffix == "z":
			n.axis = int(suffix[0] - 'x')
		}
	}
	return n, ok
}

// cutExtended takes the longest name that fits, since names and suffixes both have underscores.
func cutExtended(text string) (found spec.OpenCLOp, suffixes string, ok bool) {
	for op := spec.OpenCLAcos; op <= spec.OpenCLUMadHi; op++ {
		rest, fits := strings.CutPrefix(text, op.String())
		if fits && (rest == "" || strings.HasPrefix(rest, "_R") || strings.HasPrefix(rest, "__")) {
			found, suffixes, ok = op, rest, true
		}
	}
	return found, suffixes, ok
}

// opNamed also knows an instruction by the name that it had in an extension.
func opNamed(name string) (spec.Op, bool) {
	const lastOp = 1<<13 - 1
	for _, spelling := range [...]string{name, strings.TrimSuffix(name, "KHR")} {
		for op := range spec.Op(lastOp) {
			if info := op.Info(); info != nil && info.Name[len("Op"):] == spelling && op != spec.OpVariable && op != spec.OpExtInst {
				return op, true
			}
		}
	}
	return 0, false
}

func builtInNamed(name string) (spec.BuiltIn, bool) {
	for which := range spec.BuiltInSubgroupLtMask + 1 {
		if known := spec.KindBuiltIn.Enumerant(uint32(which)); known != nil && known.Name == strings.TrimSuffix(name, "KHR") {
			return which, true
		}
	}
	return 0, false
}

// imageOperandsOf returns those of OpTypeImage after the sampled type, or nil for what is no image.
// Before LLVM 17, only a function's name tells.
func imageOperandsOf(t *ir.Type, named mangle.Type) []int {
	if t.Kind == ir.TargetKind && t.Name == builtins.ImageHandle {
		return t.Ints
	}
	if _, isImage := named.Base.Image(); isImage {
		return builtins.HandleType(&ir.Types{}, named.Base).Ints
	}
	var operands []int
	if rest, isImage := strings.CutPrefix(string(named.Base), friendlyPrefix+"Image__"); isImage {
		for _, digit := range strings.Split(rest, "_")[1:] {
			operands = append(operands, strings.Index("0123456789", digit))
		}
	}
	return operands
}
