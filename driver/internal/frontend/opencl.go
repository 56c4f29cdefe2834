package frontend

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/headers"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/retarget"
)

// openCL needs the value of -cl-std=, if any, and the user's options.
func openCL(b *pipeline.Builder, s Source, standard string, flags plan.Words) dialect {
	// Clang reads this header before each source, and searches for it as for any other.
	d := dialect{name: "cl", forced: []string{"opencl-c-base.h"}, hints: openCLHints(b.Tools.Target.Family)}
	version, standard := 120, strings.ToUpper(standard) // that of a device which takes the language
	if language.Of(s.Format).IsCXX || strings.HasPrefix(standard, "CLC++") {
		d.name, version = "clcpp", 200
	}
	switch standard {
	case "CL2.0":
		version = 200
	case "CL3.0", "CLC++2021":
		version = 300
	}
	d.args = plan.Literals(b.TargetArgs()...).Add("-nostdlibinc")
	d.defineMacros(b, version, flags.Strings())
	if d.name == "cl" {
		d.args = d.args.Add(leniency(flags.Strings())...)
	}
	// Clang ties the blocks of OpenCL C 3.0 to a feature that no target has, though calling one needs nothing of it.
	if d.name == "cl" && version == 300 && slices.Contains(b.Tools.Extensions(), "__opencl_c_generic_address_space") {
		d.retries = []plan.Retry{{
			Symptom: "blocks support disabled",
			Last:    plan.Literals("-Xclang", "-cl-ext=+__opencl_c_device_enqueue", "-U__opencl_c_device_enqueue"),
		}}
	}
	// Clang warns of the pragma of an extension that only NVIDIA's runtime knows, which must not fail a build with -Werror.
	if b.Tools.Target.Family == target.NVPTX && slices.Contains(flags.Strings(), "-Werror") {
		d.retries = append(d.retries, plan.Retry{Symptom: "OpenCL extension 'cl_nv_", Last: plan.Literals("-Wno-error=ignored-pragmas")})
	}
	if b.Tools.Target.Family == target.Vulkan { // for the reflection
		d.args = d.args.Add("-cl-kernel-arg-info")
	}
	// C99 rules drop even more bodies (those marked noinline), but only they let several files
	// share a header of inline functions.
	if d.name == "cl" && s.Alone {
		d.args = d.args.Add("-fgnu89-inline")
	}
	return d
}

// leniency has clang take what the runtimes do, whose compilers are older: asm as a keyword, and with a
// warning what later releases have made an error.
func leniency(flags []string) []string {
	args := []string{"-fasm"}
	// A warning that has been named so stays one even with -Werror.
	isStrict := slices.Contains(flags, "-pedantic-errors")
	for _, flag := range flags {
		isStrict = flag == "-Werror" || isStrict && flag != "-Wno-error"
	}
	if isStrict && !slices.Contains(flags, "-w") {
		return args
	}
	return append(args, "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion", "-Wno-error=implicit-int")
}

// lateHeaders declare the vendors' functions, each of those whose names start in one way.
var lateHeaders = [...]struct{ prefix, header string }{
	{"amd_", "amd_media.h"},
	{"intel_sub_group_", "intel_subgroups.h"},
}

// declareOnDemand gives a header only to a source that turns out to need it. Many others define
// such functions themselves where the vendor's macro is missing, and would clash with it.
func declareOnDemand(b *pipeline.Builder) (retries []plan.Retry) {
	for _, late := range lateHeaders {
		file, err := headers.ForOpenCL(late.header)
		b.Check(err)
		data, err := headers.Overlay([]headers.File{file})
		b.Check(err)
		header, overlay := b.Share(file.FlatName(), file.Data), b.Share(late.header+".json", data)
		retries = append(retries, plan.Retry{
			Symptom: "undeclared identifier '" + late.prefix,
			First:   plan.Words{}.AddPath(plan.InputFile, "-ivfsoverlay", overlay).Add("-include", headers.Root+"/"+file.Name),
			Reads:   []string{header, overlay},
		})
	}
	return retries
}

// defineMacros makes the predefined macros those of a runtime for this target, which clang's are not.
func (d *dialect) defineMacros(b *pipeline.Builder, version int, flags []string) {
	// Builds that were written for plain clang define these themselves, and must not be warned of it.
	define := func(name string, value int) {
		if !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(strings.TrimPrefix(flag, "-D")+"=", name+"=") }) {
			d.args = d.args.Add("-D" + name + "=" + strconv.Itoa(value))
		}
	}
	d.offerExtensions(b, version, func(name string) { define(name, 1) })
	define("__OPENCL_VERSION__", version)
	if version >= 200 {
		define("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", 64<<10) // the least that any device allows
	}
	switch b.Tools.Target.Family {
	case target.NVPTX:
		define("__NV_CL_C_VERSION", version)
	case target.Vulkan:
		define("VULKAN", 100) // as clspv does, whatever the release
	case target.AMDGPU: // which clang 22 has dropped
		define("__AMDGCN_WAVEFRONT_SIZE", b.Tools.WaveSize())
		define("__AMDGCN_WAVEFRONT_SIZE__", b.Tools.WaveSize())
	}
	if slices.Contains(b.Tools.Extensions(), "__opencl_c_images") {
		define("__IMAGE_SUPPORT__", 1)
	}
}

// Model has the compiler show how it would have compiled a source in the place of portable code.
func Model(b *pipeline.Builder, relocatable bool) string {
	const name, standard = "model", "CL2.0"
	s := Source{File: pipeline.File{Format: target.OpenCLC}, Relocatable: relocatable}
	flags := b.Args(command.BackEnd).Add("-cl-std="+standard, "-w", "-g0")
	step := clangStep(b, Compile, s, openCL(b, s, standard, flags), flags)
	step.Stdin, step.Reusable = b.Constant(name, s.Format.Extension(), []byte(retarget.ModelSource)), step.Opaque == ""
	return b.Run(step, name)
}
