package frontend

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/hlsl"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
)

func runGlslc(b *pipeline.Builder, action Action, s Source) string {
	options, err := b.Shader()
	b.Check(err)
	b.Warn(options.Warnings...)
	s.File = withoutMark(b, s.File)
	hasVersion := slices.ContainsFunc(options.Flags.Strings(), func(flag string) bool { return strings.HasPrefix(flag, "-std=") })
	switch {
	case b.Dependencies.AllowMissing:
		b.Check(errors.New("glslc has no -MG; make the missing headers first"))
	case s.Format == target.GLSL && !hasVersion && !regexp.MustCompile(`#\s*version\b`).Match(s.Text):
		// Its own messages would hide the cause.
		b.Check(fmt.Errorf("%s has no #version; start it with #version 450, or pass -std=450", s.Name))
	}

	step := glslcStep(b, action, s, options)
	record(b, step, s)
	reportHeaders(b, &step, s, options)
	written := read(b, step, s)
	if b.Dependencies.Wanted {
		rule := b.Temp(s.Name, "escaped", ".d")
		b.Add(passes.Job(&passes.EscapeRule{Dir: depfile.Word(b.Plan.Dir)}, s.Name, []string{step.Headers.Rule}, rule))
		b.Rules = append(b.Rules, rule)
	}
	if action == Preprocess {
		return written
	}

	tidy := pipeline.Pass(tidyOptions(options), target.SPIRVFile)
	isMacro := func(flag string) bool { return strings.HasPrefix(flag, "-D") }
	if s.Format == target.HLSL && (bytes.ContainsAny(s.Text, `#\`) || slices.ContainsFunc(options.Flags.Strings(), isMacro)) {
		// The pass needs the text that was compiled. This waits for the module, so that no message is given twice.
		options.Flags = options.Flags.Add("-w")
		again := glslcStep(b, Preprocess, s, options)
		again.Inputs = append(again.Inputs, written)
		reportHeaders(b, &again, s, options)
		tidy.Inputs = []string{read(b, again, s)}
	}
	return b.Run(tidy, s.Name, written)
}

func tidyOptions(options command.Shader) *passes.TidyShader {
	tidy := &passes.TidyShader{Entry: options.Entry, Debug: options.Debug}
	if options.Debug {
		tidy.PrefixMaps = options.PrefixMaps
	}
	return tidy
}

func glslcStep(b *pipeline.Builder, action Action, s Source, options command.Shader) pipeline.Step {
	// Without debug information, glslc drops the names of resources when it optimises.
	step := b.Tool("compile", toolchains.GLSLC, target.SPIRVFile, "-g")
	if action == Preprocess {
		step = b.Tool("preprocess", toolchains.GLSLC, s.Format, "-E")
	}
	vulkan, spirv := b.Tools.Target.Triple.VulkanVersions()
	flags := options.Flags
	if s.Format == target.HLSL {
		// Some releases give HLSL's buffers a decoration that 1.4 removed, and then fail.
		spirv.Minor = min(spirv.Minor, 3)
		// Without the first, each resource that names no register gets binding 0, and an empty function
		// stands in for an entry point that is not found.
		flags = slices.Concat(plan.Literals("-fauto-bind-uniforms"), flags).Add("-fentry-point=" + options.Entry)
	}
	if s.Format == target.HLSL && action != Preprocess {
		flags = flags.Add(hlsl.Macros()...)
		// Glslc fails with a mere warning. The function may yet come from a header, so this is no refusal.
		if !regexp.MustCompile(`\b` + options.Entry + `\s*\(`).Match(s.Text) {
			step.Failure = fmt.Sprintf("it does not compile; if its entry point is not %s, name that with -fentry-point=NAME", options.Entry)
		}
	}
	targetArgs := plan.Literals("-fshader-stage=compute", "--target-env="+toolchains.VulkanEnvironment(vulkan), "--target-spv=spv"+spirv.String())
	step.Args = slices.Concat(targetArgs, flags, step.Args).Add("-x", language.Of(s.Format).Name)
	step.Opaque, step.UsesDir = options.Unknown, false
	step.Hints = []plan.Hint{{
		Symptoms: []string{":1: error: '<bad token>'", ":1: error: '\uFFFD'"},
		Text:     "if that header starts with a byte-order mark, glslc cannot read it; save it as UTF-8 without one",
	}}
	if s.IsNamed && s.Data != nil {
		step.Inputs = []string{s.Path}
	}
	return step
}

func reportHeaders(b *pipeline.Builder, step *pipeline.Step, s Source, options command.Shader) {
	step.Headers = &plan.Headers{Folders: options.Folders, Rule: b.Scratch(pipeline.Stem(s.Name)+".headers", ".d")}
	step.Args = step.Args.AddPath(plan.OutputFile, "-MD", "-MT", "headers", "-MF", step.Headers.Rule)
}
