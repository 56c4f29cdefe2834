package passes

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/hlsl"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/reflection"
	"github.com/tricc/tricc/target/spirv/spec"
	"github.com/tricc/tricc/triples"
)

// VerifyShader refuses a module from which Vulkan could make no compute pipeline.
type VerifyShader struct {
	Triple triples.Triple `json:"triple"`
}

func (v *VerifyShader) run(job files) error {
	data, err := os.ReadFile(job.inputs[0])
	if err != nil {
		return err
	}
	m, err := spirv.Decode(data)
	if err != nil {
		return err
	}
	// The rest is about what glslc lets through.
	if err := v.checkModule(m); err != nil || reflection.Has(m) {
		return err
	}
	program, err := inspect.Read(data)
	if err == nil && len(program.Undefined) > 0 {
		err = fmt.Errorf("undefined symbol %s; add the module that defines it", program.Undefined[0])
	}
	if err == nil && hlsl.Is(m) {
		err = checkOverlaps(program)
	}
	if err != nil {
		return err
	}
	var clashes []error
	for _, k := range program.Kernels {
		// The list is in the order of sets and bindings.
		for i, b := range k.Bindings {
			for j := i - 1; j >= 0 && k.Bindings[j].Set == b.Set && k.Bindings[j].Binding == b.Binding; j-- {
				if a := k.Bindings[j]; !mayShare(a, b, hlsl.Is(m)) {
					clashes = append(clashes, fmt.Errorf("%s and %s both have binding %d of set %d", describeBinding(a), describeBinding(b), b.Binding, b.Set))
					break
				}
			}
		}
	}
	if hlsl.Is(m) {
		return withHint(clashes, "in Vulkan the registers b0, s0, t0 and u0 are one binding; give each resource a number of its own, in register() or [[vk::binding()]]")
	}
	return withHint(clashes, "a descriptor has one type; give each a binding of its own")
}

func checkOverlaps(program *inspect.Program) (err error) {
	for _, k := range program.Kernels {
		for _, b := range k.Bindings {
			err = cmp.Or(err, hlsl.CheckOverlaps(b.Variable))
		}
		if k.PushConstants != nil {
			err = cmp.Or(err, hlsl.CheckOverlaps(*k.PushConstants))
		}
	}
	return err
}

func (v *VerifyShader) checkModule(m *spirv.Module) error {
	version := triples.Version{Major: m.Version.Major(), Minor: m.Version.Minor()}
	release, newest := v.Triple.VulkanVersions()
	if version.Compare(newest) > 0 {
		needed, _ := triples.Triple{Arch: triples.SPIRV, SubArch: version.String()}.VulkanVersions()
		return fmt.Errorf("the module is SPIR-V %s, but %s takes up to %s; use --target=vulkan%s", version, v.Triple, newest, needed)
	}
	if len(m.EntryPoints) == 0 {
		return errors.New("the module has no entry point; link it with one that does")
	}
	for _, in := range m.EntryPoints {
		if model := spec.ExecutionModel(in.Operands[0]); model != spec.ExecutionModelGLCompute {
			name, _ := spirv.CutString(in.Operands[2:])
			return fmt.Errorf("the entry point %s is a %s shader, and tricc builds only compute shaders", name, model)
		}
	}
	if addressing, _ := m.Models(); addressing == spec.AddressingModelPhysicalStorageBuffer64 && v.Triple.Arch == triples.SPIRV32 && reflection.Has(m) {
		return fmt.Errorf("its kernels take buffers by address, and those for %s by descriptor; use --target=spirv64-unknown-vulkan%s, or give tricc the source", v.Triple, release)
	}
	return nil
}

// CheckNeeds refuses a module that needs what a device lacks.
type CheckNeeds struct {
	Release triples.Version `json:"release"`
	// Lacks names features, properties and extensions.
	Lacks []string `json:"lacks"`
}

func (c *CheckNeeds) run(job files) error {
	data, err := os.ReadFile(job.inputs[0])
	if err != nil {
		return err
	}
	m, err := spirv.Decode(data)
	if err == nil {
		err = m.Check()
	}
	if err != nil {
		return err
	}
	var lacked []string
	for _, need := range reflection.NeedsOf(m) {
		isCore := need.Since != triples.Version{} && need.Since.Compare(c.Release) <= 0
		if slices.Contains(c.Lacks, need.Name) && (need.Kind != reflection.Extension || !isCore) || slices.Contains(c.Lacks, need.Extension) && !isCore {
			lacked = append(lacked, need.Name)
		}
	}
	if lacked == nil {
		return nil
	}
	cure := "`tricc inspect` of one built without that option lists all that it needs"
	if addressing, _ := m.Models(); addressing == spec.AddressingModelPhysicalStorageBuffer64 && reflection.Has(m) &&
		(slices.Contains(lacked, "shaderInt64") || slices.Contains(lacked, "bufferDeviceAddress")) {
		cure = "kernels for --target=spirv32-unknown-vulkan" + c.Release.String() + " take no addresses"
	}
	return fmt.Errorf("the module needs %s, which the command says that the device lacks; %s", strings.Join(lacked, " and "), cure)
}

// mayShare reports whether one descriptor can serve two variables, and is likely meant to.
func mayShare(a, b inspect.Binding, inHLSL bool) bool {
	if a.Kind == b.Kind {
		// GLSL views one buffer as several types in this way. HLSL does so only with tables of
		// descriptors; otherwise it has numbered its t and its u registers apart.
		return !inHLSL || a.Unbounded && b.Unbounded
	}
	halves := []inspect.Descriptor{inspect.CombinedImageSampler, inspect.SampledImage, inspect.SamplerOnly}
	return slices.Contains(halves, a.Kind) && slices.Contains(halves, b.Kind)
}

func describeBinding(b inspect.Binding) string {
	return "the " + strings.ReplaceAll(string(b.Kind), "_", " ") + " " + cmp.Or(b.Name, b.Type)
}
