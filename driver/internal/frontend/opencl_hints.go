package frontend

import (
	"strings"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// otherVendors has what shows that a source has taken the path for a vendor, with the one family that can follow it.
var otherVendors = [...]struct {
	family target.Family
	hint   plan.Hint
}{
	{target.AMDGPU, plan.Hint{
		Symptoms: []string{"undeclared identifier '__builtin_amdgcn_", "constraint '=v' in asm", "constraint '+v' in asm", "constraint '=s' in asm"},
		Text:     "this is code for AMD's processors; name one, as in -mcpu=gfx90a, or have the source take another path",
	}},
	{target.NVPTX, plan.Hint{
		Symptoms: []string{"undeclared identifier '__nvvm_", "constraint '=l' in asm", "constraint '=f' in asm", "constraint '=h' in asm"},
		Text:     "this is code for NVIDIA's processors; name one, as in -march=sm_80, or have the source take another path",
	}},
	{hint: plan.Hint{
		Symptoms: []string{"identifier 'qcom_", "type name 'float32'", "identifier 'float32'", "type name 'half32'", "identifier 'half32'"},
		Text:     "vectors of 32 lanes and the qcom_ functions are Qualcomm's extensions, which only its own compiler has",
	}},
	{hint: plan.Hint{
		Symptoms: []string{"undeclared identifier 'arm_"},
		Text:     "the arm_ functions are Arm's extensions, which only its own compiler has; cl_khr_integer_dot_product has the dot products",
	}},
}

// openCLHints are for a source that is built for another device than it was written for, or without its host's options.
func openCLHints(family target.Family) (hints []plan.Hint) {
	for _, vendor := range otherVendors {
		if vendor.family != family {
			hints = append(hints, vendor.hint)
		}
	}
	macros := plan.Hint{Text: "a name in capitals is often a macro that the host program gives with -D, or one that the source " +
		"defines only for some vendors' extensions, whose macros -cl-ext=+NAME turns on"}
	for letter := range strings.SplitSeq("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "") {
		macros.Symptoms = append(macros.Symptoms, "undeclared identifier '"+letter)
	}
	return append(hints, macros)
}
