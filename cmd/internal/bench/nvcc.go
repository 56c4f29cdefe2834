package main

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// nvidiaProcessor is the one for which generated code is compared.
const nvidiaProcessor = "sm_80"

// A toolkit is the folder that scripts/nvcc fills.
type toolkit string

func (s *session) toolkit() (toolkit, error) {
	t := toolkit(filepath.Join(s.tools, "nvcc"))
	if _, err := exec.LookPath(t.program("nvcc")); err != nil {
		return "", fmt.Errorf("cannot find %s; scripts/nvcc installs it, given micromamba", t.program("nvcc"))
	}
	return t, nil
}

func (t toolkit) program(name string) string { return filepath.Join(string(t), "bin", name) }

// sdk is the folder that --cuda-path takes.
func (t toolkit) sdk() string { return filepath.Join(string(t), "targets/x86_64-linux") }

// nvcc writes PTX.
func (t toolkit) nvcc() compiler {
	return compiler{program: t.program("nvcc"), args: []string{"-ptx", "-arch=" + nvidiaProcessor}}
}

// A footprint is what ptxas makes of a kernel, with the functions that it calls. Spills and frame are bytes.
type footprint struct{ instructions, registers, spills, frame int }

// footprints compiles a source to PTX, assembles that, and returns each kernel's footprint by its symbol.
func (t toolkit) footprints(ctx context.Context, c compiler, src source, folder string) (map[string]footprint, error) {
	ptx, cubin := filepath.Join(folder, "kernels.ptx"), filepath.Join(folder, "kernels.cubin")
	if err := quietly(c.command(ctx, src, ptx)); err != nil {
		return nil, err
	}
	log, err := exec.CommandContext(ctx, t.program("ptxas"), "-v", "-arch="+nvidiaProcessor, ptx, "-o", cubin).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("ptxas: %w: %s", err, headline(string(log)))
	}
	return readFootprints(string(log), cubin)
}

// readFootprints takes what ptxas -v said, and the file that it wrote.
func readFootprints(log, cubin string) (map[string]footprint, error) {
	data, err := os.ReadFile(cubin)
	if err != nil {
		return nil, err
	}
	// NVIDIA puts its own release where ELF has the version of the format.
	binary.LittleEndian.PutUint32(data[20:], uint32(elf.EV_CURRENT))
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	kernels := map[string]footprint{}
	for _, report := range strings.Split(log, "Compiling entry function '")[1:] {
		name, _, _ := strings.Cut(report, "'")
		section := file.Section(".text." + name)
		if section == nil {
			return nil, fmt.Errorf("%s has no code for %s", cubin, name)
		}
		code, err := section.Data()
		if err != nil {
			return nil, err
		}
		most := func(what string) (n int) {
			for _, match := range regexp.MustCompile(`(\d+) `+what).FindAllStringSubmatch(report, -1) {
				figure, _ := strconv.Atoi(match[1])
				n = max(n, figure)
			}
			return n
		}
		kernels[name] = footprint{countInstructions(code), most("registers"), most("bytes spill stores"), most("bytes (?:stack frame|cumulative stack)")}
	}
	return kernels, nil
}

// countInstructions leaves out the padding at the end: a branch to itself, and then NOPs.
func countInstructions(code []byte) int {
	const size, opcodeMask, nop = 16, 0xfff, 0x918
	instructions := slices.Collect(slices.Chunk(code, size))
	n := len(instructions)
	for n > 1 && binary.LittleEndian.Uint16(instructions[n-1])&opcodeMask == nop {
		n--
	}
	return n - 1
}
