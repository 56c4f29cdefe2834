package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/command"
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
)

func (in Input) hasHostSide() bool { return language.Of(in.Format).HasHostSide() }

// checkInstances refuses kernels that no source could give.
func (p *planner) checkInstances() {
	if p.Instances != nil && !slices.ContainsFunc(p.request.Files, Input.hasHostSide) {
		p.Check(fmt.Errorf("--instantiate=%s needs a source in CUDA or HIP, and the command has none; give it where the template is compiled", p.Instances[0]))
	}
}

// withInstances returns a source that goes on to use the kernels of --instantiate=. In a link, that is only the first in CUDA or HIP.
func (p *planner) withInstances(in Input) pipeline.File {
	file, files := in.File, p.request.Files
	if p.Instances == nil || !in.hasHostSide() || p.Mode == command.Link && files[slices.IndexFunc(files, Input.hasHostSide)].Name != in.Name {
		return file
	}
	if file.Data == nil {
		if strings.ContainsAny(file.Path, "\"\r\n") {
			p.Check(fmt.Errorf("--instantiate= needs a source that #include can name, which %q is not; rename it", file.Path))
		}
		file.Data = fmt.Appendf(nil, "#include \"%s\"", file.Path)
	}
	// To take a kernel's address has it compiled, and an assertion leaves no code of its own.
	file.Data = append(slices.Clip(file.Data), "\n\ntemplate <class __T> constexpr bool __tricc_instance(__T) { return true; }\n"...)
	for i, instance := range p.Instances {
		kind, name := "", instance
		if parameters := parametersOf(instance); parameters != "" {
			kind, name = "<void (*)"+parameters+">", strings.TrimSuffix(instance, parameters)
		}
		file.Data = fmt.Appendf(file.Data, "#line %d \"--instantiate=\"\nstatic_assert(__tricc_instance%s(&%s), \"\");\n", i+1, kind, name)
	}
	return file
}

// parametersOf returns the list that picks one of several overloads, as in "fill<4>(int *)", or "".
func parametersOf(instance string) string {
	depth := 0
	for i := len(instance) - 1; i >= 0; i-- {
		switch instance[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				return instance[i:]
			}
		}
		if depth == 0 {
			break
		}
	}
	return ""
}

// kernelHint says why some inputs may turn out to have no kernel.
func kernelHint(inputs ...Input) string {
	if !slices.ContainsFunc(inputs, Input.hasHostSide) {
		return ""
	}
	return "a template kernel is compiled only if the source launches or instantiates it, or with an option such as --instantiate='NAME<float, 4>'"
}
