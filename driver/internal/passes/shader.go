package passes

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/depfile"
	"github.com/tricc/tricc/driver/internal/hlsl"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/toolchains"
)

// TidyShader takes what glslc wrote with -g. It fixes or refuses what glslc got wrong without an error,
// names the entry point, and removes the debug information that was not asked for, but for the names.
// A second input is the source, preprocessed.
type TidyShader struct {
	Entry string `json:"entry"`
	Debug bool   `json:"debug,omitempty"`
	// PrefixMaps rename the starts of paths, as OLD=NEW. The last that fits counts.
	PrefixMaps []string `json:"prefix_maps,omitempty"`
}

func (t *TidyShader) run(job files) error {
	m, err := readModule(job.inputs[0])
	if err == nil && len(m.EntryPoints) != 1 {
		err = fmt.Errorf("it has %d entry points", len(m.EntryPoints))
	}
	if err != nil {
		return fmt.Errorf("%w; glslc did not write a whole module: is the disk full?", err)
	}
	if err := t.fixHLSL(m, job); err != nil {
		return err
	}
	entry := &m.EntryPoints[0]
	_, variables := spirv.CutString(entry.Operands[2:])
	entry.Operands = append(spirv.AppendString(slices.Clone(entry.Operands[:2]), t.Entry), variables...)
	if t.Debug {
		t.renameFiles(m)
	} else {
		removeLines(m)
	}
	return job.write(m.Encode())
}

func (t *TidyShader) fixHLSL(m *spirv.Module, job files) (err error) {
	if !hlsl.Is(m) {
		return nil
	}
	var text []byte
	if len(job.inputs) > 1 {
		text, err = os.ReadFile(job.inputs[1])
	}
	if err != nil {
		return err
	}
	return hlsl.Legalize(m, string(text), t.Entry)
}

func isLine(in spirv.Inst) bool { return in.Op == spec.OpLine || in.Op == spec.OpNoLine }

// filesOf returns the strings that name files. The others are data, such as the formats of debugPrintfEXT.
func filesOf(m *spirv.Module) map[spirv.ID]bool {
	isFile, isData := map[spirv.ID]bool{}, map[spirv.ID]bool{}
	index := m.Index()
	for in := range m.All() {
		switch in.Op {
		case spec.OpString:
			isFile[in.Result] = true
		case spec.OpExtInst:
			for id := range index.Uses(in) {
				isData[*id] = true
			}
		}
	}
	maps.DeleteFunc(isFile, func(id spirv.ID, _ bool) bool { return isData[id] })
	return isFile
}

func (t *TidyShader) renameFiles(m *spirv.Module) {
	isFile := filesOf(m)
	for i, in := range m.Sources {
		if !isFile[in.Result] {
			continue
		}
		path, _ := spirv.CutString(in.Operands)
		for _, mapping := range t.PrefixMaps {
			from, to, _ := strings.Cut(mapping, "=")
			if rest, fits := strings.CutPrefix(path, from); fits {
				m.Sources[i].Operands = spirv.AppendString(nil, to+rest)
			}
		}
	}
}

// removeLines leaves nothing that depends on where the sources were, or on their comments.
func removeLines(m *spirv.Module) {
	isFile, hasLanguage := filesOf(m), false
	var kept []spirv.Inst
	for _, in := range m.Sources {
		switch {
		case in.Op == spec.OpSource && !hasLanguage:
			in.Operands, hasLanguage = in.Operands[:2], true
		case in.Op == spec.OpSource, in.Op == spec.OpSourceContinued, isFile[in.Result]:
			continue
		}
		kept = append(kept, in)
	}
	m.Sources, m.Processed, m.Globals = kept, nil, slices.DeleteFunc(m.Globals, isLine)
	for i := range m.Funcs {
		for list := range m.Funcs[i].Lists() {
			*list = slices.DeleteFunc(*list, isLine)
		}
	}
	m.Compact()
}

// EscapeRule rewrites glslc's list of headers as clang would have written it.
type EscapeRule struct {
	// Dir is the folder that glslc ran in.
	Dir depfile.Word `json:"dir,omitempty"`
}

func (e *EscapeRule) run(job files) error {
	return job.rewrite(func(list string) (string, error) {
		return depfile.AsClang(depfile.ListedBy(toolchains.GLSLC, list, string(e.Dir))), nil
	})
}
