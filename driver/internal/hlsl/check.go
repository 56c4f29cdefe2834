package hlsl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// checkEntry looks at the attributes of the entry point.
func checkEntry(m *spirv.Module, s *source, entry string) error {
	attributes := s.attributesOf(entry)
	if attributes["wavesize"] {
		return errors.New("glslc would drop [WaveSize]; leave it out, and have the host ask for the size with VkPipelineShaderStageRequiredSubgroupSizeCreateInfo")
	}
	for _, in := range m.ExecutionModes {
		if spec.ExecutionMode(in.Operands[1]) != spec.ExecutionModeLocalSize {
			continue
		}
		switch sides := in.Operands[2:]; {
		case slices.Contains(sides, 0):
			return errors.New("[numthreads] has a size of 0; each must be at least 1")
		case slices.Max(sides) == 1 && !attributes["numthreads"]:
			return errors.New("the entry point has no work-group size; put [numthreads(X, Y, Z)] before it")
		}
	}
	return nil
}

// checkParameters refuses an input that is not built in, as no earlier stage could supply it.
func checkParameters(m *spirv.Module) error {
	index := m.Index()
	for _, in := range m.Globals {
		if in.Op != spec.OpVariable || spec.StorageClass(in.Operands[0]) != spec.StorageClassInput {
			continue
		}
		if _, isBuiltIn := index.Decoration(in.Result, spec.DecorationBuiltIn); !isBuiltIn {
			return fmt.Errorf("the entry point's parameter %s would have no value; give it the semantic SV_DispatchThreadID, SV_GroupID, SV_GroupThreadID or SV_GroupIndex, or move it to a cbuffer", index.Name(in.Result))
		}
	}
	return nil
}

// checkPushConstants looks for the attribute on what is no buffer, where glslc ignores it.
func checkPushConstants(m *spirv.Module, s *source) error {
	isPushed := func(in spirv.Inst) bool {
		return in.Op == spec.OpVariable && spec.StorageClass(in.Operands[0]) == spec.StorageClassPushConstant
	}
	plain := regexp.MustCompile(`vk :: push_constant \] \] ((?:(?:const|uniform|struct) )*)(\w+) (?:\{[^}]*\} )?(\w+) [;:]`)
	for _, match := range plain.FindAllStringSubmatch(strings.Join(s.tokens, " "), -1) {
		qualifiers, typ, name := match[1], match[2], match[3]
		mistake := "a uniform buffer"
		switch {
		case slices.Contains(plainGlobals(m), name):
		case strings.Contains(qualifiers, "const") && !slices.ContainsFunc(m.Globals, isPushed):
			mistake = "zero"
		default:
			continue // nothing uses it
		}
		return fmt.Errorf("glslc would make %s %s, and not a push constant; declare it as [[vk::push_constant]] ConstantBuffer<%s> %[1]s", name, mistake, typ)
	}
	return nil
}

// checkConstants refuses a global that is const and has no value, if anything refers to it.
func checkConstants(s *source) error {
	if len(s.valueless) == 0 {
		return nil
	}
	uses := map[string]int{}
	for _, token := range s.tokens {
		uses[token]++
	}
	for _, name := range s.valueless {
		if uses[name] > 1 {
			return fmt.Errorf("glslc would make the constant %s zero; give it a value, or for the host to set it, leave out const", name)
		}
	}
	return nil
}

// plainGlobals names the members of the buffer in which glslc gathers HLSL's global variables.
func plainGlobals(m *spirv.Module) (names []string) {
	index := m.Index()
	for key, name := range memberNames(m) {
		if index.Name(key.of) == globalsBlock {
			names = append(names, name)
		}
	}
	return names
}
