package triples

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/triples/nearest"
)

// Resolution is what a typed triple stands for.
type Resolution struct {
	// Triple has a vendor and an OS, and resolves to itself.
	Triple Triple `json:"triple"`
	// Processor is the one that an amdgpu sub-architecture implies, if any.
	// Whether it exists is for package target to say.
	Processor string `json:"processor,omitempty"`
	// Note tells the user of a substitution that could surprise them.
	Note string `json:"note,omitempty"`
}

// Resolve completes a short triple, replaces an old one, and checks that every
// part is known and belongs with the others.
func Resolve(s string) (Resolution, error) {
	normal := Normalize(s)
	for _, r := range renamed {
		if slices.Contains(r.names, normal) {
			return Resolution{Triple: r.to, Note: note(s, r.to, r.note)}, nil
		}
	}
	full := s
	if t, ok := shortVulkan(s); ok {
		full = t.String()
	}
	typed, err := Parse(full)
	if err != nil {
		return Resolution{}, err
	}
	r, err := resolve(s, typed)
	if err != nil {
		return Resolution{}, tripleError(s, err)
	}
	return r, nil
}

func resolve(input string, typed Triple) (r Resolution, err error) {
	// Position is no guide to meaning: LLVM leaves a name that it does not
	// know, such as nvidiacl, wherever it was typed.
	words := slices.DeleteFunc(strings.Split(typed.String(), "-")[1:], func(w string) bool { return w == unknown })
	if typed.Arch == AMDGPU {
		if r.Processor, err = impliedProcessor(typed.SubArch); err != nil {
			return r, err
		}
		typed.Arch, typed.SubArch = AMDGCN, ""
	}
	candidates := slices.DeleteFunc(slices.Clone(abis[:]), func(a abi) bool { return !slices.Contains(a.archs, typed.Arch) })
	for _, a := range candidates {
		slots, ok := a.place(words)
		if !ok {
			continue
		}
		if a.refusal != "" {
			return r, errors.New(a.refusal)
		}
		r.Triple = a.result(typed)
		r.Note = note(input, r.Triple, a.note)
		if a.os == Vulkan {
			_, r.Triple.OSVersion = splitOS(slots[osSlot])
			r.Triple.Env = Env(slots[envSlot])
		}
		return r, checkVulkan(r.Triple)
	}
	return r, partProblem(typed, words, candidates)
}

// result returns a's triple with the architecture and SPIR-V version of typed.
func (a abi) result(typed Triple) Triple {
	t := a.to
	if t.Arch == "" {
		t.Arch, t.SubArch = typed.Arch, typed.SubArch
	} else if v, ok := typed.SPIRVVersion(); ok {
		t.SubArch = "v" + v.String()
	}
	return t
}

func note(input string, t Triple, reason string) string {
	if reason == "" {
		return ""
	}
	return fmt.Sprintf("using %s for %q: %s", t, input, reason)
}

// impliedProcessor reads a family, or one processor spelt major.xy.
func impliedProcessor(subArch string) (string, error) {
	if subArch == "" {
		return "", nil
	}
	major, model, _ := strings.Cut(subArch, ".")
	knownMajor := false
	for _, f := range amdgpuFamilies {
		if f.subArch == subArch {
			return f.processor, nil
		}
		knownMajor = knownMajor || f.subArch == major
	}
	if knownMajor && len(model) == 2 && strings.Trim(model, "0123456789abcdef") == "" {
		return "gfx" + major + model, nil
	}
	return "", fmt.Errorf("unknown sub-architecture %q; write amdgpu9.0a for gfx90a, amdgpu10.30 for gfx1030, or amdgpu11 for a family", subArch)
}

func checkVulkan(t Triple) error {
	spirv, _ := t.SPIRVVersion()
	for _, r := range vulkanReleases {
		if r.vulkan == t.OSVersion && spirv.Compare(r.spirv) > 0 {
			return fmt.Errorf("vulkan%s takes SPIR-V up to %s, not %s; raise the one or lower the other", r.vulkan, r.spirv, spirv)
		}
	}
	return nil
}

// partProblem explains why none of the candidates takes all the words.
func partProblem(typed Triple, words []string, candidates []abi) error {
	allowed := []string{unknown}
	var full []string
	for _, a := range candidates {
		if a.refusal != "" {
			continue
		}
		allowed = append(allowed, a.words()...)
		if name := a.result(typed).String(); a.to.Arch == "" && !slices.Contains(full, name) {
			full = append(full, name)
		}
	}
	hint := "; use " + strings.Join(full, " or ")

	for _, word := range words {
		if slices.Contains(allowed, word) {
			continue
		}
		if looksLikeProcessor(word) {
			return misplacedProcessor(word)
		}
		if isKnownPart(word) {
			return fmt.Errorf("%q does not go with %s%s", word, typed.Arch, hint)
		}
		return fmt.Errorf("unknown part %q%s", word, cmp.Or(nearest.Hint(word, allowed), hint))
	}
	// Each word is fine alone, so blame the first that the earlier ones rule out.
	n := 1
	for slices.ContainsFunc(candidates, func(a abi) bool { _, ok := a.place(words[:n+1]); return ok }) {
		n++
	}
	return fmt.Errorf("%q does not go with %q%s", words[n], strings.Join(words[:n], "-"), hint)
}

// isKnownPart reports whether word is spelt right for some other target.
func isKnownPart(word string) bool {
	return slices.Contains(slices.Concat(vendorNames, osNames, otherEnvNames, objectFormats), word) ||
		slices.ContainsFunc(abis[:], func(a abi) bool { return slices.Contains(a.words(), word) })
}

// Alias is a short or old name and the triple that it resolves to.
type Alias struct {
	Typed    string `json:"typed"`
	Resolved Triple `json:"resolved"`
}

var commonAliases = []string{
	"spirv64", "spirv32", "spirv64-mesa-mesa3d", "spirv64-mesa3d-", "spirv-mesa3d-",
	"spirv64-unknown-opencl", "spirv64-intel", "spirv64-unknown-chipstar",
	"vulkan1.1", "vulkan1.3", "spirv", "clspv--", "clspv64--", "spir64", "spir",
	"amdgcn", "amdgpu", "amdgcn--amdhsa", "amdgcn-amd-amdhsa-llvm", "amdgpu9.0a-amd-amdhsa",
	"nvptx64", "nvptx", "nvptx64--nvidiacl",
}

// Aliases returns the short and old names in common use. Resolve accepts more.
func Aliases() []Alias {
	var aliases []Alias
	for _, typed := range commonAliases {
		if r, err := Resolve(typed); err == nil {
			aliases = append(aliases, Alias{typed, r.Triple})
		}
	}
	return aliases
}
