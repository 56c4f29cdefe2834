package inspect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func glslc(t testing.TB, name, flags string) []byte {
	t.Helper()
	language := strings.Replace(filepath.Ext(name)[1:], "comp", "glsl", 1)
	return build(t, load(t, name), "glslc", strings.Fields("-fshader-stage=compute -fauto-bind-uniforms -x "+language+" "+flags)...)
}

// reflected is a resource, a type or a member in the output of spirv-cross --reflect.
type reflected struct {
	Name, Type, Format  string
	Set, Binding        uint32
	Readonly, Writeonly bool
	Array               []int64
	IsLiteral           []bool `json:"array_size_is_literal"`
	BlockSize           *int64 `json:"block_size"`
	Offset              int64
	ArrayStride         int64 `json:"array_stride"`
	MatrixStride        int64 `json:"matrix_stride"`
	RowMajor            bool  `json:"row_major"`
	IsPointer           bool  `json:"physical_pointer"`
	Members             []reflected
}

type crossReflection struct {
	Types                         map[string]reflected
	UBOs, SSBOs, Textures, Images []reflected
	SeparateImages                []reflected `json:"separate_images"`
	SeparateSamplers              []reflected `json:"separate_samplers"`
	PushConstants                 []reflected `json:"push_constants"`
}

// variable leaves out the sizes of members, which spirv-cross does not tell.
func (r crossReflection) variable(of reflected) Variable {
	v := Variable{Name: of.Name, Type: cmp.Or(r.Types[of.Type].Name, of.Type), Size: of.BlockSize}
	if of.IsPointer {
		return v
	}
	for _, m := range r.Types[of.Type].Members {
		member := Member{r.variable(m), &m.Offset, m.ArrayStride, m.MatrixStride, m.RowMajor}
		for _, length := range slices.Backward(m.Array) {
			member.Type += strings.Replace(fmt.Sprintf("[%d]", length), "[0]", "[]", 1)
		}
		v.Members = append(v.Members, member)
	}
	return v
}

func (r crossReflection) bindings() (all []Binding) {
	for kind, list := range map[Descriptor][]reflected{
		UniformBuffer: r.UBOs, StorageBuffer: r.SSBOs, CombinedImageSampler: r.Textures,
		StorageImage: r.Images, SampledImage: r.SeparateImages, SamplerOnly: r.SeparateSamplers,
	} {
		for _, of := range list {
			b := Binding{Set: of.Set, Binding: of.Binding, Kind: kind, Access: "read_only", Count: 1, ImageFormat: of.Format, Variable: r.variable(of)}
			if of.Array != nil {
				b.Count, b.Unbounded = of.Array[0], of.Array[0] == 0
				if !of.IsLiteral[0] {
					b.Count = 0
				}
			}
			switch {
			case kind == SamplerOnly:
				b.Access = ""
			case of.Writeonly:
				b.Access = "write_only"
			case !of.Readonly && (kind == StorageBuffer || kind == StorageImage):
				b.Access = "read_write"
			}
			if isTexels := strings.HasSuffix(of.Type, "Buffer"); isTexels && kind == StorageImage {
				b.Kind = StorageTexelBuffer
			} else if isTexels {
				b.Kind = UniformTexelBuffer
			}
			all = append(all, b)
		}
	}
	slices.SortFunc(all, func(a, b Binding) int { return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding)) })
	return all
}

func dropSizes(members []Member) {
	for i := range members {
		members[i].Size = nil
		dropSizes(members[i].Members)
	}
}

func TestResourcesAreThoseOfSPIRVCross(t *testing.T) {
	for _, c := range []struct {
		name, flags string
		bindings    int
	}{
		{"resources.comp", "--target-env=vulkan1.0", 12},
		{"resources.comp", "--target-env=vulkan1.3 -O -g", 12},
		{"resources.hlsl", "--target-env=vulkan1.1", 8},
	} {
		module := glslc(t, c.name, c.flags)
		var r crossReflection
		if err := json.Unmarshal(reflectOn(t, module), &r); err != nil {
			t.Fatal(err)
		}
		k := read(t, module).Kernels[0]
		want := slices.DeleteFunc(r.bindings(), func(b Binding) bool { return b.Name == "Unused" })
		for i := range k.Bindings {
			// Spirv-cross may name a buffer after its block, and calls a texture of texels a sampler.
			b := &k.Bindings[i]
			dropSizes(b.Members)
			if b.Members != nil {
				b.Name = b.Type
			}
			if b.Kind == UniformTexelBuffer {
				b.Type, b.ImageFormat = strings.Replace(b.Type, "texture", "sampler", 1), ""
			}
		}
		same(t, c.name+" "+c.flags, k.Bindings, want)
		same(t, "bindings", len(want), c.bindings)
		for _, block := range r.PushConstants {
			dropSizes(k.PushConstants.Members)
			same(t, "push constants", k.PushConstants.Members, r.variable(block).Members)
		}
	}
}

func reflectOn(t *testing.T, module []byte) []byte {
	t.Helper()
	if _, err := exec.LookPath("spirv-cross"); err != nil {
		t.Skip("spirv-cross is not installed")
	}
	cmd := exec.Command("spirv-cross", "-", "--reflect")
	cmd.Stdin = bytes.NewReader(module)
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func TestSizesOfPushConstants(t *testing.T) {
	block := read(t, glslc(t, "resources.comp", "")).Kernels[0].PushConstants
	sizes := []int64{*block.Size}
	for _, m := range block.Members {
		sizes = append(sizes, *m.Size)
	}
	same(t, "sizes", sizes, []int64{78, 16, 32, 8, 6})
}

func TestTypesThatDoubleAreCutShort(t *testing.T) {
	const levels = 60
	types := "%s0 = OpTypeFloat 32 "
	for i := range levels {
		types += fmt.Sprintf("%%s%d = OpTypeStruct %%s%d %%s%[2]d ", i+1, i)
	}
	p := read(t, assemble(t, fmt.Sprintf(`OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %%main "main"
		%s %%pointer = OpTypePointer PushConstant %%s%d %%v = OpVariable %%pointer PushConstant `, types, levels)+
		strings.Replace(emptyMain, "OpReturn", "%copy = OpCopyObject %pointer %v OpReturn", 1)))
	if block := p.Kernels[0].PushConstants; len(block.Members) != 2 || block.Size != nil {
		t.Errorf("got %d members and the size %v", len(block.Members), block.Size)
	}
}
