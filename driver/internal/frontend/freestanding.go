package frontend

import (
	"fmt"
	"strings"

	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/errata"
)

func freestanding(b *pipeline.Builder, s Source) dialect {
	if b.Clang.Freestanding == nil {
		b.Check(fmt.Errorf("%s cannot be compiled for %s; use --target=spirv64, amdgcn or nvptx64", s.Format, b.Tools.Target))
	}
	d := dialect{
		name:  language.Of(s.Format).Name,
		args:  plan.Literals(b.TargetArgs()...).Add("-nostdlibinc", "-ffreestanding", "-Xclang", "-fconvergent-functions").Add(b.Clang.Freestanding...),
		hints: []plan.Hint{{Symptoms: []string{"' file not found"}, Text: "C and C++ are freestanding, and do not have the host's headers"}},
	}
	if b.Tools.Target.OfIR().Family == target.SPIRV && !language.Of(s.Format).IsCXX {
		// SPIR's convention allows no `int f();`. A pass puts it back.
		d.args = d.args.Add("-Xclang", "-fdefault-calling-conv=cdecl")
	}
	if b.Tools.Errata.Has(errata.DeviceKernel) {
		// A pass finds the annotation.
		d.args = d.args.Add(strings.TrimSuffix(`-Ddevice_kernel=annotate("device_kernel"),`+b.Clang.KernelAttribute, ","))
	}
	d.shipHeaders(b)
	d.args = d.args.Add("-idirafter", headers.Freestanding)
	return d
}
