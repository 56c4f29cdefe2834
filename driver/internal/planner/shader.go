package planner

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/hlsl"
	"github.com/tricc/tricc/driver/internal/passes"
	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

// shaders plans every mode for Vulkan. There an object is a whole module, as an artifact is.
func (p *planner) shaders() {
	options, err := p.Shader()
	if !p.check(err) || !p.check(p.checkShaderOptions()) {
		return
	}
	p.plan.Warnings = append(p.plan.Warnings, options.Warnings...)
	if p.Mode == command.Link {
		p.linkShaders(options)
		return
	}
	for _, in := range p.separateInputs() {
		if !in.isSource() {
			p.check(fmt.Errorf("%s is already an object; leave out -c and -S to link it", in.Name))
			return
		}
		p.shader(in, options)
	}
}

func (p *planner) checkShaderOptions() error {
	switch triple := p.tc.Target.Triple; {
	case triple.Env != "" && triple.Env != triples.Compute:
		return fmt.Errorf("%s is for %s shaders, and tricc builds only compute shaders; end the triple in -compute", triple, triple.Env)
	case p.EmitLLVM, p.LTO:
		return errors.New("a shader is never LLVM IR; leave out -emit-llvm and -flto, or use -S for SPIR-V as text")
	case p.Environment != 0:
		return fmt.Errorf("--target-env=%s is for OpenCL, and the target is %s; leave it out", p.Environment, triple)
	case p.Dependencies.AllowMissing:
		return errors.New("glslc has no -MG; make the missing headers first")
	}
	return nil
}

// shader plans the modes that make one output from each source.
func (p *planner) shader(in Input, options command.Shader) {
	object := stem(in.Name) + target.Object.Extension()
	switch p.Mode {
	case command.ListDependencies:
		p.glslc(in, options, in.Format, object)
		p.publishRule(object, cmp.Or(p.Dependencies.File, p.Output, plan.Stdout), []Input{in})
	case command.Preprocess:
		written := p.glslc(in, options, in.Format, object)
		p.publishDependencies(cmp.Or(p.Output, object), in)
		p.publish(written, cmp.Or(p.Output, plan.Stdout))
	case command.CheckSyntax:
		p.compileShader(in, options, object)
		p.publishDependencies(cmp.Or(p.Output, object), in)
	default:
		format, extension := target.SPIRVFile, target.Object.Extension()
		if p.Mode == command.Assembly {
			format, extension = target.Assembly, target.Assembly.Extension()
		}
		output := p.outputFor(in.Name, extension)
		p.check(p.checkName(output, format))
		written := p.finishShader(p.compileShader(in, options, output), in.Name)
		if format == target.Assembly {
			written = p.pass(&passes.Disassemble{}, in.Name, format, written)
		}
		p.publishDependencies(output, in)
		p.publish(written, output)
	}
}

func (p *planner) linkShaders(options command.Shader) {
	output := p.outputFor(p.Files[0].Name, target.SPIRVFile.Extension())
	p.check(p.checkName(output, target.SPIRVFile))
	p.warnOfUnusedFlags(target.SPIRVFile)
	var g group
	var sources []string
	for _, in := range p.Files {
		g.names = append(g.names, in.Name)
		if in.isSource() {
			g.paths, sources = append(g.paths, p.compileShader(in, options, output)), append(sources, in.Name)
		} else {
			g.paths = append(g.paths, p.pathOf(in))
		}
	}
	if len(sources) > 1 {
		p.check(fmt.Errorf("%s would each have the entry point %s; build them apart, or compile each with -c and a name of its own from -fentry-point=, and link the objects",
			strings.Join(sources, " and "), options.Entry))
	}
	module, subject := g.paths[0], g.names[0]
	if len(g.paths) > 1 {
		module, subject = p.mergeSPIRV(&passes.LinkSPIRV{Triple: p.tc.Target.Triple}, g, group{}, output), output
	}
	p.deliverLink(p.finishShader(module, subject), output, target.SPIRVFile)
}

func (p *planner) compileShader(in Input, options command.Shader, output string) string {
	tidy := &passes.TidyShader{Entry: options.Entry, Debug: options.Debug}
	if options.Debug {
		tidy.PrefixMaps = options.PrefixMaps
	}
	inputs := []string{p.glslc(in, options, target.SPIRVFile, output)}
	isMacro := func(flag string) bool { return strings.HasPrefix(flag, "-D") }
	if in.Format == target.HLSL && (bytes.ContainsAny(in.shaderText, `#\`) || slices.ContainsFunc(options.Flags, isMacro)) {
		inputs = append(inputs, p.preprocessAgain(in, options, inputs[0]))
	}
	return p.pass(tidy, in.Name, target.SPIRVFile, inputs...)
}

// preprocessAgain returns the text that a module was compiled from. It waits for the module, so that
// no message is given twice.
func (p *planner) preprocessAgain(in Input, options command.Shader, module string) string {
	own, quiet := p.Command, *p.Command
	quiet.Database, quiet.Dependencies, options.Flags = "", command.Dependencies{}, slices.Concat(options.Flags, []string{"-w"})
	p.Command = &quiet
	text := p.glslc(in, options, in.Format, "")
	p.Command, p.lastJob().Inputs = own, append(p.lastJob().Inputs, module)
	return text
}

// finishShader sets a module's specialisation constants, and checks it.
func (p *planner) finishShader(module, subject string) string {
	if len(p.SpecConstants) > 0 {
		module = p.pass(&passes.Specialize{Values: p.SpecConstants}, subject, target.SPIRVFile, module)
	}
	if !p.NoVerify {
		p.add(passes.Job(&passes.VerifyShader{Triple: p.tc.Target.Triple}, subject, []string{module}))
		p.validateSPIRV(subject, module, true)
	}
	return module
}

// glslc adds the job that reads a shader on the way to output, and returns what it writes.
func (p *planner) glslc(in Input, options command.Shader, to target.Format, output string) string {
	flags := options.Flags
	in = in.withoutMark(p.Dir)
	p.check(in.checkVersion(flags))
	if in.Format == target.HLSL {
		flags = slices.Concat(flags, []string{"-fentry-point=" + options.Entry})
	}
	if in.Format == target.HLSL && to == target.SPIRVFile {
		flags = append(flags, hlsl.Macros()...)
	}
	stage, err := p.tc.Shader(p.ctx, in.Format, to, flags)
	p.check(err)
	// Glslc fails with a mere warning. The function may yet come from a header, so this is no refusal.
	if in.Format == target.HLSL && to == target.SPIRVFile && !regexp.MustCompile(`\b`+options.Entry+`\s*\(`).Match(in.shaderText) {
		stage.Failure = fmt.Sprintf("it does not compile; if its entry point is not %s, name that with -fentry-point=NAME", options.Entry)
	}
	p.record(stage, in, output)
	headers := &plan.Headers{Folders: options.Folders, Rule: p.unique(plan.Scratch+shortened(stem(in.Name))+".headers", ".d")}
	stage.Args = append(stage.Args, "-MD", "-MT", "headers", "-MF", headers.Rule)
	written := p.readSource(stage, in, headers)
	job := p.lastJob()
	job.Opaque, job.UsesDir = options.Unknown, false
	job.Hint = plan.Hint{
		Symptoms: []string{":1: error: '<bad token>'", ":1: error: '\x80'"},
		Text:     "if that header starts with a byte-order mark, glslc cannot read it; save it as UTF-8 without one",
	}
	if in.isFile && in.Data != nil {
		job.Inputs = append(job.Inputs, in.Path)
	}
	if p.Dependencies.Wanted {
		rule := p.temp(in.Name, "escaped", ".d")
		p.add(passes.Job(&passes.EscapeRule{Dir: depfile.Word(p.Dir)}, in.Name, []string{headers.Rule}, rule))
		p.headerLists[len(p.headerLists)-1] = rule
	}
	return written
}
