// Package judge has outside tools examine an artifact, for the tests and the corpus.
// It uses none of tricc's own readers, since they are among what is being judged.
package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Tools is the folder that scripts/test-tools fills.
type Tools string

// Contents are what the tools find in an artifact that they accept.
type Contents struct {
	Kernels []string
	// Undefined names what no runtime would supply.
	Undefined []string
	// Listing is the artifact as text: SPIR-V assembly, PTX, or an ELF file's header and symbols.
	Listing string
}

// Usable says why a runtime could not use the artifact, or returns nil.
func (c Contents) Usable() error {
	switch {
	case len(c.Undefined) > 0:
		return fmt.Errorf("undefined: %s", strings.Join(c.Undefined, ", "))
	case len(c.Kernels) == 0:
		return errors.New("no kernel")
	}
	return nil
}

// Programs lists what [Tools.Examine] runs on a file with that extension.
func (t Tools) Programs(extension string) []string {
	switch extension {
	case ".spv":
		return []string{filepath.Join(string(t), "spirv/bin/spirv-val"), filepath.Join(string(t), "spirv/bin/spirv-dis")}
	case ".ptx":
		return []string{filepath.Join(string(t), "cuda/bin/ptxas")}
	}
	return []string{"readelf"}
}

// Examine fails unless a file is valid in the format that its extension promises.
func (t Tools) Examine(ctx context.Context, path string) (Contents, error) {
	extension := filepath.Ext(path)
	switch programs := t.Programs(extension); extension {
	case ".spv":
		return spirv(ctx, programs[0], programs[1], path)
	case ".ptx":
		return ptx(ctx, programs[0], path)
	case ".hsaco":
		return elf(ctx, programs[0], path, "--dyn-syms", `(?m) OBJECT .* (\S+)\.kd$`)
	case ".cubin":
		return elf(ctx, programs[0], path, "--syms", `(?m) FUNC .*\[<other>: 10\].* (\S+)$`)
	}
	return Contents{}, fmt.Errorf("no tool judges a %q file", extension)
}

func run(ctx context.Context, program string, args ...string) (string, error) {
	said, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err != nil {
		line, _, _ := strings.Cut(string(said), "\n")
		return "", fmt.Errorf("%s: %w: %s", filepath.Base(program), err, line)
	}
	return string(said), nil
}

// captures returns the first group of each match.
func captures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func spirv(ctx context.Context, validator, disassembler, path string) (Contents, error) {
	listing, err := run(ctx, disassembler, "--raw-id", path)
	if _, err := run(ctx, validator, append(environment(listing), path)...); err != nil {
		return Contents{}, err
	}
	c := Contents{Kernels: captures(`OpEntryPoint \w+ %\d+ "(.*?)"`, listing), Listing: listing}
	// Built-in variables are imports too, but the runtime supplies them.
	builtIns := captures(`OpDecorate (%\d+) BuiltIn `, listing)
	for _, decoration := range captures(`(?m)OpDecorate (%\d+ LinkageAttributes .*) Import$`, listing) {
		if id, name, _ := strings.Cut(decoration, " LinkageAttributes "); !slices.Contains(builtIns, id) {
			c.Undefined = append(c.Undefined, strings.Trim(name, `"`))
		}
	}
	return c, err
}

// environment holds Vulkan's kernels to the first release that takes their version of SPIR-V.
func environment(listing string) (options []string) {
	if !strings.Contains(listing, `OpExtInstImport "NonSemantic.ClspvReflection`) {
		return nil
	}
	for _, minor := range captures(`(?m)^; Version: 1\.([0-6])$`, listing) {
		options = []string{"--target-env", "vulkan1." + string("0111223"[minor[0]-'0'])}
	}
	return options
}

func elf(ctx context.Context, readelf, path, table, kernelRow string) (Contents, error) {
	listing, err := run(ctx, readelf, "--wide", "--file-header", table, path)
	// readelf reports a damaged file but still exits 0.
	if complaints := captures(`(?m)^(readelf: Error: .*)`, listing); complaints != nil {
		err = errors.New(complaints[0])
	}
	return Contents{captures(kernelRow, listing), needed(captures(`(?m) GLOBAL .* UND (\S+)$`, listing)), listing}, err
}

func ptx(ctx context.Context, assembler, path string) (Contents, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Contents{}, err
	}
	text := string(data)
	processors := captures(`(?m)^\.target (\w+)`, text)
	if processors == nil {
		return Contents{}, errors.New("the PTX names no processor")
	}
	_, err = run(ctx, assembler, "-O0", "-arch", processors[0], path, "-o", os.DevNull)
	// ptxas overlooks a missing function that no kernel reaches.
	external := captures(`(?m)^\.extern \.func\s+(?:\(.*?\)\s*)?([^\s(;]+)`, text)
	return Contents{captures(`(?m)^(?:\.\w+ )?\.entry ([^\s(]+)`, text), needed(external), text}, err
}

// needed leaves out the one function that NVIDIA's driver supplies.
func needed(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "vprintf" })
}
