package spirv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/spirv/spec"
)

// DeclareForVulkan is [Module.Declare] for a shader whose head says nothing yet. It also finds the addressing
// model, the capabilities that the contents need, and the extensions that give those to the version.
// It knows the rules for compute shaders only.
func (m *Module) DeclareForVulkan(version spec.Version) error {
	if slices.ContainsFunc(m.Globals, func(in Inst) bool {
		return in.Op == spec.OpTypePointer && spec.StorageClass(in.Operands[0]) == spec.StorageClassPhysicalStorageBuffer
	}) {
		m.MemoryModel[0].Operands[0] = uint32(spec.AddressingModelPhysicalStorageBuffer64)
	}
	x := m.Index()
	d := declaration{features: x.features()}
	for i, f := range d.features {
		d.features[i].Capabilities = slices.DeleteFunc(slices.Clone(f.Capabilities), func(c spec.Capability) bool {
			return c.Implies(spec.CapabilityKernel) || c.Implies(spec.CapabilityAddresses)
		})
		if len(f.Capabilities) > 0 && len(d.features[i].Capabilities) == 0 {
			return fmt.Errorf("Vulkan does not have %v", f) //nolint:staticcheck // a name
		}
	}
	d.trimCapabilities()
	for _, f := range d.features {
		if f.Since > version && len(f.Extensions) > 0 {
			khronos := slices.IndexFunc(f.Extensions, func(name string) bool { return strings.HasPrefix(name, "SPV_KHR_") })
			d.extensions = append(d.extensions, f.Extensions[max(khronos, 0)])
		}
	}
	if err := d.checkVersion(version); err != nil {
		return err
	}
	entryPoints, err := x.interfaces(version)
	if err != nil {
		return err
	}
	m.Version, m.EntryPoints, d.extensions = version, entryPoints, slices.Compact(slices.Sorted(slices.Values(d.extensions)))
	d.writeTo(m)
	m.replaceRemoved()
	return nil
}

// smallNumbers are those that a device may be able to load, store and convert, and no more.
var smallNumbers = [...]struct {
	name                              string
	op                                spec.Op
	bits                              int
	full, inBuffer, inUniform, inPush spec.Capability
}{
	{"an 8-bit integer", spec.OpTypeInt, 8, spec.CapabilityInt8,
		spec.CapabilityStorageBuffer8BitAccess, spec.CapabilityUniformAndStorageBuffer8BitAccess, spec.CapabilityStoragePushConstant8},
	{"a 16-bit integer", spec.OpTypeInt, 16, spec.CapabilityInt16,
		spec.CapabilityStorageBuffer16BitAccess, spec.CapabilityUniformAndStorageBuffer16BitAccess, spec.CapabilityStoragePushConstant16},
	{"a 16-bit float", spec.OpTypeFloat, 16, spec.CapabilityFloat16,
		spec.CapabilityStorageBuffer16BitAccess, spec.CapabilityUniformAndStorageBuffer16BitAccess, spec.CapabilityStoragePushConstant16},
}

// shaderRules are those of Vulkan that the grammar does not hold.
func (s *survey) shaderRules(in *Inst) {
	switch in.Op {
	case spec.OpTypeInt, spec.OpTypeFloat:
		for i, n := range smallNumbers {
			if n.op == in.Op && n.bits == s.Width(in.Result) {
				s.small[in.Result] = []int{i}
				s.rule(n.name, spec.Version10, []spec.Capability{n.full, n.inBuffer, n.inUniform, n.inPush})
			}
		}
	case spec.OpTypeVector, spec.OpTypeArray, spec.OpTypeRuntimeArray, spec.OpTypeStruct:
		for id := range s.Uses(in) {
			if held := s.small[*id]; held != nil {
				s.small[in.Result] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.small[in.Result], held))))
			}
		}
	case spec.OpTypePointer:
		s.smallStorageRules(spec.StorageClass(in.Operands[0]), in.ID(1))
	case spec.OpTypeImage:
		s.storageImageRules(in)
	case spec.OpImageRead:
		s.formatRule(in, spec.CapabilityStorageImageReadWithoutFormat)
	case spec.OpImageWrite:
		s.formatRule(in, spec.CapabilityStorageImageWriteWithoutFormat)
	case spec.OpControlBarrier:
		if scope, _ := s.IntValue(in.ID(0)); spec.Scope(scope) == spec.ScopeSubgroup {
			s.capability(spec.CapabilityGroupNonUniform, "a barrier for a sub-group")
		}
	case spec.OpSDot, spec.OpUDot, spec.OpSUDot, spec.OpSDotAccSat, spec.OpUDotAccSat, spec.OpSUDotAccSat:
		s.capability(spec.CapabilityDotProductInput4x8BitPacked, "a dot product of packed bytes")
	case spec.OpLoad, spec.OpStore, spec.OpUConvert, spec.OpSConvert, spec.OpFConvert, spec.OpCopyObject:
		return
	}
	if len(s.small) > 0 {
		s.smallValueRules(in.Type)
		for id := range s.Uses(in) {
			s.smallValueRules(s.Def(*id).Type)
		}
	}
}

func (s *survey) smallValueRules(typ ID) {
	for _, i := range s.small[typ] {
		s.capability(smallNumbers[i].full, "work on "+smallNumbers[i].name)
	}
}

func (s *survey) smallStorageRules(class spec.StorageClass, pointee ID) {
	for _, i := range s.small[pointee] {
		n := smallNumbers[i]
		c := n.full
		switch class {
		case spec.StorageClassStorageBuffer, spec.StorageClassPhysicalStorageBuffer:
			c = n.inBuffer
		case spec.StorageClassUniform:
			c = n.inUniform
		case spec.StorageClassPushConstant:
			c = n.inPush
		}
		s.capability(c, n.name+" in "+class.String()+" memory")
	}
}

func (s *survey) formatRule(in *Inst, c spec.Capability) {
	if image := s.TypeOf(in.ID(0)); image.Op == spec.OpTypeImage && spec.ImageFormat(image.Operands[imageFormat]) == spec.ImageFormatUnknown {
		s.capability(c, in.Op.String()+" without a format")
	}
}
