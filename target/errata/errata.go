// Package errata is the table of faults in the tools and libraries that tricc drives. Nothing else
// in tricc asks for a tool's release to decide what it must work around.
//
// Each row has a test of its name in cmd/tricc/execution/testdata/errata, which fails without the workaround.
package errata

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/triples/nearest"
)

// An ID is the name of an erratum.
type ID string

// An Erratum is one fault, with its workaround.
type Erratum struct {
	ID       ID       `json:"name"`
	In       Tool     `json:"tool"`
	Releases Releases `json:"releases"`
	Targets  Targets  `json:"targets"`
	// Fault says what goes wrong without the workaround.
	Fault string `json:"fault"`
	// Upstream is a report or a fix, or else the place in the tool's source.
	Upstream   string     `json:"upstream"`
	Workaround Workaround `json:"cure"`
}

// A Tool is a program or a device library.
type Tool string

// The tools. A library's release is that of the LLVM which compiled it, as its files tell no other.
const (
	LLVM     Tool = "LLVM"
	Libclc   Tool = "libclc"
	ROCm     Tool = "ROCm device libraries"
	SPIRVVal Tool = "spirv-val"
)

// Releases is a range of major releases. It stays open until a newer release is shown to be fixed.
type Releases struct {
	// From is 0 for the oldest that tricc takes.
	From int `json:"from,omitempty"`
	// Fixed is the first release that passes the erratum's test without the workaround, or 0.
	Fixed int `json:"fixed,omitempty"`
}

// Has reports whether a release is in the range.
func (r Releases) Has(release int) bool {
	return r.From <= release && (r.Fixed == 0 || release < r.Fixed)
}

func (r Releases) String() string {
	switch {
	case r == Releases{}:
		return "all"
	case r.Fixed == 0:
		return fmt.Sprint("from ", r.From)
	case r.From == 0:
		return fmt.Sprint("before ", r.Fixed)
	case r.From == r.Fixed-1:
		return fmt.Sprint(r.From)
	}
	return fmt.Sprint(r.From, " to ", r.Fixed-1)
}

// Targets are those that have a fault.
type Targets struct {
	name     string
	includes func(target.Target) bool
}

// Has reports whether a target is among them.
func (t Targets) Has(other target.Target) bool { return t.includes(other) }

func (t Targets) String() string { return t.name }

// MarshalText returns the description.
func (t Targets) MarshalText() ([]byte, error) { return []byte(t.name), nil }

// families counts Vulkan as SPIR-V, which it is to LLVM.
func families(name string, list ...target.Family) Targets {
	return Targets{name, func(t target.Target) bool { return slices.Contains(list, t.OfIR().Family) }}
}

func amd() Targets      { return families("AMD", target.AMDGPU) }
func nvidia() Targets   { return families("NVIDIA", target.NVPTX) }
func bothGPUs() Targets { return families("AMD, NVIDIA", target.AMDGPU, target.NVPTX) }
func spirv() Targets    { return families("SPIR-V", target.SPIRV) }
func kernelTargets() Targets {
	return families("all", target.AMDGPU, target.NVPTX, target.SPIRV, target.SPIR)
}

func amdBefore(generation int) Targets {
	return Targets{fmt.Sprint("AMD before gfx", generation), func(t target.Target) bool {
		return t.Family == target.AMDGPU && t.Processor.Generation() < generation
	}}
}

func amdFrom(generation int) Targets {
	return Targets{fmt.Sprint("AMD from gfx", generation), func(t target.Target) bool {
		return t.Family == target.AMDGPU && t.Processor.Generation() >= generation
	}}
}

func amdNamed(names ...string) Targets {
	return Targets{strings.Join(names, ", "), func(t target.Target) bool { return slices.Contains(names, t.Processor.Name) }}
}

// A Workaround has one field set.
type Workaround struct {
	// FrontEnd and BackEnd are options for clang on a source, and on IR.
	FrontEnd []string `json:"front_end,omitempty"`
	BackEnd  []string `json:"back_end,omitempty"`
	// Pass says what tricc itself does to the code, or to the plan.
	Pass string `json:"pass,omitempty"`
	// Supplement names the functions that tricc's library replaces, where [ID.Macro] is defined.
	Supplement string `json:"supplement,omitempty"`
}

// All returns the table.
func All() []Erratum { return slices.Clone(table()) }

var table = sync.OnceValue(func() []Erratum {
	return slices.Concat(inClang(), inAMDGPU(), inNVPTX(), inNVPTXVariables(), inNVPTXCopies(), inNVPTXArithmetic(), inNVPTXOptions(), inLibraries())
})

// Parse returns the ID of a row.
func Parse(name string) (ID, error) {
	names := xslices.Map(All(), func(e Erratum) string { return string(e.ID) })
	if !slices.Contains(names, name) {
		return "", fmt.Errorf("no erratum is named %q%s (`tricc doctor` lists those that apply)", name, nearest.Hint(name, names))
	}
	return ID(name), nil
}
