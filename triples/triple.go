// Package triples parses, normalises and resolves the target triples of GPUs.
//
// There are two steps. [Parse] reads a triple as LLVM does, and so accepts
// spirv64-typo-typo. [Resolve] is strict: it turns short and old names into the
// one full triple that selects a toolchain, and refuses what it does not know.
package triples

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tricc/tricc/triples/nearest"
)

// Triple is a normalised GPU target triple, arch[sub]-vendor-os[version]-env.
// Trailing parts that were left out are empty. Triples can be compared with ==.
type Triple struct {
	Arch      Arch
	SubArch   string // as spelt: "v1.2" in spirv64v1.2, "9.0a" in amdgpu9.0a
	Vendor    Vendor
	OS        OS
	OSVersion Version // 1.3 in vulkan1.3
	Env       Env
}

// Parse normalises s and splits it into its parts. It fails only if s names no
// GPU architecture; other unknown text is kept.
func Parse(s string) (Triple, error) {
	if s == "" {
		return Triple{}, errors.New("empty target triple; name one such as spirv64, amdgcn or nvptx64")
	}
	parts := normalParts(s)
	arch, subArch, ok := splitArch(parts[archSlot])
	if !ok {
		return Triple{}, tripleError(s, archProblem(s))
	}
	t := Triple{Arch: arch, SubArch: subArch}
	if len(parts) > vendorSlot {
		t.Vendor = Vendor(parts[vendorSlot])
	}
	if len(parts) > osSlot {
		t.OS, t.OSVersion = splitOS(parts[osSlot])
	}
	if len(parts) > envSlot {
		t.Env = Env(strings.Join(parts[envSlot:], "-"))
	}
	return t, nil
}

func tripleError(input string, problem error) error {
	return fmt.Errorf("target triple %q: %w", input, problem)
}

// archProblem explains why s has no GPU architecture.
func archProblem(s string) error {
	const hint = "; use one such as spirv64, amdgcn or nvptx64"
	first, _, _ := strings.Cut(s, "-")
	switch {
	case first == "":
		return errors.New("no architecture" + hint)
	case hasAnyPrefix(first, hostArchPrefixes):
		return fmt.Errorf("%s is a host architecture, not a GPU target%s", first, hint)
	case looksLikeProcessor(first):
		return misplacedProcessor(first)
	}
	return fmt.Errorf("unknown architecture %q%s", first, cmp.Or(nearest.Hint(first, archSpellings()), hint))
}

func looksLikeProcessor(part string) bool {
	return hasAnyPrefix(part, []string{"gfx", "sm_", "compute_"})
}

func misplacedProcessor(part string) error {
	return fmt.Errorf("%q looks like a processor, which is no part of a triple; name it with -mcpu=", part)
}

// String formats the triple. For one that Parse returned, that is the
// normalised input.
func (t Triple) String() string {
	if t == (Triple{}) {
		return ""
	}
	parts := t.names()
	parts[archSlot] += t.SubArch
	if t.OSVersion != (Version{}) {
		parts[osSlot] += t.OSVersion.String()
	}
	n := envSlot + 1
	switch {
	case t.Env != "":
	case t.OS != "":
		n = osSlot + 1
	case t.Vendor != "":
		n = vendorSlot + 1
	default:
		n = archSlot + 1
	}
	return strings.Join(parts[:n], "-")
}

// names returns the parts without versions, and "unknown" for missing ones.
func (t Triple) names() [slotCount]string {
	names := [slotCount]string{string(t.Arch), string(t.Vendor), string(t.OS), string(t.Env)}
	for i, name := range names {
		names[i] = cmp.Or(name, unknown)
	}
	return names
}

// MarshalText returns the triple as String formats it.
func (t Triple) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a triple as Parse does. Empty text gives the zero Triple.
func (t *Triple) UnmarshalText(text []byte) error {
	parsed, err := Parse(string(text))
	if err != nil && len(text) > 0 {
		return err
	}
	*t = parsed
	return nil
}

// SPIRVVersion returns the version that the architecture asks for, such as 1.2
// for spirv64v1.2. It reports false if there is none.
func (t Triple) SPIRVVersion() (Version, bool) {
	if t.Arch != SPIRV && t.Arch != SPIRV32 && t.Arch != SPIRV64 {
		return Version{}, false
	}
	return parseVersion(strings.TrimPrefix(t.SubArch, "v"))
}
