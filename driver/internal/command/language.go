package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
)

// languages are the values of -x.
var languages = [...]struct {
	name   string
	format target.Format
	// triple is the target that the language is for, unless another is named.
	triple string
}{
	{"cl", target.OpenCLC, ""},
	{"clcpp", target.OpenCLCPP, ""},
	{"c", target.C, ""},
	{"c++", target.CPP, ""},
	{"cuda", target.CUDA, "nvptx64-nvidia-cuda"},
	{"hip", target.HIP, "amdgcn-amd-amdhsa"},
	{"glsl", target.GLSL, shaderTriple},
	{"hlsl", target.HLSL, shaderTriple},
	{"ir", target.IR, ""},
}

const shaderTriple = "spirv-unknown-vulkan1.1-compute"

func languageNamed(name string) (target.Format, error) {
	var names []string
	for _, language := range languages {
		if language.name == name {
			return language.format, nil
		}
		names = append(names, language.name)
	}
	if name == "none" {
		return "", nil
	}
	return "", fmt.Errorf("tricc does not compile the language %q; -x takes %s or none", name, strings.Join(names, ", "))
}

// TripleOfLanguage returns the target of the first input whose language has one of its own, or "".
func (c *Command) TripleOfLanguage() string {
	for _, in := range c.Inputs {
		for _, language := range languages {
			if language.format == in.format() && language.triple != "" {
				return language.triple
			}
		}
	}
	return ""
}

func languagesOf(inputs []Input) (list []target.Format) {
	for _, in := range inputs {
		if in.format().IsSource() && !slices.Contains(list, in.format()) {
			list = append(list, in.format())
		}
	}
	return list
}

func (in Input) format() target.Format { return cmp.Or(in.Language, target.FormatOf(in.Path)) }

// IsCFamily reports C, C++, CUDA and HIP, which have C's rules where OpenCL has its own.
func IsCFamily(language target.Format) bool {
	return language == target.C || language == target.CPP || language == target.CUDA || language == target.HIP
}

func isStandardOf(standard string, language target.Format) bool {
	switch {
	case strings.HasPrefix(strings.ToLower(standard), "cl"):
		return !IsCFamily(language)
	case strings.Contains(standard, "++"):
		return IsCFamily(language) && language != target.C
	}
	return language == target.C
}
