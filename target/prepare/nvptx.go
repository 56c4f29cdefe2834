package prepare

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/llvm"
)

// requireWorkGroupSizes turns reqd_work_group_size, which NVIDIA's back end ignores, into .reqntid.
// The driver then refuses a launch of another size, and ptxas knows how many registers it may spend.
func (m *module) requireWorkGroupSizes() error {
	if m.Target.Family != target.NVPTX {
		return nil
	}
	var text string
	var nodes []string
	globals, number := m.Globals(), m.unusedMetadataNumber()
	for _, name := range kernels(m.Outline) {
		header, _, _ := strings.Cut(globals[name].Text, "\n")
		_, rest, required := strings.Cut(header, "!reqd_work_group_size !")
		if !required || m.limitsThreads(globals[name]) {
			continue
		}
		node := m.Find(llvm.MetadataEntity, strings.Fields(rest + " ?")[0])
		if node == nil {
			continue
		}
		sizes := slices.DeleteFunc(llvm.Tokens(node.Text), func(t llvm.Token) bool { return t.Kind != llvm.Number })
		for i, size := range sizes[:min(len(sizes), 3)] {
			text += fmt.Sprintf("!%d = !{ptr @%s, !\"reqntid%c\", i32 %s}\n", number, llvm.Quote(name), "xyz"[i], size.Text)
			nodes, number = append(nodes, fmt.Sprint("!", number)), number+1
		}
	}
	if nodes == nil {
		return nil
	}
	// LLVM joins the lists of one name.
	added, err := llvm.ReadOutline(text + "!nvvm.annotations = !{" + strings.Join(nodes, ", ") + "}")
	m.Outline = append(m.Outline, added...)
	return err
}

// limitsThreads reports a kernel that already says how many threads it takes. PTX allows one such directive.
func (m *module) limitsThreads(kernel *llvm.Entity) bool {
	return slices.ContainsFunc(m.Outline, func(e *llvm.Entity) bool {
		concerns := e.Kind == llvm.MetadataEntity && slices.Contains(e.Uses, kernel.Name) || e.Kind == llvm.AttributeEntity && hasAttributeGroup(kernel, e.Name)
		return concerns && (strings.Contains(e.Text, "reqntid") || strings.Contains(e.Text, "maxntid"))
	})
}

// ConstantsAsGlobals mends the PTX that was made from a module of IR, if a kernel takes a pointer to
// constant memory. A CUDA host can pass only an address in global memory, which ld.const would take
// for an offset into the constant bank. As such a pointer may meet any other, all constants move.
func ConstantsAsGlobals(ptx, ir string, spaces target.AddressSpaces) string {
	pointer := fmt.Sprintf("ptr addrspace(%d)", spaces.Constant)
	takesConstants := false
	for line := range strings.Lines(ir) {
		if strings.HasPrefix(line, "define ") && strings.Contains(line, pointer) {
			takesConstants = takesConstants || strings.Contains(line, "_kernel ") || strings.Contains(line, "!kernel_arg_")
		}
	}
	if !takesConstants {
		return ptx
	}
	load := "ld.global.nc" // through the read-only cache, which the oldest processors lack
	if regexp.MustCompile(`\.target sm_(2\d|30)\b`).MatchString(ptx) {
		load = "ld.global"
	}
	return regexp.MustCompile(`"[^"\n]*"|(\bld)?\.const\b`).ReplaceAllStringFunc(ptx, func(word string) string {
		switch word {
		case "ld.const":
			return load
		case ".const":
			return ".global"
		}
		return word
	})
}

func (m *module) unusedMetadataNumber() int {
	unused := 0
	for _, e := range m.Outline {
		if number, err := strconv.Atoi(e.Name); err == nil && e.Kind == llvm.MetadataEntity {
			unused = max(unused, number+1)
		}
	}
	return unused
}
