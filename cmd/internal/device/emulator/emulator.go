// Package emulator runs AMD's code objects on the CPU: those for CDNA 2, CDNA 3 and RDNA 3.
//
// It executes LLVM's disassembly by a table of instructions. Timing, caches and the limited precision
// of instructions such as v_rcp_f32 are not modelled.
//
// It loads, launches and prints as ROCm's runtimes do, and refuses what they refuse.
package emulator

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
	"github.com/tricc/tricc/target"
)

// A Runner loads code objects of versions 4 to 6.
type Runner struct {
	Disassembler string // path of llvm-objdump
	HIP          bool   // to act as HIP's runtime, and not OpenCL's
}

type module struct {
	Runner
	architecture
	formats []string // of printf
	image   []byte   // the segments, as they lie from imageBase on
	symbols map[string]uint64
	// variables have the image's first contents, and then what each launch has left.
	variables sanitizer.Space
	file      *elf.File
	kernels   []kernelInfo
	listings  map[int]listing // by the lanes of a wave
}

type kernelInfo struct {
	Name         string `msgpack:".name"`
	Symbol       string `msgpack:".symbol"`
	ArgumentSize int    `msgpack:".kernarg_segment_size"`
	MaxGroupSize int    `msgpack:".max_flat_workgroup_size"`
	GroupSize    []int  `msgpack:".reqd_workgroup_size"`
	Uniform      int    `msgpack:".uniform_work_group_size"`
	DynamicStack bool   `msgpack:".uses_dynamic_stack"`
	Arguments    []struct {
		Kind   string `msgpack:".value_kind"`
		Type   string `msgpack:".type_name"`
		Offset int    `msgpack:".offset"`
		Size   int    `msgpack:".size"`
		Align  int    `msgpack:".pointee_align"`
	} `msgpack:".args"`
}

// Load maps and relocates a code object.
func (r Runner) Load(ctx context.Context, program runner.Program) (runner.Module, error) {
	file, err := elf.NewFile(bytes.NewReader(program.Artifact))
	if err != nil {
		return nil, fmt.Errorf("not a code object: %w", err)
	}
	const flagsOffset = 48
	if file.Machine != elf.EM_AMDGPU || file.Type != elf.ET_DYN {
		return nil, runner.Unsupported("the emulator takes only linked code for AMD's processors")
	}
	processor := target.FromELFFlags(uint32(program.Artifact[flagsOffset]))
	family, ok := architectureOf(processor)
	if !ok {
		return nil, runner.Unsupported("the emulator takes code for %s, and not for %s", strings.Join(Processors(), ", "), cmp.Or(processor, "this processor"))
	}
	if version := codeObjectVersion(file); file.OSABI != hsaABI || version < 4 || version > 6 {
		return nil, fmt.Errorf("it is not for HSA, or has the unknown version %d", version)
	}
	m := &module{Runner: r, architecture: family, file: file, symbols: make(map[string]uint64), listings: make(map[int]listing)}
	if err := errors.Join(m.mapSegments(file), m.link(file), m.readMetadata(file)); err != nil {
		return nil, err
	}
	m.findVariables(file)
	for _, k := range m.kernels {
		d := m.descriptorOf(k)
		if lanes := d.waveSize(); m.listings[lanes] == nil {
			if m.listings[lanes], err = m.disassemble(ctx, program.Artifact, processor, lanes); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

func (m *module) descriptorOf(k kernelInfo) descriptor {
	return runner.Elements[descriptor](m.image[m.symbols[k.Symbol]:][:descriptorSize])[0]
}

const hsaABI = 64

func codeObjectVersion(file *elf.File) int { return int(file.ABIVersion) + 2 }

func (m *module) Close() error { return nil }

func (m *module) mapSegments(file *elf.File) error {
	for _, p := range file.Progs {
		if p.Type != elf.PT_LOAD {
			continue
		}
		m.image = append(m.image, make([]byte, max(0, int(p.Vaddr+p.Memsz)-len(m.image)))...)
		if _, err := io.ReadFull(p.Open(), m.image[p.Vaddr:][:p.Filesz]); err != nil {
			return err
		}
	}
	return nil
}

func (m *module) link(file *elf.File) error {
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return err
	}
	for _, s := range symbols {
		if s.Section == elf.SHN_UNDEF {
			return fmt.Errorf("%s is undefined", s.Name)
		}
		m.symbols[s.Name] = s.Value
	}
	// HIP's runtime points a managed variable at its storage.
	for _, s := range symbols {
		if storage, isManaged := m.symbols[s.Name+".managed"]; isManaged && s.Size == 8 && s.Value+s.Size <= uint64(len(m.image)) {
			binary.LittleEndian.PutUint64(m.image[s.Value:], imageBase+storage)
		}
	}
	section := file.Section(".rela.dyn")
	if section == nil {
		return nil
	}
	data, err := section.Data()
	for _, r := range runner.Elements[elf.Rela64](data) {
		const absolute, relative = 3, 13 // R_AMDGPU_ABS64 and R_AMDGPU_RELATIVE64
		address := imageBase + uint64(r.Addend)
		if kind := elf.R_TYPE64(r.Info); kind == absolute {
			address += symbols[elf.R_SYM64(r.Info)-1].Value
		} else if kind != relative {
			return runner.Unsupported("relocation type %d", kind)
		}
		binary.LittleEndian.PutUint64(m.image[r.Off:], address)
	}
	return err
}

func (m *module) readMetadata(file *elf.File) error {
	section := file.Section(".note")
	if section == nil {
		return errors.New("the code object has no metadata")
	}
	note, err := section.Data()
	if err != nil {
		return err
	}
	_, packed, _ := bytes.Cut(note, []byte("AMDGPU\x00\x00"))
	var metadata struct {
		Version []int        `msgpack:"amdhsa.version"`
		Kernels []kernelInfo `msgpack:"amdhsa.kernels"`
		Formats []string     `msgpack:"amdhsa.printf"`
	}
	if err := msgpack.Unmarshal(packed, &metadata); err != nil {
		return err
	}
	m.kernels, m.formats = metadata.Kernels, metadata.Formats
	// The runtime goes by this one, and the loader below it by the header.
	if want := []int{1, min(codeObjectVersion(file)-3, 2)}; !slices.Equal(metadata.Version, want) {
		return fmt.Errorf("the metadata has the version %v, and the header asks for %v", metadata.Version, want)
	}
	for _, k := range m.kernels {
		if at, ok := m.symbols[k.Symbol]; !ok || at+descriptorSize > uint64(len(m.image)) || k.MaxGroupSize == 0 {
			return fmt.Errorf("kernel %s lacks its descriptor %s, or a size of work-group", k.Name, k.Symbol)
		}
	}
	return nil
}
