package command

import (
	"slices"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/target"
)

// A forwarding is an option on its way to some tools.
type forwarding struct {
	Option
	to Tools
}

// Args returns the options that a tool is given.
func (c *Command) Args(tool Tools) plan.Words {
	return c.argsWhere(func(f forwarding) bool { return f.to&tool != 0 })
}

// FrontEndArgs returns the front end's options for one source. They lack a standard that is meant for
// another source's language, so that one command can mix languages.
func (c *Command) FrontEndArgs(language target.Format) plan.Words {
	return c.argsWhere(func(f forwarding) bool { return f.to&FrontEnd != 0 && !c.isForOthers(f.Name, f.Value(), language) })
}

func (c *Command) isForOthers(option, standard string, language target.Format) bool {
	wants := func(other target.Format) bool { return isStandardOf(standard, other) }
	return (option == "-std=" || option == "-cl-std=") && !wants(language) && slices.ContainsFunc(slices.Concat(c.Languages, c.baseLanguages), wants)
}

func (c *Command) argsWhere(keep func(forwarding) bool) (words plan.Words) {
	for _, f := range c.forwarded {
		switch {
		case !keep(f):
		case f.spec.rewrite != nil:
			words = append(words, plan.Literals(f.spec.rewrite(f.Option)...)...)
		default:
			words = append(words, f.Words()...)
		}
	}
	return words
}

func valuesAlone(o Option) []string { return o.Values }

func joined(o Option) []string { return []string{o.Name + o.Value()} }

// afterProfile keeps clang from putting -cl-ext= before the profile's list, which starts by turning everything off.
func afterProfile(o Option) []string { return []string{"-Xclang", o.Raw[0]} }

// flushing is what clang makes of -cl-denorms-are-zero, but only for AMD.
func flushing(Option) []string {
	return []string{"-Xclang", "-fdenormal-fp-math-f32=preserve-sign,preserve-sign"}
}

// HasOnlyLines reports that NVIDIA's code gets the lines of its source, and no more debug information, as is so if it is optimised.
func (c *Command) HasOnlyLines() bool {
	for _, f := range slices.Backward(c.forwarded) {
		switch f.Name {
		case "-g0", "-ggdb0":
			return false
		case "-gline-directives-only", "-gline-tables-only":
			return true
		case "-g", "-g2", "-g3", "-ggdb":
			return c.Optimise
		}
	}
	return false
}

// UseColor has clang colour its messages, unless an option says otherwise.
func (c *Command) UseColor() {
	c.forwarded = slices.Concat([]forwarding{{newOption("-fcolor-diagnostics"), clang}}, c.forwarded)
}

// Assume builds as if some of OpenCL's options had been given too. Every input must have been compiled with them.
func (c *Command) Assume(words []string) {
	p := parser{Command: *c}
	p.forwarded = slices.Clip(p.forwarded)
	options, _ := Split(words)
	for _, o := range options {
		_ = p.take(o) // which refuses none of OpenCL's
	}
	if len(options) > 0 {
		*c = p.Command
	}
}

// A mathMode holds the last of C's options for each relaxation. OpenCL's own cannot be taken back.
type mathMode struct{ unsafe, finiteOnly, flushes bool }

// finishForwarding settles what the options that override each other have come to.
func (p *parser) finishForwarding() {
	if p.neverOptimise {
		p.level = newOption("-O0")
	}
	level := p.level.Name + p.level.Value()
	p.Optimise, p.FavoursSpeed = level != "-O0", slices.Contains([]string{"-O2", "-O3", "-O4", "-Ofast"}, level)
	p.forwarded = slices.Insert(p.forwarded, 0, forwarding{p.level, clang})

	settings := &p.Toolchain
	settings.UnsafeMath = settings.UnsafeMath || p.math.unsafe
	settings.FiniteOnly = settings.FiniteOnly || p.math.finiteOnly
	// Unlike OpenCL's, C's sqrt is correctly rounded.
	if slices.ContainsFunc(p.Languages, isCFamily) {
		settings.ExactSqrt, settings.DenormalsAreZero = true, settings.DenormalsAreZero || p.math.flushes
	}
}
