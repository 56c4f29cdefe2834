package pass

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// everyAMDProcessor has these intrinsics, with one meaning, for any operand but a half.
var everyAMDProcessor = [...]string{
	"workitem.id.x", "workitem.id.y", "workitem.id.z", "workgroup.id.x", "workgroup.id.y", "workgroup.id.z",
	"dispatch.ptr", "dispatch.id", "implicitarg.ptr", "kernarg.segment.ptr", "queue.ptr", "groupstaticsize",
	"s.barrier", "wave.barrier", "wavefrontsize", "mbcnt.lo", "mbcnt.hi", "readfirstlane", "is.shared", "is.private", "atomic.inc", "atomic.dec",
	"rcp", "rsq", "sqrt", "sin", "cos", "exp2", "log", "fract", "frexp.mant", "frexp.exp", "ldexp", "class", "fmed3",
	"div.scale", "div.fmas", "div.fixup", "trig.preop", "ubfe", "sbfe", "alignbyte",
}

// laterNVIDIAProcessors start the names of the intrinsics that the default processor has and an earlier one lacks,
// besides those on halves. Clang refuses those of later ones.
var laterNVIDIAProcessors = [...]string{"match.", "nanosleep", "wmma.", "mma.", "ldmatrix.", "movmatrix.", "idp2a.", "idp4a.", "tanh.", "atomic."}

// processorFeature names something in the module that not every processor of its triple has, or returns "".
func (m module) processorFeature() string {
	t := m.Binding.Target
	if len(m.Asm) > 0 {
		return "assembly"
	}
	for _, fn := range m.Functions {
		if processor := fn.Attrs.Value(cpuKey); processor != "" && processor != t.Processor.Name {
			return "an attribute of " + builtins.SourceName(fn.Name)
		}
		// The headers of HIP have the size of a wave as a constant wherever they deal with lanes.
		if !suitsEveryProcessor(fn.Name, t.Family) || m.ModuleFlag(printfKind) != nil && hasAnyPrefix(fn.Name, "llvm.amdgcn.mbcnt", "__ockl_lane_", "__ockl_activelane_") {
			return "the built-in function " + fn.Name
		}
	}
	for _, in := range m.Calls() {
		if asm, ok := in.Operands[0].(*ir.Asm); ok && (isUsersAssembly(asm) || t.Family == target.AMDGPU && strings.Contains(asm.Constraints, "a")) {
			return "inline assembly"
		}
	}
	return ""
}

func suitsEveryProcessor(function string, family target.Family) bool {
	if hasAnyPrefix(function, "llvm.read_register", "llvm.write_register") {
		return false
	}
	if name, isOwn := strings.CutPrefix(function, "llvm.nvvm."); isOwn && family == target.NVPTX {
		isWrapping := strings.HasPrefix(name, "atomic.load.") // inc and dec, before LLVM had instructions for them
		return isWrapping || !strings.Contains(name, "f16") && !hasAnyPrefix(name, laterNVIDIAProcessors[:]...)
	}
	name, isOwn := strings.CutPrefix(function, "llvm.amdgcn.")
	parts := strings.Split(name, ".")
	for len(parts) > 1 && isPlainType(parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	return !isOwn || slices.Contains(everyAMDProcessor[:], strings.Join(parts, "."))
}

// isPlainType reports the part of an intrinsic's name that stands for a word, two words or a pointer.
func isPlainType(part string) bool {
	return slices.Contains([]string{"i32", "i64", "f32", "f64"}, part) || len(part) > 1 && part[0] == 'p' && '0' <= part[1] && part[1] <= '9'
}

// isUsersAssembly reports inline assembly with an instruction that is not from tricc's own headers.
func isUsersAssembly(asm *ir.Asm) bool {
	return strings.TrimSpace(asm.Text) != "" && !strings.HasSuffix(asm.Text, ownAssembly)
}

func hasAnyPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
